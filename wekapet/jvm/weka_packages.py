"""Finds the Weka package that has a class, in python-weka-wrapper3's table of packages."""

from wekapet.jvm import settings

# The Java packages that hold schemes of some kind.
SCHEME_PACKAGES = tuple(
    f"weka.{name}."
    for name in ("classifiers", "filters", "clusterers", "attributeSelection", "associations")
)


def installation_advice(class_name: str) -> str | None:
    """Say how to install a class, named with or without its Java package, or return None."""
    table = settings.wrapper_library() / "pkg_suggestions.csv"
    lines = table.read_text(encoding="utf-8").splitlines() if table.is_file() else []
    wanted = class_name.partition("$")[0].lstrip(".")
    for package, _, full in (line.partition(",") for line in lines):
        is_scheme = full.startswith(SCHEME_PACKAGES)
        if f".{full}".endswith(f".{wanted}") and ("." in wanted or is_scheme):
            return (
                f"{full} is in the Weka package {package}. Install that with Weka's package "
                f"manager, or with 'pww-packages install {package}'."
            )
    return None
