"""What a revision costs as the session and the ledger grow: python -m benchmarks.matching

One email of a mail merge is revised, and the processor time of its triage and delivery is taken in
this process, as the median of five. The ledger's other entries are open and of other sessions.
"""

import statistics
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

from benchmarks.measuring import scratch_machine
from core.app import App
from core.entries.model import Origin
from core.intake import storing
from core.intake.model import NewEntry
from core.search import index
from core.surfaces import Surface
from hook import delivery
from tests.support.agent import Agent
from tests.support.drafts import ASK_ALL, MARTA

START = datetime(2026, 1, 5, tzinfo=UTC)
DAYS = ("Monday", "Wednesday", "Thursday", "Friday", "Saturday")


def fill(app, size):
    common = {"origin": Origin.HOOK, "timestamp": START, "surface": Surface.OUTREACH}
    for start in range(0, size, 1000):
        keys = (f"other:{number}" for number in range(start, start + 1000))
        with app.ledger.write() as db:
            storing.insert(
                db, [NewEntry(key=key, summary="A note", **common) for key in keys], None
            )
    index.catch_up(app)


def revision_takes(in_session, in_ledger):
    with scratch_machine() as machine, closing(App.open(machine.home)) as app:
        fill(app, in_ledger)
        agent = Agent(machine.home, machine.project)

        def turn(minute, request, reply):
            start = time.process_time()
            agent.finish(START + timedelta(minutes=minute), request, reply)
            delivery.deliver(app, report := delivery.SyncReport())
            return time.process_time() - start, report.delivered

        letters = [f"To: lead{number}@coho.example\n{MARTA}" for number in range(in_session)]
        merge, started = turn(0, ASK_ALL, "\n\n".join(letters))
        revisions = [
            turn(minute, f"Say {day}.", letters[0].replace("Tuesday", day))
            for minute, day in enumerate(DAYS, 1)
        ]
        assert (started, sum(new for _, new in revisions)) == (in_session, 0)
        return merge, statistics.median(seconds for seconds, _ in revisions)


def main():
    for in_session, in_ledger in [(5, 0), (5, 100_000), (50, 0), (500, 0)]:
        merge, revision = revision_takes(in_session, in_ledger)
        sizes = f"{in_session:3} in the session, {in_ledger:7,} in the ledger"
        print(f"{sizes}: the merge {merge * 1e3:5.0f} ms, a revision {revision * 1e3:4.0f} ms")


if __name__ == "__main__":
    main()
