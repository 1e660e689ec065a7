"""The commands that list, install and remove Weka's packages."""

from pathlib import Path

import click

from wekapet.cli.output import say, show_tables
from wekapet.errors import warn
from wekapet.report.document import Table, cells

_weka = click.option(
    "--weka",
    type=Path,
    metavar="JAR",
    help="The weka.jar of the version that the packages are for, if that is not the bundled Weka.",
)


@click.group()
def packages() -> None:
    """List, install and remove Weka's packages, such as SMOTE or hiddenNaiveBayes."""


@packages.command("list")
@_weka
def list_packages(weka: Path | None) -> None:
    """List the installed packages, and say why Weka skips any of them."""
    from wekapet.jvm.packages.advice import why_unusable
    from wekapet.jvm.packages.installed import folder, installed
    from wekapet.jvm.versions.jars import chosen_jar

    jar, rows = chosen_jar(weka), []
    for package in installed().values():
        reason = why_unusable(package, jar)
        state = f"Skipped: it {reason}" if reason else "Loaded"
        rows.append(cells(package.name, package.version, state))
    if rows:
        show_tables(
            [Table(f"Packages in {folder()}", ["Name", "Version", "State"], rows, prose=True)]
        )
    else:
        say(f"There are no packages in {folder()}.")


@packages.command()
@click.argument("requests", metavar="NAME[==VERSION]|FILE.zip...", nargs=-1, required=True)
@_weka
def install(requests: tuple[str, ...], weka: Path | None) -> None:
    """Install packages from Weka's repository or from zips, with the packages that they need.

    A package is code, which runs with your rights whenever Weka starts.
    """
    from wekapet.jvm import runtime
    from wekapet.jvm.packages import installing
    from wekapet.jvm.packages.installed import folder, installed
    from wekapet.jvm.versions.jars import chosen_jar

    runtime.bridge(with_packages=False)
    version = jar.version if (jar := chosen_jar(weka)) else runtime.platform().weka
    for package in installing.install(requests, version):
        say(f"Installed {package} in {folder()}.")
        if obstacle := package.obstacle(version, installed()):
            warn(f"Weka will skip {package}, which {obstacle}.")


@packages.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def remove(names: tuple[str, ...]) -> None:
    """Remove installed packages, unless another one needs them."""
    from wekapet.jvm import runtime
    from wekapet.jvm.packages import installing

    runtime.bridge(with_packages=False)
    installing.remove(names)
    say(f"Removed {', '.join(names)}.")
