"""Making a plan a run folder's own: its keys, copies of its files, and the cases that were added before."""

import shutil
from itertools import groupby
from pathlib import Path

from springback.campaign.engine import Engine, fingerprints
from springback.campaign.store.keys import Keys
from springback.campaign.store.manifest import INPUTS, Plan, PlannedCase, earlier_plan, write_plan
from springback.campaign.study.planning import plan_more
from springback.errors import InputError
from springback.files import file_hash, replacing

_NO_CHANGE = {"source", "folder", "name", "slurm", "solver_tables", "fixed", "factors", "files"}
"""These either show in the cases' keys, or have no bearing on the cases that were added."""


def install_plan(folder: Path, plan: Plan, engine: Engine, keys: Keys) -> Plan:
    """Cases that were added to the same study stay in it."""
    plan, old = plan.keyed(keys), earlier_plan(folder)
    same = old and _with_added(plan, old, engine, keys)
    return store_plan(folder, same or plan, engine, keys, changed=not same)


def store_plan(folder: Path, plan: Plan, engine: Engine, keys: Keys, changed: bool = True) -> Plan:
    study, files = plan.study, {}
    rows = (study.fixed, *(case.factors for case in plan.cases))
    for given in {row.get(name) for name in engine.names_of("file") for row in rows}:
        if isinstance(given, str):
            source = study.folder / study.stand_in(given)
            files[given] = f"{INPUTS}/{file_hash(source)}/{source.name}"
            with replacing(folder / files[given]) as draft:
                shutil.copyfile(source, draft)
    plan = plan.model_copy(update={"study": study.changed(files=files)})
    keys.save()
    write_plan(folder, plan, changed)
    return plan


def unchanged_keys(folder: Path, plan: Plan, engine: Engine, cases: list[PlannedCase]) -> Keys:
    """The keys for further cases of a run. Refused unless its `cases` would be solved today as they were."""
    keys = Keys(folder, fingerprints(engine))
    for case in cases:
        (again,) = plan_more(plan.with_cases([]), engine, case.set, [case.factors]).keyed(keys).cases
        if again.key != case.key:
            raise InputError(
                f"the solver, or what it is given for {case.name}, has changed since {folder} was solved, "
                "so old and new results would be mixed. Run the study again first."
            )
    return keys


def _with_added(plan: Plan, old: Plan, engine: Engine, keys: Keys) -> Plan | None:
    """The plan with the old one's further sets, if that then has the very same cases."""
    if plan.study.model_dump(exclude=_NO_CHANGE) != old.study.model_dump(exclude=_NO_CHANGE):
        return None
    try:
        for name, cases in groupby(old.cases[len(plan.cases) :], lambda case: case.set):
            plan = plan_more(plan, engine, name, [case.factors for case in cases]).keyed(keys)
    except InputError:
        return None
    ours, theirs = ([(case.name, case.key) for case in one.cases] for one in (plan, old))
    return plan if ours == theirs else None
