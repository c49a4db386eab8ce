"""Every screen that can be reached, by any command or button, offers a way on."""

import pytest

from bot.mail.buttons import ConfirmSilence
from bot.routes import TAPS
from cli.demo.fake_telegram import ChatButton
from core.entries.history import Act
from core.review import answers
from tests.support.crawl import Crawl
from tests.support.entries import add, add_many, add_merge
from tests.support.files import write_skill

pytestmark = pytest.mark.slow


def test_an_empty_ledger_has_no_dead_end(phone):
    assert Crawl(phone.start_bot()).everything() == []


def test_a_ledger_in_use_has_no_dead_end(app, phone, project):
    credited = {"project": project, "skills": ["pricing"]}
    for text, outcome in (("Old words.", "positive"), ("New words.", "negative")):
        write_skill(project, "pricing", text)
        for _ in range(10):
            add(app, "Quote for €2,900", outcome=outcome, **credited)
    add_merge(app, days_ago=100, **credited)
    add_many(app, 9)
    answers.note(app, 1, "They signed", "someone", "message 1")
    answers.answer(app, answers.Answer(add(app).id, Act.VOID, "never_sent"), "someone")
    crawl = Crawl(phone.start_bot())
    crawl.say("Ask Dana or Lee.")  # Taps that come first would answer or erase what these need.
    for words, button in (("#11", "positive"), ("priya", "more")):
        crawl.say(f"/find {words}")
        crawl.tap(phone.last, button)

    for kind in TAPS:  # Buttons for things that are long gone.
        numbers = ["999"] * sum(field.is_required() for field in kind.model_fields.values())
        crawl.tap(phone.last, ChatButton("", ":".join([kind.tag, *numbers])))

    assert crawl.everything() == []
    untried = {kind.tag for kind in TAPS} - {data.partition(":")[0] for data in crawl.tried}
    assert untried == {ConfirmSilence.tag}  # It needs a mailbox.
