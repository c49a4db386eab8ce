import json

import pytest

from core.transcripts.steps import LoadedSkill, ToolCall
from core.transcripts.turn import Turn
from tests.support.agent import read_at_once

REQUEST = "Draft an email that offers the buyer a pilot."
TEXT = "---\nname: cold\n---\nBe brief."
READ = "cat /skills/cold/SKILL.md"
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


def done(kind, turn="t1", **fields):
    return event("item_completed", turn_id=turn, item={"type": kind} | fields)


def runs(script, output=TEXT, code=0):
    command = ["/bin/bash", "-lc", script]
    fields = {"cwd": "file:///a%20b", "aggregated_output": output, "exit_code": code}
    return done("CommandExecution", command=command, **fields)


def calls(name, output, **arguments):
    call = item("function_call", name=name, call_id=name, arguments=json.dumps(arguments))
    return [call, item("function_call_output", call_id=name, output=output)]


def stop(session, **fields):
    return session.stop("codex", last_assistant_message="Done.", **fields)


def written(session):
    turn = stop(session)
    return {path.removeprefix(f"{session.cwd}/"): content for path, content in turn.written}


def test_a_turn_takes_its_id_and_model_from_the_payload(session):
    started_at = session.add(*asks(REQUEST))
    skill = "<skill>\n<name>cold-email</name>\n<path>/skills/cold/SKILL.md</path>\nHi\n</skill>"
    session.add(message("user", skill), message("user", "<hook_prompt>Shorter</hook_prompt>"))

    turn = session.stop("codex", turn_id="t7", model="gpt-5", last_assistant_message="Dear buyer")

    assert read_at_once(turn) == Turn(
        harness="codex",
        session_id="s1",
        turn_id="s1:t7",
        cwd=str(session.cwd),
        request=REQUEST,
        reply="Dear buyer",
        model="gpt-5",
        started_at=started_at,
        skills=(LoadedSkill("cold-email", "/skills/cold", "Hi"),),
        prompt=REQUEST,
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


@pytest.mark.parametrize(
    "rows",
    [
        [runs(READ)],
        [runs("sed -n '1,200p' ../skills/cold/SKILL.md")],
        calls("exec_command", f"Process exited with code 0\nOutput:\n{TEXT}", cmd=READ),
        calls("shell", json.dumps({"output": TEXT}), command=READ.split()),
    ],
)
def test_a_skill_that_the_model_reads_is_loaded(session, rows):
    session.add(*asks(REQUEST), *rows)
    assert stop(session).skills == (("cold", "/skills/cold", TEXT),)


@pytest.mark.parametrize(
    "row", [runs("head -n 4 /skills/cold/SKILL.md"), runs(f"{READ} && ls"), runs(READ, "")]
)
def test_output_that_may_not_be_the_whole_file_is_not_its_text(session, row):
    session.add(*asks(REQUEST), row)
    assert stop(session).skills == (("cold", "/skills/cold", None),)


@pytest.mark.parametrize(
    ("request_", "counts"),
    [
        ("Review my email to the buyer using the cold skill.", True),
        ("Use the cold skill and improve this pitch.", True),
        ("Explain our sales skills course to the buyer in an email.", True),
        ("Verbessere die Mail mit dem Skill cold.", True),
        ("What does the cold skill say about subject lines?", False),
        (f"Review the skill with {'-' * 200} care", False),
        ("Show me cold/SKILL.md", False),
        ("Improve the cold skill with a line on tone.", False),
        ("Mejora la habilidad cold.", False),
        ("查看 cold 技能", False),
    ],
)
def test_the_request_tells_following_a_skill_from_inspecting_it(session, request_, counts):
    session.add(*asks(request_), runs(READ))
    assert bool(stop(session).skills) == counts


@pytest.mark.parametrize(
    "rows",
    [
        [runs(READ, code=1)],
        [runs("wc -l /skills/cold/SKILL.md")],
        [runs(READ), *applies("*** Update File: /skills/cold/SKILL.md\n@@\n-Be brief.\n+Be.\n")],
        [runs(READ), runs("sed -i s/brief/bold/ /skills/cold/SKILL.md")],
        [runs("outcome brief cold"), runs(READ)],
        [runs(f"cat /skills/{name}/SKILL.md") for name in "abcd"],
    ],
)
def test_a_read_in_the_course_of_work_on_skills_does_not_count(session, rows):
    session.add(*asks(REQUEST), *rows)
    assert stop(session).skills == ()


def test_only_the_improving_skill_counts_in_its_turn(session):
    session.add(*asks(REQUEST), runs("cat /skills/improve-skill/SKILL.md"), runs(READ))
    assert [skill.name for skill in stop(session).skills] == ["improve-skill"]


def test_a_plugins_skill_has_one_name_however_it_is_loaded(session):
    session.add(*asks(REQUEST), runs("cat /c/plugins/cache/local/sales/1.0/skills/cold/SKILL.md"))
    assert [skill.name for skill in stop(session).skills] == ["sales:cold"]


def test_a_prompt_that_was_logged_only_as_the_model_saw_it_is_found(session):
    session.add(message("user", "Write a post."), runs(READ), message("assistant", "A post"))
    session.add(message("user", REQUEST), message("user", "# AGENTS.md instructions for /a"))

    turn = stop(session)

    assert (turn.request, turn.skills) == (REQUEST, ())


def test_a_prompt_may_begin_as_codexs_own_messages_do(session):
    session.add(*asks(typed := f"<my_notes>June</my_notes> {REQUEST}"))
    assert stop(session).request == typed


def test_a_prompt_that_was_logged_both_ways_is_one(session):
    session.add(*asks(REQUEST), message("assistant", "Dear buyer"), *asks("Shorter"))
    assert stop(session).request == f"{REQUEST}\n\nShorter"


@pytest.mark.parametrize(("turn", "between"), [("t1", []), ("t2", [event("turn_aborted")])])
def test_a_prompt_that_breaks_into_a_turn_keeps_its_skill(session, turn, between):
    later = "And mention the discount that we gave them last year."
    session.add(done("UserMessage", content=REQUEST), runs(READ), *between)
    session.add(message("user", later), done("UserMessage", turn, content=later))

    turn = stop(session)

    assert (turn.request, len(turn.skills)) == (f"{REQUEST}\n\n{later}", 1)


@pytest.mark.parametrize(
    "rows",
    [
        [
            done(
                "McpToolCall",
                server="mail",
                tool="send",
                arguments={"to": "al"},
                status="completed",
            )
        ],
        calls("mcp__mail__send", "queued", to="al"),
    ],
)
def test_a_call_of_an_mcp_server_is_kept_if_it_succeeded(session, rows):
    session.add(*asks(REQUEST), *rows, done("McpToolCall", server="a", tool="b", status="failed"))
    session.add(*calls("mcp__mail__post", "tool call error: refused"))
    assert stop(session).calls == (ToolCall("mcp__mail__send", {"to": "al"}),)


def test_a_subagents_own_work_counts_and_another_sessions_does_not(session):
    def rollout(name, parent, *rows):
        source = {"subagent": {"thread_spawn": {"parent_thread_id": parent}}}
        meta = {"type": "session_meta", "payload": {"id": name, "source": source}}
        session.add(meta, *rows, to=session.cwd / f"rollout-2-{name}.jsonl")

    session.path = session.cwd / "rollout-1-s1.jsonl"
    session.add(*asks(REQUEST))
    brief = item("agent_message", content="Message Type: NEW_TASK")
    inherited = [*asks("Write a post."), runs("cat /skills/posts/SKILL.md")]
    rollout("a", "s1", *inherited, brief, runs(READ), message("assistant", "Dear buyer"))
    rollout("b", "s2", brief, message("assistant", "Dear all"))

    turn = stop(session)

    assert ([skill.name for skill in turn.skills], turn.delegated) == (["cold"], ("Dear buyer",))


def test_the_folder_of_the_turn_beats_the_one_that_the_hook_is_told(session):
    session.add({"type": "turn_context", "payload": {"cwd": str(session.cwd)}}, *asks(REQUEST))
    assert stop(session, cwd=str(session.cwd.parent)).cwd == str(session.cwd)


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


def test_a_rollback_takes_back_that_many_turns(session):
    for turn, text in (("t1", REQUEST), ("t2", "Use the cold skill for it.")):
        session.add(done("UserMessage", turn, content=text), runs(READ) if turn == "t2" else {})
    session.add(event("turn_aborted", turn_id="t2"), event("thread_rolled_back", num_turns=1))
    session.add(done("UserMessage", "t3", content="Shorter"))

    turn = stop(session)

    assert (turn.request, turn.skills, turn.rewound) == (f"{REQUEST}\n\nShorter", (), ("s1:t2",))


def test_the_users_instructions_are_told_from_the_projects(session, home):
    def state(text):
        return {"type": "world_state", "payload": {"state": {"agents_md": {"text": text}}}}

    fired_at = session.add(state("Old\n"), *asks(REQUEST))
    session.add(state("Mine\n\n--- project-doc ---\n\nNew\n"), *asks("Shorter"))

    assert stop(session, at=fired_at).instructions() == (("", "Old"),)
    assert stop(session).instructions() == ((f"{home.user}/.codex/AGENTS.md", "Mine"), ("", "New"))


def test_a_revert_goes_on_from_a_row_of_the_earlier_rollout(session):
    def turn(key, text, *rows):
        return [event("task_started", turn_id=key), done("UserMessage", key, content=text), *rows]

    day = session.cwd / "sessions/2026/01/02"
    rows = [*turn("t1", REQUEST, message("assistant", "Hi")), *turn("t2", "Bolder", runs(READ))]
    session.add(
        *(row | {"ordinal": n} for n, row in enumerate(rows)), to=day / "rollout-1-s1.jsonl"
    )
    session.path = day / "rollout-2-s1_r2.jsonl"
    base = {"history_base": {"thread_id": "s1", "end_ordinal_exclusive": 3}}
    session.add({"type": "session_meta", "payload": base}, *turn("t3", "Shorter"))

    last = stop(session)

    assert (last.request, last.skills, last.rewound) == (f"{REQUEST}\n\nShorter", (), ("s1:t2",))
