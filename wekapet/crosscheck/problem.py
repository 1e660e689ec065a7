"""The data and folds on which two implementations meet."""

from dataclasses import dataclass
from typing import Any

from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.errors import DataError, StudyError, warn
from wekapet.models.classifier import Classifier
from wekapet.models.fitting import run_fold
from wekapet.models.training import Training
from wekapet.readers.options import ReadOptions
from wekapet.resampling.choosing import as_resampling, splits_of
from wekapet.resampling.splits import Split
from wekapet.resampling.weka_kfold import WekaKFold
from wekapet.study import sources
from wekapet.trees.smoother import SmoothedTree


@dataclass(frozen=True, eq=False)
class Problem:
    """Weka's folds, less any rows without a class: neither side is given those."""

    name: str
    data: Dataset
    splits: tuple[Split, ...]
    preprocess: str

    @classmethod
    def of(
        cls,
        data: Any,
        preprocess: str,
        cv: Any,
        options: ReadOptions | None = None,
        note: sources.Note | None = None,
    ) -> "Problem":
        if preprocess not in ("none", "paper"):
            raise StudyError(f"preprocess must be 'none' or 'paper'; got {preprocess!r}.")
        found = sources.gather(
            data, options or ReadOptions(), preprocess, note or sources.ignore_note
        )
        if len(found) != 1:
            raise DataError(f"Give one data set; got {len(found)}.")
        ((name, source),) = found.items()
        table = sources.prepared(name, source.data, preprocess, note or warn).with_text_as_nominal()
        drawn = splits_of(table, as_resampling(cv, WekaKFold(10)), name)
        splits = (split.among_labelled(table) for split in drawn)
        return cls(
            name, table.labelled(), tuple(one for one in splits if len(one.test)), preprocess
        )


@dataclass(frozen=True, eq=False)
class Reference:
    """What the model to be matched gave on one fold."""

    probabilities: Floats
    tree: SmoothedTree | None

    @classmethod
    def of(cls, model: Classifier, data: Dataset, split: Split) -> "Reference":
        training = Training(data, split.train, "stock", one_use=True)
        run = run_fold(model, training, Rows(data, split.test))
        tree = run.fitted.single_tree()
        # Behind preprocessing, a tree tests other columns than the candidate's.
        return cls(
            run.predictions, tree if run.fitted.inner_schema(data.schema) is data.schema else None
        )
