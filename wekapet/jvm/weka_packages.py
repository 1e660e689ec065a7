"""Finds the Weka package that has a class, in python-weka-wrapper3's table of packages."""

from wekapet.jvm import settings

_SCHEMES = ("weka.classifiers.", "weka.filters.")


def installation_advice(class_name: str) -> str | None:
    """Say how to install a class, named with or without its Java package, or return None."""
    table = settings.wrapper_library() / "pkg_suggestions.csv"
    lines = table.read_text(encoding="utf-8").splitlines() if table.is_file() else []
    wanted = class_name.partition("$")[0].lstrip(".")
    for package, _, full in (line.partition(",") for line in lines):
        if f".{full}".endswith(f".{wanted}") and ("." in wanted or full.startswith(_SCHEMES)):
            return (
                f"{full} is in the Weka package {package}. Install that with Weka's package "
                f"manager, or with 'pww-packages install {package}'."
            )
    return None
