"""What the benchmarks share: a scratch machine, and ways to measure a call or a process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from core.home import Home

_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Machine(NamedTuple):
    home: Home
    project: Path
    environment: dict[str, str]  # For child processes.


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@contextmanager
def scratch_machine(**settings):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        user, project = Path(scratch, "user").resolve(), Path(scratch, "acme").resolve()
        project.mkdir()
        home = Home(user / "outcome", user).create()
        home.env_file.write_text("".join(f"OUTCOME_{k.upper()}={v}\n" for k, v in settings.items()))
        environment = {"PATH": os.defpath, "HOME": str(user), "OUTCOME_HOME": str(home.path)}
        yield Machine(home, project, environment)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def process_cost(command, machine):
    """The peak is at least this process's size at the time, so keep the caller small."""
    start = time.perf_counter()
    child = subprocess.Popen(
        command, cwd=machine.project, env=machine.environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, command
    return Cost(time.perf_counter() - start, usage.ru_maxrss * _MAXRSS_UNIT / 2**20)


def resident_megabytes(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def medians(*contenders, rounds):
    """Each contender returns its seconds. They take turns, so that noise hits all alike."""
    results = [[contender() for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]
