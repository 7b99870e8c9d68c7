"""Before a campaign: which solver will run its cases, and whether the first of them passes its check.

The solver's version is part of each case's key. On a cluster, only the job's set-up lines may bring it.
"""

import json
import logging
import shutil
import sys
import tempfile
from pathlib import Path

from springback.campaign.dispatch import get_engine
from springback.campaign.engine import Engine, fingerprints
from springback.campaign.executors import slurm
from springback.campaign.executors.sbatch import Submitter, job_script
from springback.campaign.store.cases import Store
from springback.campaign.store.keys import Keys
from springback.campaign.store.manifest import BATCHES, Plan, cases_on
from springback.errors import InputError, SolveError
from springback.programs import log_tail, run_program
from springback.surrogate.settings import require_installed

QUESTION, ANSWER, SCRIPT, LOG = "plan.json", "answer.json", "survey.sh", "survey.log"
logger = logging.getLogger(__name__)


def survey(folder: Path, plan: Plan, engine: Engine) -> Keys:
    """The keys under the solver that this process finds. Raises SolveError if its pre-flight check fails."""
    with plan.study.blaming("surrogate.model"):
        require_installed(plan.study.surrogate.model)
    keys, store = Keys(folder, fingerprints(engine)), Store(folder)
    for name in plan.study.solvers:
        cases = cases_on(plan.study, name, plan.cases)
        if not (first := next((case for case in cases if not store.holds(keys.of(case.inputs, name))), None)):
            continue
        with tempfile.TemporaryDirectory(prefix="springback-") as scratch:
            try:
                engine.on(name).preflight(plan.study.fixed | first.factors, Path(scratch))
            except SolveError as error:
                raise SolveError(
                    f"nothing was started, as {first.name} fails the solver's check: {error}"
                ) from None
    return keys


def survey_for_tasks(folder: Path, plan: Plan, engine: Engine, submitter: Submitter | None = None) -> Keys:
    """As a task would find it. If this machine cannot have the solver at all, a compute node is asked."""
    if all(engine.on(name).solver.in_process for name in plan.study.solvers) or not plan.study.slurm.setup:
        return survey(folder, plan, engine)
    own = folder.resolve() / BATCHES / slurm.SURVEY
    shutil.rmtree(own, ignore_errors=True)
    own.mkdir(parents=True)
    (own / QUESTION).write_text(plan.model_dump_json(), encoding="utf-8")
    script = job_script(plan.study, __name__, own)
    (own / SCRIPT).write_text(script, encoding="utf-8", newline="\n")
    # With -u, a line such as `rm -r /scratch/$SLURM_JOB_ID` stops here instead of running without its value.
    run_program(["bash", "-u", SCRIPT], own, LOG)
    if not (own / ANSWER).exists():
        try:
            return survey(folder, plan, engine)
        except InputError:
            if submitter:
                _ask_a_node(submitter, own, script)
    if not (own / ANSWER).exists():
        problem = (
            f"with these lines the job script finds no solver, or does not run:\n{log_tail(own / LOG, 3)}"
        )
        raise plan.study.error("slurm.setup", problem)
    answer = json.loads((own / ANSWER).read_bytes())
    if "failure" in answer:
        raise SolveError(answer["failure"])
    return Keys(folder, answer["fingerprints"])


def _ask_a_node(submitter: Submitter, own: Path, script: str) -> None:
    (own / LOG).unlink()
    job = submitter.submit(own / SCRIPT, script, slurm.SURVEY, own / LOG)
    logger.info("The solver is not on this machine. Waiting for job %s to ask a node for it.", job.job)
    try:
        slurm.wait(submitter.folder, own / ANSWER, job.job)
    except BaseException:
        slurm.cancel(submitter.folder, [job])
        raise


def _answer(own: Path) -> None:
    plan = Plan.model_validate_json((own / QUESTION).read_bytes())
    try:
        answer: dict[str, object] = {
            "fingerprints": survey(own.parents[1], plan, get_engine(plan.study)).fingerprints
        }
    except SolveError as error:
        answer = {"failure": str(error)}
    except InputError as error:
        sys.exit(str(error))
    (own / ANSWER).write_text(json.dumps(answer), encoding="utf-8")


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
