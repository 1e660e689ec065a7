"""Says why Java could not read a model file or a set-up, and what would cure it."""

from wekapet.errors import WekaError
from wekapet.files import StrPath
from wekapet.jvm import runtime
from wekapet.jvm.failures import (
    ChangedClassError,
    DamagedStreamError,
    HeaderMismatchError,
    M5FaultError,
    MissingClassError,
    RefusedClassError,
)
from wekapet.jvm.packages.advice import installation_advice
from wekapet.jvm.versions.jars import WekaJar
from wekapet.option_names import option

_LONGEST_QUOTE = 120
_OF_JAVA = ("java.", "javax.", "jdk.", "sun.", "com.sun.")


def why_unreadable(error: WekaError, path: StrPath, jar: WekaJar | None) -> str:
    reader = f"Weka {runtime.platform().weka}" if jar is None else jar.title
    name_its_jar = _name_its_jar()
    if isinstance(error, RefusedClassError):
        return _refusal(str(error), path)
    if isinstance(error, MissingClassError):
        name = str(error).replace("/", ".").strip("[;").removeprefix("L")
        needs = f"{path} needs the Java class {_shortened(name)}."
        if installation := installation_advice(name, jar):
            return f"{needs} {installation} If the file is from Weka 3.6 or before, {name_its_jar}."
        advice = f"{reader} lacks it. If it is in a package, see 'wekapet packages install'."
        return f"{needs} {advice} If it is Weka's own, {name_its_jar}."
    if isinstance(error, ChangedClassError):
        return (
            f"{path} is from another version of Weka, and "
            f"{_shortened(str(error).partition(';')[0])} has changed, so {reader} cannot read it. "
            f"Make the file again, or {name_its_jar}."
        )
    if isinstance(error, M5FaultError):
        return f"{path}: {error}"
    if isinstance(error, HeaderMismatchError):
        return f"{path} loads another model, and {error}. Open that file instead."
    if isinstance(error, DamagedStreamError):
        return f"{path} is cut short or damaged. Copy it again, or make it again."
    return (
        f"{path} is damaged, or from another version of Weka ({_shortened(str(error))}). Copy it "
        f"again, or {name_its_jar}."
    )


def why_unusable(error: Exception, path: StrPath) -> str:
    """Java's files have no checksum, so damage may show only when the model is used."""
    return (
        f"{path} opened, but failed in use ({_shortened(str(error))}). It may be damaged, "
        f"or from another version of Weka. Copy it again, or {_name_its_jar()}."
    )


def _name_its_jar() -> str:
    return f"name the weka.jar of the version that saved it with {option('weka')}"


def _refusal(lines: str, path: StrPath) -> str:
    """The lines are those of Storage.Refused: a class, a file, and the classes of packages."""
    name, further_file, *package_classes = [*lines.split("\n"), ""]
    name = _shortened(name)
    if further_file:
        return (
            f"{path}: its {name.rpartition('.')[2]} loads {_shortened(further_file)}, which the "
            f"allow-list cannot check. If you trust both files, give {option('trust', [name])}."
        )
    if holders := [one for one in package_classes if one.startswith("weka.")]:
        unlisted = f"it needs the Weka package that has {_shortened(holders[0])}."
        package = next(filter(None, map(installation_advice, holders)), unlisted)
        # A package's own library has many classes, which one prefix admits together.
        is_own = "." in name and not name.startswith(("weka.core.", *_OF_JAVA))
        prefix = name[: name.rindex(".") + 1] if is_own else name
        return (
            f"{path}: {package} The file also holds the Java class {name}, which is not on the "
            f"allow-list. If you trust its source, give {option('trust', [prefix])}."
        )
    refusal = (
        f"{path}: the Java class {name} is not on the allow-list. If you trust the file's source, "
        f"allow it with {option('trust', [name])}."
    )
    if name.startswith(("weka.", *_OF_JAVA)):
        return refusal
    return f"{refusal} It is not Weka's, so the code that has it must be installed too."


def _shortened(text: str) -> str:
    """A damaged file can put any bytes into Java's message."""
    shown = "".join(one if one.isprintable() else "?" for one in text[:_LONGEST_QUOTE])
    return shown if len(text) <= _LONGEST_QUOTE else f"{shown}..."
