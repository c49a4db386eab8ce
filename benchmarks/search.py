"""A search and a reply beside a tap, on 100,000 entries.

Run it with `python -m benchmarks.search [sqlite|postgres] [team]`. Each figure is the median
time from a person's act to the bot's answer, through HTTP and the fake Telegram. Acts take turns.
The entries are emails from one template to 40,000 made-up people at 20,000 firms, all open and
due. With `team` they are dealt out to fifty owners.
"""

import random
import sys
from contextlib import closing
from itertools import count

from benchmarks.measuring import medians, seconds
from benchmarks.tap import process, serving, tapper
from cli.demo.fake_telegram import OWNER
from core.app import App
from core.intake import storing
from core.search import index
from tests.support.command import OUTCOME
from tests.support.entries import draft
from tests.support.postgres import Postgres, find_binaries

ENTRIES, BATCH, ROUNDS, OWNERS = 100_000, 5_000, 30, 50
TEMPLATE = (
    "Subject: A short pilot\n\nHi {name},\n\nI saw that {firm} is opening a second warehouse. We"
    " cut picking errors by a third, usually within six weeks, for €{price:,} a year. Would you"
    " have 20 minutes on Thursday to talk about a pilot?\n\nBest,\nSam"
)


def made_up(chance, number):
    syllables = [a + b for a in "bcdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "er")]
    return ["".join(chance.choices(syllables, k=3)).title() for _ in range(number)]


def people():
    chance = random.Random(1)
    names, firms = made_up(chance, 40_000), made_up(chance, 20_000)
    return [
        {"name": chance.choice(names), "firm": chance.choice(firms), "price": 1_000 + n % 9_000}
        for n in range(ENTRIES)
    ]


def fill(machine, everyone, owners):
    """Returns the seconds that indexing took."""
    with closing(App.open(machine.home)) as app:
        for start in range(0, ENTRIES, BATCH):
            drafts = [
                draft(
                    app,
                    TEMPLATE.format(**person),
                    summary="A short pilot",
                    request="Draft a cold email to {name} at {firm}".format(**person),
                    recipient=person["name"],
                    owner=OWNER + n % owners,
                )
                for n, person in enumerate(everyone[start : start + BATCH])
            ]
            with app.ledger.write() as db:
                storing.insert(db, drafts, None)
        taken = seconds(lambda: index.catch_up(app))
        with app.ledger.write() as db:
            if not app.ledger.file:  # As autovacuum would, a minute later.
                db.exec_driver_sql("ANALYZE")
        return taken


def askers(telegram, everyone):
    def asker(text):
        turns = count(ENTRIES // 2, OWNERS)  # Also in a team, these are the asker's.

        def ask():
            person = everyone[next(turns)]
            typo = person["firm"][:2] + person["firm"][3:]
            taken = seconds(lambda: telegram.ask(text.format(**person, typo=typo)))
            telegram.settle()
            return taken

        return ask

    texts = {
        "a name": "/find {name}",
        "a word in every entry": "/find warehouse",
        "a name and common words": "/find pilot {firm} thursday",
        "a typo": "/find {typo}",
        "no match": "/find xylophone",
        "a reply": "Hi Sam, Thursday works. Come and see our warehouse at {firm}.\n\n{name}",
    }
    return {name: asker(text) for name, text in texts.items()}


def compare(database, owners, **settings):
    everyone = people()
    with serving(**settings) as (telegram, machine):
        indexing = fill(machine, everyone, owners)
        with process([OUTCOME, "serve"], machine.environment):
            acts = {"a tap": tapper(telegram), **askers(telegram, everyone)}
            taken = medians(*acts.values(), rounds=ROUNDS)
    print(f"{database}: indexing all took {indexing:.0f} s")
    for name, time in zip(acts, taken, strict=True):
        print(f"  {name}: {time * 1e3:.1f} ms, {time / taken[0]:.2f}x")


if __name__ == "__main__":
    owners = OWNERS if "team" in sys.argv else 1
    if "postgres" not in sys.argv:
        compare("SQLite", owners)
    if "sqlite" not in sys.argv:
        with Postgres(find_binaries()) as postgres:
            compare("Postgres", owners, database_url=postgres.create_database())
