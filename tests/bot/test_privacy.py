"""No path through the chat shows or changes another person's entry."""

from dataclasses import replace

import pytest

from bot.finding.buttons import Batch, Find, Offer, Track, Voided
from bot.review.buttons import (
    GiveCredit,
    Judge,
    JudgeBatch,
    MarkOld,
    Note,
    Open,
    Resume,
    Show,
    Tune,
    Unnote,
    View,
)
from cli.demo.fake_telegram import OWNER, ChatButton
from core.entries import queries
from core.entries.history import Act
from core.review import answers, rounds, windows
from core.team import Viewer
from tests.support.entries import add, add_merge, outcomes
from tests.support.marks import on_both

COLLEAGUE, GROUP = 1002, -5
BOTH = {"allowed_users": (OWNER, COLLEAGUE)}
COMMANDS = ["/review", "/pending", "/find runway", "/find runwya", "/find 1", "/find voided"]
COMMANDS += ["/find #1", "/explain 1", "/stats", "/status", "/windows"]
FORGED = [
    Judge(entry=1, revision=0, round=None, choice="negative"),
    Judge(entry=1, revision=0, round=None, choice="undo"),
    Judge(entry=1, revision=0, round=1, choice="week"),
    JudgeBatch(entry=1, revision=9, round=1, choice="negative"),
    *(Show(entry=1, round=None, view=view) for view in View),
    Resume(round=1, near=1),
    Open(entry=1),
    Note(entry=1, round=None),
    Unnote(entry=1, round=None, note=1),
    Tune(entry=1, days=2),
    GiveCredit(entry=1, round=None, skill=None),
    Find(words=1),
    Offer(reply=1),
    Track(text=1),
    Voided(),
    Batch(entry=1),
    MarkOld(offered=10**13 - 1),
]


@pytest.fixture(autouse=True)
def _colleague_has_pressed_start(telegram):
    telegram.open_chat(COLLEAGUE)


@pytest.mark.parametrize("who", [{"user": COLLEAGUE}, {"user": OWNER, "chat": GROUP}])
@on_both
def test_no_command_button_or_reply_reaches_anothers_entry(app, phone, who):
    add_merge(app, {"Dana": "Runway", "Lee": "Runway"}, owner=OWNER, days_ago=100)
    answers.note(app, 1, "Runway is short", "someone", "message 1")
    answers.answer(
        app, answers.Answer(add(app, "Runway", owner=OWNER).id, Act.VOID, "never_sent"), ""
    )
    phone.start_bot(**BOTH).ask("/review")
    phone.ask("Runway looks fine. Dana")
    before = list(queries.every(app))

    for command in COMMANDS:
        last = phone.ask(command, **who)
    phone.ask("Yes", forwarded_from="Dana", reply_to=last, **who)
    toasts = [phone.tap(last, ChatButton("", b.encode()), user=who["user"]) or "" for b in FORGED]
    phone.tell("/export", **who)

    assert b"Runway" not in phone.file().file
    shown = [m.text for m in phone.telegram.sent if m.chat_id == last.chat_id]
    assert not [text for text in shown + toasts if "Runway" in text or "went wrong" in text]
    assert list(queries.every(app)) == before


@on_both
def test_each_owner_resumes_a_round_of_their_own(app, phone):
    for owner, text in ((OWNER, "Mine"), (COLLEAGUE, "Theirs"), (OWNER, "Mine too")):
        add(app, text, owner=owner)
    phone.start_bot(**BOTH)
    phone.press(phone.ask("/review"), "positive")
    assert "1 of 1 · #2" in phone.ask("/review", user=COLLEAGUE).text
    assert "2 of 2 · #3" in phone.ask("/review").text
    assert outcomes(app) == ["positive", None, None]


@pytest.mark.parametrize(
    ("owner", "only_own", "ids"), [(7, False, [1, 2]), (7, True, [2]), (None, False, [1])]
)
@on_both
def test_a_round_is_for_one_viewer(app, owner, only_own, ids):
    for whose in (None, 7, 8):
        add(app, owner=whose)
    with app.ledger.write() as db:
        begun = rounds.start(db, app.now(), Viewer(owner), only_own=only_own)
    assert (begun.entry_ids, begun.due_total) == (ids, len(ids))


def test_track_makes_an_entry_of_the_owner_who_asks_and_none_in_a_group(app, phone):
    add(app, owner=COLLEAGUE)
    phone.start_bot(owner=OWNER, **BOTH)
    phone.ask("/track Private", user=COLLEAGUE)
    phone.ask("/track Shared", user=COLLEAGUE, chat=GROUP)
    assert [entry.owner for entry in queries.every(app)] == [COLLEAGUE, COLLEAGUE, None]


def test_windows_are_proposed_from_ones_own_reviews(app):
    for _ in range(windows.MIN_HINTS):
        add(app, days_ago=15, surface="outreach", outcome="positive", owner=7)
    proposed = [windows.overview(replace(app, viewer=Viewer(owner)))[1] for owner in (7, 8)]
    assert list(map(len, proposed)) == [1, 0]
