import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from core.errors import OutcomeError
from core.harnesses import harness_keys, harness_named
from core.harnesses.hooks import hooked_harnesses
from hook import installer
from hook.installer import hook_command, install, uninstall
from tests.support.agent import installed_command

HOME = Path("/data/outcome")
THEIRS = {"type": "command", "command": "python /their/hook/foreground.py claude"}
OLDER = "'/old env/python' -I -S '/old env/hook/foreground.py' claude /old 2>/dev/null || true"


@pytest.fixture
def settings(tmp_path):
    path = tmp_path / ".claude" / "settings.json"
    path.parent.mkdir()
    return path


def ours():
    return {"type": "command", "command": hook_command("claude", HOME)}


@pytest.mark.parametrize(
    ("harness", "file", "event"),
    [
        ("claude", ".claude/settings.json", "Stop"),
        ("codex", ".codex/hooks.json", "Stop"),
        ("gemini", ".gemini/settings.json", "AfterAgent"),
    ],
)
def test_each_harness_gets_the_hook_once_in_its_own_file(tmp_path, harness, file, event):
    assert installed_command(harness, tmp_path) is None

    paths = {install(harness, tmp_path, HOME), install(harness, tmp_path, HOME)}

    hook = {"type": "command", "command": hook_command(harness, HOME)}
    assert paths == {tmp_path / file}
    assert json.loads((tmp_path / file).read_text()) == {"hooks": {event: [{"hooks": [hook]}]}}
    assert installed_command(harness, tmp_path) == hook["command"]


def test_awkward_paths_reach_the_script_as_they_are(tmp_path, monkeypatch):
    script = tmp_path / "it's $HERE.py"
    script.write_text("import sys; print(*sys.argv[1:], sep='\\n')")
    monkeypatch.setattr(installer, "_FOREGROUND", script)
    home, env_file = Path("/a b/$HOME"), Path('/"é";.env')

    printed = subprocess.check_output(hook_command("codex", home, env_file), shell=True, text=True)

    assert printed.splitlines() == ["codex", str(home), str(env_file)]


def test_a_removed_script_does_not_block_the_agent(tmp_path, monkeypatch):
    monkeypatch.setattr(installer, "_FOREGROUND", tmp_path / "gone.py")
    done = subprocess.run(hook_command("claude", HOME), shell=True, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_the_command_depends_on_no_working_directory():
    python, *flags, script, _, home = shlex.split(hook_command("claude", Path("data")))[:6]
    assert (python, flags, home) == (sys.executable, ["-I", "-S"], str(Path.cwd() / "data"))
    assert Path(script) == Path(installer.__file__).with_name("foreground.py")


@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
@pytest.mark.parametrize("hooks", [{}, {"hooks": {"Stop": [{"hooks": [THEIRS]}, {}], "Z": []}}])
def test_uninstalling_gives_back_the_file_as_it_was(tmp_path, settings, indent, newline, hooks):
    text = json.dumps({"z": "Zoë 🚀"} | hooks | {"a": 1}, indent=indent, ensure_ascii=False)
    settings.write_text(text + "\n", newline=newline)
    before = settings.read_bytes()

    install("claude", tmp_path, HOME)

    assert uninstall("claude", tmp_path) == settings
    assert settings.read_bytes() == before


COMMENTED = [
    '{\n  // Chosen in March.\n  "ui": {"url": "https://x/*y*/"} // Mine\n}\n',
    '// Above\r\n{\r\n\t/* "hooks": 1, */\r\n\t"a": [1,2] /* , */\r\n}',
    "{\n  // Nothing yet.\n}\n",
    '{\n "hooks": {\n  "AfterAgent": [\n   // Mine\n   {"hooks": []}\n  ]\n },\n "z": 1\n}',
    '{\n  "hooks": {\n    // None so far\n  }\n}',
    '{"hooks": {"Other": []}, "hooks": {"Z": []}}',
]


@pytest.mark.parametrize("text", COMMENTED)
def test_comments_and_layout_survive_an_install_and_its_undoing(home, text):
    (file := home.user / ".gemini/settings.json").parent.mkdir()
    file.write_bytes(text.encode())

    install("gemini", home.user, HOME, predict=True)

    rest = iter(file.read_bytes().decode())
    assert all(character in rest for character in text)
    assert [one.key for one in hooked_harnesses(home.user)] == ["gemini"]
    uninstall("gemini", home.user)
    assert file.read_bytes().decode() == text


def test_older_commands_are_replaced_in_place_beside_other_hooks(tmp_path, settings):
    older = {"type": "command", "command": OLDER, "timeout": 5}
    others = [THEIRS, {"type": "prompt"}, {"command": "echo 'open"}]
    groups = [{"hooks": [older, *others]}, {"hooks": [older]}]
    settings.write_text(json.dumps({"hooks": {"Stop": groups}}))

    install("claude", tmp_path, HOME)

    kept = [{"hooks": [ours() | {"timeout": 5}, *others]}]
    assert json.loads(settings.read_text()) == {"hooks": {"Stop": kept}}


def test_a_linked_file_stays_linked_and_keeps_its_mode(tmp_path, settings):
    target = tmp_path / "dotfiles.json"
    target.write_text('{"half": "\\ud83d"}')
    target.chmod(0o664)
    settings.symlink_to(target)

    install("claude", tmp_path, HOME)

    assert settings.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o664
    assert json.loads(target.read_text())["half"] == "\ud83d"
    assert installed_command("claude", tmp_path) == ours()["command"]


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf", b"\xef\xbb\xbf{}\r\n"])
def test_an_empty_file_or_a_byte_order_mark_is_accepted(tmp_path, settings, content):
    settings.write_bytes(content)
    install("claude", tmp_path, HOME)
    assert json.loads(settings.read_text()) == {"hooks": {"Stop": [{"hooks": [ours()]}]}}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{\n  "a": 1\n  "b": 2\n}', "line 3: not valid JSON"),
        (b"{\n  // mine\n}", "line 2: .*a comment"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (b"[]", "shape"),
        (b'{"hooks": []}', "shape"),
        (b'{"hooks": {"Stop": {}}}', "shape"),
    ],
)
def test_a_file_that_cannot_be_kept_whole_is_left_alone(tmp_path, settings, content, reason):
    settings.write_bytes(content)
    with pytest.raises(OutcomeError, match=rf"settings\.json.*{reason}"):
        install("claude", tmp_path, HOME)
    assert settings.read_bytes() == content


def test_uninstalling_what_is_not_there_writes_nothing(tmp_path):
    assert uninstall("codex", tmp_path) is None
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_harness_is_answered_with_the_known_ones(tmp_path):
    with pytest.raises(OutcomeError, match="claude, codex, gemini"):
        install("vim", tmp_path, HOME)


@pytest.mark.parametrize(
    ("harness", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ],
)
def test_a_variable_moves_the_users_settings_and_not_a_projects(
    home, project, monkeypatch, harness, variable, file
):
    monkeypatch.setenv(variable, "~/work")
    assert hooked_harnesses(home.user) == []

    assert install(harness, home.user, HOME) == home.user / "work" / file
    assert install(harness, project, HOME).is_relative_to(project)
    assert [one.key for one in hooked_harnesses(home.user)] == [harness]


@pytest.mark.parametrize("harness", harness_keys())
def test_the_request_for_predictions_stays_until_it_is_taken_out(tmp_path, harness):
    file = install(harness, tmp_path, HOME)
    plain = file.read_text()
    install(harness, tmp_path, HOME, predict=True)
    install(harness, tmp_path, HOME)

    event = harness_named(harness).setup.context_event
    [group] = json.loads(file.read_text())["hooks"][event]
    printed = json.loads(subprocess.check_output(group["hooks"][0]["command"], shell=True))
    told = {"hookEventName": event, "additionalContext": installer.PREDICTION_REQUEST}
    assert printed == {"hookSpecificOutput": told}

    install(harness, tmp_path, HOME, predict=False)
    assert file.read_text() == plain
    install(harness, tmp_path, HOME, predict=True)
    uninstall(harness, tmp_path)
    assert json.loads(file.read_text()) == {}
