import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.transcripts.shell import deeds_of, skills_read_by
from core.transcripts.steps import Appended, ToolCall, Touched, WrittenFile

BODY = 'Hi Al,\n\nIt\'s $5 > "cheap"; really # yes\ncat > no.md <<X\n'


@pytest.mark.parametrize(
    "script",
    [
        f"cat > mail.md <<'END'\n{BODY}END",
        f'cat <<"END" >mail.md 2>/dev/null\n{BODY}END\n',
        f"# Save Al's mail\nmkdir -p 'a b' && cd 'a b' && cat >\"to al.md\" <<\\END\n{BODY}END\nls",
        f"tee mail.md > /dev/null << 'END'\n{BODY}END",
        f"cat <<'END' | tee mail.md\n{BODY}END",
        f"cat \\\n  > mail.md <<'END' && true\n{BODY}END",
        "if true; then cat > mail.md <<-END\n\tHi Al\n\tEND\nfi",
        "cat > a.md <<A; cat > b.md <<B\nHi Al\nA\nHi Bo\nB\ncat > c.md <<C\nHi Cy\nC",
        f"true <<'END'\n{BODY}END\necho 'cat > no.md <<X'",
    ],
)
def test_a_heredoc_gives_the_files_that_a_shell_writes(tmp_path, script):
    subprocess.run(["sh", "-c", script], cwd=tmp_path, check=True, capture_output=True)
    on_disk = {WrittenFile(str(file), file.read_text()) for file in tmp_path.rglob("*.md")}

    assert set(deeds_of(script, str(tmp_path), succeeded=True)) == on_disk


@pytest.mark.parametrize(
    ("script", "changes"),
    [
        ("cat >> all.md <<END\nHi\nEND", [Appended("/p/all.md", "Hi\n")]),
        ("cat > mail.md <<END\nHi $NAME\nEND", [Touched("/p/mail.md")]),
        ("cat > ${name}.md <<'END'\nHi\nEND", [Touched("/p/*.md")]),
        ("printf 'Hi %s' Al > mail.md", [Touched("/p/mail.md")]),
        ("python - > out.md <<END\nprint(1)\nEND", []),
        ("git commit -m \"$(cat <<'END'\nFix it\nEND\n)\"", []),
        ("pytest > log.txt; echo done >> log.txt", []),
    ],
)
def test_other_commands_give_only_what_their_text_shows(script, changes):
    assert list(deeds_of(script, "/p", succeeded=True)) == changes


def test_a_script_that_failed_may_or_may_not_have_written():
    script = "cat > mail.md <<END\nHi\nEND\nfalse"
    assert list(deeds_of(script, "/p", succeeded=False)) == [Touched("/p/mail.md")]


SAID = 'Hi Al, it\'s $5 a "seat".\n\nShall we go ahead with it?'


@pytest.mark.parametrize(
    "body",
    [
        shlex.quote(SAID),
        '"Hi Al, it\'s \\$5 a \\"seat\\".\n\nShall we go ahead with it?"',
        "$'Hi Al, it\\'s $5 a \"seat\".\\n\\nShall we go ahead with it?'",
        f"\"$(cat <<'END'\n{SAID}\nEND\n)\"",
    ],
)
def test_a_program_that_is_handed_prose_is_a_tool_call(body):
    script = f"cd /p && TZ=UTC /bin/gws gmail +send --to=al@x.example --html --body {body}"
    arguments = {"to": "al@x.example", "html": True, "body": SAID}

    assert list(deeds_of(script, "/", succeeded=True)) == [ToolCall("gws gmail +send", arguments)]
    assert list(deeds_of(script, "/", succeeded=False)) == []


@pytest.mark.parametrize(
    "script",
    [
        f"mail -s Hi al@x.example <<'END'\n{SAID}\nEND",
        f"echo {shlex.quote(SAID)} | mail -s Hi al@x.example",
        f"mail -s Hi al@x.example <<< {shlex.quote(SAID)}",
    ],
)
def test_prose_may_come_on_standard_input(script):
    arguments = {"s": "Hi", "args": ["al@x.example"], "stdin": f"{SAID}\n"}
    assert list(deeds_of(script, "/", succeeded=True)) == [ToolCall("mail", arguments)]


@pytest.mark.parametrize(
    "script",
    [
        "git commit -m 'Make the parser take leap years into account'",
        "python3 -c 'from dates import parse as read or fail'",
        "npm run build -- --watch  # so that we can see it fail",
        "mail --body 'a quote that is never closed again",
        "cat > " + "${" * 100_000 + " <<E",
        "x " + '"$(cat <<E\n' * 20_000 + " one two three four five",
    ],
    ids=range(6),
)
def test_other_commands_call_no_tool(script):
    assert not any(isinstance(one, ToolCall) for one in deeds_of(script, "/", succeeded=True))


PIECES = [
    "cat",
    "tee",
    "cd",
    " ",
    "\n",
    ">",
    "<<",
    "-",
    "'",
    '"',
    "\\",
    "|",
    "E",
    "a/SKILL.md",
    "#",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_can_be_read_as_a_script(script):
    assert all(change.path.startswith("/") for change in deeds_of(script, "/p", succeeded=True))
    assert len(list(skills_read_by(script, "/p", "text"))) <= script.count("SKILL.md")
