"""Groups, forum topics, and whatever else a person can send."""

import re

import pytest

from bot import routes
from bot.dialogue import Reply, say
from bot.review.buttons import Open
from bot.screens.groups import addressed
from bot.screens.screen import screen
from cli.demo.fake_telegram import ANONYMOUS_ADMIN, BOT_USERNAME, OWNER
from tests.support.entries import add, outcomes

COLLEAGUE, GROUP, TOPIC = 1002, -100, 77


@pytest.fixture
def heard(phone, monkeypatch):
    """/rank now prompts, and what the handler of plain text is given is listed."""
    requests = []
    prompt = screen("Which?", reply_hint="Its name", on_reply=Open(entry=5))
    monkeypatch.setitem(routes.COMMANDS, "rank", lambda _: say(prompt))
    monkeypatch.setattr(
        "bot.review.round_handlers.take_text", lambda r: requests.append(r) or Reply()
    )
    phone.start_bot(allowed_users=(OWNER, COLLEAGUE))
    return requests


def test_a_reply_and_the_next_text_answer_a_prompt_until_the_talk_moves_on(phone, heard, clock):
    prompt = phone.ask("/rank")
    phone.tell("next")
    phone.tell("/help")
    phone.tell("after another command")
    phone.tell("a reply, whenever it comes", reply_to=prompt)
    phone.tell("/rank")
    clock.advance(hours=2)
    phone.tell("much later")
    assert [request.answering for request in heard] == [Open(entry=5), None, Open(entry=5), None]


def test_a_prompt_in_a_group_is_for_the_person_who_asked(phone, heard):
    assert phone.ask("/rank", user=COLLEAGUE, chat=GROUP).prompted == (COLLEAGUE,)
    phone.tell("lunch?", user=OWNER, chat=GROUP)
    phone.tell("this one", user=COLLEAGUE, chat=GROUP)
    assert [(request.text, request.answering) for request in heard] == [("this one", Open(entry=5))]


def test_a_forwarded_command_and_a_caption_are_text(app, phone, heard):
    phone.tell("/track Somebody else wrote this", forwarded_from="Lee Park")
    phone.tell("They signed", kind="photo")
    assert [(r.text, r.forwarded and r.forwarded.sender) for r in heard] == [
        ("/track Somebody else wrote this", "Lee Park"),
        ("They signed", None),
    ]
    assert outcomes(app) == []


@pytest.mark.parametrize("kind", ["sticker", "voice", "photo", "document"])
def test_a_message_with_no_words_is_answered_and_keeps_the_question_open(phone, heard, kind):
    phone.tell("/rank")
    assert "only text" in phone.ask("", kind=kind).text
    phone.tell("typed")
    assert [request.answering for request in heard] == [Open(entry=5)]
    assert phone.tell("", kind=kind, chat=GROUP) == []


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


def test_quotes_links_and_paths_are_not_taken_for_commands(database):
    spared = "<blockquote>Send /review</blockquote> https://a.test/find /export/x /rank.csv"
    assert addressed(f"{spared} (/help).", "bot") == f"{spared} (/help@bot)."


def test_an_anonymous_admin_is_told_why_nothing_is_shown(app, phone):
    add(app)
    phone.start_bot(allowed_users=(OWNER, ANONYMOUS_ADMIN))
    [reply] = phone.tell("/pending", user=ANONYMOUS_ADMIN, chat=GROUP)
    assert "anonymously" in reply.text
    assert phone.tell("lunch?", user=ANONYMOUS_ADMIN, chat=GROUP) == []
