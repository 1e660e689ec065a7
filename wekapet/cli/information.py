"""The commands that describe the installation: wekapet models and wekapet doctor."""

import platform
import re
import shutil
import textwrap
from typing import Any

import click

from wekapet._version import __version__
from wekapet.cli.output import show_tables
from wekapet.errors import JvmError, ModelError, visible
from wekapet.report.document import Table, cells


@click.command()
@click.argument("scheme", required=False)
def models(scheme: str | None) -> None:
    """List the named models, each with its Weka command line, or the parameters of SCHEME.

    SCHEME is any Weka class, such as RandomForest, or a command line in quotes.
    """
    if scheme is None:
        _list_named_models()
    else:
        _list_parameters(scheme)


def _list_parameters(text: str) -> None:
    from wekapet.jvm import properties, schemes
    from wekapet.models.asking import make_model
    from wekapet.models.named import NAMED, usual_spelling

    if (name := usual_spelling(text.strip())) in NAMED and not schemes.is_known(name):
        parameters = sorted(_parameters_of(make_model(name)).items())
        rows = [cells(key, repr(value)) for key, value in parameters]
        show_tables([Table(f"Parameters of {name}", ["Name", "Value"], rows, prose=True)])
        return
    scheme = schemes.describe(text)
    # Weka's description may start with a heading, and its later paragraphs cite papers.
    description = re.sub(r"^\w+ ?:\s*", "", properties.summary(scheme).strip())
    first_paragraph = description.partition("\n\n")[0]
    print(visible(f"{scheme.command}\n\n{_indented(first_paragraph, 0)}"))
    for one in properties.properties_of(scheme, {}).values():
        print(visible(f"\n{one.name} = {one.value!r}"))
        choices = f" One of: {', '.join(map(repr, one.choices))}." if one.choices else ""
        print(_indented(one.help + choices, 4))


def _parameters_of(model: Any) -> dict[str, Any]:
    """List a model's parameters. A baseline's are its classifier's, and not its encoders'."""
    from wekapet.models.adapters.foreign import WithDataFrame
    from wekapet.models.tuned import Tuned

    if isinstance(model, Tuned):
        tuning = {"grid": model.grid, "metric": model.metric, "cv": model.cv}
        return {**tuning, **_parameters_of(model.model)}
    return dict((model.estimator[-1] if isinstance(model, WithDataFrame) else model).get_params())


def _indented(text: str, spaces: int) -> str:
    width = min(shutil.get_terminal_size().columns, 100) - spaces
    return textwrap.indent(textwrap.fill(" ".join(text.split()), width), " " * spaces)


def _list_named_models() -> None:
    from wekapet.models.named import NAMED

    rows = []
    for name, named in NAMED.items():
        try:
            command = named.make().command_line()
        except ModelError:
            command = "(runs without Weka)"
        rows.append(cells(name, named.summary, command))
    note = "Smoothing beyond Laplace's is done in Python, on the tree that the command line grows."
    show_tables([Table("Models", ["Name", "Model", "In Weka"], rows, [note], prose=True)])


@click.command()
def doctor() -> None:
    """Check the installation: show its versions and Java's memory limit, and fit a tiny model."""
    print(f"wekapet  {__version__}\nPython   {platform.python_version()}", flush=True)
    from wekapet.jvm import runtime
    from wekapet.models.in_weka.learners import J48

    java = runtime.platform()
    print(f"Bridge   {java.bridge}, under python-weka-wrapper3 {java.wrapper}")
    print(f"Java     {java.java}, in {java.java_home}")
    print(f"Weka     {java.weka}")
    print(f"Speed    {'The fast paths are on' if java.has_fast_paths else java.without_fast_paths}")
    print(f"Heap     {java.heap_megabytes:,} MB at most; WEKAPET_HEAP changes it")
    model = J48(laplace=True).fit([[1], [2], [8], [9]], ["low", "low", "high", "high"])
    found = model.predict_distribution([[1]])["low"].iloc[0]
    if found != (2 + 1) / (2 + 2):
        raise JvmError(f"J48 gave {found} where 0.75 is right. Install wekapet again.")
    print("Trial    J48 fitted four rows and gave the right probability")
