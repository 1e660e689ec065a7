"""The data and folds of a check, and what the reference model gives on them."""

from dataclasses import dataclass, replace
from typing import Any

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.data.inputs import TargetKind
from wekapet.errors import DataError, ModelError, StudyError, warn
from wekapet.jvm.schemes import Scheme
from wekapet.metrics.catalog import Task
from wekapet.models.core.base import Learner
from wekapet.models.core.training import Training
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.in_studies.fitting import run_fold
from wekapet.models.specs import as_learner, by_name
from wekapet.readers.options import ReadOptions
from wekapet.resampling.choosing import as_resampling, splits_of
from wekapet.resampling.splits import Split
from wekapet.resampling.weka_kfold import WekaKFold
from wekapet.study.planning import sources
from wekapet.trees.drawing.networks import Network
from wekapet.trees.fitted_model import SmoothedTree


@dataclass(frozen=True, eq=False)
class Problem:
    """A data set and its folds, less any rows without a class: neither side is given those."""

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
        target: TargetKind,
        options: ReadOptions | None = None,
        note: sources.Note | None = None,
    ) -> "Problem":
        if preprocess not in ("none", "paper"):
            raise StudyError(f"preprocess must be 'none' or 'paper'; got {preprocess!r}.")
        reading, noting = options or ReadOptions(), note or sources.ignore_note
        found = sources.gather(data, reading, preprocess, noting, target=target)
        if len(found) != 1:
            raise DataError(f"Give one data set; got {len(found)}.")
        ((name, source),) = found.items()
        table = sources.prepared(name, source.data, preprocess, note or warn).with_text_as_nominal()
        drawn = splits_of(table, as_resampling(cv, WekaKFold(10)), name)
        splits = (split.among_labelled(table) for split in drawn)
        tested = tuple(one for one in splits if len(one.test))
        return cls(name, table.labelled(), tested, preprocess)

    def learners(self, models: Any) -> dict[str, Learner]:
        task: Task = "classes" if self.data.schema.classes else "numbers"
        return {name: as_learner(model, task) for name, model in by_name(models).items()}


@dataclass(frozen=True, eq=False)
class Reference:
    """What the reference model, which the candidate should equal, gave on one fold."""

    probabilities: Floats
    tree: SmoothedTree | None
    network: Network | None

    @classmethod
    def of(cls, model: Learner, data: Dataset, split: Split) -> "Reference":
        training = Training(data, split.train, "stock", one_use=True)
        run = run_fold(model, training, Rows(data, split.test))
        # Behind preprocessing, a tree or a network has other columns than the candidate's.
        if not data.schema.classes or run.fitted.inner_schema(data.schema) is not data.schema:
            return cls(run.predictions, None, None)
        graph = run.fitted.graph() if is_tan(weka_scheme(model)) else None
        network = graph if isinstance(graph, Network) else None
        return cls(run.predictions, run.fitted.single_tree(), network)


def schema_json(schema: Schema) -> dict[str, Any]:
    columns = [
        {"name": column.name, "type": column.kind}
        | ({"values": column.values} if column.is_nominal else {})
        for column in replace(schema, class_index=None).with_target
    ]
    return {"columns": columns[:-1], "class": columns[-1]}


def weka_scheme(model: Learner) -> Scheme:
    """The scheme that Weka runs for the model. Its class name is empty if there is none.

    Causes are known and confirmed only for the bundled Weka, so a scheme of another counts as none.
    """
    if jars_of(model):
        return Scheme("")
    try:
        return Scheme.parse(model.command_line())
    except (ModelError, NotImplementedError):
        return Scheme("")


def is_tan(scheme: Scheme) -> bool:
    is_network = scheme.class_name == "weka.classifiers.bayes.BayesNet"
    return is_network and scheme.value("-Q").endswith(".local.TAN")
