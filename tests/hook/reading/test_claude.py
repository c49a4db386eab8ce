import json
import os
import re
import time

import pytest

from core.transcripts.steps import LoadedSkill, ToolCall, WrittenFile
from core.transcripts.turn import Turn
from hook.reading.written import MAX_FILES
from tests.support.agent import read_at_once

REQUEST = "Draft an email that offers the buyer a pilot."
OTHER_REQUEST = "Now write a post about the new price list."
FOLDER = "/project/.claude/skills/cold-email"
SKILL = LoadedSkill("cold-email", FOLDER, "Be brief.")
TURN_ENDS = {"type": "system", "subtype": "turn_duration"}


def user(content, **fields):
    return {"type": "user", "message": {"content": content}} | fields


def says(text, model="claude-sonnet"):
    return {"type": "assistant", "message": {"model": model, "content": [block(text)]}}


def ends_with(text):
    row = says(text)
    row["message"]["stop_reason"] = "end_turn"
    return [row, TURN_ENDS]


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


def loads_again(name):
    notice = f"Skill /{name} is already loaded above; instructions unchanged."
    return [*tool("Skill", skill=name), user(notice, isMeta=True)]


def launches(task):
    """The call, and the notice of its end."""
    call = tool("Agent", prompt=task)
    key = call[0]["message"]["content"][0]["id"]
    tags = f"<task-id>{task}</task-id><tool-use-id>{key}</tool-use-id>"
    return call, user(f"<task-notification>{tags}</task-notification>", uuid=f"end-of-{task}")


def by_subagent(rows):
    return [row | {"isSidechain": True} for row in rows]


def stop(session, **fields):
    return session.stop("claude", **{"last_assistant_message": "Dear buyer"} | fields)


def test_a_turn_joins_the_payload_with_the_rows_since_its_prompt(session):
    session.add(user(OTHER_REQUEST), *loads("posts", "/skills/posts"), says("Hi", "claude-haiku"))
    started_at = session.add(user(REQUEST, uuid="u2"))
    session.add(says("One moment."), *loads("cold-email", FOLDER))

    assert read_at_once(stop(session)) == Turn(
        harness="claude-code",
        session_id="s1",
        turn_id="s1:u2",
        cwd=str(session.cwd),
        request=REQUEST,
        reply="Dear buyer",
        model="claude-sonnet",
        started_at=started_at,
        skills=(SKILL,),
        prompt=REQUEST,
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
    session.add(user(REQUEST), *[{"type": "progress"}] * 600, says("Shall I?"), user("yes"))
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
    assert turn.skills == (LoadedSkill("sales:quote", "/plugins/sales/skills/quote", "Be brief."),)


def test_each_skill_counts_once_under_the_name_it_was_called_by(session):
    plugin = "/home/a b/plugins/sales/skills/quote"
    session.add(user(REQUEST), *loads("cold-email", FOLDER) * 2, *loads("sales:quote", plugin))
    assert stop(session).skills == (SKILL, ("sales:quote", plugin, "Be brief."))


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


def test_a_mail_merge_is_kept_however_much_code_follows(session):
    session.add(user(REQUEST))
    for suffix in ("md", "py"):
        for number in range(300):
            session.add(*tool("Write", file_path=f"/{number}.{suffix}", content="text"))

    written = stop(session).written

    assert len(written) == 300 + MAX_FILES
    assert (written[299].path, written[300].path) == ("/0.md", "/299.py")


def test_a_file_too_long_for_its_row_keeps_its_middle(session):
    file = session.cwd / "all.md"
    file.write_text("".join(f"Dear buyer {number}. " for number in range(40_000)))
    call, result = tool("Write", file_path=str(file))
    call["message"]["content"][0]["input"]["content"] = file.read_text()
    session.add(user(REQUEST), call, result)

    assert stop(session).written == ((str(file), file.read_text()),)


def test_a_heredoc_is_written_where_the_shell_was(session):
    call, result = tool("Bash", command="cat > mail.md <<'END'\nHi Al\nEND")
    session.add(user(REQUEST), call | {"cwd": "/project/clients"}, result)
    assert stop(session).written == (("/project/clients/mail.md", "Hi Al\n"),)


def test_files_that_the_shell_filled_in_are_read_from_disk(session):
    for name in ("al", "bo", "old"):
        (session.cwd / f"to-{name}.md").write_text(f"Hi {name}")
    os.utime(session.cwd / "to-old.md", (0, 0))
    loop = "for n in al bo; do cat > to-$n.md <<END\nHi $n\nEND\ndone"
    session.add(user(REQUEST), *tool("Bash", command=loop))

    assert {file.content for file in stop(session).written} == {"Hi al", "Hi bo"}


def test_only_calls_of_other_programs_that_succeeded_are_kept(session):
    session.add(user(REQUEST), *tool("mcp__mail__send", to="al"), *tool("Grep", pattern="x"))
    session.add(*tool("mcp__mail__send", to="bo", failed=True), *tool("mcp__x__post", text="Hi"))

    turn = stop(session, last_assistant_message="")

    assert turn.calls == (
        ToolCall("mcp__mail__send", {"to": "al"}),
        ToolCall("mcp__x__post", {"text": "Hi"}),
    )


def test_a_skill_that_is_already_loaded_has_the_text_that_was_sent_before(session):
    session.add(user(OTHER_REQUEST), *loads("cold-email", FOLDER), *loads("posts", "/s/posts"))
    session.add(*[{"type": "progress"}] * 600, user(REQUEST))
    fired_at = session.add(*loads_again("cold-email"))
    session.add(user(OTHER_REQUEST), *loads("cold-email", "/elsewhere/cold-email"))

    assert stop(session, at=fired_at).skills == (SKILL,)


@pytest.mark.parametrize(
    "row",
    [
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Say June."}},
        user(
            [
                {
                    "type": "tool_result",
                    "is_error": True,
                    "content": "The user doesn't want to proceed with this tool use."
                    " To tell you how to proceed, the user said:\nSay June.",
                }
            ]
        ),
    ],
)
def test_what_the_user_says_during_a_turn_joins_its_request(session, row):
    session.add(user(REQUEST, uuid="u1"), *loads("cold-email", FOLDER), row)

    turn = stop(session)

    assert (turn.turn_id, turn.skills) == ("s1:u1", (SKILL,))
    assert turn.prompt == f"{REQUEST}\n\nSay June."


@pytest.mark.parametrize(
    "row",
    [
        user(f"<ide_selection>a = 1</ide_selection>\n{REQUEST}"),
        user(f"{REQUEST}\n<system-reminder>The date changed.</system-reminder>"),
        user(f'<channel source="chat">\n{REQUEST}\n</channel>', isMeta=True),
        user(REQUEST, isMeta=True, turnOrigin="scheduled"),
    ],
)
def test_the_users_words_are_found_in_any_wrapping(session, row):
    session.add(user(OTHER_REQUEST), says("A post"), row)
    assert stop(session).request == REQUEST


def test_interrupted_work_is_taken_up_by_the_next_turn(session):
    session.add(user(OTHER_REQUEST), *loads("posts", "/s/posts"), *ends_with("A post"))
    session.add(user(REQUEST), *loads("cold-email", FOLDER), *tool("mcp__mail__send", to="al"))
    session.add(user("[Request interrupted by user]"), TURN_ENDS)
    session.add(user(correction := "No, the next one should be much more formal than that."))

    turn = stop(session)

    assert (turn.request, turn.prompt) == (f"{REQUEST}\n\n{correction}", correction)
    assert (turn.skills, len(turn.calls)) == ((SKILL,), 1)


def test_a_skill_that_the_user_interrupted_gives_way_to_the_next(session):
    session.add(user(REQUEST), *loads("posts", "/s/posts"), user("[Request interrupted by user]"))
    session.add(user("Wrong skill."), *loads("cold-email", FOLDER))
    assert stop(session).skills == (SKILL,)


def test_a_background_subagents_work_goes_to_the_turn_that_launched_it(session):
    agent = session.cwd / "s1" / "subagents" / "agent-a7.jsonl"
    call, notice = launches("a7")
    session.add(user(REQUEST), *call, *ends_with("It is being written."))
    session.add(*by_subagent([user("Brief")]), to=agent)
    session.add(user(OTHER_REQUEST), *loads("posts", "/s/posts"))
    session.add(*by_subagent([*loads("cold-email", FOLDER), says("Dear buyer")]), to=agent)
    session.add(*tool("Write", file_path="/post.md", content="A post"), *ends_with("Saved."))
    meanwhile = stop(session, last_assistant_message="Saved.")
    session.add(notice, says("It is done."))

    woken = stop(session, last_assistant_message="It is done.")

    assert ([skill.name for skill in meanwhile.skills], meanwhile.delegated) == (["posts"], ())
    assert (woken.request, woken.skills, woken.delegated) == (REQUEST, (SKILL,), ("Dear buyer",))
    assert (woken.written, woken.turn_id) == ((), "s1:end-of-a7")


def test_a_damaged_prompt_does_not_make_two_turns_one(session):
    session.add(user(OTHER_REQUEST, uuid="u1"), *loads("posts", "/s/posts"), *ends_with("A post"))
    with session.path.open("a") as file:
        file.write(json.dumps(user(REQUEST))[:30] + "\n")
    session.add(*loads("cold-email", FOLDER))

    turn = stop(session)

    assert (turn.skills, turn.request) == ((SKILL,), "")
    assert turn.turn_id != "s1:u1"


@pytest.mark.parametrize("fields", [{}, {"prompt_id": "p2"}])
def test_a_turn_that_is_not_in_the_transcript_yet_is_waited_for(session, monkeypatch, fields):
    session.add(user(OTHER_REQUEST, promptId="p1"), *ends_with("A post"))
    late = [[user(REQUEST, promptId="p2"), *loads("cold-email", FOLDER)], ends_with("Dear buyer")]
    monkeypatch.setattr(time, "sleep", lambda _: session.add(*late.pop(0)))
    monkeypatch.setattr(time, "time", lambda: 2e9)

    turn = stop(session, at=2e9, **fields)

    assert (turn.request, turn.skills, turn.problems) == (REQUEST, (SKILL,), ())


def test_a_turn_that_never_arrives_is_not_taken_for_the_one_before(session):
    session.add(user(OTHER_REQUEST, uuid="u1"), *loads("posts", "/s/posts"), *ends_with("A post"))

    turn = stop(session)

    assert (turn.reply, turn.request, turn.skills) == ("Dear buyer", "", ())
    assert turn.turn_id != "s1:u1"


def test_the_project_is_where_the_session_was_opened(session):
    (inner := session.cwd / "clients").mkdir()
    session.add(user(OTHER_REQUEST, cwd=str(session.cwd)), user(REQUEST, cwd=str(inner)))

    turn = stop(session, cwd=str(inner))

    assert (turn.cwd, turn.moved_to) == (str(session.cwd), str(inner))


def test_a_session_that_was_moved_belongs_to_the_folder_it_is_filed_under(session):
    (moved := session.cwd / "other").mkdir()
    session.path = session.cwd / re.sub(r"[\W_]", "-", str(moved)) / "s1.jsonl"
    session.add(user(REQUEST, cwd=str(session.cwd)))
    assert stop(session, cwd=f"{moved}/src").cwd == str(moved)


def test_a_session_opened_in_the_home_folder_follows_its_shell(session, home):
    session.add(user(REQUEST, cwd=str(home.user)))
    assert stop(session).cwd == str(session.cwd)


def linked(parent, name, *rows):
    """The rows as a branch that hangs from `parent`. Their ids are the name and a number."""
    keys = [parent, *(f"{name}{number}" for number in range(len(rows)))]
    return [row | {"parentUuid": keys[n], "uuid": keys[n + 1]} for n, row in enumerate(rows)]


@pytest.mark.parametrize(("parent", "earlier"), [("a1", (OTHER_REQUEST,)), (None, ())])
def test_what_the_user_went_back_over_is_no_part_of_the_turn(session, parent, earlier):
    session.add(*linked(None, "a", user(OTHER_REQUEST), says("A post")))
    broken_off = [*loads("bold", "/s/bold"), user("[Request interrupted by user]")]
    session.add(*linked("a1", "b", user("Use the bold skill on it, please."), *broken_off))
    session.add(*linked(parent, "c", user(REQUEST)))

    turn = stop(session)

    assert (turn.request, turn.skills, turn.earlier_prompts()) == (REQUEST, (), earlier)
    assert turn.rewound == (("s1:b0",) if parent else ("s1:b0", "s1:a0"))


def test_a_rewind_after_the_hook_fired_leaves_the_turn_alone(session):
    session.add(*linked(None, "a", user(OTHER_REQUEST), says("A post")))
    fired_at = session.add(*linked("a1", "b", user(REQUEST), *loads("cold-email", FOLDER)))
    session.add(*linked("a1", "c", user("Never mind.")))
    assert stop(session, at=fired_at).skills == (SKILL,)


@pytest.mark.parametrize("parent", ["nowhere", "b0", "b1", "\ud83d"])
def test_parents_that_loop_or_point_nowhere_leave_a_list(session, parent):
    session.add(*linked("a1", "a", user(REQUEST), says("To whom?")))
    session.add(*linked(parent, "b", user("To Al"), says("Dear buyer")))

    turn = stop(session)

    assert (turn.request, turn.rewound) == (f"{REQUEST}\n\nTo Al", ())
    assert turn.earlier_prompts() == (REQUEST,)


def test_a_fork_knows_the_session_whose_rows_it_copied(session):
    copied = linked(None, "a", user(REQUEST), says("Dear buyer"))
    session.add(*linked(None, "x", user(REQUEST)), to=session.cwd / "unrelated.jsonl")
    session.add(*copied, *linked("a1", "b", user("Shorter")))
    assert stop(session).forked_from() is None

    session.add(*copied, to=session.cwd / "s0.jsonl")
    assert stop(session).forked_from() == "s0"


def instructions(files, **fields):
    listed = [{"path": path, "content": text} for path, text in files.items()]
    return {"type": "attachment", "attachment": {"type": "instructions", "files": listed} | fields}


def test_the_instructions_are_those_that_the_model_had_by_then(session):
    first = {"/home/CLAUDE.md": "Mine", "/p/CLAUDE.md": "Old", "/p/more.md": "More"}
    fired_at = session.add(user(OTHER_REQUEST), instructions(first))
    changes = instructions({"/p/CLAUDE.md": "New"}, changed=True, removed=["/p/more.md"])
    session.add(user(REQUEST), changes)

    assert dict(stop(session, at=fired_at).instructions()) == first
    assert stop(session).instructions() == (("/home/CLAUDE.md", "Mine"), ("/p/CLAUDE.md", "New"))


@pytest.mark.parametrize("name", ["pitch", "sales:pitch"])
@pytest.mark.parametrize("is_typed", [True, False])
def test_a_command_file_is_a_skill(session, home, name, is_typed):
    file = write(session.cwd / ".claude/commands" / f"{name.replace(':', '/')}.md", "Be brief.")
    typed = user(f"<command-message>{name}</command-message><command-name>/{name}</command-name>")
    rows = [typed] if is_typed else [user(REQUEST), *tool("Skill", skill=name)]
    rows.append(user([block("Be brief.\n")], isMeta=True))
    session.add(*(row | {"cwd": f"{session.cwd}/clients"} for row in rows))
    assert stop(session).skills == (LoadedSkill(name, str(file), "Be brief."),)

    file.unlink()  # As for one that is built in.
    assert stop(session).skills == ()


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file
