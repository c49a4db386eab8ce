"""Ranking and explaining at 100,000 and a million signals, straight after a new one.

    python -m tests.benchmarks.rank [SIGNALS...]

With BRIGADE_BIN set, Brigade ranks the first ledger too. It would need 5 GB for the second.
"""

import os
import random
import sys
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from functools import partial

from core.app import App
from core.artifacts.fingerprint import sha256
from core.artifacts.publish import visit
from core.exchange import chain, records
from core.ratchet import reconcile
from core.ratchet.explain import explain
from core.reports import ranking
from core.scoring import evidence
from core.scoring.context import capability_fingerprint, turn_context
from core.scoring.score import Ordering
from tests.benchmarks.measuring import medians, process_cost, scratch_machine, seconds
from tests.support.command import OUTCOME
from tests.support.files import write_skill

ARTIFACTS = 200
CONTEXTS = [
    turn_context("claude-code", "claude-sonnet"),
    turn_context("codex", "gpt-5"),
    turn_context("gemini-cli", "gemini-pro"),
]
COMMANDS = ["rank --json", "rank --recency --json", "explain skill-0", "reconcile"]


def history(root, size):
    """A year of results for each skill's present text and two earlier ones."""
    dice, now = random.Random(1), datetime.now(UTC)
    names = [f"skill-{number}" for number in range(ARTIFACTS)]
    texts = {name: sha256(write_skill(root, name).read_bytes()) for name in names}
    quality = {name: dice.uniform(0.3, 0.95) for name in names}
    capabilities = [(context, capability_fingerprint(context)) for context in CONTEXTS]
    for number in range(size):
        name, (context, capability) = dice.choice(names), dice.choice(capabilities)
        edits_ago = 2 - 3 * number // size
        yield {
            "schema_version": 1,
            "artifact_id": name,
            "artifact_kind": "skill",
            "task_id": "",
            "source": "verify",
            "signal_value": 1 if dice.random() < quality[name] else -1,
            "evidence_ref": f"ci/{number}",
            "ts": (now - timedelta(days=365 * (1 - number / size))).isoformat(),
            "content_fingerprint": sha256(f"{name} {edits_ago}") if edits_ago else texts[name],
            "capability_fingerprint": capability,
            "context": context,
        }


def fill(machine, size):
    file = machine.project / records.FOLDER / records.RECORDS
    file.parent.mkdir(parents=True)
    chain.append(file, history(machine.project, size), None)
    cost = process_cost([OUTCOME, "import", "."], machine)
    print(f"import {size:,} signals: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


def calls(app, machine):
    """What the bot calls, each timed after a new signal so that no cache could help."""
    skill = evidence.find_artifact(app, visit(app, machine.project), "skill-0")

    def timed(call):
        evidence.record(app, skill, CONTEXTS[0], source="verify", status="completed")
        return seconds(call)

    work = {
        "rank": lambda: ranking.rank(app, Ordering()),
        "rank by capability": lambda: ranking.rank(app, Ordering(by_capability=True)),
        "rank with recency": lambda: ranking.rank(app, Ordering(half_life_days=45)),
        "explain, 10 signals": lambda: explain(app, skill.id, limit=10),
        "reconcile preview": lambda: reconcile.preview(app, reconcile.Query()),
    }
    return {name: partial(timed, call) for name, call in work.items()}


def compare_commands(machines):
    """Returns Brigade's seconds, if it is there."""
    sizes, peaks = list(machines), {}
    runs = {
        f"outcome {command}, {size:,}": ([OUTCOME, *command.split()], machines[size])
        for command in COMMANDS
        for size in sizes
    }
    peer = f"brigade outcome rank --json, {sizes[0]:,}"
    if brigade := os.environ.get("BRIGADE_BIN"):
        runs[peer] = ([brigade, "outcome", "rank", "--json"], machines[sizes[0]])

    def run(name):
        taken, peaks[name] = process_cost(*runs[name])
        return taken

    times = dict(zip(runs, medians(*(partial(run, name) for name in runs), rounds=5), strict=True))
    for name, taken in times.items():
        print(f"{name}: {taken:.2f} s, {peaks[name]:.0f} MB{lead(times.get(peer), taken)}")
    return times.get(peer)


def compare_calls(machines, brigade_seconds):
    with ExitStack() as opened:
        ledgers = [
            calls(opened.enter_context(closing(App.open(machine.home))), machine)
            for machine in machines.values()
        ]
        for name in ledgers[0]:
            times = medians(*(ledger[name] for ledger in ledgers), rounds=9)
            for size, taken in zip(machines, times, strict=True):
                growth = f"{taken / times[0]:.2f}x the first size{lead(brigade_seconds, taken)}"
                print(f"core {name}, {size:,}: {taken * 1e3:.0f} ms, {growth}")


def lead(brigade_seconds, taken):
    return f"; Brigade's rank takes {brigade_seconds / taken:.1f}x this" if brigade_seconds else ""


def main(sizes):
    with ExitStack() as opened:
        machines = {size: opened.enter_context(scratch_machine()) for size in sizes}
        for size, machine in machines.items():
            fill(machine, size)
        compare_calls(machines, compare_commands(machines))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100_000, 1_000_000])
