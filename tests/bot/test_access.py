"""Who may use the bot."""

import re

from bot.routes import COMMANDS
from cli.demo.fake_telegram import OWNER
from core.entries import queries
from tests.support.entries import add, add_many, outcomes
from tests.support.marks import on_both

STRANGER, COLLEAGUE, GROUP = 666, 1002, -100


@on_both
def test_a_stranger_changes_and_learns_nothing(app, phone):
    add(app)
    card = phone.start_bot().last
    assert phone.tap(card, "positive", user=STRANGER) == "This bot is private."
    replies = [reply for name in COMMANDS for reply in phone.tell(f"/{name}", user=STRANGER)]
    assert [reply.text for reply in replies] == [
        "This bot is private. Its owner can admit you by your id, 666."
    ]
    assert outcomes(app) == [None]


@on_both
def test_the_pairing_link_admits_its_first_holder_for_good(app, phone, caplog):
    add(app)
    phone.start_bot(allowed_users=())
    assert phone.telegram.sent == []
    code = re.search(r"https://t\.me/\w+\?start=([\w-]+)", caplog.text)[1]

    assert "private" in phone.ask("/start güess", user=STRANGER).text
    assert "You’re set up" in phone.ask(f"/start {code}").text
    assert "private" in phone.ask(f"/start {code}", user=STRANGER).text

    caplog.clear()
    phone.start_bot(allowed_users=())
    assert "start=" not in caplog.text
    assert [m.chat_id for m in phone.telegram.sent if "Contoso" in m.text] == [OWNER]


@on_both
def test_a_group_shares_one_card_and_each_label_names_its_giver(app, phone):
    add_many(app, 2)
    phone.telegram.open_chat(GROUP)
    card = phone.start_bot(allowed_users=(OWNER, COLLEAGUE), chat_id=GROUP).last
    assert card.chat_id == GROUP
    assert "id is -100" in phone.ask("/status", chat=GROUP).text

    for user in (STRANGER, COLLEAGUE, OWNER):
        phone.tap(phone.telegram.current(card), "positive", user=user)

    givers = [queries.thread_of(app, entry.id).history[0].reviewer for entry in queries.every(app)]
    assert [giver.split()[0] for giver in givers] == ["telegram:1002", "telegram:1001"]
