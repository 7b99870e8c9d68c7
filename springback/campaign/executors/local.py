"""Solving a plan's cases on this machine's cores."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from springback.campaign.dispatch import get_engine
from springback.campaign.engine import Engine
from springback.campaign.executors.pools import CRASHED, Outcomes, in_processes, in_threads, in_turn
from springback.campaign.executors.progress import Progress, Watch, watching
from springback.campaign.executors.worker import Worker, unsolved
from springback.campaign.store.manifest import PlannedCase, cases_on
from springback.campaign.store.markers import markers
from springback.campaign.store.run import Run, RunSource, turn_in
from springback.campaign.study.schema import check_set_name
from springback.errors import InputError


def add_cases(
    folder: RunSource, set_name: str, rows: Any, jobs: int | None = None, progress: Watch = False
) -> Run:
    """Add `rows`, a data frame or mappings, to a further set of a run, solve them, and open the run.

    A row gives every factor, and may override any fixed value. The cases stay in the run for as long as
    its study is unchanged. The table, the model and the report are removed until it is finished again.
    """
    from springback.campaign.study.installing import (
        store_plan,
        unchanged_keys,
    )  # reading a run does without the designs
    from springback.campaign.study.planning import plan_more

    records: Iterable[Mapping[str, Any]] = rows.to_dict("records") if hasattr(rows, "to_dict") else rows
    check_set_name(set_name)
    check_jobs(jobs)
    with turn_in(folder) as run:
        if set_name in run.study.designs:
            raise InputError(f"'{set_name}' cannot name a further set. Give a word that names no design.")
        engine = get_engine(run.study)
        more = plan_more(run.plan, engine, set_name, list(records))
        if len(more.cases) == len(run.plan.cases):
            return run
        firsts = [c for name in run.study.solvers for c in cases_on(run.study, name, run.plan.cases)[:1]]
        keys = unchanged_keys(run.folder, run.plan, engine, firsts)
        more = store_plan(run.folder, more.keyed(keys), engine, keys)
        solve_locally(run.folder, more.cases[len(run.plan.cases) :], engine, jobs, progress)
    return Run(run.folder, more)


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs = {jobs} cannot be used. Give 1 or more, or leave it out for all cores.")


def solve_locally(
    folder: Path, cases: list[PlannedCase], engine: Engine, jobs: int | None = None, progress: Watch = False
) -> None:
    """Solve those of the cases that the store lacks, on one solver after the other."""
    for name in engine.study.solvers:
        _solve(folder, cases_on(engine.study, name, cases), engine.on(name), jobs, progress)


def _solve(folder: Path, cases: list[PlannedCase], engine: Engine, jobs: int | None, progress: Watch) -> None:
    worker = Worker(folder.absolute(), engine)
    lost = {marker.subject for marker in markers(folder) if marker.alive is False}
    worker.store.sweep()
    if not (cases := unsolved(folder, cases, engine)):
        return
    from threadpoolctl import threadpool_limits

    ended, failures = 0, []
    try:
        with (
            watching(progress) as tell,
            threadpool_limits(1),
            closing(_outcomes(worker, cases, jobs, lost)) as outcomes,
        ):
            tell(Progress(len(cases)))
            for case, cause in outcomes:
                ended += case is not None
                failures += [(case, cause)] if case and cause else []
                tell(Progress(len(cases), ended, len(failures), case.name if case else "", cause))
    finally:
        worker.store.sweep()
        for case, cause in failures:
            if cause == CRASHED or not worker.store.find(case.key):  # as when the disk was full
                worker.fail(case, cause)


def _outcomes(worker: Worker, cases: list[PlannedCase], jobs: int | None, lost: set[str]) -> Outcomes:
    import joblib

    solver = worker.engine.solver
    jobs = min(jobs or solver.usual_jobs or max(1, joblib.cpu_count() // solver.cores), len(cases))
    if not solver.in_process:
        return in_threads(worker, cases, jobs)
    if jobs > 1:
        return in_processes(worker, cases, jobs)
    earlier = {case.key: worker.store.find(case.key) for case in cases}
    return in_turn(worker, cases, lost | {k for k, e in earlier.items() if e and e.record.cause == CRASHED})
