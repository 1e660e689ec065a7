"""Gives one model some columns as free text, while others read the same table as nominal."""

import threading
import weakref
from dataclasses import dataclass

from wekapet.data import frames
from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.trees.fitted_model import Fitted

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
class OnText(Fitted):
    names: tuple[str, ...]
    model: Fitted

    def distribution(self, rows: Rows) -> Floats:
        return self.model.distribution(Rows(as_text(rows.data, self.names), rows.index))

    @property
    def may_leave_unclassified(self) -> bool:
        return self.model.may_leave_unclassified
