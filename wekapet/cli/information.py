"""The commands that describe the installation: wekapet models and wekapet doctor."""

import platform

import click

from wekapet._version import __version__
from wekapet.cli.output import show_tables
from wekapet.errors import JvmError, ModelError
from wekapet.report.document import Table, cells


@click.command()
def models() -> None:
    """List the named models, each with its Weka command line."""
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
