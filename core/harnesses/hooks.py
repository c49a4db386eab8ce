"""Finding our hook among a harness's settings. `root` is the user's home folder or a project's."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from core.errors import OutcomeError
from core.harnesses import all_harnesses, harness_keys
from core.harnesses.model import Harness, Registration
from core.harnesses.settings_file import SettingsFile
from core.transcripts.steps import text_in

SILENCE = "2>/dev/null"
PREDICTION_MARK = "# outcome hook install --predict"
_SCRIPT = "/hook/foreground.py"


class InstalledPaths(NamedTuple):
    """The paths that an installed command holds."""

    python: Path
    script: Path
    home: Path
    env_file: Path | None


def hooked_harnesses(user: Path) -> list[Harness]:
    """Those that have our hook in this user's own settings, or from a plugin."""
    return list({harness.key: harness for harness, _ in users_hooks(user)}.values())


def users_hooks(user: Path) -> Iterator[tuple[Harness, InstalledPaths]]:
    for harness in all_harnesses():
        with suppress(OutcomeError):  # The harness cannot read that file either.
            commands = (parse_command(one.hook["command"]) for one in registrations(harness, user))
            yield from ((harness, paths) for paths in commands if paths)


def registrations(harness: Harness, root: Path) -> list[Registration]:
    """Our hook in the settings under `root`, and for the home folder also in any plugin."""
    found = registered(settings_of(harness, root), harness.setup.event)
    for name, file in harness.setup.plugins(harness.config_folder(root)) if _is_home(root) else ():
        with suppress(OutcomeError):  # Another's plugin is not ours to judge.
            found += registered(SettingsFile(file), harness.setup.event, name)
    return found


def registered(settings: SettingsFile, event: str, plugin: str | None = None) -> list[Registration]:
    groups = settings.get("hooks", event)
    return [
        Registration(settings.path, plugin, event, (group, number), hook)
        for group in range(len(groups) if isinstance(groups, list) else 0)
        if isinstance(hooks := settings.get("hooks", event, group, "hooks"), list)
        for number, hook in enumerate(hooks)
        if isinstance(hook, dict) and _is_ours(text_in(hook, "command"))
    ]


def parse_command(command: str) -> InstalledPaths | None:
    """Ours is known by its shape, since an older install had another Python and other paths."""
    try:
        words = takewhile(lambda word: word != SILENCE, shlex.split(command))
    except ValueError:
        return None
    match list(words):
        case [python, "-I", "-S", script, harness, *paths] if harness in harness_keys():
            if script.endswith(_SCRIPT):
                home, *env_file = map(Path, paths or [""])
                return InstalledPaths(Path(python), Path(script), home, next(iter(env_file), None))
    return None


def settings_of(harness: Harness, root: Path) -> SettingsFile:
    """The user's own may have been moved by a variable."""
    path = harness.user_settings(root) if _is_home(root) else root / harness.setup.settings_file
    return SettingsFile(path, takes_comments=harness.setup.takes_comments)


def _is_ours(command: str) -> bool:
    return command.endswith(PREDICTION_MARK) or parse_command(command) is not None


def _is_home(root: Path) -> bool:
    return root.resolve() == Path.home().resolve()
