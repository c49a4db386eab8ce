"""What the hook costs: python -m benchmarks.hook

Each figure is the median of 21 rounds, in which the contenders take turns. The agent's wait and the
worker on a coding turn stand beside a bare `python -c pass`. The usual turn writes 20 source files
and replies with 2,000 characters. The worker's ten-minute sync is left out.

With RELEASED_BIN set to the `outcome` of another install, the worker on a kept draft stands beside
that install's. Each round's draft is a new email, written with a skill, and must reach the ledger.

The worker gives way to other programs, so on a busy machine go by processor time.
"""

import json
import os
import resource
import shlex
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.measuring import medians, process_cost, scratch_machine, seconds
from hook import foreground
from tests.support.agent import CODING_REPLY, CODING_REQUEST, Agent, logged_errors, wait_for_workers
from tests.support.files import write_skill

ROUNDS = 21
BARE = [sys.executable, "-c", "pass"]
USUAL_REPLY_CHARS = 2_000
USUAL_TOOL_CALLS = 20
SOURCE_FILE = "def parse_date(text):\n    return date.fromisoformat(text)\n" * 50


class Cost(NamedTuple):
    wall: float
    processor: float
    megabytes: float


def cost_of(command, machine):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall, megabytes = process_cost(command, machine)
    return Cost(wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, megabytes)


def compared(ours, other):
    costs = zip(*((ours(), other()) for _ in range(ROUNDS)), strict=True)
    ours, other = (Cost(*map(median, zip(*one, strict=True))) for one in costs)
    return (
        f"{ours.wall * 1e3:6.1f} ms  {ours.wall / other.wall:5.2f}x"
        f"  ({ours.processor / other.processor:5.2f}x processor time)  {ours.megabytes:3.0f} MB"
    )


def session_of(machine, megabytes):
    """An agent whose transcript already holds this much."""
    agent = Agent(machine.home, machine.project, machine.environment)
    message = {"content": "x" * 900}
    row = {"type": "assistant", "timestamp": "2020-01-01T00:00:00Z", "message": message}
    with agent.transcript.open("w") as file:
        file.writelines(json.dumps(row).ljust(999) + "\n" for _ in range(megabytes * 1000))
    machine.home.last_sync.write_text(str(time.time()))
    return agent


def coding_turn(agent, size):
    files = {f"src/module_{number}.py": SOURCE_FILE for number in range(USUAL_TOOL_CALLS * size)}
    reply = f"{CODING_REPLY}\n\n" * (USUAL_REPLY_CHARS * size // len(CODING_REPLY))
    return agent.turn(CODING_REQUEST, reply, files=files, asked_at=datetime.now(UTC))


def worker_cost(machine, payload, python=sys.executable):
    foreground.spool(str(machine.home.path), "claude", payload, time.time_ns())
    return cost_of([*worker_command(python), str(machine.home.path)], machine)


@cache
def worker_command(python):
    """As that install's own hook starts its worker."""
    ask = "import json, hook.foreground as hook; print(json.dumps(hook.worker_command()))"
    return json.loads(subprocess.check_output([python, "-I", "-c", ask]))


def agent_waits(machine, megabytes, size):
    """Both are started through a shell, as a harness starts a hook."""
    agent = session_of(machine, megabytes)
    payload = coding_turn(agent, size)

    def through_shell(command):
        run = partial(subprocess.run, command, shell=True, env=machine.environment, check=True)
        waited = seconds(partial(run, input=payload, capture_output=True))
        wait_for_workers(machine.home)
        return waited

    commands = agent.command(), shlex.join(BARE)
    ours, bare = medians(*(partial(through_shell, one) for one in commands), rounds=ROUNDS)
    return f"{ours * 1e3:6.1f} ms  {ours / bare:5.2f}x"


def worker_on_coding(machine, megabytes, size):
    agent = session_of(machine, megabytes)
    return compared(
        lambda: worker_cost(machine, coding_turn(agent, size)), lambda: cost_of(BARE, machine)
    )


def drafting(machine, python):
    """A contender that stores one new email each time that it is called."""
    agent, numbers = session_of(machine, 20), iter(range(1, ROUNDS + 2))
    write_skill(machine.project, "haggle")

    def store_one():
        number = next(numbers)
        request = f"Write an email to manager{number}@example.com that asks for a lower rate."
        draft = (
            f"To: manager{number}@example.com\nSubject: Our June booking\n\nDear manager,\n\n"
            f"We have booked hall {number} three years running, and would like to again."
            " Could you offer us last year's rate?\n\nBest wishes,\nEvents team"
        )
        cost = worker_cost(machine, agent.turn(request, draft, skill="haggle"), python)
        with closing(sqlite3.connect(machine.home.ledger)) as ledger:
            assert ledger.execute("SELECT count(*) FROM entries").fetchone() == (number,)
        return cost

    store_one()  # The first also creates the ledger.
    return store_one


def worker_on_drafts(released):
    with ExitStack() as stack:
        ours, theirs = (stack.enter_context(scratch_machine()) for _ in range(2))
        if released:
            other = drafting(theirs, str(Path(released).with_name("python")))
        else:
            other = partial(cost_of, BARE, theirs)
        return compared(drafting(ours, sys.executable), other)


def main():
    cases = [
        ("The agent's wait", agent_waits, [(0, 1), (20, 1), (20, 10)]),
        ("Worker, coding turn", worker_on_coding, [(20, 1), (200, 1), (20, 10)]),
    ]
    for title, measure, sizes in cases:
        for megabytes, size in sizes:
            with scratch_machine() as machine:
                figures = measure(machine, megabytes, size)
                assert logged_errors(machine.home) == []
            print(f"{title:19} after {megabytes:3} MB, {size:2}x the usual turn: {figures}")
    released = os.environ.get("RELEASED_BIN")
    print(f"Worker, kept draft, beside {released or 'bare Python'}: {worker_on_drafts(released)}")


if __name__ == "__main__":
    main()
