"""Runs the folds of a plan. A study, an evaluation and a check's reference all run here."""

from collections.abc import Callable
from dataclasses import replace

from joblib import cpu_count

from wekapet.errors import WekaError, warn
from wekapet.jvm import runtime
from wekapet.jvm.fitted import Speed
from wekapet.progress import progress_reporter
from wekapet.remarks import collected
from wekapet.study.planning.plan import Plan
from wekapet.study.running.cluster import Cluster
from wekapet.study.running.execution import execute, old_objects_frozen
from wekapet.study.running.pending import pending_units
from wekapet.study.running.runners import InProcess, InSubprocess, Runner
from wekapet.study.running.work import Inspector
from wekapet.study.storing.record import FoldResult, Outcome, Record


@old_objects_frozen()
def run_folds(
    plan: Plan,
    record: Record,
    when_recorded: Callable[[list[Outcome]], object],
    inspect: Inspector | None = None,
) -> None:
    """Run the folds that ``record`` lacks, and put their results and remarks in it.

    ``when_recorded`` gets each batch of outcomes, on this thread. ``inspect`` gets each fitted
    model, and what it returns is that result's ``inspected``.
    """
    options = plan.request.run
    jobs = options.jobs or cpu_count()
    # A time limit is for one fold, and so is what a cluster repeats when it loses a worker.
    is_batched = options.scheduler is None and options.timeout is None and inspect is None
    speed: Speed = "stock" if options.stock else "fastest"
    units = pending_units(plan.datasets, plan.models, record, speed, jobs if is_batched else None)
    due = {
        (dataset, model): len(folds.splits)
        for dataset, folds in plan.datasets.items()
        for model in plan.models
    }

    def keep(outcomes: list[Outcome]) -> None:
        when_recorded([record.add_outcome(outcome) for outcome in outcomes])
        if progress is not None:
            done = (
                folds if pair in record.failures else len(record.results.get(pair, ()))
                for pair, folds in due.items()
            )
            progress(sum(done), sum(due.values()))

    with progress_reporter(options.progress) as progress:
        keep([])
        if not units:
            return
        if not options.stock and not (java := runtime.platform()).has_fast_paths:
            warn(java.without_fast_paths)
        runners = _runners(plan, jobs)
        try:
            # Holding the hook for the whole run spares each fold from installing it.
            with collected():
                execute([replace(unit, inspect=inspect) for unit in units], runners, keep)
        finally:
            for runner in dict.fromkeys(runners):
                runner.close()


def run_or_raise(plan: Plan, inspect: Inspector | None = None) -> dict[str, list[FoldResult]]:
    """Give each model's results on the plan's one data set. A model's first error is raised."""

    def require_results(outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            for remark in outcome.remarks:
                warn(*remark)
            if outcome.result is None:
                raise outcome.error or WekaError(outcome.failure)

    dataset, folds = plan.only_dataset
    run_folds(plan, plan.record, require_results, inspect)
    return {
        model: [plan.record.results[dataset, model][at] for at in range(len(folds.splits))]
        for model in plan.models
    }


def _runners(plan: Plan, jobs: int) -> list[Runner]:
    scheduler, timeout = plan.request.run.scheduler, plan.request.run.timeout
    if scheduler is not None:
        cluster = Cluster(scheduler, plan.datasets, timeout)
        # Twice the threads, so that a worker's next unit is already there.
        return [cluster] * max(2 * cluster.threads, 4)
    if timeout is not None:
        return [InSubprocess(plan.datasets, timeout) for _ in range(jobs)]
    return [InProcess(plan.datasets)] * jobs
