"""Writes a kit: the data, folds and answers with which a port can test itself with no JVM."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.crosscheck.families.bagged import BagPlan
from wekapet.crosscheck.running.problem import Problem, Reference, schema_json
from wekapet.crosscheck.structure.edges import network_json
from wekapet.data.dataset import Rows
from wekapet.errors import DataError
from wekapet.files import StrPath, write_folder_atomically
from wekapet.models.core.base import Learner
from wekapet.models.in_studies.definition import describe_model
from wekapet.readers.arff import arff_text
from wekapet.readers.exporting import dataset_csv
from wekapet.readers.safe_text import csv_text
from wekapet.resampling.splits import Split
from wekapet.sharing import shareable_names, without_folders
from wekapet.study.planning.tasks import target_kind
from wekapet.study.storing import manifest
from wekapet.trees.views.tree_json import tree_json

FORMAT_VERSION = 1


def export_folds(
    data: Any,
    out: StrPath,
    models: Any = (),
    *,
    cv: Any = None,
    preprocess: str = "none",
    regression: bool = False,
) -> None:
    """Write the data, its folds, and each model's answers and parts to a new folder.

    Parameters
    ----------
    data : path or (X, y)
        One data set.
    out : str or path-like
        A folder that is new or empty.
    models : list or dict, optional
        The models whose answers are written, as in ``compare``.
    cv : int or splitter, default 10
        The folds, as in ``compare``.
    preprocess : {"none", "paper"}, default "none"
        With "paper", the kit holds the data after the preprocessing of the 2006 study.
    regression : bool, default False
        Take a target of whole numbers as numbers, and not as classes.
    """
    models = models if hasattr(models, "fit") or len(models) else None
    write_kit(Problem.of(data, preprocess, cv, target_kind(models, regression)), Path(out), models)


def write_kit(problem: Problem, folder: Path, models: Any) -> None:
    given = {} if models is None else problem.learners(models)
    named = {short: given[name] for name, short in shareable_names(given).items()}
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DataError(f"{folder} exists and is not an empty folder. Choose another.")
    write_folder_atomically(folder, _files(problem, named))


def _files(problem: Problem, models: dict[str, Learner]) -> Iterator[tuple[str, str]]:
    data = problem.data
    yield "data.arff", arff_text(data, problem.name)
    yield "data.csv", dataset_csv(data)
    roles = [
        _keys(split, rows).assign(role=role)
        for split in problem.splits
        for role, rows in (("train", split.train), ("test", split.test))
    ]
    yield "folds.csv", csv_text(pd.concat(roles)[["repeat", "fold", "role", "row"]])
    described: dict[str, dict[str, Any]] = {}
    for at, (name, model) in enumerate(models.items(), 1):
        folder = f"models/{re.sub(r'[^A-Za-z0-9.-]+', '_', name).strip('._')[:60]}"
        if folder.casefold() in (one["folder"].casefold() for one in described.values()):
            folder += f"_{at}"
        described[name] = {"folder": folder, **without_folders(describe_model(model))}
        yield from _model_files(problem, model, folder)
    index = {
        "format": "wekapet-kit",
        "version": FORMAT_VERSION,
        "dataset": problem.name,
        "rows": len(data),
        "fingerprint": data.fingerprint,
        "preprocess": problem.preprocess,
        "repeats": problem.splits[-1].repeat,
        "folds": problem.splits[-1].fold,
        **schema_json(data.schema),
        "class_index": data.schema.class_position,
        **({"weights": data.weights.tolist()} if data.is_weighted else {}),
        "models": described,
        "versions": manifest.versions(),
    }
    yield "manifest.json", json.dumps(index, indent=1, ensure_ascii=False) + "\n"


def _model_files(problem: Problem, model: Learner, folder: str) -> Iterator[tuple[str, str]]:
    schema, tables = problem.data.schema, []
    plan = BagPlan.of(model) if schema.classes else None
    columns = [f"p_{name}" for name in schema.classes] or ["predicted"]
    for split in problem.splits:
        fold = f"repeat{split.repeat}-fold{split.fold}"
        reference = Reference.of(model, problem.data, split)
        answers = pd.DataFrame(reference.probabilities, columns=columns)
        tables.append(pd.concat([_keys(split, split.test), answers], axis=1))
        if reference.tree is not None:
            shown = reference.tree.ready_to_show(Rows(problem.data, split.train))
            text = tree_json(shown, schema, repeat=split.repeat, fold=split.fold)
            yield f"{folder}/trees/{fold}.json", text + "\n"
        if reference.network is not None:
            text = network_json(reference.network, schema, split)
            yield f"{folder}/networks/{fold}.json", text + "\n"
        if plan is not None:
            samples = enumerate(plan.samples(problem.data.weights[split.train]))
            drawn = [pd.DataFrame({"member": at, "row": split.train[rows]}) for at, rows in samples]
            yield f"{folder}/samples/{fold}.csv", csv_text(pd.concat(drawn))
    name = "probabilities" if schema.classes else "predictions"
    yield f"{folder}/{name}.csv", csv_text(pd.concat(tables))


def _keys(split: Split, rows: Any) -> pd.DataFrame:
    return pd.DataFrame({"repeat": split.repeat, "fold": split.fold, "row": np.asarray(rows)})
