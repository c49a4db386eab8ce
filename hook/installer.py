"""Adding the hook to a harness's settings file, and taking it out again."""

import json
import shlex
import sys
from pathlib import Path

from core.harnesses import harness_named
from core.harnesses.hooks import PREDICTION_MARK, SILENCE, registered, settings_of
from core.harnesses.settings_file import SettingsFile

PREDICTION_REQUEST = (
    "Whenever you draft a message for the user to send or publish, such as an email, a quote or a"
    " post, follow that draft in your reply with one line of this form:"
    " Prediction: Dana replies within a week (20%)."
    " Name one result that can be checked, and your honest chance of it. Keep the first word in"
    " English. The line is for the user alone: keep it out of anything that you send, post or save"
    " to a file, and give it only in your reply. Add no such line to other work."
)
_FOREGROUND = Path(__file__).absolute().with_name("foreground.py")


def hook_command(harness: str, home: Path, env_file: Path | None = None) -> str:
    paths = [str(path.absolute()) for path in (home, env_file) if path]
    words = [sys.executable, "-I", "-S", str(_FOREGROUND), harness, *paths]
    # Python exits with 2 if the script is gone, which a harness takes as "do not stop".
    return f"{shlex.join(words)} {SILENCE} || true"


def install(
    harness: str, root: Path, home: Path, env_file: Path | None = None, predict: bool | None = None
) -> Path:
    """Leave exactly one hook of ours in the settings under `root`, and return that file.

    Unless `predict` says otherwise, the agent is asked for predictions if it was before.
    """
    agent = harness_named(harness)
    settings, event = settings_of(agent, root), agent.setup.context_event
    is_asking = predicts(harness, root) if predict is None else predict
    _set_command(settings, agent.setup.event, hook_command(harness, home, env_file))
    _set_command(settings, event, _prediction_command(event) if is_asking else None)
    settings.save()
    return settings.path


def uninstall(harness: str, root: Path) -> Path | None:
    """The file that our hook was taken out of, or None if it was not there."""
    agent = harness_named(harness)
    settings = settings_of(agent, root)
    for event in (agent.setup.event, agent.setup.context_event):
        _set_command(settings, event, None)
    return settings.path if settings.save() else None


def predicts(harness: str, root: Path) -> bool:
    agent = harness_named(harness)
    return bool(registered(settings_of(agent, root), agent.setup.context_event))


def _prediction_command(event: str) -> str:
    """It asks the model for predictions. The shell prints it, so no Python has to start."""
    told = {"hookEventName": event, "additionalContext": PREDICTION_REQUEST}
    return f"printf %s {shlex.quote(json.dumps({'hookSpecificOutput': told}))} {PREDICTION_MARK}"


def _set_command(settings: SettingsFile, event: str, command: str | None) -> None:
    places = [one.place for one in registered(settings, event)]
    if command and places:
        group, number = places.pop(0)  # In place: a timeout that the user gave it stays.
        settings.put(("hooks", event, group, "hooks", number, "command"), command)
    elif command:
        hook = {"type": "command", "command": command}
        settings.put(("hooks", event, sys.maxsize), {"hooks": [hook]})
    for group, number in reversed(places):
        is_alone = len(settings.get("hooks", event, group, "hooks")) == 1
        settings.remove(("hooks", event, group, *(() if is_alone else ("hooks", number))))
    if places:
        settings.remove_if_empty(("hooks", event))
        settings.remove_if_empty(("hooks",))
