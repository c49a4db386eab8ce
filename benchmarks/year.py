"""A simulated year with faults: `python -m benchmarks.year [SEED]`.

It is lived on both databases, then once more by one bot process that never restarts, whose memory
is read each quarter.
"""

import logging
import multiprocessing
import sys
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from types import SimpleNamespace

from benchmarks.measuring import resident_megabytes, scratch_machine
from cli.demo.fake_telegram import OWNER, FakeTelegram
from core.app import App
from tests.support.clock import Clock
from tests.support.phone import Phone
from tests.support.postgres import Postgres, find_binaries
from tests.support.year import Year

WEEKS, QUARTER = 52, 13
PROCESSES = multiprocessing.get_context("spawn")


class SharedClock(Clock):
    def __init__(self):
        self._seconds = PROCESSES.Value("d")
        super().__init__()

    @property
    def now(self):
        return datetime.fromtimestamp(self._seconds.value, UTC)

    @now.setter
    def now(self, moment):
        self._seconds.value = moment.timestamp()


class PhoneOfOneProcess(Phone):
    """Its bot is a process of its own."""

    @contextmanager
    def another_bot(self, _=None):
        ours, theirs = PROCESSES.Pipe()
        address = SimpleNamespace(url=self.telegram.url, token=self.telegram.token)
        child = PROCESSES.Process(target=serve, args=(self.app.home, self.app.now, address, theirs))
        child.start()

        def tick():
            ours.send(True)
            ours.recv()

        tick()
        try:
            yield SimpleNamespace(tick=tick, pid=child.pid)
        finally:
            ours.send(False)
            child.join()


def serve(home, clock, telegram, orders):
    logging.disable(logging.ERROR)
    with (
        closing(App.open(home, now=clock)) as app,
        Phone(telegram, app).another_bot(owner=OWNER) as bot,
    ):
        while orders.recv():
            orders.send(bot.tick())


def simulate(name, seed, postgres=None, restarts=True):
    settings = {"database_url": postgres.create_database()} if postgres else {}
    clock, sizes = SharedClock(), []
    with (
        scratch_machine(timezone="Europe/Berlin", **settings) as machine,
        closing(App.open(machine.home, now=clock)) as app,
        FakeTelegram() as telegram,
    ):
        phone = (Phone if restarts else PhoneOfOneProcess)(telegram, app)
        try:
            year = Year(app, phone, clock, machine.project, seed, postgres, restarts)
            for week in range(1, WEEKS + 1):
                year.live_a_week()
                if not restarts and week % QUARTER == 0:
                    sizes.append(f"{resident_megabytes(phone.bot.pid):.1f}")
            year.check()
        finally:
            phone.stop_bot()
    assert telegram.refusals == []
    print(f"{name}: {len(year.drafts)} drafts, {len(year.acknowledged)} labels, {WEEKS} weeks.")
    print(f"  {len(year.waited)} decisions waited for the second machine.")
    print(f"  {year.faults.total()} faults: {dict(year.faults)}")
    if sizes:
        print(f"  The bot's MB after each quarter: {', '.join(sizes)}")


if __name__ == "__main__":
    logging.disable(logging.ERROR)  # The faults are meant.
    seed = int(sys.argv[1]) if sys.argv[1:] else 1
    simulate("SQLite", seed)
    with Postgres(find_binaries()) as server:
        simulate("Postgres", seed, server)
        simulate("Postgres, no restarts", seed, server, restarts=False)
