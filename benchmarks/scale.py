"""Twenty processes write 10,000 entries to Postgres while the bot serves taps.

Run it with `python -m benchmarks.scale`. It also gives the idle bot's memory.
"""

import multiprocessing
import statistics
import time
from collections import Counter
from contextlib import closing

from benchmarks.measuring import resident_megabytes, seconds
from benchmarks.tap import process, serving
from core.app import App
from core.entries import queries
from core.intake import storing
from core.scoring import tallies
from core.skills.publish import visit
from tests.support.command import OUTCOME
from tests.support.entries import add_many, draft
from tests.support.files import write_skill
from tests.support.postgres import Postgres, find_binaries

WRITERS, EACH, OFFERED_TWICE = 20, 500, 50


def write(machine, writer):
    """Each also offers some of its neighbour's turns, as a hook that fires twice would."""
    neighbour = (writer + 1) % WRITERS
    keys = [f"{writer}-{n}" for n in range(EACH)] + [
        f"{neighbour}-{n}" for n in range(OFFERED_TWICE)
    ]
    with closing(App.open(machine.home)) as app:
        place = visit(app, machine.project)
        for key in keys:
            storing.add(app, draft(app, summary=key, key=key), place, ["cold-email"])


def tap_until(finished, telegram):
    """The time that each saved tap took."""
    times = []
    while not finished():
        card = telegram.sent[-1]
        if not card.button("positive"):
            telegram.ask("/review")
            continue
        start = time.perf_counter()
        query = telegram.tap(card, "positive")
        telegram.settle(timeout=120)
        assert "Positive" in telegram.answers[query]
        times.append(time.perf_counter() - start)
    return times


def main(url):
    with serving(database_url=url) as (telegram, machine), closing(App.open(machine.home)) as app:
        write_skill(machine.project, "cold-email")
        add_many(app, 10)
        with process([OUTCOME, "serve"], machine.environment) as bot:
            telegram.wait(lambda: telegram.sent, timeout=120)
            print(f"Idle bot: {resident_megabytes(bot.pid):.0f} MB")
            with multiprocessing.get_context("spawn").Pool(WRITERS) as pool:
                writing = pool.starmap_async(write, [(machine, n) for n in range(WRITERS)], 1)
                times = []
                taken = seconds(lambda: times.extend(tap_until(writing.ready, telegram)))
                writing.get()
            print(f"Bot afterwards: {resident_megabytes(bot.pid):.0f} MB")
        entries = list(queries.every(app))
        stored = Counter(entry.key for entry in entries if entry.skills)
        assert stored == Counter(f"{w}-{n}" for w in range(WRITERS) for n in range(EACH))
        assert sum(entry.outcome == "positive" for entry in entries) == len(times)
        with app.ledger.write() as db:
            assert tallies.match_signals(db)
    print(f"{len(stored):,} entries in {taken:.0f} s, each once. {len(times):,} taps, each kept.")
    print(f"A tap took {statistics.median(times):.2f} s, and at worst {max(times):.2f} s.")


if __name__ == "__main__":
    with Postgres(find_binaries()) as postgres:
        main(postgres.create_database())
