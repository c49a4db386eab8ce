import json

import pytest

from hook.turn import LoadedSkill, Turn

REQUEST = "Draft an email that offers the buyer a pilot."
ADD = "*** Add File: mail.md\n+Hi Al,\n+\n+Five seats.\n"
APPLIED = "Success. Updated the following files:\nA mail.md\n"


def event(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind} | fields}


def item(kind, **fields):
    return {"type": "response_item", "payload": {"type": kind} | fields}


def message(role, text):
    return item("message", role=role, content=[{"type": "input_text", "text": text}])


def asks(text):
    return [message("user", text), event("user_message", message=text)]


def patch(body):
    return f"*** Begin Patch\n{body}*** End Patch"


def applies(body, output=APPLIED):
    return [
        item("custom_tool_call", name="apply_patch", call_id=body, input=patch(body)),
        item("custom_tool_call_output", call_id=body, output=json.dumps({"output": output})),
    ]


def written(session):
    turn = session.stop("codex", last_assistant_message="Done.")
    return {path.removeprefix(f"{session.cwd}/"): content for path, content in turn.written}


def test_a_turn_takes_its_id_and_model_from_the_payload(session):
    started_at = session.add(*asks(REQUEST))
    skill = "<skill>\n<name>cold-email</name>\n<path>/skills/cold/SKILL.md</path>\nHi\n</skill>"
    session.add(message("user", skill), message("user", "<hook_prompt>Shorter</hook_prompt>"))

    turn = session.stop("codex", turn_id="t7", model="gpt-5", last_assistant_message="Dear buyer")

    assert turn == Turn(
        harness="codex",
        session_id="s1",
        turn_id="s1:t7",
        cwd=str(session.cwd),
        request=REQUEST,
        reply="Dear buyer",
        model="gpt-5",
        started_at=started_at,
        skills=(LoadedSkill("cold-email", "/skills/cold"),),
    )


def test_reply_and_model_fall_back_to_the_transcript(session):
    session.add(*asks(REQUEST), {"type": "turn_context", "payload": {"model": "gpt-5-codex"}})
    session.add(message("user", "<environment_context>"), message("assistant", "Dear buyer"))

    turn = session.stop("codex", last_assistant_message=None)

    assert (turn.request, turn.reply, turn.model) == (REQUEST, "Dear buyer", "gpt-5-codex")


def test_the_newer_item_format_gives_the_same_turn(session):
    items = [
        {"type": "UserMessage", "content": [{"type": "text", "text": REQUEST}]},
        {"type": "HookPrompt", "fragments": [{"text": "Try again"}]},
        {
            "type": "FileChange",
            "status": "completed",
            "changes": {"/mail.md": {"type": "add", "content": "Hi"}},
        },
        {"type": "AgentMessage", "content": [{"type": "Text", "text": "Saved."}]},
    ]
    session.add(*(event("item_completed", item=each) for each in items))

    turn = session.stop("codex")

    assert (turn.request, turn.reply, turn.written) == (REQUEST, "Saved.", (("/mail.md", "Hi"),))


def test_the_editors_open_tabs_are_not_part_of_the_request(session):
    session.add(*asks(f"# Context from my IDE setup:\na.py\n## My request for Codex:\n{REQUEST}"))
    assert session.stop("codex", last_assistant_message="Hi").request == REQUEST


def test_printing_a_skill_in_the_shell_does_not_count(session):
    arguments = json.dumps({"cmd": "cat /skills/cold/SKILL.md"})
    session.add(*asks(REQUEST), item("function_call", name="exec_command", arguments=arguments))
    assert session.stop("codex", last_assistant_message="Hi").skills == ()


def test_patches_that_applied_are_replayed_in_order(session):
    session.add(
        *asks(REQUEST),
        *applies(f"{ADD}*** Add File: scratch.md\n+Notes\n"),
        *applies("*** Update File: mail.md\n@@\n-Hi Al,\n+Dear Al,\n\n@@\n-Five seats.\n+Nine.\n"),
        *applies("*** Delete File: scratch.md\n"),
        *applies("*** Add File: refused.md\n+No\n", output="patch rejected by user"),
    )
    assert written(session) == {"mail.md": "Dear Al,\n\nNine.\n"}


def test_a_moved_draft_is_found_under_its_new_name(session):
    (session.cwd / "sent.md").write_text("Hi Al")
    move = "*** Update File: mail.md\n*** Move to: sent.md\n"
    session.add(*asks(REQUEST), *applies(ADD), *applies(move))
    assert written(session) == {"sent.md": "Hi Al"}


@pytest.mark.parametrize(
    "arguments",
    [
        {"input": patch(ADD)},
        {"command": ["apply_patch", patch(ADD)]},
        {"cmd": f"apply_patch <<'EOF'\n{patch(ADD)}\nEOF"},
    ],
)
def test_a_patch_may_come_as_a_function_call(session, arguments):
    call = item("function_call", call_id="c1", arguments=json.dumps(arguments))
    session.add(*asks(REQUEST), call, item("function_call_output", call_id="c1", output=APPLIED))
    assert written(session) == {"mail.md": "Hi Al,\n\nFive seats.\n"}


def test_an_edit_logged_as_both_call_and_event_is_replayed_once(session):
    hunk = " Five seats.\n+Regards\n"
    body = f"*** Update File: mail.md\n@@\n{hunk}"
    call, output = applies(body)
    changes = {"mail.md": {"type": "update", "unified_diff": f"@@ -3 +3,2 @@\n{hunk}"}}
    report = event("patch_apply_end", call_id=body, success=True, changes=changes)
    session.add(*asks(REQUEST), *applies(ADD), call, report, output)

    assert written(session) == {"mail.md": "Hi Al,\n\nFive seats.\nRegards\n"}
