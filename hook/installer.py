"""Adding the hook to a harness's settings file, and taking it out again."""

import json
import re
import shlex
import stat
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from core.errors import OutcomeError
from core.files import write_atomically
from core.harnesses import HOOK_SCRIPT, Registration, Setup, all_harnesses, harness_named

Settings = dict[str, Any]
Group = dict[str, Any]


Harness = Setup
HARNESSES = {harness.key: harness.setup for harness in all_harnesses()}

PREDICTION_REQUEST = (
    "Whenever you draft a message for the user to send or publish, such as an email, a quote or a"
    " post, follow that draft in your reply with one line of this form:"
    " Prediction: Dana replies within a week (20%)."
    " Name one result that can be checked, and your honest chance of it. Keep the first word in"
    " English. The line is for the user alone: keep it out of anything that you send, post or save"
    " to a file, and give it only in your reply. Add no such line to other work."
)


class InstalledPaths(NamedTuple):
    """The paths that an installed command holds."""

    python: Path
    script: Path
    home: Path
    env_file: Path | None


_FOREGROUND = Path(__file__).absolute().with_name("foreground.py")
_SILENCE = "2>/dev/null"
_PREDICTION_MARK = "# outcome hook install --predict"


def hook_command(harness: str, home: Path, env_file: Path | None = None) -> str:
    _harness(harness)
    paths = [str(path.absolute()) for path in (home, env_file) if path]
    words = [sys.executable, "-I", "-S", str(_FOREGROUND), harness, *paths]
    # Python exits with 2 if the script is gone, which a harness takes as "do not stop".
    return f"{shlex.join(words)} {_SILENCE} || true"


def prediction_command(harness: str) -> str:
    """It asks the model for predictions. The shell prints it, so no Python has to start."""
    event = _harness(harness).context_event
    output = {
        "hookSpecificOutput": {"hookEventName": event, "additionalContext": PREDICTION_REQUEST}
    }
    return f"printf %s {shlex.quote(json.dumps(output))} {_PREDICTION_MARK}"


def install(
    harness: str, root: Path, home: Path, env_file: Path | None = None, predict: bool | None = None
) -> Path:
    """Leave exactly one hook of ours in the settings under `root`, and return that file.

    Unless `predict` says otherwise, the agent is asked for predictions if it was before.
    """
    if predict is None:
        predict = predicts(harness, root)
    asking = prediction_command(harness) if predict else None
    _set_commands(harness, root, hook_command(harness, home, env_file), asking)
    return settings_path(harness, root)


def uninstall(harness: str, root: Path) -> Path | None:
    """The file that our hook was taken out of, or None if it was not there."""
    return settings_path(harness, root) if _set_commands(harness, root, None, None) else None


def settings_path(harness: str, root: Path) -> Path:
    """The user's own may have been moved by a variable."""
    agent = harness_named(harness)
    return agent.user_settings(root) if _is_home(root) else root / agent.setup.settings_file


def installed_command(harness: str, root: Path) -> str | None:
    ours = _registered(settings_path(harness, root), _harness(harness).event)
    return next((one.hook["command"] for one in ours), None)


def predicts(harness: str, root: Path) -> bool:
    return any(_registered(settings_path(harness, root), _harness(harness).context_event))


def registrations(harness: str, root: Path) -> list[Registration]:
    """Our hook in the settings under `root`, and for the home folder also in any plugin."""
    agent = harness_named(harness)
    found = list(_registered(settings_path(harness, root), agent.setup.event))
    for name, file in agent.setup.plugins(agent.config_folder(root)) if _is_home(root) else ():
        with suppress(OutcomeError):  # Another's plugin is not ours to judge.
            found += _registered(file, agent.setup.event, name)
    return found


def parse_command(command: str) -> InstalledPaths | None:
    """Ours is known by its shape, since an older install had another Python and other paths."""
    try:
        words = takewhile(lambda word: word != _SILENCE, shlex.split(command))
    except ValueError:
        return None
    match list(words):
        case [python, "-I", "-S", script, harness, *paths] if harness in HARNESSES:
            if script.endswith(HOOK_SCRIPT):
                home, *env_file = map(Path, paths or [""])
                return InstalledPaths(Path(python), Path(script), home, next(iter(env_file), None))
    return None


def disabling_setting(harness: str, root: Path) -> str | None:
    """The setting under `root` that keeps the harness from running any hook, if one does."""
    if not (switch := _harness(harness).off_switch):
        return None
    name, off = switch
    value: Any = _load(settings_path(harness, root))[1]
    for key in name.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return name if value is off else None


def _harness(name: str) -> Setup:
    return harness_named(name).setup


def _is_home(root: Path) -> bool:
    return root.resolve() == Path.home().resolve()


def _registered(file: Path, event: str, plugin: str | None = None) -> Iterator[Registration]:
    groups = _load(file, event)[1].get("hooks", {}).get(event, [])
    for group_number, group in enumerate(groups):
        for number, hook in enumerate(_hooks_of(group)):
            if _is_ours(hook):
                yield Registration(file, plugin, event, (group_number, number), hook)


def _set_commands(harness: str, root: Path, capturing: str | None, asking: str | None) -> bool:
    """Whether that changed the file."""
    setup, path = _harness(harness), settings_path(harness, root)
    text, before = _load(path, setup.event, setup.context_event)
    settings = deepcopy(before)
    _set_command(settings, setup.event, capturing)
    _set_command(settings, setup.context_event, asking)
    if settings != before:
        _save(path, settings, like=text)
    return settings != before


def _set_command(settings: Settings, event: str, command: str | None) -> None:
    groups = settings.get("hooks", {}).get(event, [])
    ours = [hook for group in groups for hook in _hooks_of(group) if _is_ours(hook)]
    if command and ours:
        ours.pop(0)["command"] = command  # In place: a timeout that the user gave it stays.
    elif command:
        groups.append({"hooks": [{"type": "command", "command": command}]})
        settings.setdefault("hooks", {})[event] = groups
    _remove(groups, ours)
    if ours and not groups:
        del settings["hooks"][event]
        if not settings["hooks"]:
            del settings["hooks"]


def _hooks_of(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _is_ours(hook: object) -> bool:
    command = hook.get("command") if isinstance(hook, dict) else None
    if not isinstance(command, str):
        return False
    return command.endswith(_PREDICTION_MARK) or parse_command(command) is not None


def _remove(groups: list[Group], unwanted: list[dict[str, Any]]) -> None:
    """Drop these very hooks, and any group that held nothing else."""
    ids = {id(hook) for hook in unwanted}
    for index, group in reversed(list(enumerate(groups))):
        if hooks := _hooks_of(group):
            hooks[:] = [hook for hook in hooks if id(hook) not in ids]
            if not hooks:
                del groups[index]


def _load(path: Path, *events: str) -> tuple[str, Settings]:
    try:
        text = path.read_bytes().decode("utf-8-sig")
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
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(e, []), list) for e in events):
        shape = json.dumps({"hooks": {event: [] for event in events}})
        raise OutcomeError(f"{path} does not have the shape {shape}. Fix it and try again.")
    return text, settings


def _save(path: Path, settings: Settings, like: str) -> None:
    """Keep the old text's indentation and line ends, so that a tracked file shows a small diff."""
    if repeated := _repeated_keys(like):
        raise OutcomeError(
            f'{path} has "{repeated[0]}" twice in one object, and saving would lose the first.'
            " Merge the two and try again."
        )
    indent = re.search(r'^[ \t]+(?=")', like, re.MULTILINE)
    text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    if "\r\n" in like:
        text = text.replace("\n", "\r\n")
    target = path.resolve()  # A link into a dotfiles repository must stay a link.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
        # Half an emoji cannot be encoded, and goes back to the JSON escape that it came from.
        write_atomically(target, text.encode("utf-8", "backslashreplace"), mode)
    except OSError as error:
        raise OutcomeError(f"Cannot write {path}: {error.strerror}.") from error


def _repeated_keys(text: str) -> list[str]:
    """As pasting a second "hooks" into the file leaves."""
    objects: list[list[tuple[str, object]]] = []
    json.loads(text.strip() or "{}", object_pairs_hook=objects.append)
    counts = (Counter(key for key, _ in pairs) for pairs in objects)
    return [key for count in counts for key in count if count[key] > 1]
