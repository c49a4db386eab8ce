import json

import pytest

from core.transcripts.gemini import MAX_DOCUMENT_BYTES
from core.transcripts.steps import LoadedSkill
from core.transcripts.turn import Turn
from tests.support.agent import read_at_once

REQUEST = "Draft an email that offers the buyer a pilot."
OTHER_REQUEST = "Now write a post about the new price list."
SKILL = LoadedSkill("cold-email", "/project/.gemini/skills/cold-email")
GIVEN = SKILL._replace(text="Be brief.")
FILLER = "[The previous response was interrupted before it completed.]"


def user(key, *texts, **fields):
    return {"id": key, "type": "user", "content": [{"text": text} for text in texts]} | fields


def model(key, *calls, text=""):
    row = {"id": key, "type": "gemini", "content": text, "model": "gemini-pro"}
    return row | {"toolCalls": calls}


def call(name, status="success", shown="", **arguments):
    return {"name": name, "args": arguments, "status": status, "resultDisplay": shown}


def activates():
    shown = f"Skill **{SKILL.name}** activated. Resources loaded from `{SKILL.folder}`:"
    return call("activate_skill", shown=shown) | {"args": {"name": SKILL.name}}


def activation_answer(key):
    output = (
        f'<activated_skill name="{SKILL.name}">\n<instructions>\n    Be brief.\n</instructions>'
        "\n/not/this\n<available_resources>\n"
        f"    Showing up to 200 items.\n\n{SKILL.folder}/\n└───SKILL.md\n</available_resources>"
    )
    answer = {"functionResponse": {"name": "activate_skill", "response": {"output": output}}}
    return {"id": key, "type": "user", "content": [answer]}


def stop(session, **fields):
    return session.stop("gemini", **{"prompt": REQUEST, "prompt_response": "Dear buyer"} | fields)


def test_a_turn_has_the_model_and_the_skills_that_it_activated(session):
    started_at = session.add(user("u1", REQUEST, "<hook_context>Today</hook_context>"))
    session.add(model("m1"), {"$set": {}}, model("m1", activates()), activation_answer("u2"))

    assert read_at_once(stop(session)) == Turn(
        harness="gemini-cli",
        session_id="s1",
        turn_id="s1:u1",
        cwd=str(session.cwd),
        request=REQUEST,
        reply="Dear buyer",
        model="gemini-pro",
        started_at=started_at,
        skills=(GIVEN,),
        prompt=REQUEST,
    )


def test_a_slash_commands_skill_belongs_to_the_prompt_after_it(session):
    fired_at = session.add(user("u1", OTHER_REQUEST), model("m1", text="A post"))
    written_at = session.timestamp
    session.now += 60
    late_call = activates() | {"timestamp": session.timestamp}
    session.add(model("m1", late_call, text="A post") | {"timestamp": written_at})
    session.add(model("m2"), activation_answer("u2"), model("m3", text=FILLER), user("u3", REQUEST))

    assert stop(session).skills == (GIVEN,)
    assert stop(session, at=fired_at, prompt=OTHER_REQUEST).skills == ()


def test_an_earlier_turns_skill_and_a_plain_read_do_not_count(session):
    session.add(user("u1", OTHER_REQUEST), model("m1", activates()), activation_answer("u2"))
    session.add(model("m2", text="A post"), user("u3", REQUEST))
    session.add(model("m3", call("read_file", file_path=f"{SKILL.folder}/SKILL.md")))
    assert stop(session).skills == ()


def test_a_subagents_skill_counts(session):
    session.add(user("u1", REQUEST))
    session.add(user("a1", "Brief"), model("a2", activates()), to=session.cwd / "s1" / "a.jsonl")
    assert stop(session).skills == (SKILL,)


@pytest.mark.parametrize(
    ("text", "continued"), [("Shorten it, says the critic.", True), ("Please continue.", False)]
)
def test_a_retry_or_a_nudge_continues_the_turn(session, text, continued):
    session.add(user("u0", OTHER_REQUEST), user("u1", REQUEST), model("m1"), user("u2", text))

    turn = stop(session, stop_hook_active=continued)

    assert (turn.turn_id, turn.request) == ("s1:u1", REQUEST)


def test_a_retried_turn_still_learns_of_the_next_prompt(session):
    fired_at = session.add(user("u1", REQUEST), user("u2", "Shorten it."))
    next_prompt_at = session.add(user("u3", OTHER_REQUEST))

    turn = stop(session, at=fired_at, stop_hook_active=True)

    assert (turn.turn_id, turn.next_prompt_at) == ("s1:u1", next_prompt_at)


def test_the_request_is_what_was_typed_and_not_the_files_it_named(session):
    session.add(user("u1", REQUEST, "Content of notes.md", displayContent=[{"text": REQUEST}]))
    assert stop(session).request == REQUEST


def test_a_message_that_was_logged_twice_changes_a_file_once(session):
    calls = [
        call("write_file", file_path="/mail.md", content="Hi"),
        call("write_file", "cancelled", file_path="/refused.md", content="No"),
    ]
    edit = call("replace", file_path="/mail.md", old_string="Hi", new_string="Hi Al")
    session.add(user("u1", REQUEST), model("m1", *calls), model("m2", edit), model("m2", edit))
    assert stop(session).written == (("/mail.md", "Hi Al"),)


def test_the_stand_in_for_an_empty_reply_is_no_turn(session):
    session.add(user("u1", REQUEST))
    assert stop(session, prompt_response="[no response text]") is None


def test_an_older_versions_single_document_is_read(session):
    messages = [{"id": "u1", "type": "user", "content": REQUEST}, model("m1", activates())]
    session.path = session.path.with_suffix(".json")
    session.path.write_text(json.dumps({"messages": messages}, indent=2))

    turn = stop(session)

    assert (turn.turn_id, turn.model, turn.skills) == ("s1:u1", "gemini-pro", (SKILL,))


def test_an_oversized_document_leaves_the_payloads_request(session):
    session.path = session.path.with_suffix(".json")
    session.path.write_text(" " * (MAX_DOCUMENT_BYTES + 1))

    turn = stop(session)

    assert turn.request == REQUEST
    assert "over 4 MiB" in turn.problems[0]


@pytest.mark.parametrize(("rewind", "skills"), [([], (GIVEN,)), ([{"$rewindTo": "u1"}], ())])
def test_a_cancelled_turns_skill_counts_unless_the_model_forgot_it(session, rewind, skills):
    session.add(user("u1", OTHER_REQUEST), model("m1", activates()), activation_answer("u2"))
    session.add({"type": "info", "content": "Request cancelled."}, *rewind, user("u3", REQUEST))
    assert stop(session).skills == skills


def test_a_hooks_context_is_not_part_of_the_request(session):
    session.add(user("u1", f"<hook_context>Today</hook_context>\n\n{REQUEST}"))
    assert stop(session).request == REQUEST


def test_a_rewind_takes_back_a_prompt_and_all_after_it(session):
    session.add(user("u1", REQUEST), model("m1", text="Dear all"), user("u2", "Bolder"))
    session.add(model("m2", activates()), {"$rewindTo": "u2"}, user("u3", "Shorter"))

    turn = stop(session)

    assert (turn.request, turn.skills, turn.rewound) == (f"{REQUEST}\n\nShorter", (), ("s1:u2",))


def test_a_resumed_session_has_the_instructions_that_were_patched_in(session):
    def context(text):
        file = f"--- Context from: /p/G.md ---\n{text}\n--- End of Context from: /p/G.md ---"
        return user("u0", f"<session_context>\n{file}\n</session_context>")

    fired_at = session.add(context("Old"), user("u1", REQUEST))
    session.add({"$patch": {"updates": [context("New")]}, "timestamp": None}, user("u2", "Again"))

    assert stop(session, at=fired_at).instructions() == (("/p/G.md", "Old"),)
    assert stop(session).instructions() == (("/p/G.md", "New"),)
