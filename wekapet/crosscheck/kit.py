"""Writes a kit: the data, folds and answers with which a port can test itself with no JVM."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekapet.crosscheck.families.bagged import BagPlan
from wekapet.crosscheck.running.problem import (
    Reference,
    folds_for_a_port,
    plan_of_check,
    schema_json,
)
from wekapet.crosscheck.structure.edges import network_json
from wekapet.data.dataset import Ints, Rows
from wekapet.errors import DataError
from wekapet.files import StrPath, write_folder_atomically
from wekapet.models.core.base import Learner
from wekapet.readers.arff import arff_text
from wekapet.readers.exporting import dataset_csv
from wekapet.readers.fold_files import UNLABELLED
from wekapet.readers.safe_text import csv_text
from wekapet.resampling.splits import DatasetFolds, Split
from wekapet.study.planning.plan import Plan
from wekapet.trees.drawing.text import class_columns


def export_folds(
    data: Any,
    out: StrPath,
    models: Any = (),
    *,
    cv: Any = None,
    preprocess: str = "none",
    regression: bool = False,
    **options: Any,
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
    **options
        Any other flag of the command for reading or dividing the rows, such as ``target``.
    """
    folder = Path(out)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DataError(f"{folder} exists and is not an empty folder. Choose another.")
    given = {"cv": cv, "preprocess": preprocess, "regression": regression, **options}
    write_folder_atomically(folder, _files(plan_of_check(data, models, given)))


def _files(plan: Plan) -> Iterator[tuple[str, str]]:
    (dataset, _), folds = plan.only_dataset, folds_for_a_port(plan)
    data, described = folds.data, plan.record.manifest["models"]
    yield "data.arff", arff_text(data, dataset)
    yield "data.csv", dataset_csv(data)
    # A port that knows only 'train' and 'test' never meets a row without a class.
    roles = [
        _keys(split, rows).assign(role=np.where(data.has_class[rows], role, role + UNLABELLED))
        for split in folds.splits
        for role, rows in (("train", split.train), ("test", split.test))
    ]
    yield "folds.csv", csv_text(pd.concat(roles)[["repeat", "fold", "role", "row"]])
    taken = set()
    for at, (name, references) in enumerate(Reference.of_each_fold(plan).items(), 1):
        folder = f"models/{re.sub(r'[^A-Za-z0-9.-]+', '_', name).strip('._')[:60]}"
        folder += f"_{at}" if folder.casefold() in taken else ""
        taken.add(folder.casefold())
        described[name] = {"folder": folder, **described[name]}
        yield from _model_files(folds, plan.models[name], references, folder)
    index = {
        "format": "wekapet-kit",
        # Version 2 differs only by its rows without a class.
        "version": 1 if data.has_class.all() else 2,
        "dataset": dataset,
        "rows": len(data),
        "fingerprint": data.fingerprint,
        "preprocess": plan.request.design.preprocess,
        "repeats": folds.splits[-1].repeat,
        "folds": folds.splits[-1].fold,
        **schema_json(data.schema),
        "class_index": data.schema.class_position,
        **({"weights": data.weights.tolist()} if data.is_weighted else {}),
        "models": described,
        **{key: plan.record.manifest[key] for key in ("remarks", "versions")},
    }
    yield "manifest.json", json.dumps(index, indent=1, ensure_ascii=False) + "\n"


def _model_files(
    folds: DatasetFolds, model: Learner, references: list[Reference], folder: str
) -> Iterator[tuple[str, str]]:
    data, schema, tables = folds.data, folds.data.schema, []
    bag = BagPlan.of(model) if schema.classes else None
    for split, reference in zip(folds.splits, references, strict=True):
        fold = f"repeat{split.repeat}-fold{split.fold}"
        answers = pd.DataFrame(reference.probabilities, columns=class_columns(schema))
        tested = split.test[data.has_class[split.test]]
        tables.append(pd.concat([_keys(split, tested), answers], axis=1))
        if reference.tree is not None:
            shown = reference.tree.ready_to_show(
                Rows(data, split.train[data.has_class[split.train]])
            )
            text = shown.json(schema, repeat=split.repeat, fold=split.fold)
            yield f"{folder}/trees/{fold}.json", text + "\n"
        if reference.network is not None:
            text = network_json(reference.network, schema, split)
            yield f"{folder}/networks/{fold}.json", text + "\n"
        if bag is not None:
            samples = enumerate(bag.samples(data.weights[split.train]))
            drawn = [pd.DataFrame({"member": at, "row": split.train[rows]}) for at, rows in samples]
            yield f"{folder}/samples/{fold}.csv", csv_text(pd.concat(drawn))
    name = "probabilities" if schema.classes else "predictions"
    yield f"{folder}/{name}.csv", csv_text(pd.concat(tables))


def _keys(split: Split, rows: Ints) -> pd.DataFrame:
    return pd.DataFrame({"repeat": split.repeat, "fold": split.fold, "row": rows})
