"""Adding the hook to a harness's settings file, and taking it out again."""

import json
import re
import shlex
import stat
import sys
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from core.errors import OutcomeError
from core.files import write_atomically

Settings = dict[str, Any]
Group = dict[str, Any]


class Harness(NamedTuple):
    title: str
    settings_file: str  # From the home folder or a project's root.
    event: str
    advice: str  # What the user still has to do after an install.
    off_switch: tuple[str, bool] | None = None  # The setting and value that disable every hook.


class Call(NamedTuple):
    """The paths that an installed command holds."""

    python: Path
    script: Path
    home: Path
    env_file: Path | None


HARNESSES = {
    "claude": Harness(
        "Claude Code",
        ".claude/settings.json",
        "Stop",
        "Restart any open Claude Code session; /hooks then lists the hook.",
        ("disableAllHooks", True),
    ),
    "codex": Harness(
        "Codex",
        ".codex/hooks.json",
        "Stop",
        "Open /hooks in Codex and trust the new hook: Codex skips it until you do.",
    ),
    "gemini": Harness(
        "Gemini CLI",
        ".gemini/settings.json",
        "AfterAgent",
        "Restart Gemini CLI; it runs a project's hooks only in a trusted folder.",
        ("hooksConfig.enabled", False),
    ),
}

_FOREGROUND = Path(__file__).absolute().with_name("foreground.py")
_SILENCE = "2>/dev/null"


def hook_command(harness: str, home: Path, env_file: Path | None = None) -> str:
    _harness(harness)
    paths = [str(path.absolute()) for path in (home, env_file) if path]
    words = [sys.executable, "-I", "-S", str(_FOREGROUND), harness, *paths]
    # Python exits with 2 if the script is gone, which a harness takes as "do not stop".
    return f"{shlex.join(words)} {_SILENCE} || true"


def install(harness: str, root: Path, home: Path, env_file: Path | None = None) -> Path:
    """Leave exactly one hook of ours in the settings under `root`, and return that file."""
    path, event = _locate(harness, root)
    text, settings = _load(path, event)
    command = hook_command(harness, home, env_file)
    groups = settings.setdefault("hooks", {}).setdefault(event, [])
    ours = _our_hooks(groups)
    if [hook["command"] for hook in ours] == [command]:
        return path
    if ours:
        ours[0]["command"] = command  # In place: a timeout that the user gave it stays.
        _remove(groups, ours[1:])
    else:
        groups.append({"hooks": [{"type": "command", "command": command}]})
    _save(path, settings, like=text)
    return path


def uninstall(harness: str, root: Path) -> Path | None:
    """The file that our hook was taken out of, or None if it was not there."""
    path, event = _locate(harness, root)
    text, settings = _load(path, event)
    groups = settings.get("hooks", {}).get(event, [])
    if not (ours := _our_hooks(groups)):
        return None
    _remove(groups, ours)
    if not groups:
        del settings["hooks"][event]
    if not settings["hooks"]:
        del settings["hooks"]
    _save(path, settings, like=text)
    return path


def installed_command(harness: str, root: Path) -> str | None:
    path, event = _locate(harness, root)
    _, settings = _load(path, event)
    ours = _our_hooks(settings.get("hooks", {}).get(event, []))
    return ours[0]["command"] if ours else None


def parse_command(command: str) -> Call | None:
    """Ours is known by its shape, since an older install had another Python and other paths."""
    try:
        words = takewhile(lambda word: word != _SILENCE, shlex.split(command))
    except ValueError:
        return None
    match list(words):
        case [python, "-I", "-S", script, harness, *paths] if harness in HARNESSES:
            if script.endswith("/hook/foreground.py"):
                home, *env_file = map(Path, paths or [""])
                return Call(Path(python), Path(script), home, next(iter(env_file), None))
    return None


def disabling_setting(harness: str, root: Path) -> str | None:
    """The setting under `root` that keeps the harness from running any hook, if one does."""
    if not (switch := _harness(harness).off_switch):
        return None
    name, off = switch
    value: Any = _load(*_locate(harness, root))[1]
    for key in name.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return name if value is off else None


def _harness(name: str) -> Harness:
    if name not in HARNESSES:
        raise OutcomeError(f"Unknown harness {name!r}. Use one of: {', '.join(HARNESSES)}.")
    return HARNESSES[name]


def _locate(name: str, root: Path) -> tuple[Path, str]:
    harness = _harness(name)
    return root / harness.settings_file, harness.event


def _our_hooks(groups: list[Group]) -> list[dict[str, Any]]:
    return [hook for group in groups for hook in _hooks_of(group) if _is_ours(hook)]


def _hooks_of(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _is_ours(hook: object) -> bool:
    command = hook.get("command") if isinstance(hook, dict) else None
    return isinstance(command, str) and parse_command(command) is not None


def _remove(groups: list[Group], unwanted: list[dict[str, Any]]) -> None:
    """Drop these very hooks, and any group that held nothing else."""
    ids = {id(hook) for hook in unwanted}
    for index, group in reversed(list(enumerate(groups))):
        if hooks := _hooks_of(group):
            hooks[:] = [hook for hook in hooks if id(hook) not in ids]
            if not hooks:
                del groups[index]


def _load(path: Path, event: str) -> tuple[str, Settings]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        settings = json.loads(text) if text.strip() else {}
    except FileNotFoundError:
        return "", {}
    except OSError as error:
        raise OutcomeError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise OutcomeError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from error
    except json.JSONDecodeError as error:
        is_comment = text.startswith(("//", "/*"), error.pos)
        cause = "a comment, which saving would lose" if is_comment else error.msg
        raise OutcomeError(
            f"{path}, line {error.lineno}: not valid JSON ({cause}). Fix it and try again."
        ) from error
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not isinstance(hooks.get(event, []), list):
        shape = json.dumps({"hooks": {event: []}})
        raise OutcomeError(f"{path} does not have the shape {shape}. Fix it and try again.")
    return text, settings


def _save(path: Path, settings: Settings, like: str) -> None:
    """Keep the old text's indentation, so that a tracked settings file shows a small diff."""
    indent = re.search(r'^[ \t]+(?=")', like, re.MULTILINE)
    text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    target = path.resolve()  # A link into a dotfiles repository must stay a link.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
        # Half an emoji cannot be encoded, and goes back to the JSON escape that it came from.
        write_atomically(target, text.encode("utf-8", "backslashreplace"), mode)
    except OSError as error:
        raise OutcomeError(f"Cannot write {path}: {error.strerror}.") from error
