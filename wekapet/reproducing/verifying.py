"""Runs a stored study's folds again, and says what is equal and what is the cause if not."""

import itertools
import math
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wekapet.errors import WekapetError, counted
from wekapet.jvm.experiments import check_command
from wekapet.jvm.failures import RefusedClassError
from wekapet.migrations.study_folders import comparable_code
from wekapet.models.in_studies.definition import describe_model
from wekapet.models.packages import packages_of
from wekapet.models.specs import ModelSpec
from wekapet.progress import Reporter
from wekapet.remarks import collected
from wekapet.reproducing.recipe import Recipe, absent_files, as_toml
from wekapet.sharing import without_folders
from wekapet.study.analysing.pooled import joined
from wekapet.study.planning.asked import Entry, code_file
from wekapet.study.planning.plan import Plan
from wekapet.study.planning.request import Request
from wekapet.study.planning.study_file import read_study_file
from wekapet.study.running.folds import run_folds
from wekapet.study.storing import manifest
from wekapet.study.storing.record import DatasetRecord, FoldResult, Outcome, Pair, Record, curves_of

EQUAL, DIFFERS, NOT_CHECKED = "equal", "differs", "not checked"

_NOT_RECORDED = (
    "an earlier wekapet did not record how it was asked for. Run the study's command again in its "
    "folder, which recomputes nothing"
)


@dataclass(frozen=True)
class Finding:
    verdict: str
    cause: str = ""


NOT_ALLOWED = Finding(NOT_CHECKED, "it can run the study's own code. To allow that, add --run-code")


class Verifier:
    """Holds a recipe's data, code and results against its record.

    ``models`` has a finding for each model that cannot be run, or whose code has changed.
    ``options`` say how folds run. With ``run_code``, any model's Python and jars may run.
    """

    def __init__(self, recipe: Recipe, options: Mapping[str, Any], run_code: bool) -> None:
        self.recipe, self.stored, self._options = recipe, recipe.record, options
        self.models = {name: Finding(NOT_CHECKED, why) for name, why in recipe.lacking.items()}
        self._runnable: dict[str, Entry] = {}
        self._versions: dict[str, list[str]] = {}
        for name, entry in recipe.models.items():
            try:
                if run_code or name in recipe.trusted or not runs_code(entry):
                    self._examine(name, entry)
                else:
                    self.models[name] = NOT_ALLOWED
            except WekapetError as error:
                self.models[name] = self._failure("models", name, error)

    def changed_versions(self) -> list[str]:
        """Those of wekapet, Weka, Java and the like that are not the ones of every run."""
        runs = [run.get("versions", {}) for run in self.stored.manifest["runs"]]
        now = manifest.versions()
        return list(dict.fromkeys(text for then in runs for text in _changes(then, now)))

    def findings(self, sample: int | None, progress: Reporter) -> Iterator[tuple[Pair, Finding]]:
        """Recompute ``sample`` folds, or all, of each model and data set that has results."""
        due = {pair: self._sampled(pair, sample) for pair in self.stored.results}
        done, total = 0, sum(len(due[pair]) for pair in due if pair[1] in self._runnable)

        def count(outcomes: list[Outcome]) -> None:
            nonlocal done
            progress(done := done + len(outcomes), total)

        for table, sizes in curves_of(self.stored.manifest).items():
            plan, datasets = self.planned(table)
            rerun = Record(self.stored.manifest | {"remarks": []}, self.stored.datasets)
            if plan is not None and self._runnable:
                # The runner does the folds that a record lacks.
                for pair in itertools.product(plan.datasets, plan.models):
                    skipped = set(range(len(plan.datasets[pair[0]].splits)))
                    skipped -= set() if pair[0] in datasets else set(due.get(pair, ()))
                    rerun.results[pair] = dict.fromkeys(skipped, FoldResult(None))
                run_folds(plan, rerun, count)
            pairs = itertools.product(sizes.values(), self.stored.manifest["models"])
            for pair in filter(due.get, pairs):
                if pair[0] in datasets or pair[1] not in self._runnable:
                    yield pair, datasets.get(pair[0]) or self.models[pair[1]]
                else:
                    yield pair, self._compared(pair, due[pair], rerun)

    def planned(self, table: str) -> tuple[Plan | None, dict[str, Finding]]:
        """Read a table and draw its folds. Give a finding for each size that is not as stored."""
        sizes, entry = curves_of(self.stored.manifest)[table], self.recipe.data.get(table)
        if entry is None or absent_files(entry):
            return None, dict.fromkeys(sizes.values(), self._absence(sizes[max(sizes)], entry))
        design = self.recipe.design | {"train_sizes": list(sizes)}
        models = self._runnable or {"ZeroR": {"model": "weka.classifiers.rules.ZeroR"}}
        try:
            # The study has these remarks already.
            with collected(quietly=True):
                plan = Plan.of(self._request({table: entry}, models, design))
        except WekapetError as error:
            return None, {name: self._failure("datasets", name, error) for name in sizes.values()}
        found = {name: self._data_finding(name, entry, plan.record) for name in sizes.values()}
        return plan, {name: finding for name, finding in found.items() if finding}

    def _request(self, data: Entry, models: Entry, design: Entry) -> Request:
        path = self.recipe.scratch / "verified.toml"
        path.write_bytes(as_toml({"data": data, "models": models, "design": design}).encode())
        return read_study_file(path, {**self._options, "out": None})

    def _examine(self, name: str, entry: Entry) -> None:
        """Describe the model before any fold runs, as running may change its globals."""
        paths = map(str, self.recipe.import_paths.get(name, ()))
        sys.path += [path for path in paths if path not in sys.path]
        request = self._request({"unread": {"file": "synthetic:tree"}}, {name: entry}, {})
        with collected(quietly=True):
            spec, *_ = (request.models or {}).values()
            learner = spec.learner(self.stored.task)
        then, now = self.stored.manifest["models"][name], describe_model(learner)
        now["packages"] = packages_of(learner)
        self._versions[name] = _changes(_versions_of(then), _versions_of(now))
        is_redefined = then["definition"] != without_folders(now["definition"])
        if is_redefined and "asked" not in then:
            self.models[name] = Finding(NOT_CHECKED, _NOT_RECORDED)
            return
        self._runnable[name] = entry
        # Another version of a library or of Python changes parameters and bytecode by itself.
        is_edited = "code" in then and set.isdisjoint(*comparable_code(then["code"], now["code"]))
        if (is_redefined or is_edited) and not self._versions[name]:
            where = Path(code_file(entry)).name
            what = f"the code of {where}, or what that imports," if where else "the model"
            self.models[name] = Finding(DIFFERS, f"{what} has changed")

    def _is_guessed(self, part: str, name: str) -> bool:
        return "asked" not in self.stored.manifest[part][name]

    def _failure(self, part: str, name: str, error: WekapetError) -> Finding:
        cause = str(error).replace(f"{self.recipe.scratch / 'verified.toml'}: ", "").rstrip(".")
        return Finding(NOT_CHECKED, _NOT_RECORDED if self._is_guessed(part, name) else cause)

    def _absence(self, name: str, entry: Entry | None) -> Finding:
        if entry is None:
            return Finding(NOT_CHECKED, "study.toml does not have this data set")
        file, described = absent_files(entry)[0], self.stored.manifest["datasets"][name]
        remedy = "Name its folder with --data"
        if described["source"] == "Python" and file.endswith(".arff"):
            remedy = (
                f"It was given in Python, so save it with wekapet.write_data({file!r}, X, y), and "
                "name its folder with --data"
            )
        return Finding(NOT_CHECKED, f"{file} is not found. {remedy}")

    def _data_finding(self, name: str, entry: Entry, planned: Record) -> Finding | None:
        then, now = (record.manifest["datasets"][name] for record in (self.stored, planned))
        is_same = {key: then[key] == now[key] for key in ("fingerprint", "folds_fingerprint")}
        if not all(is_same.values()) and self._is_guessed("datasets", name):
            return Finding(NOT_CHECKED, f"the data has changed, or {_NOT_RECORDED}")
        if not is_same["fingerprint"]:
            files = " or ".join(Path(entry[key]).name for key in ("file", "test") if key in entry)
            return Finding(DIFFERS, f"the data in {files} is not the study's")
        if not is_same["folds_fingerprint"]:
            if "splits" in entry and then["asked"].get("splits", "Python") == "Python":
                return Finding(NOT_CHECKED, "its folds came from Python, and cannot be rebuilt")
            return Finding(DIFFERS, "the folds or groups are not the study's")
        if not _has_same_rows(self.stored.datasets[name], planned.datasets[name]):
            return Finding(DIFFERS, "the stored classes, weights or folds are not the data's")
        return None

    def _sampled(self, pair: Pair, sample: int | None) -> list[int]:
        """The same folds for every model, as some share their work, and in every verification."""
        order = np.random.default_rng(1).permutation(len(self.stored.datasets[pair[0]].folds))
        return sorted([at for at in order.tolist() if at in self.stored.results[pair]][:sample])

    def _compared(self, pair: Pair, splits: list[int], rerun: Record) -> Finding:
        causes = [self.models[pair[1]].cause] if pair[1] in self.models else []
        versions = [*self.changed_versions(), *self._versions[pair[1]]]
        if pair in rerun.failures:
            failure = f"it now fails: {rerun.failures[pair].rstrip('.')}"
            return Finding(DIFFERS, "; ".join([*causes, *versions, failure]))
        then, now = self.stored.results[pair], rerun.results[pair]
        gaps = {at: gap for at in splits if (gap := _gap(then[at], now[at])) is not None}
        folds = self.stored.datasets[pair[0]].folds
        if not gaps:
            equal = f"{len(splits):,} of {counted(len(folds), 'fold')} recomputed"
            if causes:
                return Finding(
                    DIFFERS, f"{causes[0]}, though the predictions are equal in the {equal}"
                )
            return Finding(EQUAL, "; ".join([equal, *self._versions[pair[1]]]))
        first = folds[min(gaps)]
        causes += [self.stored.doubt() or ""] if then[min(gaps)].may_be_wrong else []
        unexplained = (
            "the data, code and versions are the same, so the stored predictions were altered, or "
            "the model depends on chance or on the machine"
        )
        where = (
            f"{len(gaps):,} of {counted(len(splits), 'fold')} recomputed, first repeat "
            f"{first.repeat}, fold {first.fold}, by up to {max(gaps.values()):.2g}"
        )
        return Finding(DIFFERS, f"in {where}: {'; '.join([*causes, *versions]) or unexplained}")


def runs_code(entry: Entry) -> bool:
    """Whether a model could run more than wekapet's and Weka's own learners.

    A setting that is text could put a reference or a class into the model, so only numbers pass.
    """
    model, nested = entry["model"], [own for own in entry.values() if isinstance(own, dict | list)]
    keys, values = [key for settings in nested for key in map(str, settings)], list[str]()
    for own in nested:
        inner = own.values() if isinstance(own, dict) else own if isinstance(own, list) else ()
        nested += inner
        values += [own] if isinstance(own, str) else []
    if (
        values
        or "weka" in entry
        or any(":" in own for own in entry.values() if isinstance(own, str))
    ):
        return True
    if not (spec := ModelSpec.of(model)).is_command_line:
        return False
    if spec.model != model.strip():
        return True
    if not all(key.startswith("-") or f"{{{key}}}" in model for key in keys):
        return True
    try:
        check_command(spec.with_settings(dict.fromkeys(keys, 1)).model, ())
    except RefusedClassError:
        return True
    return False


def _versions_of(described: Mapping[str, Any]) -> dict[str, str]:
    jars = {f"Weka jar {at}": jar for at, jar in enumerate(described.get("weka_jars", ()), 1)}
    builds = jars | described.get("packages", {})
    named = {name: f"{own['version']} ({own['sha256'][:8]})" for name, own in builds.items()}
    return {**described.get("libraries", {}), **named}


def _changes(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [f"{x} was {then[x]} and is {now[x]}" for x in then if now.get(x, then[x]) != then[x]]


def _has_same_rows(stored: DatasetRecord, planned: DatasetRecord) -> bool:
    """What an earlier release did not store is None."""

    def parts(dataset: DatasetRecord) -> list[Any]:
        folds = [x for fold in dataset.folds for x in vars(fold).values()]
        return [len(dataset.folds), dataset.labels, dataset.weights, dataset.groups, *folds]

    pairs = zip(parts(stored), parts(planned), strict=False)
    return stored.classes == planned.classes and all(
        then is None or (np.shape(then) == np.shape(now) and np.allclose(then, now, 1e-12, 0))
        for then, now in pairs
    )


def _gap(then: FoldResult, now: FoldResult) -> float | None:
    """The largest difference between two results, or None if they are equal to the last bit.

    Another decision counts as 1. An earlier release may have stored no unlabelled rows.
    """
    old, new = np.asarray(then.predictions), np.asarray(now.predictions)
    if then.unlabelled is not None:
        old, new = (
            np.append(old, then.unlabelled),
            np.append(new, np.asarray(now.unlabelled, float)),
        )
    if not np.array_equal(old, new, equal_nan=True):
        return float(np.abs(old - new).max()) if old.shape == new.shape else math.inf
    _, decisions = joined([then, now])
    return (
        1.0 if decisions is not None and np.diff(decisions.reshape(2, -1), axis=0).any() else None
    )
