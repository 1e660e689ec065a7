"""The data and folds of a check, and what the reference model gives on them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Ints, Rows, Schema
from wekapet.errors import StudyError
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.schemes import Scheme
from wekapet.models.core.base import Learner, command_of
from wekapet.models.core.text_use import reads_text
from wekapet.models.core.training import Training
from wekapet.models.in_studies.definition import jars_of
from wekapet.models.in_studies.fitting import run_fold
from wekapet.option_names import option
from wekapet.resampling.splits import DatasetFolds, Split
from wekapet.shapes.fitted import Fitted
from wekapet.shapes.smoothed_tree import SmoothedTree, counted_tree
from wekapet.study.planning.plan import Plan
from wekapet.study.planning.request import Request
from wekapet.study.running.folds import run_or_raise
from wekapet.trees.drawing.networks import Network


def plan_of_check(data: Any, models: Any, given: Mapping[str, Any]) -> Plan:
    """Plan the study of the reference models. They run Weka's own code, with no fast path."""
    if given.get("preprocess") == "per-fold":
        raise StudyError(
            f"Both sides must get the same table, so give {option('preprocess', 'paper')}."
        )
    return Plan.of(Request.on_one_table(data, models, {**given, "stock": True}))


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that have a class, which are those that a candidate is given, and their folds.

    ``row_numbers`` are their positions in the whole table, by which files and verdicts name them.
    """

    data: Dataset
    splits: tuple[Split, ...]
    row_numbers: Ints

    @classmethod
    def of(cls, folds: DatasetFolds) -> "Problem":
        splits = tuple(split.among_labelled(folds.data) for split in folds.splits)
        return cls(folds.data.labelled(), splits, np.flatnonzero(folds.data.has_class))


def folds_for_a_port(plan: Plan) -> DatasetFolds:
    """Give the folds that test something. Free text is labels, unless a model reads its words."""
    _, folds = plan.only_dataset
    data = folds.data
    if not any(reads_text(weka_scheme(model).command) for model in plan.models.values()):
        data = data.with_text_as_nominal()
    return DatasetFolds(data, tuple(one for one in folds.splits if data.has_class[one.test].any()))


@dataclass(frozen=True, eq=False)
class Reference:
    """What the reference model, which the candidate should equal, gave on one fold."""

    probabilities: Floats
    tree: SmoothedTree | None
    network: Network | None
    decisions: Ints | None = None

    @classmethod
    def of(cls, model: Learner, data: Dataset, split: Split) -> "Reference":
        """Run one more fold, as a diagnosis does on tables of its own making."""
        training = Training(data, split.train, "stock", one_use=True)
        run = run_fold(model, training, Rows(data, split.test))
        return cls(run.predictions, *_structure(model, run.fitted, data.schema), run.decisions)

    @classmethod
    def of_each_fold(cls, plan: Plan) -> dict[str, list["Reference"]]:
        return {
            model: [
                replace(cls(predictions, *result.inspected), decisions=result.decisions)
                for result in results
                if len(predictions := np.asarray(result.predictions))
            ]
            for model, results in run_or_raise(plan, _structure).items()
        }


def _structure(
    model: Learner, fitted: Fitted, schema: Schema
) -> tuple[SmoothedTree | None, Network | None]:
    # Behind preprocessing, a tree or a network has other columns than the candidate's.
    if not schema.classes or fitted.core_schema(schema) is not schema:
        return None, None
    core = fitted.core
    graph = core.graph() if isinstance(core, JavaModel) and is_tan(weka_scheme(model)) else None
    return counted_tree(fitted), graph if isinstance(graph, Network) else None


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
    return Scheme.parse("" if jars_of(model) else command_of(model))


def is_tan(scheme: Scheme) -> bool:
    is_network = scheme.class_name == "weka.classifiers.bayes.BayesNet"
    return is_network and scheme.value("-Q").endswith(".local.TAN")
