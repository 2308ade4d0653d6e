"""The jobs in examples/ run as their readers would run them, within the calls that each is allowed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

JOBS = sorted((Path(__file__).parents[1] / "examples").glob("[01]*.py"))
CALLS = [3, 3, 4, 4, 5, 5, 4, 4, 4, 5, 3, 10, 4, 5, 4, 3, 5, 4, 4]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.stem)
def test_a_job_runs_in_few_calls(job, tmp_path):
    run = subprocess.run([sys.executable, job, tmp_path], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    calls, characters = re.search(r"(\d+) calls, ([\d,]+) characters", run.stdout).groups()
    number = int(job.stem[:2])
    assert int(calls) <= CALLS[number - 1] and (number > 4 or int(characters.replace(",", "")) < 5_000)
