"""Solving one case into the store. Whatever goes wrong with it costs that case only."""

import errno
import logging
import platform
import shutil
import socket
import time
import traceback
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

from springback.campaign.engine import Engine
from springback.campaign.store.cases import DONE, OWN, Entry, Record, Store
from springback.campaign.store.keys import Keys
from springback.campaign.store.manifest import PlannedCase
from springback.campaign.store.run import measured_now
from springback.errors import InputError, SolveError

CHANGED = (
    "a file that it depends on, or the solver, changed after the case was planned, or is another one on this "
    "machine. Run the study again"
)
DISK_FULL = "the disk is full. Make room, and run the study again"
LEAST_FREE_BYTES = 4096
logger = logging.getLogger(__name__)


def unsolved(folder: Path, cases: list[PlannedCase], engine: Engine) -> list[PlannedCase]:
    """The cases to solve, one for each key: those that are missing, failed or damaged."""
    store, found = Store(folder), []
    for case in {case.key: case for case in reversed(cases)}.values():
        entry = store.find(case.key, thorough=True)
        if entry and entry.damaged:
            logger.warning("%s: %s. It is solved again.", case.name, entry.record.cause)
            store.set_aside(case.key)
        elif entry and (entry.folder.parent.name == DONE or _recovered(store, engine, case, entry)):
            continue
        found.append(case)
    return _in_series(found[::-1], engine)


def _in_series(cases: list[PlannedCase], engine: Engine) -> list[PlannedCase]:
    """Cases that can share a solve follow each other in rising order, and know their `largest`."""
    series: defaultdict[str, list[tuple[float, PlannedCase]]] = defaultdict(list)
    for case in cases:
        solver, others = engine.study.solver_of(case.set), dict(case.factors)
        setting = others.pop(engine.on(solver).shared_setting or "", None)
        series[case.key if setting is None else f"{solver} {others}"].append((setting or 0, case))
    ordered = []
    for members in series.values():
        members.sort(key=lambda member: member[0])
        largest = members[-1][0] if len(members) > 1 else None
        ordered += [replace(case, largest=largest) for _, case in members]
    return ordered


def _recovered(store: Store, engine: Engine, case: PlannedCase, failure: Entry) -> bool:
    """Whether a case that failed only in measuring can be measured now. It then counts as done."""
    record = measured_now(engine, failure, failure.record.inputs)
    if not record.cause:
        with store.attempt(case.key) as attempt:
            shutil.copytree(failure.folder, attempt, symlinks=True, dirs_exist_ok=True)
            store.commit(case.key, attempt, record)
    return not record.cause


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in ("springback", "numpy")}


class Worker:
    """For an engine of one solver."""

    def __init__(self, folder: Path, engine: Engine) -> None:
        self.store, self.study, self.engine = Store(folder), engine.study, engine

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self.store.folder, {self.study.solver: self.engine.fingerprint})

    def solve(self, case: PlannedCase) -> str:
        """Solve and store a case, unless somebody else has. Returns the cause if it failed."""
        if (self.store.folder / DONE / case.key).is_dir():
            return ""
        try:
            with self.store.attempt(case.key) as attempt:
                record = self._attempt(case, attempt)
                self.store.commit(case.key, attempt, record)
            return record.cause
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            cause = DISK_FULL if full else f"its files could not be written: {error}. Run the study again"
        self.fail(case, cause)
        return cause

    def fail(self, case: PlannedCase, cause: str) -> None:
        """Record a failure that left no files, if the disk allows."""
        with suppress(OSError), self.store.attempt(case.key) as attempt:
            self.store.commit(case.key, attempt, replace(self._new_record(case), cause=cause))

    def _new_record(self, case: PlannedCase) -> Record:
        return Record(
            inputs=self.study.fixed | case.factors,
            versions=_versions() | {"solver": self.study.solver},
            host=socket.gethostname(),
            started=datetime.now(UTC).isoformat(),
        )

    def _attempt(self, case: PlannedCase, folder: Path) -> Record:
        record, start = self._new_record(case), time.perf_counter()
        given = record.inputs
        try:
            record.inputs = self.engine.resolve(given)
            record.versions["fingerprint"] = self.engine.fingerprint
            if self._keys.of(self.engine.prepare(given).inputs, self.study.solver) != case.key:
                raise SolveError(CHANGED)
            (folder / OWN).mkdir()
            solved = self.engine.solve(given, folder, case.largest)
            record.solved, record.doubts, record.details = True, solved.doubts, solved.details
            record.files = {name: (folder / name).stat().st_size for name in solved.files}
            record.measurer = self.engine.measurer(record.inputs) or ""
            record.outputs, record.flags, record.doubts = self.engine.measure(folder, record.inputs)
        except (SolveError, InputError) as error:
            record.cause = str(error) or "the solver gave no cause"
        except OSError:
            raise
        except Exception as error:  # a fault in one solve must not end the others
            record.cause = f"the solver crashed with {error!r}\n{traceback.format_exc()}"
        record.seconds = time.perf_counter() - start
        # A program can run out of room, leave a number half-written, and still exit with 0.
        usage = shutil.disk_usage(folder)
        if usage.total and usage.free < LEAST_FREE_BYTES:
            raise OSError(errno.ENOSPC, DISK_FULL)
        return record
