"""What the benchmarks share. Memory is read as Linux reports it."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

MOSTLY_ZEROS = ("frequencies", "one-hot", "words")


def table(rows: int, numeric: int, nominal: int) -> tuple[pd.DataFrame, pd.Series]:
    """A noisy rule over the first columns of each kind."""
    random = np.random.default_rng(1)
    numbers, codes = (
        random.normal(size=(numeric, rows)).round(3),
        random.integers(4, size=(nominal, rows)),
    )
    columns = {f"n{at}": cells for at, cells in enumerate(numbers)}
    for at, cells in enumerate(codes):
        columns[f"c{at}"] = pd.Categorical.from_codes(cells, ["north", "east", "south", "west"])
    score = numbers[:2].sum(axis=0) + (codes[:3] - 1.5).sum(axis=0) + random.normal(0, 0.5, rows)
    return pd.DataFrame(columns), pd.Series(np.where(score > 0, "yes", "no"), name="answer")


def mostly_zeros(kind: str) -> tuple[pd.DataFrame, pd.Series]:
    """Frequencies of the size of spambase, one-hot columns, or counts of rare words."""
    random = np.random.default_rng(1)
    if kind == "frequencies":
        occurs = random.random((4_601, 57)) < random.beta(1, 3, 57)
        cells = occurs * random.lognormal(size=occurs.shape).round(2)
    elif kind == "one-hot":
        cells = np.eye(10)[random.integers(10, size=(4_000, 10))].reshape(4_000, -1)
    else:
        cells = random.poisson(3 / np.arange(5, 505), (3_000, 500))
    score = np.sqrt(cells) @ random.normal(size=cells.shape[1])
    score += random.normal(0, score.std() / 3, len(score))
    y = pd.Series(np.where(score > np.median(score), "yes", "no"), name="answer")
    return pd.DataFrame(cells).add_prefix("n"), y


def median_ratio(pairs: Iterable[Sequence[tuple[float, object]]]) -> str:
    """The first side's time over the second's. Each side is (seconds, result), and must agree."""
    ratios = []
    for (first, expected), (second, found) in pairs:
        if found != expected:
            sys.exit(f"The results differ:\n{expected}\n{found}")
        ratios.append(first / second)
    spread = f"{len(ratios)} pairs, from {min(ratios):.2f} to {max(ratios):.2f}"
    return f"{statistics.median(ratios):.2f} ({spread})"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The best of that many runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes() -> float:
    # ru_maxrss would carry over the parent's peak.
    status = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def held_to(cores: int | None) -> Callable[[], None]:
    """For a child process to call as it starts."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    return lambda: os.sched_setaffinity(0, allowed)


def output_of(command: Sequence[object], cores: int | None = None) -> bytes:
    """What a command prints, when it is held to that many cores."""
    return subprocess.check_output(list(map(str, command)), preexec_fn=held_to(cores))


def in_fresh_process(script: str, *arguments: object, cores: int | None = None) -> Any:
    """The JSON that the script prints when given these arguments."""
    return json.loads(output_of([sys.executable, script, *arguments], cores))
