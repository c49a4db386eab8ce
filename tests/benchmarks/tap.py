"""From a tap to the next card on 100,000 entries, beside a bot that only answers and edits.

Run it with `python -m tests.benchmarks.tap`. Both bots are processes, and take turns.
"""

import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager

from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.ext import Application, CallbackQueryHandler, CommandHandler

from bot.standin import OWNER, StandIn
from core.app import App
from core.artifacts.publish import visit
from core.entries import intake
from core.store.tables import entry_skills
from tests.benchmarks.measuring import medians, scratch_machine, seconds
from tests.support.agent import EMAIL, EMAIL_REQUEST
from tests.support.command import OUTCOME
from tests.support.entries import draft
from tests.support.files import write_skill
from tests.support.postgres import Postgres, find_binaries

ENTRIES, BATCH, TAPS = 100_000, 5_000, 200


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
def serving(**settings):
    """A scratch machine that is set up for a stand-in of its own."""
    with ExitStack() as stack:
        telegram = stack.enter_context(StandIn())
        connected = {"telegram_token": telegram.token, "telegram_api_url": telegram.url}
        connected |= {"allowed_users": OWNER, "tap_guard_seconds": 0}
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
                ids = intake.insert(db, drafts, scope).values()
                db.execute(entry_skills.insert(), [{"entry_id": i, "artifact_id": 1} for i in ids])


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
    telegram.wait(lambda: telegram.sent, timeout=120)
    return tap_to_next_card


def compare(name, **settings):
    with serving(**settings) as (telegram, machine), StandIn() as other:
        fill(machine)
        bare = [sys.executable, "-m", __spec__.name, other.url, other.token]
        with process([OUTCOME, "serve"], machine.environment), process(bare):
            ours, theirs = medians(tapper(telegram), tapper(other), rounds=TAPS)
    print(f"{name}: {ours * 1e3:.1f} ms, bare {theirs * 1e3:.1f} ms: {ours / theirs:.2f}x")


if __name__ == "__main__":
    if sys.argv[1:]:
        bare_bot(*sys.argv[1:])
    else:
        compare("SQLite")
        with Postgres(find_binaries()) as postgres:
            compare("Postgres", database_url=postgres.create_database())
