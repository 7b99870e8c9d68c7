"""Job arrays without a scheduler: packing, the worker, and the job script."""

import shlex
import subprocess

import pytest
from campaign_support import Bench, springback

from springback.campaign import open_run
from springback.campaign.executors.sbatch import job_script
from springback.campaign.executors.tasks import run_task
from springback.campaign.study.slurm_settings import SlurmSettings
from springback.campaign.study.study_file import read_study
from springback.errors import InputError
from springback.workflows.studies.cluster import prepare_tasks
from springback.workflows.studies.running import finish_study


def test_another_scheduler_can_drive_the_workers(tmp_path):
    bench = Bench(tmp_path, more="[slurm]\ncases_per_task = 2")
    assert springback("prepare", bench.study, "--out", bench.out).stdout == "2\n"
    assert springback("worker", bench.out, 2).returncode == 0
    assert bench.calls() == [2, 4]
    assert run_task(bench.out, 1) == run_task(bench.out, 2) == {}
    assert bench.calls() == [1, 3]
    with pytest.raises(InputError, match=r"no task 0\. Give 1 to 2"):
        run_task(bench.out, 0)
    assert list(finish_study(bench.out).results["y"]) == [2, 8, 18, 32]
    assert prepare_tasks(bench.study, bench.out) == 0


def test_cases_are_packed_once_they_are_known_to_be_short(tmp_path):
    bench = Bench(tmp_path)
    assert prepare_tasks(bench.study, bench.out) == 4
    bench.change(command="timeout = 10", more="[slurm]\ntime = 1")
    assert prepare_tasks(bench.study, bench.out) == 2
    bench.solve()
    bench.change(command="", more="", levels=list(range(1, 30)))
    assert prepare_tasks(bench.study, bench.out) == 1


def test_a_template_edited_in_the_queue_gives_no_result_under_the_old_key(tmp_path):
    bench = Bench(tmp_path)
    prepare_tasks(bench.study, bench.out)
    bench.template.write_text("echo y = 0")
    assert "changed after the case was planned" in run_task(bench.out, 1)["train-001"]
    assert open_run(bench.out).cases[0].outputs == {}


def test_a_folders_name_stays_text_in_the_job_script(tmp_path):
    folder = tmp_path / 'it\'s $(touch made) `touch made`; "x"\n#SBATCH --exclusive'
    script = job_script(read_study(Bench(tmp_path).study), "springback", "worker", folder)
    words = shlex.split(script[script.index("exec ") :])
    assert words[words.index("worker") + 1] == str(folder)
    shown = script.replace("exec ", "printf '%s\\n' ")
    assert str(folder) in subprocess.check_output(["sh", "-c", shown], cwd=tmp_path, text=True)
    assert not (tmp_path / "made").exists()


def test_abaqus_does_not_see_the_task_numbers_that_its_mpi_misreads(tmp_path):
    script = job_script(read_study(Bench(tmp_path).study), "springback", "worker", tmp_path)
    shown = f"export SLURM_GTIDS=0\n{script[: script.index('exec ')]}env"
    assert "SLURM_GTIDS" not in subprocess.check_output(["sh", "-c", shown], text=True)


def test_the_job_script_can_be_overridden(tmp_path):
    bench = Bench(tmp_path, more='[slurm]\ntemplates = "site"\ncores = 4')
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "job.sh").write_text("")
    with pytest.raises(InputError, match=r"slurm\.templates: .*Did you mean 'job\.sh\.j2'"):
        job_script(read_study(bench.study))
    (tmp_path / "site" / "job.sh.j2").write_text("srun -c {{ slurm.cores }} {{ command }}")
    assert job_script(read_study(bench.study)).startswith("srun -c 4 ")


@pytest.mark.parametrize(
    ("time", "seconds"),
    [(90, 5400), ("1:30", 120), ("02:00:00", 7200), ("1-12", 129600), ("1-0:30", 88200), ("0", None)],
)
def test_time_limits_are_read_as_slurm_reads_them(time, seconds):
    assert SlurmSettings(time=time).seconds == seconds
