"""A simulated year with faults, on both databases: `python -m tests.benchmarks.year [SEED]`.

The memory is this whole process's, so it includes the agent and the chat that the stand-in keeps.
"""

import logging
import os
import sys
from contextlib import closing

from bot.standin import StandIn
from core.app import App
from tests.benchmarks.measuring import resident_megabytes, scratch_machine
from tests.support.clock import Clock
from tests.support.phone import Phone
from tests.support.postgres import Postgres, find_binaries
from tests.support.year import Year

WEEKS, QUARTER = 52, 13


def simulate(name, seed, postgres=None):
    settings = {"database_url": postgres.create_database()} if postgres else {}
    clock, sizes = Clock(), []
    with (
        scratch_machine(timezone="Europe/Berlin", **settings) as machine,
        closing(App.open(machine.home, now=clock)) as app,
        StandIn() as telegram,
    ):
        phone = Phone(telegram, app)
        try:
            year = Year(app, phone, clock, machine.project, seed, postgres)
            for week in range(1, WEEKS + 1):
                year.live_a_week()
                if week % QUARTER == 0:
                    sizes.append(f"{resident_megabytes(os.getpid()):.0f}")
            year.check()
        finally:
            phone.stop_bot()
    assert telegram.refusals == []
    print(f"{name}: {len(year.drafts)} drafts, {len(year.acknowledged)} labels, {WEEKS} weeks.")
    print(f"  {year.faults.total()} faults: {dict(year.faults)}")
    print(f"  MB after each quarter: {', '.join(sizes)}")


if __name__ == "__main__":
    logging.disable(logging.ERROR)  # The faults are meant.
    seed = int(sys.argv[1]) if sys.argv[1:] else 1
    simulate("SQLite", seed)
    with Postgres(find_binaries()) as server:
        simulate("Postgres", seed, server)
