"""Groups and forum topics."""

import re

import pytest

from bot.screens.groups import addressed
from cli.demo.fake_telegram import ANONYMOUS_ADMIN, BOT_USERNAME, OWNER
from core.entries import queries
from tests.support.entries import add
from tests.support.phone import notes

COLLEAGUE, GROUP, TOPIC = 1002, -100, 77


def test_a_question_is_for_the_person_who_asked_and_in_their_topic(app, phone):
    here = {"user": COLLEAGUE, "chat": GROUP, "topic": TOPIC}
    phone.start_bot(allowed_users=(OWNER, COLLEAGUE))
    assert phone.ask("/track", **here).prompted == (COLLEAGUE,)
    assert phone.tell("lunch?", **here | {"user": OWNER}) == []
    assert phone.tell("lunch at one?", **here | {"topic": 78}) == []
    phone.ask("/help", **here | {"user": OWNER})
    phone.ask("Asked the landlord", **here)
    assert [entry.output for entry in queries.every(app)] == ["Asked the landlord"]


def test_the_help_says_how_a_reply_reaches_the_bot_in_a_group(app, phone):
    add(app, "Hi Lee", recipient="Lee", days_ago=1)
    phone.start_bot().telegram.turn_on_privacy_mode()
    guide = phone.ask(f"/help@{BOT_USERNAME}", chat=GROUP)
    assert "as a reply to this message" in guide.text
    phone.ask("Yes. Lee", chat=GROUP, reply_to=guide)
    assert notes(app) == [("Yes. Lee",)]


def test_other_talk_gets_no_answer_even_when_it_is_edited(phone):
    telegram = phone.start_bot().telegram
    telegram.edit(telegram.say("lunch?", chat=GROUP), "dinner?")
    telegram.send_sticker(chat=GROUP)
    telegram.say("/roll 2d6", chat=GROUP)
    telegram.settle()
    assert telegram.sent[1:] == []


def test_a_topic_gets_its_own_answers_and_files_and_its_chatter_none(app, phone):
    add(app)
    phone.start_bot()
    here = {"chat": GROUP, "topic": TOPIC}
    card = phone.ask("/review", **here)
    assert phone.tell("lunch?", **here) == []
    phone.press(card, "more", "note")
    phone.tell("/export", **here)
    phone.file()
    assert {message.topic for message in phone.telegram.sent[1:]} == {TOPIC}


@pytest.mark.parametrize(("chosen", "used"), [(TOPIC, TOPIC), (1, None), (404, None)])
def test_the_digest_goes_to_its_topic_or_else_to_general(phone, chosen, used):
    phone.telegram.open_chat(GROUP, TOPIC)
    digest = phone.start_bot(chat_id=GROUP, topic_id=chosen).last
    assert (digest.chat_id, digest.topic) == (GROUP, used)


def test_each_command_that_the_bot_suggests_reaches_it_under_privacy_mode(phone):
    phone.start_bot().telegram.turn_on_privacy_mode()
    assert phone.tell("/help", chat=GROUP) == []
    suggested = re.findall(r"(?<!\S)/\S+", phone.ask(f"/help@{BOT_USERNAME}", chat=GROUP).text)
    assert len(suggested) > 10
    assert all(f"@{BOT_USERNAME}" in command for command in suggested)
    assert "/help@" in phone.ask(f"/nonsense@{BOT_USERNAME}", chat=GROUP).text


def test_quotes_links_and_paths_are_not_taken_for_commands():
    spared = "<blockquote>Send /review</blockquote> https://a.test/find /export/x /rank.csv /tmp"
    assert (
        addressed(f"{spared} (/help).", "bot", {"review", "find", "export", "rank", "help"})
        == f"{spared} (/help@bot)."
    )


def test_an_anonymous_admin_is_told_why_nothing_is_shown(app, phone):
    add(app)
    phone.start_bot(allowed_users=(OWNER, ANONYMOUS_ADMIN))
    [reply] = phone.tell("/pending", user=ANONYMOUS_ADMIN, chat=GROUP)
    assert "anonymously" in reply.text
    assert phone.tell("lunch?", user=ANONYMOUS_ADMIN, chat=GROUP) == []
