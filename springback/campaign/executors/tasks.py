"""One task of a job array, under any scheduler."""

import logging
import time
from os import PathLike
from pathlib import Path

from springback.campaign.dispatch import get_engine
from springback.campaign.executors.batches import CANCELLED, batch_folder, batch_numbers, read_batch
from springback.campaign.executors.worker import Worker
from springback.errors import InputError

logger = logging.getLogger(__name__)


def run_task(folder: str | PathLike[str], index: int, *, batch: int | None = None) -> dict[str, str]:
    """Solve task `index`, counted from 1, of a batch or of the last one. Returns failed cases' causes."""
    start, folder = time.monotonic(), Path(folder).absolute()
    if batch is None and not batch_numbers(folder):
        raise InputError(f"{folder} has no tasks. Make them with: springback prepare STUDY --out {folder}")
    chosen = read_batch(folder, batch_numbers(folder)[-1] if batch is None else batch)
    if not 1 <= index <= len(chosen.tasks):
        raise InputError(
            f"batch {chosen.number} of {folder} has no task {index}. Give 1 to {len(chosen.tasks)}."
        )
    study, engine = chosen.study, get_engine(chosen.study)
    cases, limit = chosen.tasks[index - 1], chosen.study.slurm.seconds if chosen.job else None
    workers = {name: Worker(folder, engine.on(name)) for name in {study.solver_of(c.set) for c in cases}}
    try:
        for worker in workers.values():
            worker.engine.check_installed()
    except InputError as error:
        for case in cases:
            workers[study.solver_of(case.set)].fail(case, f"on the compute node, {error}")
        raise
    failures, longest = {}, 0.0
    for case in cases:
        begun, worker = time.monotonic(), workers[study.solver_of(case.set)]
        if limit and begun - start + longest > limit:
            cause = "it was not started, as the task's time limit was too near. Run the study again"
            worker.fail(case, cause)
        else:
            try:
                cause = worker.solve(case)
            except SystemExit:  # how the command line passes SIGTERM on
                if not (batch_folder(folder, chosen.number) / CANCELLED).exists():
                    worker.fail(case, _terminated(time.monotonic() - start, limit))
                raise
        longest = max(longest, time.monotonic() - begun)
        logger.info("%s: %s", case.name, cause or "done")
        if cause:
            failures[case.name] = cause
    return failures


def _terminated(seconds: float, limit: int | None) -> str:
    ended = f"the scheduler ended its task with SIGTERM after {seconds:.0f} s"
    if limit and seconds > 0.8 * limit:
        return f"{ended}, at the time limit. Raise time or lower cases_per_task under [slurm]"
    return f"{ended}: a time limit, a cancellation or pre-emption"
