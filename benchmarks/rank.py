"""Ranking at 100,000 and a million signals, straight after a new one.

    python -m benchmarks.rank [checks|labels] [SIGNALS...]

200 skills have three versions each, and a year of signals: exit codes, or labels on entries of
which a fifth were answered early. The rows are written to SQLite in bulk and then recounted.
"/rank" and "/reconcile" are the chat's whole screens, without Telegram and with the comparison's
cache emptied. With BRIGADE_BIN set, Brigade ranks an export of the first ledger.
It would need 5 GB for the second.
"""

import os
import resource
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from functools import partial

from benchmarks.measuring import medians, process_cost, scratch_machine
from bot.skills import preview, ranking
from bot.skills.buttons import Preview
from core.app import App
from core.reports.explanation import explain
from core.scoring import checks, tallies
from core.scoring.comparison import chance_better
from core.scoring.context import capability_fingerprint, turn_context
from core.scoring.score import Ordering
from core.skills.publish import visit
from tests.support.command import OUTCOME
from tests.support.files import write_skill

SKILLS, VERSIONS = 200, 3
CONTEXT = turn_context("claude-code", "claude-sonnet")

# Multiplying by a large odd number scatters the rows well enough, and the same way each run.
ROWS = """
CREATE TEMP TABLE made AS
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :size),
texts AS (
    SELECT artifact_id, fingerprint,
        row_number() OVER (PARTITION BY artifact_id ORDER BY id) - 1 AS edits FROM revisions
)
SELECT n, artifact_id, fingerprint, :now - 365 * 86400.0 * (:size - n) / :size AS time,
    n * 2654435761 % 1009 < 100 + artifact_id * 4 AS won, n * 40503 % 997 % 5 = 0 AS early
FROM numbers JOIN texts ON artifact_id = 1 + n % :skills AND edits = (n - 1) * :versions / :size
ORDER BY n
"""
WHEN = "strftime('%Y-%m-%dT%H:%M:%S.000000+00:00', {}, 'unixepoch')"
IS_ANSWERED = "(:kind = 'check' OR early OR time + 14 * 86400 <= :now)"
SIGNALS = f"""
INSERT INTO signals (artifact_id, key, kind, value, counts, fingerprint, capability, ts, unix_time,
    written, source, evidence_ref, task_id, withdrawn, extra)
SELECT artifact_id, printf('%08d', n), :kind, 2 * won - 1, 1, fingerprint,
    iif(n % 3, n % 3, :capability), {WHEN.format("time")}, time, CAST(time * 1e6 AS INTEGER),
    'verify', printf('%08d', n), '', 0, '{{}}'
FROM made WHERE {IS_ANSWERED}
"""
ENTRIES = f"""
INSERT INTO entries (id, timestamp, surface, summary, expected_outcome_window_days, outcome, due_at,
    revision, key, ref, ref_day, ref_number, origin, stake_signals, extra, request, output)
SELECT n, {WHEN.format("time")}, 'proposal', '', 14,
    iif({IS_ANSWERED}, iif(won, 'positive', 'negative'), NULL), {WHEN.format("time + 14 * 86400")},
    1, printf('%08d', n), printf('%08d', n), '', n, 'hook', '[]', '{{}}', '', ''
FROM made
"""
LINKS = """
INSERT INTO entry_skills (entry_id, artifact_id, fingerprint)
SELECT n, artifact_id, fingerprint FROM made
"""


def fill(app, machine, kind, size):
    for version in range(VERSIONS):
        for skill in range(SKILLS):
            write_skill(machine.project, f"skill-{skill}", f"Skill {skill}, version {version}.")
        visit(app, machine.project)
    facts = {"size": size, "kind": kind, "skills": SKILLS, "versions": VERSIONS}
    facts |= {"now": app.now().timestamp(), "capability": capability_fingerprint(CONTEXT)}
    with app.ledger.write() as db:
        db.exec_driver_sql("PRAGMA cache_size = -500000")
        for statement in (ROWS, SIGNALS, *((ENTRIES, LINKS) if kind == "label" else ())):
            db.exec_driver_sql(statement, facts)
        tallies.rebuild(db)
    app.ledger.engine.dispose()


def seconds(work):
    """Processor time, a child's included, which a busy machine hardly changes."""

    def used():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    work()
    return used() - start


def calls(app, machine):
    """Each is timed after a new signal, so that no cache could help."""
    skill = checks.find_artifact(app, visit(app, machine.project), "skill-0")

    def timed(call):
        checks.record(app, skill, CONTEXT, source="verify", status="completed")
        chance_better.cache_clear()
        return seconds(call)

    work = {
        "/rank": lambda: ranking.page_of(app, Ordering()),
        "/rank with recency": lambda: ranking.page_of(app, Ordering(half_life_days=45)),
        "/rank with a half-life of 30 days": lambda: ranking.page_of(
            app, Ordering(half_life_days=30)
        ),
        "/explain": lambda: explain(app, skill.id, limit=10),
        "/reconcile": lambda: preview.drawn(app, Preview()),
    }
    return {name: partial(timed, call) for name, call in work.items()} | {
        "outcome rank --json": lambda: seconds(
            partial(process_cost, [OUTCOME, "rank", "--json"], machine)
        )
    }


def brigade_seconds(machine):
    if not (brigade := os.environ.get("BRIGADE_BIN")):
        return None
    export = [OUTCOME, "export"]
    subprocess.run(export, cwd=machine.project, env=machine.environment, check=True)
    command = [brigade, "outcome", "rank", "--json"]
    [taken] = medians(lambda: seconds(partial(process_cost, command, machine)), rounds=3)
    print(f"brigade outcome rank --json, first size: {taken:.2f} s")
    return taken


def main(kind="checks", *sizes):
    with ExitStack() as opened:
        machines, ledgers = [], {}
        for size in map(int, sizes or (100_000, 1_000_000)):
            machines.append(machine := opened.enter_context(scratch_machine()))
            app = opened.enter_context(closing(App.open(machine.home)))
            fill(app, machine, kind.removesuffix("s"), size)
            ledgers[size] = calls(app, machine)
        peer = brigade_seconds(machines[0])
        ranking_times = None
        for name in next(iter(ledgers.values())):
            rounds = 9 if name in {"/rank", "/rank with recency", "/reconcile"} else 3
            times = medians(*(ledger[name] for ledger in ledgers.values()), rounds=rounds)
            ranking_times = ranking_times or times
            for size, taken, ranked in zip(ledgers, times, ranking_times, strict=True):
                growth = f"{taken / times[0]:.2f}x the first size, {taken / ranked:.1f}x /rank"
                lead = f"; Brigade takes {peer / taken:.0f}x this" if peer else ""
                print(f"{name}, {size:,} {kind}: {taken * 1e3:.0f} ms, {growth}{lead}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
