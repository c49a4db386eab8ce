"""What the hook costs, beside a bare `python -c pass`: python -m tests.benchmarks.hook"""

import json
import shlex
import subprocess
import sys
import time
from datetime import UTC, datetime
from functools import partial

from hook import foreground
from tests.benchmarks.measuring import medians, process_cost, scratch_machine, seconds
from tests.support.agent import (
    CODING_REPLY,
    CODING_REQUEST,
    EMAIL,
    EMAIL_REQUEST,
    Agent,
    logged_errors,
    wait_for_workers,
)

ROUNDS = 21
BARE = [sys.executable, "-c", "pass"]
USUAL_REPLY_CHARS = 2_000
USUAL_TOOL_CALLS = 20
SOURCE_FILE = "def parse_date(text):\n    return date.fromisoformat(text)\n" * 50


def session_of(machine, megabytes):
    """An agent whose transcript already holds this much."""
    agent = Agent(machine.home, machine.project, machine.environment)
    row = {
        "type": "assistant",
        "timestamp": "2020-01-01T00:00:00Z",
        "message": {"content": "x" * 900},
    }
    with agent.transcript.open("w") as file:
        for _ in range(megabytes * 1000):
            file.write(json.dumps(row).ljust(999) + "\n")
    machine.home.last_sync.write_text(str(time.time()))  # The periodic sync is not measured.
    return agent


def turn(agent, request, reply, size):
    files = {f"src/module_{number}.py": SOURCE_FILE for number in range(USUAL_TOOL_CALLS * size)}
    text = f"{reply}\n\n" * (USUAL_REPLY_CHARS * size // len(reply))
    return agent.turn(request, text, files=files, asked_at=datetime.now(UTC))


def agent_waits(machine, megabytes, size):
    """Both are started through a shell, as a harness starts a hook."""
    agent = session_of(machine, megabytes)
    payload = turn(agent, CODING_REQUEST, CODING_REPLY, size)

    def through_shell(command):
        run = partial(subprocess.run, command, shell=True, env=machine.environment, check=True)
        waited = seconds(partial(run, input=payload, capture_output=True))
        wait_for_workers(machine.home)
        return waited

    commands = agent.command(), shlex.join(BARE)
    ours, bare = medians(*(partial(through_shell, one) for one in commands), rounds=ROUNDS)
    return f"{ours * 1e3:6.1f} ms  {ours / bare:5.2f}x"


def worker_takes(machine, megabytes, size, request=CODING_REQUEST, reply=CODING_REPLY):
    agent, peaks = session_of(machine, megabytes), []

    def worker():
        home = str(machine.home.path)
        foreground.spool(home, "claude", turn(agent, request, reply, size), time.time_ns())
        cost = process_cost(foreground.worker_command(home), machine)
        peaks.append(cost.megabytes)
        return cost.seconds

    ours, bare = medians(worker, lambda: process_cost(BARE, machine).seconds, rounds=ROUNDS)
    return f"{ours * 1e3:6.1f} ms  {ours / bare:5.2f}x  {max(peaks):3.0f} MB"


def main():
    draft = partial(worker_takes, request=EMAIL_REQUEST, reply=EMAIL)
    cases = [
        ("The agent's wait", agent_waits, [(0, 1), (20, 1), (20, 10)]),
        ("Worker, coding turn", worker_takes, [(20, 1), (200, 1), (20, 10)]),
        ("Worker, draft stored", draft, [(20, 1), (20, 10)]),
    ]
    for title, measure, sizes in cases:
        for megabytes, size in sizes:
            with scratch_machine() as machine:
                figures = measure(machine, megabytes, size)
                assert logged_errors(machine.home) == []
            print(f"{title:21} after {megabytes:3} MB, {size:2}x the usual turn: {figures}")


if __name__ == "__main__":
    main()
