import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.transcripts.shell import changes_by, skills_read_by
from core.transcripts.steps import Appended, Touched, WrittenFile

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

    assert set(changes_by(script, str(tmp_path), succeeded=True)) == on_disk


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
    assert list(changes_by(script, "/p", succeeded=True)) == changes


def test_a_script_that_failed_may_or_may_not_have_written():
    script = "cat > mail.md <<END\nHi\nEND\nfalse"
    assert list(changes_by(script, "/p", succeeded=False)) == [Touched("/p/mail.md")]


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
    assert all(change.path.startswith("/") for change in changes_by(script, "/p", succeeded=True))
    assert len(list(skills_read_by(script, "/p", "text"))) <= script.count("SKILL.md")
