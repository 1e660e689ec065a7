"""The candidate, or implementation under test: an estimator, a command or a file."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import CategoricalNB

from wekapet.commands import kill_group, split_words, start_group
from wekapet.crosscheck.running import answers
from wekapet.crosscheck.running.answers import Answer, CandidateFailure
from wekapet.crosscheck.running.problem import Problem, schema_json
from wekapet.data.asking import ask_probabilities
from wekapet.data.dataset import Dataset, Rows
from wekapet.errors import DataError, ModelError, warn
from wekapet.jvm.fitted import wekas_procedure
from wekapet.models.adapters import abilities, foreign, row_keywords
from wekapet.models.adapters.users_code import estimator_from
from wekapet.models.core.base import Learner
from wekapet.option_names import option
from wekapet.readers.arff import arff_text
from wekapet.readers.exporting import dataset_csv
from wekapet.readers.predictions import read_predictions
from wekapet.remarks import collected
from wekapet.resampling.splits import Split
from wekapet.worker_process import Child, Lost

_PLACEHOLDER = re.compile(r"\{(train|test|out|schema|tree)\}")
_LOG_CHARACTERS = 600
_SEARCHED_CHARACTERS = 100_000
_NOT_CONVERGED = re.compile(
    r"ConvergenceWarning|(\bnot|n't|\bfail\w*|\bnon|\bno)[ -](to |yet )?converg"
    r"|(max\w*\W+(number of )?iter\w*|iteration limit) (\S+ ){0,2}(reached|exceeded)",
    re.IGNORECASE,
)


class Candidate:
    """An implementation. If it ``can_rerun``, it answers for any table, not only for the folds."""

    can_rerun = True
    takes_rows_without_class = False

    def answer(self, data: Dataset, split: Split) -> Answer:
        test = data.take(split.test)
        return self._answer(
            data.take(split.train), replace(test, labels=np.full(len(test), np.nan))
        )

    def _answer(self, train: Dataset, test: Dataset) -> Answer:
        raise NotImplementedError

    def close(self) -> None:
        pass


class EstimatorCandidate(Candidate):
    """A Python estimator. Given a time limit, it runs in a process of its own that can be ended."""

    def __init__(self, estimator: Any, timeout: float | None) -> None:
        self._estimator, self._timeout = estimator, timeout
        self._child: Child | None = None
        self.takes_rows_without_class = isinstance(estimator, Learner)

    def _answer(self, train: Dataset, test: Dataset) -> Answer:
        if self._timeout is None:
            replies = _ask({}, self._estimator, train, test)
            _raise_unless_ready(next(replies))
            reply = next(replies)
        else:
            child = self._child = self._child or Child(__name__)
            child.send(_ask, self._estimator, train, test)
            _raise_unless_ready(child.receive(max(self._timeout, 60)))
            reply = child.receive(self._timeout)
        if isinstance(reply, Answer):
            for remark in reply.remarks:
                warn(*remark)
            return reply
        if isinstance(reply, Lost):
            self.close()
        raise CandidateFailure(reply.cause if isinstance(reply, Lost) else reply)

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
        self._child = None


def _raise_unless_ready(reply: Any) -> None:
    if isinstance(reply, Lost):
        raise CandidateFailure(f"as it was loaded, {reply.cause}")
    if reply is not None:
        raise ModelError(reply)


def _ask(memory: dict[Any, Any], given: Any, train: Dataset, test: Dataset) -> Iterator[Any]:
    """Yield None once the estimator is loaded, and then its answer. A string reports a failure."""
    try:
        estimator = foreign.unfitted_copy(estimator_from(given))
    except ModelError as error:
        yield str(error)
        return
    yield None
    try:
        with warnings.catch_warnings(), collected(quietly=True) as remarks:
            # A warning of no convergence is evidence, whatever the caller's filters say.
            warnings.filterwarnings("always", category=ConvergenceWarning)
            warnings.filterwarnings("always", f".*({_NOT_CONVERGED.pattern})")
            answer = _fit_and_predict(estimator, train, test)
        lines = {said: _warning_in(f"{said.category.__name__}: {said.text}") for said in remarks}
        others = tuple(remark for remark in remarks if not lines[remark])
        yield replace(answer, warning=next(filter(None, lines.values()), ""), remarks=others)
    except CandidateFailure as failure:
        yield str(failure)
    except (Exception, SystemExit) as error:
        yield f"it raised {type(error).__name__}: {error}"


def _warning_in(text: str) -> str:
    lines = (line for line in text.splitlines() if _NOT_CONVERGED.search(line))
    return next(lines, "").strip(" :")[:_LOG_CHARACTERS]


@wekas_procedure()
def _fit_and_predict(estimator: Any, train: Dataset, test: Dataset) -> Answer:
    # A port is checked on the table itself. scikit-learn's own estimators cannot take that.
    needs_numbers = isinstance(estimator, CategoricalNB) or abilities.is_scikit_learns_own(
        estimator
    )
    form = abilities.usual_form(estimator) if needs_numbers else "frame"
    if train.is_weighted and not row_keywords.takes_weights(estimator):
        raise CandidateFailure("the rows have weights, and its fit has no sample_weight")
    model = foreign.ForeignModel.fit(estimator, form, train, as_series=True)
    features, classes = model.features(test), train.schema.classes
    if classes and any(hasattr(estimator, f"predict_{what}") for what in ("proba", "distribution")):
        matrix, names = ask_probabilities(estimator, features)
        names = list(model.classes) if model.classes else names
        answer = answers.from_probabilities(matrix, names, classes, len(test))
        answer = replace(answer, decisions=model.decisions(Rows(test), answer.probabilities))
    else:
        answer = answers.from_predicted(estimator.predict(features), classes, len(test))
    tree = estimator.tree_json() if hasattr(estimator, "tree_json") else None
    return replace(answer, tree=json.loads(tree) if isinstance(tree, str) else tree)


class CommandCandidate(Candidate):
    def __init__(self, command: Any, data_format: str, timeout: float | None) -> None:
        try:
            self._words = (
                split_words(command) if isinstance(command, str) else list(map(str, command))
            )
        except ValueError as error:
            raise ModelError(f"The command {command!r} cannot be split: {error}.") from None
        self._used = {name for word in self._words for name in _PLACEHOLDER.findall(word)}
        if absent := [f"{{{name}}}" for name in ("train", "test", "out") if name not in self._used]:
            raise ModelError(f"The command has no {' or '.join(absent)}. Add what is missing.")
        self._format, self._timeout = data_format, timeout

    def _answer(self, train: Dataset, test: Dataset) -> Answer:
        if train.is_weighted and self._format == "csv":
            raise DataError(
                f"CSV cannot hold the rows' weights. Give {option('data_format', 'arff')}."
            )
        with tempfile.TemporaryDirectory(prefix="wekapet-", ignore_cleanup_errors=True) as name:
            suffixes = {"train": self._format, "test": self._format, "out": "csv", "log": "txt"}
            paths = {
                key: Path(name, f"{key}.{suffixes.get(key, 'json')}")
                for key in (*suffixes, "schema", "tree")
            }
            for key, table in (("train", train), ("test", test)):
                text = arff_text(table, key) if self._format == "arff" else dataset_csv(table, str)
                paths[key].write_bytes(text.encode())
            paths["schema"].write_text(json.dumps(schema_json(train.schema)))
            self._run(paths)
            if not paths["out"].is_file():
                raise CandidateFailure(f"it wrote nothing to {{out}}{_tail(paths['log'])}")
            try:
                answer = answers.from_output(paths["out"], train.schema.classes, len(test))
                has_tree = "tree" in self._used and paths["tree"].exists()
                return replace(
                    answer,
                    tree=answers.read_tree(paths["tree"]) if has_tree else None,
                    warning=_warning_in(_ending(paths["log"], _SEARCHED_CHARACTERS)),
                )
            except DataError as error:
                raise CandidateFailure(str(error).replace(name + os.sep, "").rstrip(".")) from None

    def _run(self, paths: dict[str, Path]) -> None:
        words = [_PLACEHOLDER.sub(lambda found: str(paths[found[1]]), word) for word in self._words]
        # Windows itself finds only .exe files by a bare name, not scripts such as gradle.bat.
        words[0] = shutil.which(words[0]) or words[0]
        with paths["log"].open("wb") as log:
            try:
                process = start_group(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            except OSError as error:
                raise ModelError(
                    f"{words[0]!r} cannot be run: {error.strerror}. "
                    f"Correct {option('command', of='check')}."
                ) from None
        try:
            status = process.wait(self._timeout)
        except subprocess.TimeoutExpired:
            raise CandidateFailure(
                f"it timed out after {self._timeout:g} s. Raise {option('timeout', of='check')}"
            ) from None
        finally:
            kill_group(process)
        if status:
            ending = f"exited with status {status}" if status > 0 else f"died of signal {-status}"
            raise CandidateFailure(f"it {ending}{_tail(paths['log'])}")


def _ending(log: Path, size: int) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - size))
        return file.read(size).decode(errors="replace").strip()


def _tail(log: Path) -> str:
    text = _ending(log, _LOG_CHARACTERS)
    return f". Its output ends: {text}" if text else ""


class PredictionsCandidate(Candidate):
    """A file of predictions for the test rows of every fold."""

    can_rerun = False

    def __init__(self, path: Path, problem: Problem) -> None:
        tested = {(split.repeat, split.fold): split.test for split in problem.splits}
        data = problem.data
        read = read_predictions(path, tested, data.schema.classes, data.labels, problem.row_numbers)
        by_fold = (
            Answer(answers, read.labels_only, decisions=decisions)
            for answers, decisions in zip(read.by_fold, read.decisions, strict=True)
        )
        self._answers = dict(zip(tested, by_fold, strict=True))

    def answer(self, data: Dataset, split: Split) -> Answer:
        return self._answers[split.repeat, split.fold]
