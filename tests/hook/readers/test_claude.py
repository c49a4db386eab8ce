import pytest

from hook.readers.written import MAX_FILE_CHARS, MAX_FILES
from hook.turn import LoadedSkill, Turn, WrittenFile

REQUEST = "Draft an email that offers the buyer a pilot."
OTHER_REQUEST = "Now write a post about the new price list."
FOLDER = "/project/.claude/skills/cold-email"


def user(content, **fields):
    return {"type": "user", "message": {"content": content}} | fields


def says(text, model="claude-sonnet"):
    return {"type": "assistant", "message": {"model": model, "content": [block(text)]}}


def block(text):
    return {"type": "text", "text": text}


def tool(name, *, failed=False, **arguments):
    key = f"{name}{arguments}"
    call = {"type": "tool_use", "id": key, "name": name, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": key, "is_error": failed, "content": "ok"}
    return [{"type": "assistant", "message": {"content": [call]}}, user([result])]


def skill_text(folder):
    return user([block(f"Base directory for this skill: {folder}\n\nBe brief.")], isMeta=True)


def loads(name, folder):
    return [*tool("Skill", skill=name), skill_text(folder)]


def by_subagent(rows):
    return [row | {"isSidechain": True} for row in rows]


def stop(session, **fields):
    return session.stop("claude", **{"last_assistant_message": "Dear buyer"} | fields)


def test_a_turn_joins_the_payload_with_the_rows_since_its_prompt(session):
    session.add(user(OTHER_REQUEST), *loads("posts", "/skills/posts"), says("Hi", "claude-haiku"))
    started_at = session.add(user(REQUEST, uuid="u2"))
    session.add(says("One moment."), *loads("cold-email", FOLDER))

    assert stop(session) == Turn(
        harness="claude-code",
        session_id="s1",
        turn_id="s1:u2",
        cwd=str(session.cwd),
        request=REQUEST,
        reply="Dear buyer",
        model="claude-sonnet",
        started_at=started_at,
        skills=(LoadedSkill("cold-email", FOLDER),),
    )


def test_a_bare_payload_takes_reply_and_directory_from_the_transcript(session):
    session.add(user(REQUEST, cwd="/project"), says("Working."), says("Dear all"))
    session.add(*by_subagent([says("Found it.", "claude-haiku")]), says("Nothing.", "<synthetic>"))

    turn = session.stop("claude", cwd=None)

    assert (turn.reply, turn.model, turn.cwd) == ("Dear all", "claude-sonnet", "/project")


def test_an_earlier_turns_reply_is_not_this_turns(session):
    session.add(user(OTHER_REQUEST), says("A post"), user(REQUEST))
    assert session.stop("claude") is None


def test_rows_after_the_hook_only_tell_when_the_next_prompt_came(session):
    fired_at = session.add(user(REQUEST), says("Dear buyer"))
    next_prompt_at = session.add(user(OTHER_REQUEST))
    session.add(*loads("posts", "/skills/posts"), says("A post", "claude-opus"), user("Thanks"))

    turn = stop(session, at=fired_at)

    assert (turn.request, turn.model, turn.skills) == (REQUEST, "claude-sonnet", ())
    assert turn.next_prompt_at == next_prompt_at


@pytest.mark.parametrize(
    "row",
    [
        user("Injected context", isMeta=True),
        user("The parent's brief", isSidechain=True),
        user("Summary of the work so far", isCompactSummary=True),
        user("<command-name>/model</command-name>\n<command-message>model</command-message>"),
        user("<local-command-stdout>Set model</local-command-stdout>"),
        user("<bash-input>ls</bash-input>"),
        user([block("[Request interrupted by user for tool use]")]),
        user("<task-notification>done</task-notification>"),
        user("<system-reminder>The date changed.</system-reminder>"),
        user("Stop hook feedback:\nShorten the second paragraph."),
        user([{"type": "tool_result", "content": "ok"}, block("A note on the result")]),
        {"type": "system", "subtype": "stop_hook_summary"},
        {"type": "not-invented-yet", "message": {"content": "Hello"}},
    ],
)
def test_rows_that_the_user_did_not_type_continue_the_turn(session, row):
    session.add(user(REQUEST), says("First try"))
    first = stop(session)
    session.add(row, says("Second try"))

    second = stop(session, stop_hook_active=True)

    assert (second.turn_id, second.request) == (first.turn_id, REQUEST)


def test_the_same_words_asked_again_are_another_turn(session):
    session.add(user(REQUEST))
    first = stop(session)
    session.add(says("Dear buyer"), user(REQUEST))
    assert stop(session).turn_id != first.turn_id


def test_context_from_the_editor_is_not_part_of_the_request(session):
    opened = block("<ide_opened_file>a.py</ide_opened_file>")
    session.add(user([opened, block(f"<system-reminder>Hi</system-reminder>\n{REQUEST}")]))
    assert stop(session).request == REQUEST


def test_short_requests_are_kept_with_the_one_that_they_follow_up(session):
    session.add(user(OTHER_REQUEST), user(REQUEST), *loads("cold-email", FOLDER), user("Shorter"))
    started_at = session.add(user("yes, do that"))

    turn = stop(session)

    assert turn.request == f"{REQUEST}\n\nShorter\n\nyes, do that"
    assert (turn.started_at, turn.skills) == (started_at, ())


def test_the_look_for_an_earlier_request_gives_up(session):
    session.add(user(REQUEST), *[{"type": "progress"}] * 600, user("yes"))
    assert stop(session).request == "yes"


def test_a_prompt_with_a_huge_image_still_begins_its_turn(session):
    image = {"type": "image", "source": {"data": "A" * 3_000_000}}
    session.add(user(OTHER_REQUEST), user([block(REQUEST), image], uuid="u2"))

    turn = stop(session)

    assert (turn.turn_id, turn.request) == ("s1:u2", REQUEST)


@pytest.mark.parametrize("order", [1, -1])
def test_a_slash_command_is_the_request_and_names_its_plugin_skill(session, order):
    tags = [
        "<command-message>sales:quote</command-message>",
        "<command-name>/sales:quote</command-name>",
    ]
    command = "\n".join([*tags[::order], "<command-args>40 seats</command-args>"])
    session.add(user(OTHER_REQUEST), user(command), skill_text("/plugins/sales/skills/quote"))

    turn = stop(session)

    assert turn.request == "/sales:quote 40 seats"
    assert turn.skills == (LoadedSkill("sales:quote", "/plugins/sales/skills/quote"),)


def test_each_skill_counts_once_under_the_name_it_was_called_by(session):
    plugin = "/home/a b/plugins/sales/skills/quote"
    session.add(user(REQUEST), *loads("cold-email", FOLDER) * 2, *loads("sales:quote", plugin))
    assert stop(session).skills == (("cold-email", FOLDER), ("sales:quote", plugin))


def test_reading_a_skill_or_failing_to_load_it_does_not_count(session):
    session.add(user(REQUEST), *tool("Read", file_path=f"{FOLDER}/SKILL.md"))
    session.add(*tool("Skill", skill="cold-email", failed=True))
    assert stop(session).skills == ()


def test_skills_that_subagents_loaded_during_the_turn_count(session):
    agent = session.cwd / "s1" / "subagents" / "agent-1.jsonl"
    session.add(*by_subagent(loads("before", "/skills/before")), to=agent)
    session.add(user(REQUEST), *by_subagent(loads("inline", "/skills/inline")))
    fired_at = session.add(*by_subagent([user("Brief"), *loads("own", "/skills/own")]), to=agent)
    session.add(*by_subagent(loads("after", "/skills/after")), to=agent)

    assert {skill.name for skill in stop(session, at=fired_at).skills} == {"inline", "own"}


def test_a_subagents_transcript_holds_no_turn(session):
    session.add(*by_subagent([user(REQUEST), *loads("cold-email", FOLDER), says("Dear buyer")]))
    assert stop(session) is None


def test_a_written_file_comes_with_its_later_edits(session):
    session.add(
        user(REQUEST),
        *tool("Write", file_path="/mail.md", content="Hi Al, 5 or 5 seats."),
        *tool("Edit", file_path="/mail.md", old_string="5", new_string="9", replace_all=True),
        *tool(
            "MultiEdit", file_path="/mail.md", edits=[{"old_string": "Hi", "new_string": "Dear"}]
        ),
        *tool("Edit", file_path="/mail.md", old_string="Al", new_string="Bo", failed=True),
        *tool("Write", file_path="/refused.md", content="Never saved", failed=True),
    )
    assert stop(session).written == (WrittenFile("/mail.md", "Dear Al, 9 or 9 seats."),)


def test_only_prose_is_read_from_disk_after_an_edit(session):
    session.add(user(REQUEST))
    for name in ("mail.md", "app.py", "gone.md"):
        (session.cwd / name).write_text("Dear Bo")
        session.add(*tool("Edit", file_path=name, old_string="Al", new_string="Bo"))
    (session.cwd / "gone.md").unlink()

    assert stop(session).written == (WrittenFile(str(session.cwd / "mail.md"), "Dear Bo"),)


def test_a_draft_is_kept_and_clipped_however_much_code_follows(session):
    session.add(user(REQUEST), *tool("Write", file_path="/mail.md", content="a" * 30_000))
    for number in range(30):
        session.add(*tool("Write", file_path=f"/{number}.py", content="pass"))

    written = stop(session).written

    assert len(written) == MAX_FILES
    assert written[:2] == (("/mail.md", "a" * MAX_FILE_CHARS), ("/29.py", "pass"))
