"""Transcripts that the real agents wrote, on a scripted model. See tests/agents/record.py."""

import json
from pathlib import Path

import pytest

from core.harnesses import harness_named
from hook.reading import read_turn
from hook.reading.past import past_turns
from tests.agents.drafts import ASK, ASK_LEE, DRAFT, TO_LEE, TO_PRIYA, as_fields
from tests.support.agent import read_at_once

RECORDED = Path(__file__).with_name("recorded")


@pytest.fixture
def replay(tmp_path):
    def replay(check, harness):
        """The turn that each firing of the hook gives, which a backfill must give too."""
        text = (RECORDED / f"{check}-{harness}.jsonl").read_text()
        lines = [json.loads(line) for line in text.replace("/machine", str(tmp_path)).splitlines()]
        for line in (line for line in lines if "file" in line):
            Path(line["file"]).parent.mkdir(parents=True, exist_ok=True)
            with open(line["file"], "a") as transcript:
                transcript.write(json.dumps(line["row"]) + "\n")
        stops = [line["stop"] for line in lines if "stop" in line]
        turns = [
            read_turn(harness, json.dumps(one["payload"]).encode(), one["at"]) for one in stops
        ]
        assert {(turn.cwd, turn.problems) for turn in turns} == {(f"{tmp_path}/home/project", ())}
        transcript, session = _session_of(stops[-1]["payload"])
        (transcript.parents[1] / ".project_root").write_text(turns[0].cwd)  # As Gemini has.
        past = past_turns(harness_named(harness), transcript, session, since=0)
        assert _by_id(turn for turn, _ in past) == _by_id(turns)
        return turns

    return replay


def _session_of(payload):
    return Path(payload["transcript_path"]), payload["session_id"]


def _by_id(turns):
    return {turn.turn_id: read_at_once(turn)._replace(next_prompt_at=None) for turn in turns}


def used_the_skill(turn):
    given = [(skill.name, skill.text.splitlines()[-1]) for skill in turn.skills]
    return given == [("cold-email", "Be brief. TEXT-A")]


def texts(turn):
    return {Path(path).name: content.strip() for path, content in turn.written}


@pytest.mark.parametrize("harness", ["claude", "codex", "gemini"])
def test_a_heredoc_a_subagent_and_a_mail_server(replay, harness):
    saved, delegated, sent = replay("a_working_day", harness)

    assert all(map(used_the_skill, (saved, delegated, sent)))
    assert (texts(saved), saved.calls, saved.delegated) == ({"lee.md": TO_LEE}, (), ())
    assert (texts(delegated), delegated.delegated) == ({"priya.md": TO_PRIYA}, ("Saved.",))
    assert (texts(sent), [call.arguments for call in sent.calls]) == ({}, [as_fields(DRAFT)])


def test_geminis_slash_command_keeps_its_request_and_skill(replay):
    turns = replay("a_skill_is_credited_each_time", "gemini")

    assert all(map(used_the_skill, turns))
    assert [turn.request for turn in turns[:2]] == [f"/cold-email {ASK}", f"/cold-email {ASK_LEE}"]


@pytest.mark.parametrize("harness", ["claude", "codex"])
def test_an_interrupted_turn_is_taken_up(replay, harness):
    [turn] = replay("an_interrupted_turn_keeps_its_skill", harness)

    assert used_the_skill(turn)
    assert turn.request == f"{ASK}\n\n{turn.prompt}"


def test_a_background_subagent_wakes_the_turn_that_launched_it(replay):
    launched, woken = replay("a_subagent_in_the_background", "claude")

    assert used_the_skill(woken)
    assert (launched.delegated, woken.delegated) == ((), (DRAFT,))
    assert (woken.turn_id, woken.request) == (launched.turn_id, ASK)
