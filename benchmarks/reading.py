"""The brief beside `outcome rank` with 100,000 entries, and a full report in Chromium.

One skill wrote every entry, which is the worst case for a brief. The report is opened at a phone's
width beside one of 100 entries, and then its longest list is unfolded.
"""

import shutil
import time
from contextlib import closing
from datetime import timedelta
from functools import partial

import sqlalchemy as sa
from playwright.sync_api import sync_playwright

from benchmarks.measuring import medians, process_cost, scratch_machine, seconds
from core.app import App
from core.intake import storing
from core.reports import report
from core.scoring import signals
from core.scoring.checks import find_artifact
from core.scoring.model import Signal, SignalKind
from core.skills.publish import visit
from core.store.tables import entries, entry_skills
from tests.support.browser import QUIET_FLAGS
from tests.support.command import OUTCOME
from tests.support.entries import draft
from tests.support.files import write_skill

SMALL, LARGE, AT_ONCE = 100, 100_000, 1_000
TEXT = "We cut picking errors by a third. Could we speak on Thursday about a pilot? " * 8


def fill(app, project, version, number):
    """Answered entries, one in ten a win. They are written in bulk, as a tap each would be slow."""
    write_skill(project, "pitch", f"Text {version}.")
    place = visit(app, project)
    skill = find_artifact(app, place, "pitch")
    credit = {"artifact_id": skill.id, "fingerprint": skill.fingerprint}
    ts = (app.now() - timedelta(days=1)).isoformat()
    for start in range(0, number, AT_ONCE):
        size = min(AT_ONCE, number - start)
        drafts = [
            draft(app, TEXT, summary=TEXT[:140], request="Write to them.") for _ in range(size)
        ]
        with app.ledger.write() as db:
            ids = storing.insert(db, drafts, place.checkout.scope_id).values()
            db.execute(entry_skills.insert(), [credit | {"entry_id": n} for n in ids])
            outcome = sa.case((entries.c.id % 10 == 0, "positive"), else_="neutral")
            db.execute(entries.update().where(entries.c.id.in_(ids)).values(outcome=outcome))
            label = partial(Signal, kind=SignalKind.LABEL, source="label", ts=ts, **credit)
            signals.append(db, [label(value=int(n % 10 == 0)) for n in ids], app.now())


def until_painted(page, act):
    start = time.perf_counter()
    act()
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    return time.perf_counter() - start


def show(files):
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_FLAGS)
        page = browser.new_page(viewport={"width": 390, "height": 800})
        openers = (partial(until_painted, page, partial(page.goto, f.as_uri())) for f in files)
        small, large = medians(*openers, rounds=5)
        unfold = partial(
            page.evaluate,
            "document.querySelectorAll('section > details').forEach(d => d.open = true)",
        )
        print(f"Opening: {large:.2f} s, {large / small:.1f}× one of {SMALL} entries")
        print(f"Unfolding every list: {until_painted(page, unfold):.2f} s")


def main():
    with scratch_machine() as machine, closing(App.open(machine.home)) as app:
        small, large = (machine.project / name for name in ("small.html", "large.html"))
        fill(app, machine.project, 1, SMALL)
        report.save(app, small)
        for version in (2, 3):
            fill(app, machine.project, version, (LARGE - SMALL) // 2)
        brief, rank = medians(
            lambda: process_cost([OUTCOME, "brief", "pitch"], machine).seconds,
            lambda: process_cost([OUTCOME, "rank"], machine).seconds,
            rounds=7,
        )
        print(f"outcome brief: {brief:.2f} s, {brief / rank:.2f}× outcome rank")
        made = seconds(lambda: report.save(app, large))
        print(f"The report: made in {made:.1f} s, {large.stat().st_size / 1e6:.1f} MB")
        show([small, large])


if __name__ == "__main__":
    main()
