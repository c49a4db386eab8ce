"""/explain."""

import re

import pytest

from bot.chart import is_worth_drawing
from core.intake import drafts
from core.skills import catalog
from core.versions import queries
from tests.support.entries import add, draft
from tests.support.marks import on_both
from tests.support.phone import keys
from tests.support.workshop import Workshop, earn


def explained(phone, name):
    """The answer, once any chart that follows it has come."""
    seen = len(phone.telegram.sent)
    answer = phone.tell(f"/explain {name}")[0]
    if is_worth_drawing(queries.of(phone.app, catalog.anywhere(phone.app, name)[0].id)):
        phone.telegram.wait(lambda: any(m.file for m in phone.telegram.sent[seen:]), 60)
    return answer


@pytest.fixture
def me(app, project):
    return Workshop(app, project)


@on_both
def test_explain_pages_the_trail_and_names_stale_signals(app, phone, project):
    earn(app, project, "pricing", *["positive"] * 9, text="Old.")
    earn(app, project, "pricing", "negative", text="New.")
    story = phone.press(explained(phone.start_bot(), "Pricing"), "details")
    assert "Lifetime: helped 9, hurt 1" in story.text
    assert ": 9 signals" in story.text
    assert story.text.count("· #") == 8
    assert phone.press(story, "older").text.count("· #") == 2


def test_a_mistyped_name_gets_suggestions(app, phone, project):
    earn(app, project, "cold-email", "positive")
    question = phone.start_bot().ask("/explain cold-emial")
    assert "Did you mean cold-email?" in question.text
    phone.press(question, "cold-email")
    assert "Score 0.21" in phone.last.text


def test_a_name_that_two_projects_share_is_asked_about(app, phone, project, tmp_path):
    earn(app, project, "pricing", "positive")
    earn(app, tmp_path / "other", "pricing", "negative")
    assert keys(phone.start_bot().ask("/explain pricing")) == ["pricing · acme", "pricing · other"]


def test_a_number_may_name_a_skill_an_entry_both_or_neither(app, phone, project):
    earn(app, project, "2024", "positive")
    earn(app, project, "1", "positive")
    assert phone.start_bot().ask("/explain 2024").text.startswith("2024 · acme")
    assert keys(phone.ask("/explain 1")) == ["1 · acme", "#1 Quote for Contoso"]
    assert phone.ask("/explain #1").text.startswith("#1")
    assert "There is no entry #999." in phone.ask("/explain 999").text


def test_long_names_that_begin_alike_differ_on_their_buttons(app, phone, project):
    for region in ("emea", "apac"):
        earn(app, project, f"cold-email-for-large-companies-in-{region}", "positive")
    assert len(set(keys(phone.start_bot().ask("/explain")))) == 2


def test_explain_with_no_name_offers_the_skills(app, phone, project):
    assert keys(phone.start_bot().ask("/explain")) == ["▶️ Review"]
    earn(app, project, "pricing", "positive")
    assert keys(phone.ask("/explain")) == ["pricing · acme"]


def test_explain_tells_an_entrys_story(app, phone):
    add(app, stake_signals=("money:amount",))
    phone.press(phone.start_bot().last, "positive")
    story = phone.ask("/explain #1").text
    assert "Captured for: money:amount." in story
    assert "4 Mar · 👍 Positive · User 1001" in story


def test_advice_to_go_back_comes_with_restore_and_no_prompt_for_another_edit(me, phone):
    for text, wins, of in (("Old.", 5, 10), ("New.", 0, 4)):
        me.write("mail", text)
        me.results("mail", wins, of)
    answer = explained(phone.start_bot(), "mail")
    assert "v2 wins 0 of 4 (0%), v1 won 5 of 10 (50%): not clear yet." in answer.text
    assert "I would go back to v1. That is a judgement, not a verdict." in answer.text
    assert "improve-skill" not in answer.text
    phone.press(answer, "restore v1")
    phone.press(next(m for m in phone.telegram.sent if m.button("apply")), "apply")
    assert me.text("mail") == "Old."


def test_a_skill_that_never_wins_gets_the_prompt_until_an_edit_is_being_judged(me, phone):
    me.write("mail", "Old.")
    me.results("mail", 0, 10)
    answer = explained(phone.start_bot(), "mail")
    assert answer.button("copy").copies == "Use improve-skill on mail."
    me.write("mail", "New.")
    me.results("mail", 0, 1)
    assert "improve-skill" not in explained(phone, "mail").text


@on_both
def test_the_first_drafts_hold_wins_however_old_they_are(me, phone):
    me.write("mail")
    me.results("mail", 3, 3, days_ago=90)
    me.results("mail", 0, 5)
    assert re.findall("[👍😐]", explained(phone.start_bot(), "mail").text) == list("👍👍😐😐")


def test_a_promotion_that_would_change_no_file_is_not_advertised(me, phone):
    me.write("mail")
    me.results("mail", 2, 2)
    answer = explained(phone.start_bot(), "mail")
    assert ("promote" in answer.text, answer.button("promote")) == (False, None)
    (me.root / ".codex").mkdir()
    assert me.preview() == {"mail": "install"}
    assert explained(phone, "mail").button("promote")


def test_an_instruction_file_gets_advice_and_is_never_restored(me, phone, clock):
    for text, outcome in (("Tell a story.", "positive"), ("List features.", "neutral")):
        for _ in range(3):
            clock.advance(minutes=1)
            me.post(text, outcome)
    for name in ("post", "CLAUDE.md"):
        answer = explained(phone.start_bot(), name)
        assert ("I would go back to v1" in answer.text, answer.button("restore")) == (True, None)
    assert "Restore" not in "".join(keys(phone.press(answer, "versions")))
    me.revert("post", 1)
    assert (me.apply(), (me.root / "CLAUDE.md").read_text()) == ({}, "List features.")


def test_lessons_show_as_text_beside_how_often_each_version_was_corrected(me, phone, outcome):
    for text, requests in (("Old.", ["warmer"]), ("New.", ["no <b> tags"] * 3)):
        me.write("mail", text)
        for entry, request in zip(me.results("mail", 0, 4, None), requests, strict=False):
            with me.app.ledger.write() as db:
                drafts.reword(db, entry, draft(me.app, "Another try.", correction=request))
    answer = explained(phone.start_bot(), "mail")
    assert "You asked for “no <b> tags” on 3 of 4 drafts." in answer.text
    assert ("Corrected: v2 3 of 4, v1 1 of 4." in answer.text, bool(answer.button("copy"))) == (
        True,
        True,
    )
    found = outcome("explain", "mail", "--json").json
    assert found["lessons"] == [{"kind": "asked", "text": "no <b> tags", "count": 3}]
    assert [(v["corrected"], v["entries"]) for v in found["versions"]] == [(1, 4), (3, 4)]


def test_a_restored_version_is_in_use_and_no_longer_rolled_back(me, phone):
    for text, wins in (("Old.", 8), ("New.", 0)):
        me.write("mail", text)
        me.results("mail", wins, 10)
    me.apply()
    assert "Not in use: 🔴 v2: 0 of 10" in explained(phone.start_bot(), "mail").text
    me.revert("mail", 2)
    versions = phone.press(explained(phone, "mail"), "versions").text
    assert ("in use" in versions, "rolled back" in versions) == (True, False)
