"""`backfill`."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from hook import backfill
from hook.reading import past
from tests.agents.drafts import ASK, ASK_LEE, DRAFT, SHORTER, TO_LEE
from tests.support.agent import CODING_REPLY, CODING_REQUEST, Agent, logged_errors
from tests.support.files import write_skill
from tests.support.marks import on_both


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


@pytest.fixture
def agent(database, home, project):
    write_skill(project, "pitch")
    return Agent(home, project)


@pytest.fixture
def entries(outcome):
    def entries(*fields):
        listed = sorted(outcome("list", "--json").json, key=lambda entry: entry["timestamp"])
        return [tuple(entry[field] for field in fields) for entry in listed]

    return entries


@on_both
def test_drafts_are_shown_and_then_added_once_at_their_times(outcome, agent, entries, home):
    agent.turn(
        "Draft an email to Omar asking for a call.", DRAFT.replace("Dana", "Omar"), asked_at=ago(40)
    )
    agent.turn(ASK, DRAFT, skill="pitch", asked_at=ago(20.1))
    agent.turn("make it shorter", SHORTER, asked_at=ago(20))
    agent.turn(CODING_REQUEST, CODING_REPLY, asked_at=ago(3))

    shown = outcome("backfill").out
    assert "Found 1 entry and 1 rewording" in shown
    assert ["acme", "outreach", "1"] in [line.split() for line in shown.splitlines()]
    assert (entries(), list(home.sessions.iterdir())) == ([], [])

    assert outcome("backfill", "--apply", "--json").json["entries"] == 1
    assert "no draft" in outcome("backfill", "--apply").out
    assert entries("output", "drafts", "skills") == [(SHORTER, 2, ["pitch"])]
    assert [row["days"] for row in outcome("quiet", "--json").json] == [20]

    outcome("backfill", "--apply", "--days", 60)
    assert entries("recipient") == [("Omar",), ("Dana",)]


@pytest.mark.parametrize("hooked", [{0}, {1}, {0, 1}])
def test_nothing_is_added_beside_what_the_hook_kept(outcome, agent, entries, hooked):
    for number, texts in enumerate([(ASK, DRAFT), ("make it shorter", SHORTER)]):
        payload = agent.turn(*texts, asked_at=ago(5 - number))
        if number in hooked:
            agent.stop(payload, ago(4.999 - number))
    outcome("sync")

    outcome("backfill", "--apply")

    assert entries("output") == [(SHORTER,)]


def test_a_session_that_is_still_open_goes_on_from_its_drafts(outcome, agent, entries):
    agent.turn(ASK, DRAFT, skill="pitch", asked_at=ago(1))
    outcome("backfill", "--apply")

    agent.finish(ago(0), "make it shorter", SHORTER)
    outcome("sync")

    assert entries("drafts", "skills") == [(2, ["pitch"])]


def test_a_forks_copy_of_a_turn_counts_once(outcome, agent, entries, home, project):
    agent.turn(ASK, DRAFT, skill="pitch", asked_at=ago(9))
    fork = Agent(home, project)
    shutil.copy(agent.transcript, fork.transcript)
    fork.turn("make it shorter", SHORTER, asked_at=ago(8))
    agent.turn(ASK_LEE, TO_LEE, asked_at=ago(7))

    assert outcome("backfill", "--json").json["entries"] == 2
    outcome("backfill", "--apply")
    outcome("backfill", "--apply")

    assert entries("output", "drafts") == [(SHORTER, 2), (TO_LEE, 1)]


def test_a_follow_up_in_another_session_joins_its_thread(outcome, agent, entries, home, project):
    nudge = "Subject: Re: Pilot call\n\nHi Dana,\n\nA quick nudge on my note. Shall we talk?\n\nSam"
    ask = "Dana at Acme has not answered. Write a follow-up email."
    Agent(home, project).turn(ask, nudge, asked_at=ago(10))
    agent.turn(ASK, DRAFT, asked_at=ago(20))

    outcome("backfill", "--apply")

    assert entries("thread") == [(1,), (1,)]


@pytest.mark.parametrize("wish", [["--no-capture"], ["--never", "warehouse"]])
def test_it_obeys_the_projects_wishes(outcome, agent, entries, wish):
    agent.turn(ASK, DRAFT, asked_at=ago(9))
    outcome("project", *wish)

    outcome("backfill", "--apply")

    assert entries() == []


def test_an_outside_classifier_speaks_only_of_its_own_turn(outcome, agent, entries):
    agent.turn(CODING_REQUEST, CODING_REPLY, asked_at=ago(9))
    agent.turn(
        "Which hall should we take?", "The larger one, by the river.", asked_at=(then := ago(8))
    )
    agent.log("stake_classified", then + timedelta(seconds=1), stake="high")

    outcome("backfill", "--apply")

    assert entries("output") == [("The larger one, by the river.",)]


def test_a_file_that_changed_since_does_not_stand_for_an_old_edit(outcome, agent, entries, project):
    (project / "dana.md").write_text(DRAFT)
    edit = ("Edit", {"file_path": "dana.md", "old_string": "Al", "new_string": "Dana"})
    agent.turn(f"{ASK} It is in dana.md.", "Done.", calls=[edit], asked_at=ago(9))

    outcome("backfill", "--apply")

    assert entries() == []


def test_bad_transcripts_are_counted_and_the_rest_go_on(
    outcome, agent, entries, home, project, monkeypatch
):
    agent.turn(ASK, DRAFT, asked_at=ago(9))
    whole = agent.transcript.read_text()
    agent.transcript.write_text(whole + whole[:50])
    for name, text in {"cut": whole[:-40].partition("\n")[0][:-9], "odd": '{"a": 1}\n'}.items():
        agent.transcript.with_name(f"{name}.jsonl").write_text(text)
    Agent(home, project / "gone").turn(ASK_LEE, TO_LEE, asked_at=ago(9))
    Agent(home, project).turn(ASK_LEE, TO_LEE * 100, asked_at=ago(9))
    monkeypatch.setattr(past, "MAX_HELD_CHARS", 10_000)

    done = outcome("backfill", "--apply", "--json").json

    assert done["skipped"] == {"unreadable": 2, "too-large": 1, "project-gone": 1}
    assert (entries("output"), logged_errors(home)) == ([(DRAFT,)], [])


def test_a_turn_that_is_under_way_is_left_to_the_hook(outcome, agent, entries):
    agent.turn(ASK, "", says=DRAFT, calls=[("Bash", {"command": "ls"})], asked_at=ago(0))
    assert outcome("backfill", "--json").json["entries"] == 0


def test_one_that_was_broken_off_can_be_run_again(app, outcome, agent, entries, home):
    agent.turn(ASK, DRAFT, skill="pitch", asked_at=ago(9))
    agent.turn("make it shorter", SHORTER, asked_at=ago(8))
    found = backfill.search(app, backfill.transcripts_since(home.user, 0), 0, preview=False)
    backfill.store(app, found.turns[:1])

    outcome("backfill", "--apply")

    assert entries("drafts", "skills") == [(2, ["pitch"])]


def test_a_turn_that_soon_repeats_a_stored_draft_is_no_forks_copy(app, outcome, agent, entries):
    agent.turn(ASK, DRAFT, asked_at=ago(9))
    outcome("backfill", "--apply")
    files = {"dana.md": DRAFT, "lee.md": TO_LEE}
    agent.turn(f"Save it. {ASK_LEE}", "Saved.", files=files, asked_at=ago(8.9995))

    outcome("backfill", "--apply")

    assert entries("output", "drafts") == [(DRAFT, 2), (TO_LEE, 1)]


def test_a_forks_copy_does_not_bring_back_what_was_forgotten(
    outcome, agent, entries, home, project
):
    agent.finish(ago(9), ASK, DRAFT)
    shutil.copy(agent.transcript, Agent(home, project).transcript)
    agent.turn(CODING_REQUEST, CODING_REPLY, asked_at=ago(8))
    outcome("sync")
    assert outcome("forget", "--person", "Dana", "--yes").code == 0

    assert outcome("backfill", "--apply", "--json").json["entries"] == 0
    assert not [file for file in home.sessions.iterdir() if "Dana" in file.read_text()]


def test_a_preview_writes_nothing(app, agent, home):
    agent.turn(ASK, DRAFT, skill="pitch", asked_at=ago(9))
    before = set(home.path.rglob("*"))

    found = backfill.search(app, backfill.transcripts_since(home.user, 0), 0, preview=True)

    assert (len(found.turns), set(home.path.rglob("*"))) == (1, before)
