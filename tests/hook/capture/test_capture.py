"""From a payload to an entry, in one process and on a clock that the test moves."""

import json
import os
from datetime import timedelta

import pytest

from core.intake.composing import MAX_OUTPUT
from core.snapshots.fingerprint import sha256
from core.store.tables import entry_skills
from hook import delivery, errorlog, spool
from hook.capture.triage import triage_spool
from tests.support.agent import (
    CODING_REPLY,
    CODING_REQUEST,
    EMAIL,
    EMAIL_REQUEST,
    Agent,
    logged_errors,
)
from tests.support.drafts import MARTA
from tests.support.files import write_skill
from tests.support.marks import on_both

KEY = "ghp_" + "T0k3n" * 7 + "x"


def files_holding(home, text):
    files = (file for file in home.path.rglob("*") if file.is_file())
    return [file.name for file in files if text.encode() in file.read_bytes()]


@on_both
def test_an_entry_has_the_time_of_the_hook_and_not_of_its_delivery(agent, clock, synced):
    fired_at = clock.now
    agent.finish(fired_at)
    clock.advance(days=3)

    [entry] = synced()

    assert abs(entry.timestamp - fired_at) < timedelta(milliseconds=1)
    assert entry.ref == "rfb-2026-03-04-001"


@on_both
def test_a_turn_that_stops_twice_keeps_its_corrected_reply(agent, clock, synced):
    agent.finish(clock.now)
    revised = agent.payload(last_assistant_message=f"{EMAIL}\nPS", stop_hook_active=True)
    agent.stop(revised, clock.now + timedelta(seconds=30))

    assert [entry.output for entry in synced()] == [f"{EMAIL}\nPS"]


@on_both
def test_a_crash_between_storing_and_deleting_repeats_nothing(agent, home, clock, synced):
    agent.finish(clock.now)
    [file] = home.spool.iterdir()
    parcel = file.read_bytes()
    synced()
    file.write_bytes(parcel)

    assert len(synced()) == 1
    assert not file.exists()


@on_both
def test_nul_and_half_an_emoji_are_stored_as_text(agent, clock, synced):
    odd = "a\0b\ud83d"
    agent.session_id = odd
    agent.log("stake_classified", clock.now, stake="high", matched_rules=[odd], **{odd: odd})
    agent.log("critic_verdict", clock.now, verdict="SHIP", reason=odd, score=float("nan"))
    agent.finish(clock.now, odd, odd, skill=odd)

    [entry] = synced()

    stored = {entry.request, entry.output, entry.prediction, entry.session_id, *entry.stake_signals}
    assert stored == {"ab\ufffd"}


def test_a_huge_draft_is_cut_with_a_mark(agent, clock, synced):
    agent.finish(clock.now, EMAIL_REQUEST, EMAIL + " 🚀" * 100_000 + EMAIL)

    [entry] = synced()

    assert len(entry.output) <= MAX_OUTPUT
    assert entry.output.endswith("…")


def test_the_credited_text_is_the_one_that_the_turn_loaded(agent, app, project, clock, synced):
    loaded = write_skill(project, "haggle", "Ask twice.").read_text()
    agent.finish(clock.now, skill="haggle")
    write_skill(project, "haggle", "Ask once.")

    synced()

    with app.ledger.read() as db:
        assert db.execute(entry_skills.select()).one().fingerprint == sha256(loaded)


def test_a_skill_that_is_gone_costs_only_its_credit(agent, home, clock, synced):
    agent.finish(clock.now, skill="deleted")

    assert [entry.skills for entry in synced()] == [()]
    assert "gets no credit" in logged_errors(home)[0]


def test_without_its_transcript_a_turn_is_made_from_the_payload(agent, home, clock, synced):
    payload = agent.turn()
    agent.transcript.unlink()
    agent.stop(payload, clock.now)
    agent.stop(payload, clock.now)

    assert [(entry.request, entry.output) for entry in synced()] == [("", EMAIL)]
    assert "transcript could not be read" in logged_errors(home)[0]


def test_an_entry_outlives_its_project_folder(home, tmp_path, clock, synced):
    (folder := tmp_path / "scratch").mkdir()
    Agent(home, folder).finish(clock.now)
    folder.rmdir()

    assert [entry.project for entry in synced()] == ["scratch"]


def test_a_folder_whose_name_is_not_utf8_is_a_project(home, tmp_path, clock, synced):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    (link := tmp_path / "cafe").symlink_to(folder)
    Agent(home, link).finish(clock.now)

    assert [entry.project for entry in synced()] == ["caf\ufffd"]


def test_drafts_in_files_are_the_output_wherever_the_project_is(home, tmp_path, clock, synced):
    (project := tmp_path / "docs" / "sales").mkdir(parents=True)
    first, second = (EMAIL.replace("manager", name) for name in ("Marta", "Omar"))
    files = {"marta.md": first, "omar.md": second, "tests/sample.md": EMAIL.replace("June", "May")}

    Agent(home, project).finish(clock.now, EMAIL_REQUEST, "I saved both.", files=files)

    assert [entry.output for entry in synced()] == [first, second]


def test_a_draft_counts_although_the_turn_ends_without_a_word(agent, clock, synced):
    agent.finish(clock.now, EMAIL_REQUEST, "", says="", files={"june.md": EMAIL})

    assert [entry.output for entry in synced()] == [EMAIL]


def test_a_draft_counts_although_a_tool_call_and_a_remark_follow_it(agent, clock, synced):
    agent.finish(clock.now, EMAIL_REQUEST, "Ticked off.", says=EMAIL, files={"todo.md": "x"})

    assert [entry.output for entry in synced()] == [EMAIL]


def test_a_damaged_watch_holds_up_no_verdict(agent, home, clock, synced):
    (home.awaiting_verdict / "turn-1.open").touch()
    agent.finish(clock.now)
    agent.log("critic_verdict", clock.now + timedelta(minutes=1), verdict="SHIP", reason="Yes")

    assert [entry.prediction for entry in synced()] == ["Yes"]
    assert "damaged" in logged_errors(home)[0]


def test_no_file_holds_a_secret_once_the_turns_are_read(agent, home, clock, synced):
    agent.log("stake_classified", clock.now, stake="high", matched_rules=[KEY])
    agent.log("critic_verdict", clock.now, verdict="SHIP", reason=f"Fine, but drop {KEY}")
    agent.finish(clock.now, f"{EMAIL_REQUEST} {KEY}", f"{KEY}\n{EMAIL}", skill=KEY)
    clock.advance(minutes=1)
    agent.finish(clock.now, f"{CODING_REQUEST} {KEY}", f"{CODING_REPLY} {KEY}")
    assert files_holding(home, KEY) == []

    assert [entry.prediction for entry in synced()] == ["Fine, but drop [secret]"]
    assert files_holding(home, KEY) == []


def test_a_password_from_the_request_is_masked_in_the_draft(agent, clock, synced):
    word = "Hall" + "2031x"
    agent.finish(clock.now, f"{EMAIL_REQUEST} The password is {word}.", f"{EMAIL}\nPS: Use {word}.")

    assert [entry.output for entry in synced()] == [f"{EMAIL}\nPS: Use [secret]."]


def test_a_turn_that_fails_is_set_aside_masked_and_can_be_retried(agent, home, clock, synced):
    home.projects.write_text("{")
    agent.finish(clock.now, EMAIL_REQUEST, f"{EMAIL}\n{KEY}")
    assert len(spool.waiting(home, spool.REJECTED)) == 1
    assert files_holding(home, KEY) == []

    home.projects.unlink()
    assert synced() == []
    spool.retry_rejected(home)
    assert [entry.output for entry in synced()] == [f"{EMAIL}\n[secret]"]


@on_both
def test_a_damaged_entry_blocks_no_other(agent, app, clock):
    (app.home.spool / "1-1.claude.entry").write_text(json.dumps({"entry": "Dear manager"}))
    agent.finish(clock.now)

    report = delivery.sync(app)

    assert (report.delivered, report.set_aside, len(report.problems)) == (1, 1, 1)
    assert "Dear manager" not in app.home.errors.read_text()


def test_only_an_old_half_written_payload_is_swept_away(home):
    old, new = (home.spool / f".{number}-1.claude.turn.part" for number in (1, 2))
    old.touch()
    new.touch()
    os.utime(old, (0, 0))

    triage_spool(home)

    assert list(home.spool.iterdir()) == [new]


def test_an_unexpected_error_is_logged_by_type_and_place_only(home):
    try:
        int(EMAIL)
    except ValueError as error:
        errorlog.log_error(home, "read", error)

    [message] = logged_errors(home)
    assert message.startswith("ValueError at test_capture.py:")
    assert "June" not in message


@pytest.mark.parametrize(
    "script",
    [
        "~/.claude/skills/gmail/scripts/run.py",
        "${CLAUDE_PLUGIN_ROOT}/scripts/send.py",
        "/home/robin/github/tools/send.py",
    ],
)
def test_a_script_that_sends_counts_wherever_it_is_kept(play, synced, script):
    command = f"python {script} --to marta@coho.example --body '{MARTA}'"
    play(("Go ahead with Coho.", "It has gone.", {"calls": [("Bash", {"command": command})]}))

    assert [entry.output for entry in synced()] == [MARTA]


def test_a_greeted_message_that_names_a_source_file_is_no_report_on_code(play, synced):
    said = (
        "Hi Marta, we can move your shop to `Next.js` by June for $8,000, with a month of support"
        " included. Would you be free for a call on Tuesday to go through our offer?"
    )
    play(("Marta at Coho wants a price. What do I tell her?", said))

    assert [entry.output for entry in synced()] == [said]
