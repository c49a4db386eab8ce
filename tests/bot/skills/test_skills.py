"""/rank, /explain and /reconcile."""

import re
from dataclasses import replace

import pytest

from core.home import Home
from hook.delivery import sync
from tests.support.entries import add
from tests.support.files import make_clone, write_skill
from tests.support.marks import on_both
from tests.support.phone import keys


def earn(app, project, name, *outcomes, text="Be brief.", **fields):
    file = write_skill(project, name, text)
    for outcome in outcomes:
        add(app, project=project, skills=[name], outcome=outcome, **fields)
    return file


@pytest.fixture
def copy(project):
    """Where a promotion of `pricing` puts it."""
    (project / ".codex").mkdir()
    return project / ".codex/skills/pricing/SKILL.md"


@pytest.fixture
def server(open_app, tmp_path):
    """Another machine on the same ledger."""

    def server(app):
        home = Home(tmp_path / "server" / "outcome", tmp_path / "server").create()
        return replace(app, home=home)

    return server


@on_both
def test_rank_pages_and_a_row_opens_its_explanation(app, phone, project):
    earn(app, project, "best", "positive", "positive")
    for number in range(9):
        earn(app, project, f"other-{number}", "negative")
    ranking = phone.start_bot().ask("/rank")
    assert "Proposal\n1. best · acme\nv1 wins 2 of 2 (100%).\nScore 0.34" in ranking.text

    second = phone.press(ranking, "next")
    assert "page 2 of 2" in second.text
    assert "Next ›" not in keys(second)
    phone.press(second, "10.")
    assert phone.last.text.startswith("other-8 · acme")


@on_both
def test_rank_names_its_ordering_and_uses_the_latest_turns_capability(app, phone, project):
    context = {"harness": "codex", "model_family": "openai"}
    earn(app, project, "pricing", "positive", context=context)
    ranking = phone.start_bot().ask("/rank —by-capability —recency-half-life 30")
    assert "under codex/openai, with recency (half-life 30 days)" in ranking.text
    assert (
        "By the score of the version in use." in phone.press(ranking, "recency", "capability").text
    )


@on_both
def test_explain_pages_the_trail_and_names_stale_signals(app, phone, project):
    earn(app, project, "pricing", *["positive"] * 9, text="Old.")
    earn(app, project, "pricing", "negative", text="New.")
    story = phone.press(phone.start_bot().ask("/explain Pricing"), "details")
    assert "Lifetime: helped 9, hurt 1" in story.text
    assert ": 9 signals" in story.text
    assert story.text.count("· #") == 8
    assert phone.press(story, "older").text.count("· #") == 2


@on_both
def test_a_mistyped_name_gets_suggestions(app, phone, project):
    earn(app, project, "cold-email", "positive")
    question = phone.start_bot().ask("/explain cold-emial")
    assert "Did you mean cold-email?" in question.text
    phone.press(question, "cold-email")
    assert "Score 0.21" in phone.last.text


@on_both
def test_a_name_that_two_projects_share_is_asked_about(app, phone, project, tmp_path):
    earn(app, project, "pricing", "positive")
    earn(app, tmp_path / "other", "pricing", "negative")
    assert keys(phone.start_bot().ask("/explain pricing")) == ["pricing · acme", "pricing · other"]


@on_both
def test_a_number_may_name_a_skill_an_entry_both_or_neither(app, phone, project):
    earn(app, project, "2024", "positive")
    earn(app, project, "1", "positive")
    assert phone.start_bot().ask("/explain 2024").text.startswith("2024 · acme")
    assert keys(phone.ask("/explain 1")) == ["1 · acme", "#1 Quote for Contoso"]
    assert phone.ask("/explain #1").text.startswith("#1")
    assert "🔎 Search again" in keys(phone.ask("/explain 999"))


def test_long_names_that_begin_alike_differ_on_their_buttons(app, phone, project):
    for region in ("emea", "apac"):
        earn(app, project, f"cold-email-for-large-companies-in-{region}", "positive")
    assert len(set(keys(phone.start_bot().ask("/explain")))) == 2


def test_explain_with_no_name_offers_the_skills(app, phone, project):
    assert keys(phone.start_bot().ask("/explain")) == ["▶️ Review"]
    earn(app, project, "pricing", "positive")
    assert keys(phone.ask("/explain")) == ["pricing · acme"]


def test_a_skill_past_the_size_limit_is_unranked_and_the_chat_says_why(app, phone, project):
    skill = earn(app, project, "pricing", "positive")
    with (skill.parent / "video.bin").open("wb") as file:
        file.truncate(2**30)
    add(app, project=project, skills=["pricing"], outcome="negative")
    phone.start_bot()
    for command in ("/rank", "/explain pricing", "/reconcile"):
        text = phone.ask(command).text
        assert "Unranked, so its new drafts earn it nothing: .claude" in text
        assert text.count("over the limit") == 1


@on_both
def test_the_chat_names_the_clones_that_are_behind_or_owe_a_decision(app, phone, tmp_path, server):
    desk, laptop = (make_clone(tmp_path / name, "git@example.com:a/b") for name in ("desk", "lap"))
    for clone in (desk, laptop):
        (clone / ".codex").mkdir()
        earn(app if clone is desk else server(app), clone, "pricing", "positive")
    result = phone.press(phone.start_bot().ask("/reconcile"), "apply").text
    assert re.search(r"/desk on .* · done", result)
    assert re.search(r"/lap on .* · waits for its next sync", result)
    assert re.search(r"not done yet in \S*/lap on", phone.ask("/explain pricing").text)

    earn(app, desk, "pricing", None, text="Newer.")
    assert re.search(r"Behind.*/lap on .* \(v1\)", phone.ask("/explain pricing").text)


@on_both
def test_explain_tells_an_entrys_story(app, phone):
    add(app, stake_signals=("money:amount",))
    phone.press(phone.start_bot().last, "positive")
    story = phone.ask("/explain #1").text
    assert "Captured for: money:amount." in story
    assert "4 Mar · 👍 Positive · telegram:1001" in story


@on_both
def test_apply_installs_once_and_undo_takes_it_back(app, phone, project, copy):
    skill = earn(app, project, "pricing", "positive", "positive")
    preview = phone.start_bot().ask("/reconcile")
    assert "It may be luck" in preview.text
    assert not copy.exists()

    phone.tap(preview, "apply")
    phone.tap(preview, "apply")
    assert "Applied" in phone.last.text
    assert copy.read_bytes() == skill.read_bytes()

    assert "↩️ Undo" not in keys(phone.press(preview, "undo"))
    assert not copy.exists()
    assert "took back the install" in phone.press(phone.ask("/explain pricing"), "details").text


@on_both
def test_apply_checks_the_evidence_again(app, phone, project, copy):
    earn(app, project, "pricing", "positive", "positive")
    preview = phone.start_bot().ask("/reconcile")
    earn(app, project, "pricing", "negative")
    assert phone.tap(preview, "apply") == "The evidence has changed. Look again."
    assert "Nothing to change" in phone.last.text
    assert not copy.exists()


@on_both
def test_apply_acts_only_on_what_the_preview_showed(app, phone, project, copy):
    for number in range(7):
        earn(app, project, f"skill-{number}", "positive", "positive")
    preview = phone.start_bot().ask("/reconcile")
    assert "1 more will be offered" in preview.text
    phone.press(preview, "apply 6")
    assert len(list(copy.parent.parent.iterdir())) == 6


@on_both
def test_a_server_says_applied_only_after_the_laptop_has_synced(app, phone, project, copy, server):
    earn(app, project, "pricing", "positive", "positive")
    waiting = phone.press(phone.start_bot(server(app)).ask("/reconcile"), "apply")
    assert "Waiting for" in waiting.text
    assert not copy.exists()

    sync(app)
    phone.start_bot(server(app))

    assert "Applied" in phone.telegram.current(waiting).text
    assert copy.exists()


@on_both
def test_a_laptops_refusal_reaches_the_chat(app, phone, project, copy, server):
    earn(app, project, "pricing", "positive", "positive")
    waiting = phone.press(phone.start_bot(server(app)).ask("/reconcile"), "apply")
    write_skill(project, "pricing", "Edited meanwhile.")
    sync(app)
    phone.bot.tick()
    assert phone.last.id > waiting.id
    assert "Refused: pricing has changed since it was judged." in phone.last.text


@on_both
def test_undo_cancels_a_decision_that_still_waits(app, phone, project, copy, server):
    earn(app, project, "pricing", "positive", "positive")
    preview = phone.start_bot(server(app)).ask("/reconcile")
    assert "Cancelled" in phone.press(preview, "apply", "undo").text
    sync(app)
    assert not copy.exists()
