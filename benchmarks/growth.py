"""Time and memory at ten times the size: `python -m benchmarks.growth`.

Each job is one command on a new SQLite ledger, whose creation is not timed.
"""

import time

from benchmarks.measuring import process_cost, scratch_machine
from hook import foreground
from tests.support.agent import EMAIL, Agent
from tests.support.command import OUTCOME
from tests.support.files import write_skill


def skill_files(machine, number):
    folder = write_skill(machine.project, "large").parent
    for index in range(number - 1):
        (folder / f"part-{index}.md").write_text(f"Advice number {index}, in plain words.\n" * 250)
    return ["sync"]


def spooled_drafts(machine, number):
    for index in range(number):
        payload = Agent(machine.home, machine.project).turn(reply=f"{EMAIL}\n{index}")
        foreground.spool(str(machine.home.path), "claude", payload, time.time_ns())
    return ["sync"]


def csv_rows(machine, number):
    rows = (f"2026-03-14,proposal,Quote number {index}\n" for index in range(number))
    (machine.project / "rows.csv").write_text("timestamp,surface,summary\n" + "".join(rows))
    return ["import", "rows.csv"]


def cost(job, size):
    with scratch_machine() as machine:
        process_cost([OUTCOME, "list"], machine)
        return process_cost([OUTCOME, *job(machine, size)], machine)


if __name__ == "__main__":
    for job, size in ((skill_files, 200), (spooled_drafts, 100), (csv_rows, 10_000)):
        small, large = cost(job, size), cost(job, 10 * size)
        print(
            f"{job.__name__}, {size:,} to {10 * size:,}: {small.seconds:.1f} to"
            f" {large.seconds:.1f} s ({large.seconds / small.seconds:.1f}x),"
            f" {small.megabytes:.0f} to {large.megabytes:.0f} MB"
        )
