"""From a tap to the next card on 100,000 entries, beside a bot that only answers and edits.

Run it with `python -m benchmarks.tap [sqlite|postgres] [EARLIER]`. The bots are processes, and take
turns: the bare one, ours with one owner, and ours with the entries shared out among 50 owners.
The 50 get their digests first, and the most that were sent in any one second is reported.
EARLIER is the `outcome` command of another install, whose bot then gets the same entries on SQLite.
Every entry is a due, quiet proposal, so each tap offers a worth and /quiet has all to choose from.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, nullcontext

from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.ext import Application, CallbackQueryHandler, CommandHandler

from benchmarks.measuring import medians, scratch_machine, seconds
from cli.demo.fake_telegram import OWNER, FakeTelegram
from core.app import App
from core.intake import storing
from core.search import index
from core.skills.publish import visit
from core.store.tables import entries, entry_skills
from tests.support.agent import EMAIL, EMAIL_REQUEST
from tests.support.command import OUTCOME
from tests.support.entries import draft
from tests.support.files import write_skill
from tests.support.postgres import Postgres, find_binaries

ENTRIES, BATCH, TAPS, OWNERS = 100_000, 5_000, 200, 50


def bare_bot(url, token):
    keys = InlineKeyboardMarkup([[InlineKeyboardButton("Positive", callback_data="tap")]])

    async def begin(update, _):
        await update.message.reply_text("A card", reply_markup=keys)

    async def tapped(update, _):
        await update.callback_query.answer()
        await update.callback_query.edit_message_text(f"{update.update_id}", reply_markup=keys)

    bot = Application.builder().token(token).base_url(f"{url}/bot").job_queue(None).build()
    bot.add_handlers([CommandHandler("review", begin), CallbackQueryHandler(tapped)])
    bot.run_polling()


@contextmanager
def serving(owners=1, **settings):
    """A scratch machine that is set up for a stand-in of its own."""
    with ExitStack() as stack:
        telegram = stack.enter_context(FakeTelegram())
        connected = {"telegram_token": telegram.token, "telegram_api_url": telegram.url}
        users = range(OWNER, OWNER + owners)
        for user in users:
            telegram.open_chat(user)
        connected |= {"allowed_users": ",".join(map(str, users)), "tap_guard_seconds": 0}
        yield telegram, stack.enter_context(scratch_machine(**connected, **settings))


@contextmanager
def process(command, environment=None):
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as child:
        try:
            yield child
        finally:
            child.terminate()


def fill(machine):
    """All are due and each credits a skill: the most work that a tap can have."""
    write_skill(machine.project, "cold-email")
    with closing(App.open(machine.home)) as app:
        scope = visit(app, machine.project).checkout.scope_id
        for _ in range(ENTRIES // BATCH):
            texts = {"summary": "Our June booking", "request": EMAIL_REQUEST}
            drafts = [draft(app, EMAIL, **texts) for _ in range(BATCH)]
            with app.ledger.write() as db:
                ids = storing.insert(db, drafts, scope).values()
                db.execute(entry_skills.insert(), [{"entry_id": i, "artifact_id": 1} for i in ids])
        index.catch_up(app)


def share_out(machine, owners):
    with closing(App.open(machine.home)) as app:
        with app.ledger.write() as db:
            db.execute(entries.update().values(owner=OWNER + entries.c.id % owners))
        if not app.ledger.file:
            with app.ledger.read() as db:
                db.exec_driver_sql("VACUUM ANALYZE")  # Postgres would get round to it by itself.


def tapper(telegram):
    def tap_to_next_card():
        while not (card := telegram.sent[-1]).button("positive") or "10 of 10" in card.text:
            if card.button("positive"):  # The last card leads to the summary, which is not timed.
                telegram.tap(card, "positive")
            telegram.ask("/review")

        def round_trip():
            telegram.tap(card, "positive")
            telegram.wait(lambda: telegram.current(card) != card)

        taken = seconds(round_trip)
        telegram.settle()
        return taken

    telegram.say("/review")
    telegram.settle(timeout=120)
    telegram.wait(lambda: telegram.sent)
    return tap_to_next_card


def asker(telegram, command):
    def ask():
        before = len(telegram.sent)

        def round_trip():
            telegram.say(command)
            telegram.wait(lambda: len(telegram.sent) > before)

        taken = seconds(round_trip)
        telegram.settle()
        return taken

    return ask


@contextmanager
def earlier_bot(command, ours):
    """Its own command makes its ledger, which then takes the columns that it knows of ours."""
    with serving() as (telegram, machine):
        write_skill(machine.project, "cold-email")
        subprocess.check_output([command, "rank"], cwd=machine.project, env=machine.environment)
        with closing(sqlite3.connect(machine.home.ledger)) as db, db:
            db.execute("ATTACH ? AS ours", [ours.removeprefix("sqlite:///")])
            for table in ("entries", "drafts", "entry_skills", "search_terms"):
                known = db.execute(f"SELECT * FROM main.{table} LIMIT 0").description
                names = ", ".join(column for column, *_ in known)
                db.execute(f"INSERT INTO main.{table} ({names}) SELECT {names} FROM ours.{table}")
        with process([command, "serve"], machine.environment):
            telegram.wait(lambda: telegram.sent, timeout=120)
            yield telegram


@contextmanager
def our_bot(owners, database_url):
    with serving(owners, database_url=database_url) as (telegram, machine):
        share_out(machine, owners)
        with process([OUTCOME, "serve"], machine.environment):
            telegram.wait(lambda: len(telegram.sent) == owners, timeout=120)
            yield telegram


@contextmanager
def twin_ledgers(postgres):
    settings = {"database_url": postgres.create_database()} if postgres else {}
    with scratch_machine(**settings) as machine:
        fill(machine)
        if url := settings.get("database_url"):
            yield url, postgres.create_database(like=url)
        else:
            twin = shutil.copy(machine.home.ledger, machine.project)
            yield f"sqlite:///{machine.home.ledger}", f"sqlite:///{twin}"


def busiest_second(telegram):
    times = [call.at for call in telegram.calls if call.method == "sendMessage"]
    return max(sum(start <= other < start + 1 for other in times) for start in times)


def compare(name, postgres=None, earlier=None):
    with (
        twin_ledgers(postgres) as (first, second),
        our_bot(1, first) as one,
        our_bot(OWNERS, second) as many,
        earlier_bot(earlier, first) if earlier else nullcontext() as old,
        FakeTelegram() as other,
    ):
        print(f"{name}: {OWNERS} digests, at most {busiest_second(many)} in a second")
        with process([sys.executable, "-m", __spec__.name, other.url, other.token]):
            bots = filter(None, (one, many, other, old))
            alone, shared, bare, *before = medians(*map(tapper, bots), rounds=TAPS)
        [quiet] = medians(asker(one, "/quiet"), rounds=TAPS // 10)
    print(f"  one owner {alone * 1e3:.1f} ms, bare {bare * 1e3:.1f} ms: {alone / bare:.2f}x")
    print(f"  {OWNERS} owners {shared * 1e3:.1f} ms: {shared / alone:.2f}x one owner")
    print(f"  /quiet {quiet * 1e3:.1f} ms: {quiet / alone:.2f} taps (3)")
    for taken in before:
        print(f"  the earlier install {taken * 1e3:.1f} ms: ours is {alone / taken:.2f}x (1.1)")


if __name__ == "__main__":
    chosen = sys.argv[1:] or ["sqlite", "postgres"]
    if "sqlite" in chosen:
        compare("SQLite", earlier=next(filter(os.path.isfile, chosen), None))
    if "postgres" in chosen:
        with Postgres(find_binaries()) as server:
            compare("Postgres", server)
    if chosen[0].startswith("http"):
        bare_bot(*chosen)
