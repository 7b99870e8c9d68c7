"""Solving cases side by side: in processes if the solver computes in Python, else in threads."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import psutil

from springback.campaign.dispatch import get_engine
from springback.campaign.executors.worker import Worker
from springback.campaign.store.manifest import PlannedCase
from springback.programs import Crew, is_alive

CRASHED = "the solver's process crashed or was killed, perhaps for lack of memory"
IDLE_SECONDS = 300
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

Outcomes = Generator[tuple[PlannedCase | None, str], None, None]
"""Each case as it ends, with its cause of failure, and None each second in between. Closing it ends all."""

_idle_pools: dict[tuple[Any, ...], Any] = {}
"""Kept for the next batch, since a worker takes longer to start than many a case takes to solve."""


def in_threads(worker: Worker, cases: list[PlannedCase], jobs: int) -> Outcomes:
    """A process pool would not do for external programs. It ends a worker's children first, and a user's
    script can then carry on without its solver, exit with 0, and be stored as a result."""
    crew = Crew()
    with ThreadPoolExecutor(jobs, initializer=crew.join) as threads:
        try:
            yield from _as_they_end(lambda case: threads.submit(worker.solve, case), deque(cases), jobs, {})
        finally:
            crew.stop()


def worker_pool(jobs: int) -> Any:
    """An executor whose processes have one thread each, and end with this one."""
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(
        jobs, timeout=IDLE_SECONDS, initializer=_follow_parent, initargs=(os.getpid(),), env=ONE_THREAD
    )


def in_processes(worker: Worker, cases: list[PlannedCase], jobs: int) -> Outcomes:
    """A crash takes the whole pool with it. The cases in hand are then tried alone, to find its cause."""
    import cloudpickle  # which also carries a process that is defined in a notebook

    # A new token makes the workers read the study's files again.
    setting = (worker.store.folder, cloudpickle.dumps(worker.study), os.urandom(8))
    waiting, like = deque(cases), (jobs, *sys.path)
    while waiting:
        pool = _idle_pools.pop(like, None) or worker_pool(jobs)
        in_hand: dict[Future[str], PlannedCase] = {}
        try:
            yield from _as_they_end(partial(pool.submit, _solve, setting), waiting, jobs, in_hand)
            _idle_pools[like] = pool
        except BaseException as error:
            pool.shutdown(kill_workers=True)
            if not isinstance(error, BrokenProcessPool):
                raise
        for case in in_hand.values():
            if len(in_hand) > 1:
                yield from in_processes(worker, [case], 1)
            else:
                yield case, CRASHED


def in_turn(worker: Worker, cases: list[PlannedCase], risky: set[str]) -> Outcomes:
    """In this process, but for the cases with `risky` keys, which may have taken an earlier one down."""
    for case in cases:
        yield from in_processes(worker, [case], 1) if case.key in risky else [(case, worker.solve(case))]


def _as_they_end(
    submit: Callable[[PlannedCase], Future[str]],
    waiting: deque[PlannedCase],
    jobs: int,
    in_hand: dict[Future[str], PlannedCase],
) -> Outcomes:
    while waiting or in_hand:
        while waiting and len(in_hand) < jobs:
            in_hand[submit(waiting[0])] = waiting[0]
            waiting.popleft()
        ended = wait(in_hand, 1.0, FIRST_COMPLETED).done
        if not ended:
            yield None, ""
        for future in ended:
            cause = future.result()
            yield in_hand.pop(future), cause


def _solve(setting: tuple[Path, bytes, bytes], case: PlannedCase) -> str:
    return _worker(*setting).solve(case)


@lru_cache(1)
def _worker(folder: Path, pickled_study: bytes, token: bytes) -> Worker:
    import cloudpickle

    return Worker(folder, get_engine(cloudpickle.loads(pickled_study)))


def _follow_parent(pid: int) -> None:
    """A worker leaves Ctrl-C to its parent, which ends it, and ends by itself if the parent is killed."""
    signal.signal(signal.SIGINT, lambda number, frame: None)

    def watch() -> None:
        try:
            parent = psutil.Process(pid)
            while is_alive(parent):
                time.sleep(0.2)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
