"""What the benchmarks share. Memory is read as Linux reports it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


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
