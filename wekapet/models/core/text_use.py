"""The one rule for free text: it is text to a model that reads it, and a label to any other."""

import contextlib
import functools
import itertools
import re
import threading
import weakref
from dataclasses import dataclass, replace

from wekapet.data import frames
from wekapet.data.dataset import Dataset, Rows
from wekapet.data.identifiers import identifier_columns
from wekapet.errors import DataError, ModelError
from wekapet.jvm import schemes, settings
from wekapet.jvm.schemes import Scheme
from wekapet.option_names import for_caller, option
from wekapet.shapes.fitted import Fitted, Step

# Weka's capabilities say only that a scheme lets text pass, as ZeroR and most filters do.
_NEEDS_TEXT = re.compile(
    r"\b(\w*StringToWordVector|NaiveBayesMultinomialText|SGDText|StringKernel)\b"
)
_TELLS_TEXT_FROM_LABELS = re.compile(r"\b(StringToNominal|RemoveType|SerializedClassifier)\b")
_CLASS_NAME = re.compile(r"\bweka\.(?:classifiers|filters)\.[\w.]+")
_MAKES_TEXT = re.compile(r"\bNominalToString\b")

# Each converted table is kept as long as its original, so that it is sent to Java only once.
_views: weakref.WeakKeyDictionary[Dataset, dict[tuple[str, ...], Dataset]]
_views = weakref.WeakKeyDictionary()
_viewing = threading.Lock()


def as_text(data: Dataset, names: tuple[str, ...]) -> Dataset:
    if {column.name for column in data.schema.columns if column.kind == "text"} >= set(names):
        return data
    with _viewing:
        views = _views.setdefault(data, {})
        if names not in views:
            views[names] = frames.with_text(data, names)
        return views[names]


@dataclass(frozen=True, eq=False)
class OnText(Step):
    """Gives its model some columns as text, while others read the same table as nominal."""

    names: tuple[str, ...]
    model: Fitted

    def prepare(self, rows: Rows) -> Rows:
        return Rows(as_text(rows.data, self.names), rows.index)


def has_text(data: Dataset) -> bool:
    return any(column.kind == "text" for column in data.schema.columns)


@functools.lru_cache(maxsize=1024)
def reads_text(command: str) -> bool:
    """Whether any scheme in a command line treats free text otherwise than as labels."""
    if _NEEDS_TEXT.search(command) or _TELLS_TEXT_FROM_LABELS.search(command):
        return True
    # Of a package's class, only its capabilities can tell.
    for name in itertools.filterfalse(_is_wekas_own, _CLASS_NAME.findall(command)):
        with contextlib.suppress(ModelError):
            if "text" in schemes.describe(name).kinds:
                return True
    return False


@functools.cache
def _is_wekas_own(class_name: str) -> bool:
    # A jar's names are not compressed. Parsing all its entries would slow a small command.
    jar = (settings.wrapper_library() / "weka.jar").read_bytes()
    return jar.rfind(f"{class_name.replace('.', '/')}.class".encode()) >= 0


def taking_text_as_labels(scheme: Scheme) -> Scheme:
    """The same scheme, to which a table's text goes as a nominal column."""
    return replace(scheme, traits=scheme.traits - {"string_attributes"})


def require_text(scheme: Scheme, data: Dataset) -> None:
    """Refuses a table in which a scheme that reads words would find none, as Weka does not."""
    reader = _NEEDS_TEXT.search(scheme.command)
    if reader is None or _MAKES_TEXT.search(scheme.command):
        return
    if not has_text(data):
        labels = [column for column in data.schema.columns if column.is_nominal]
        longest = max(labels, key=lambda one: max(map(len, one.values), default=0), default=None)
        names = ["COLUMN" if longest is None else longest.name]
        remedy = for_caller(
            python=f"text_columns={names!r}, or read the file with read_data(text={names!r})",
            command_line=option("text", names),
        )
        raise DataError(
            f"{reader[1]} reads free text, and no column is read as text. Name one, as in {remedy}."
        )
    if "text" not in scheme.kinds:
        raise DataError(
            f"{reader[1]} reads free text, which another part of {scheme.class_name} does not "
            "take. Put that part in a FilteredClassifier with StringToWordVector or RemoveType."
        )


def remarks_on_unread_text(data: Dataset) -> list[str]:
    """Warnings for a model that takes each text as a label, where nearly all are distinct."""
    columns = (data.schema.columns[at] for at in identifier_columns(data))
    return [
        f"Nearly every text in {column.name!r} is distinct, as in an identifier, and a model that "
        "does not read words takes each as one label. StringToWordVector reads them."
        for column in columns
        if column.is_free_text
    ]
