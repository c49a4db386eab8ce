"""/rank."""

import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.skills.ranking import read_ordering
from core.errors import OutcomeError
from core.scoring.score import Ordering
from core.surfaces import Surface
from tests.support.entries import add
from tests.support.marks import on_both
from tests.support.phone import keys
from tests.support.workshop import Workshop, earn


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


def test_rank_names_its_ordering_and_uses_the_latest_turns_capability(app, phone, project):
    context = {"harness": "codex", "model_family": "openai"}
    earn(app, project, "pricing", "positive", context=context)
    ranking = phone.start_bot().ask("/rank —by-capability —recency-half-life 30")
    assert "under codex/openai, with recency (half-life 30 days)" in ranking.text
    assert (
        "By the score of the version in use." in phone.press(ranking, "recency", "capability").text
    )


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
def test_skills_are_ranked_by_their_wins_within_their_main_surface(app, phone, project):
    me = Workshop(app, project)
    for name, wins, of, surface in (
        ("ignored", 1, 8, Surface.OUTREACH),
        ("answered", 3, 6, Surface.OUTREACH),
        ("story", 5, 5, Surface.POST),
        ("deleted", 5, 5, Surface.OUTREACH),
    ):
        skill = me.write(name)
        me.results(name, wins, of, surface=surface, days_ago=40)
    shutil.rmtree(skill.parent)
    me.results("answered", 1, 1, surface=Surface.POST, days_ago=0)
    text = phone.start_bot().ask("/rank").text
    assert re.findall(r"^(?:Outreach|Post|\d\. \w+|🗑)", text, re.MULTILINE) == [
        *("Outreach", "1. answered", "2. ignored", "3. deleted", "🗑"),
        *("Post", "1. story"),
    ]
    assert "v1 wins 3 of 6 (50%) plus 1 early win." in text
    assert "fewer than 5" not in text


@pytest.mark.parametrize(
    ("text", "ordering"),
    [
        ("", Ordering()),
        ("--all", Ordering()),
        ("Capability", Ordering(True)),
        ("—by-capability –recency", Ordering(True, 45)),
        ("by capability", Ordering(True)),
        ("--recency-half-life=7.5", Ordering(False, 7.5)),
        ("recency half life 30 days capability", Ordering(True, 30)),
    ],
)
def test_options_are_read_as_phones_type_them(text, ordering):
    assert read_ordering(text) == ordering


@given(st.lists(st.sampled_from(["recency", "half-life", "—", " ", "9", "0", ".", "nan", "²"])))
def test_other_options_are_refused_in_words(pieces):
    try:
        half_life = read_ordering("".join(pieces)).half_life_days
    except OutcomeError as refusal:
        half_life = None
        assert "half-life" in str(refusal)  # noqa: PT017 - Only some inputs are refused.
    assert half_life is None or half_life > 0
