"""`add`, `list`, `label`, `thread`, `quiet`, `credit` and `windows`."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.files import write_skill
from tests.support.marks import on_both


@on_both
def test_an_entry_is_added_listed_and_labelled(outcome, project, database):
    write_skill(project, "pricing")
    options = ["--surface", "Proposal", "--prediction", "They sign.", "--skill", "pricing"]
    outcome("add", "Quote for Contoso", "--at", "2020-02-03T10:00+09:00", *options)
    outcome("add", "Not due yet")

    [due] = outcome("list", "--due", "--json").json
    assert (due["ref"], due["timestamp"]) == ("rfb-2020-02-03-001", "2020-02-03T01:00:00+00:00")
    assert (due["window_days"], due["skills"], due["project"]) == (14, ["pricing"], "acme")

    assert outcome("label", due["ref"], "Positive").out == "#1 is now positive.\n"
    assert outcome("label", "#1", "positive").out == "#1 is still positive.\n"
    assert outcome("label", 1, "undo").out == "#1 is now due.\n"


def test_an_agent_cannot_label(outcome, monkeypatch):
    outcome("add", "Quote")
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "cannot label its own work" in outcome("label", 1, "positive").err
    assert outcome("list", "--json").json[0]["outcome"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "  "], "needs some text"),
        (["add", "Quote", "--at", "yesterday"], "--at"),
        (["add", "Quote", "--at", "9999-12-31"], "--at"),
        (["add", "Quote", "--window", "-1"], "window"),
        (["add", "Quote", "--skill", "nothing"], "no skill"),
        (["label", "9" * 30, "positive"], "no entry"),
        (["label", "1", "great"], "positive"),
        (["windows", "post"], "days"),
    ],
)
def test_bad_input_gets_one_line_and_stores_nothing(outcome, arguments, cause):
    refusal = outcome(*arguments)
    assert refusal.code != 0
    assert cause in refusal.err
    assert refusal.err.count("\n") == 1
    assert outcome("list", "--json").json == []


def test_stored_text_cannot_steer_the_terminal(outcome):
    outcome("add", "\x1b]0;title\x07 plain")
    assert "\x1b" not in outcome("list").out


def test_a_window_set_by_hand_applies_to_new_entries(outcome):
    assert outcome("windows", "post", 9, "--json").json["windows"]["post"] == 9
    assert outcome("add", "Hello", "--surface", "post", "--json").json["window_days"] == 9


@on_both
def test_credit_moves_an_answer_to_the_skills_that_are_named(outcome, project, database):
    for name in ("pricing", "pitch"):
        write_skill(project, name)
    outcome("add", "Quote for Contoso", "--skill", "pricing")
    outcome("label", 1, "positive")

    assert outcome("credit", 1, "pitch").out == "#1 now credits pitch, in place of pricing.\n"
    assert "Did you mean pitch?" in outcome("credit", 1, "pricing", "pich").err
    ranking = outcome("rank", "--json").json["ranking"]
    assert [row["artifact_id"] for row in ranking if row["helped"]] == ["pitch"]
    assert outcome("credit", 1, "--json").json["skills"] == []


def test_an_agent_cannot_move_credit(outcome, monkeypatch):
    outcome("add", "Quote")
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "cannot credit its own work" in outcome("credit", 1).err


@on_both
def test_the_list_is_narrowed_by_skill_answer_and_version(outcome, project, database):
    def ids(*options):
        return [entry["id"] for entry in outcome("list", "--json", *options).json]

    for text in ("Anchor high.", "Anchor low."):
        write_skill(project, "pricing", text)
        outcome("add", f"Quote: {text}", "--skill", "pricing")
    outcome("add", "A post")
    outcome("label", 1, "positive")
    outcome("label", 3, "never-sent")

    assert ids("--skill", "Pricing") == [1, 2]
    assert ids("--skill", "pricing", "--version", "v2") == [2]
    assert [ids("--outcome", one) for one in ("positive", "open", "never-sent")] == [[1], [2], [3]]
    assert "v2" in outcome("list", "--skill", "pricing", "--version", "9").err
    assert "--skill" in outcome("list", "--version", "1").err


def test_a_win_is_given_its_worth_in_the_currency_of_its_draft(outcome):
    outcome("add", "We propose a fee of €42,000.")
    outcome("add", "We propose a review.")
    assert (
        outcome("label", 1, "positive", "--worth", "40k").out
        == "#1 is now positive, worth €40,000.\n"
    )
    assert "could not read" in outcome("label", 1, "positive", "--worth", "a lot").err
    assert "only a win" in outcome("label", 1, "negative", "--worth", "€5").err
    assert "which currency" in outcome("label", 2, "positive", "--worth", "40k").err
    worths = [entry["worth"] for entry in outcome("list", "--json").json]
    assert worths == [{"amount": 40_000, "currency": "EUR"}, None]


def test_a_thread_is_joined_shown_and_parted(outcome, monkeypatch):
    for text in ("A pilot?", "Any thoughts?", "A quote"):
        outcome("add", text)
    assert "follows #1" in outcome("thread", 2, 1).out
    assert "thread of 2 messages" in outcome("label", 2, "neutral").out
    outcome("label", 3, "positive")
    assert "different answers, positive and neutral" in outcome("thread", 3, 1).err
    assert outcome("thread", 2, "--alone").out == "#2 is a thread of its own, neutral.\n"

    monkeypatch.setenv("CLAUDECODE", "1")
    assert "An agent cannot" in outcome("thread", 2, 1).err
    assert [entry["id"] for entry in outcome("thread", 2, "--json").json] == [2]


def test_the_quiet_are_listed(outcome):
    assert outcome("quiet").out == "Nobody has gone quiet.\n"
    written = datetime.now(UTC) - timedelta(days=10)
    outcome("add", "A pilot?", "--surface", "outreach", "--at", written.isoformat())
    assert "A pilot?" in outcome("quiet").out
    [row] = outcome("quiet", "--json").json
    assert (row["thread"], row["recipient"], row["days"], row["messages"]) == (1, None, 10, 1)
