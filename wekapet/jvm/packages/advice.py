"""Says which package has a class that Weka lacks, and what would make it load."""

from wekapet.jvm import runtime, settings
from wekapet.jvm.packages.installed import Package, install_command, installed
from wekapet.jvm.versions.jars import WekaJar
from wekapet.option_names import option

# The Java packages that hold schemes of some kind.
SCHEME_PACKAGES = tuple(
    f"weka.{name}."
    for name in ("classifiers", "filters", "clusterers", "attributeSelection", "associations")
)
_ANDE = "weka.classifiers.bayes.AveragedNDependenceEstimators"
# python-weka-wrapper3's table has only the packages whose source is kept with Weka's.
_KEPT_ELSEWHERE = {
    **{f"{_ANDE}.{name}": "AnDE" for name in ("A1DE", "A2DE", "A1DEUpdateable", "A2DEUpdateable")},
    "weka.classifiers.meta.MultiSearch": "multisearch",
    "weka.classifiers.functions.Dl4jMlpClassifier": "wekaDeeplearning4j",
    "weka.classifiers.functions.RnnSequenceClassifier": "wekaDeeplearning4j",
    "weka.classifiers.meta.AutoWEKAClassifier": "Auto-WEKA",
}
# The packages that need Weka 3.7.6 at most, with the scheme and the package that replace each.
_SUPERSEDED = {"averagedOneDependenceEstimators": ("A1DE", "AnDE")}


def known_packages() -> set[str]:
    return set(_packages_by_class().values())


def _packages_by_class() -> dict[str, str]:
    table = settings.wrapper_library() / "pkg_suggestions.csv"
    lines = table.read_text(encoding="utf-8").splitlines() if table.is_file() else []
    return {line.partition(",")[2]: line.partition(",")[0] for line in lines} | _KEPT_ELSEWHERE


def installation_advice(class_name: str, jar: WekaJar | None = None) -> str | None:
    """Say how to get a class, named with or without its Java package, or return None."""
    if jar is not None and not jar.takes_packages:
        return None
    wanted = class_name.partition("$")[0].lstrip(".")
    own = {full: name for name, package in installed().items() for full in package.class_names()}
    for full, name in [*own.items(), *_packages_by_class().items()]:
        if f".{full}".endswith(f".{wanted}") and (
            "." in wanted or full.startswith(SCHEME_PACKAGES)
        ):
            return f"{full} is in the Weka package {package_advice(name, jar)}"
    return None


def package_advice(name: str, jar: WekaJar | None = None) -> str:
    """Give the package's name, why that Weka does not have it, and the remedy."""
    if name in _SUPERSEDED and not (jar and jar.version.startswith("3.7.")):
        scheme, successor = _SUPERSEDED[name]
        return (
            f"{name}, which no Weka since 3.7.6 loads. Use its successor {scheme}, after "
            f"{install_command(successor)}."
        )
    if jar is not None and not jar.takes_packages:
        return f"{name}, and {jar.title} takes no packages."
    command = install_command(name, *(["--weka", str(jar.path)] if jar else []))
    if (package := installed().get(name)) is None:
        return f"{name}. Install that with {command}."
    if (reason := why_unusable(package, jar)) is None:
        return f"{name}, of which version {package.version} is installed."
    remedy = ""
    if not package.admits("weka", jar.version if jar else runtime.platform().weka):
        remedy = (
            f" Name a weka.jar that it suits with {option('weka')}, or replace it with {command}."
        )
    elif reason.startswith("needs"):
        remedy = f" Mend that with {command}."
    return f"{name}. Version {package.version} is installed, but it {reason}.{remedy}"


def why_unusable(package: Package, jar: WekaJar | None) -> str | None:
    if jar is None:
        return package.why_not_loaded()
    if not jar.takes_packages:
        return f"cannot run on Weka {jar.version}, as packages came with 3.7.2"
    return package.obstacle(jar.version, installed())
