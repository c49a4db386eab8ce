"""Codex: where it keeps its files, and how we get into it."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from core.harnesses.model import (
    SHARED_SKILLS,
    Harness,
    Plugin,
    Registration,
    Sandbox,
    Servers,
    Setup,
)
from core.transcripts import codex
from core.transcripts.jsonl import Row
from core.transcripts.steps import Instructions, object_in
from core.transcripts.turn import Stop

_PROJECT_DOC = "--- project-doc ---"
# Codex hands a server almost none of the shell's variables, and waits only ten seconds for it.
_SERVER_OPTIONS = {"env_vars": ["OUTCOME_DATABASE_URL", "OUTCOME_OWNER"], "startup_timeout_sec": 60}
# A first turn does without a server that takes over a second. To make ours `required` would mend
# that too, but then Codex would not start once we are uninstalled.
_SERVER_WAIT = {"mcp_optional_startup_grace_ms": 5_001}  # Odd, so that it is known as ours.
_DEFAULT_HOOK = {"async": False, "timeout": 600}


def _instructions(transcript: Path, stop: Stop) -> tuple[Instructions, ...]:
    """The user's own and the project's come as one text."""
    text = codex.agents_md(transcript, stop)
    file = HARNESS.config_folder(Path.home()) / HARNESS.instruction_file
    users, is_joined, projects = text.partition(_PROJECT_DOC)
    if not is_joined and not (
        file.is_file() and file.read_text(errors="replace").strip() == text.strip()
    ):
        users, projects = "", text
    given = (Instructions(str(file), users.strip()), Instructions("", projects.strip()))
    return tuple(one for one in given if one.text)


def _plugins(config: Path) -> Iterator[Plugin]:
    plugins = object_in(_settings(config), "plugins")
    for key in plugins:
        name, _, market = key.partition("@")
        versions = (config / "plugins/cache" / market / name).glob("*/hooks/hooks.json")
        newest = max(versions, key=os.path.getmtime, default=None)
        if newest and object_in(plugins, key).get("enabled") is not False:
            yield Plugin(key, newest)


def _trusts(config: Path, ours: Registration) -> bool:
    """Codex keeps a hash of each hook that the user has trusted, and skips any other."""
    from hashlib import sha256

    event = re.sub(r"(?<=.)(?=[A-Z])", "_", ours.event).lower()
    identity = {"event_name": event, "hooks": [_DEFAULT_HOOK | ours.hook]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    expected = "sha256:" + sha256(text.encode(errors="replace")).hexdigest()
    states = object_in(object_in(_settings(config), "hooks"), "state")
    ending = f":{event}:{ours.place[0]}:{ours.place[1]}"
    return any(
        state.get("trusted_hash") == expected and state.get("enabled") is not False
        for state in (object_in(states, key) for key in states if key.endswith(ending))
    )


def _off_switch(settings: Row, config: Path) -> str | None:
    is_off = object_in(_settings(config), "features").get("hooks") is False
    return f"`hooks` under [features] of {config / 'config.toml'}" if is_off else None


def _config_file(user: Path) -> Path:
    return HARNESS.config_folder(user) / "config.toml"


def _settings(config: Path) -> Row:
    import tomllib

    try:
        return tomllib.loads((config / "config.toml").read_text("utf-8-sig"))
    except (OSError, ValueError):
        return {}


HARNESS = Harness(
    key="codex",
    name="codex",
    setup=Setup(
        title="Codex",
        settings_file=".codex/hooks.json",
        event="Stop",
        advice="Open /hooks in Codex and trust the new hook: Codex skips it until you do.",
        servers=Servers(_config_file, "mcp_servers", _SERVER_OPTIONS, _SERVER_WAIT),
        finds_root=True,
        off_switch=_off_switch,
        plugins=_plugins,
        trusts=_trusts,
    ),
    moved_by="CODEX_HOME",
    instruction_file="AGENTS.md",
    skill_folders=(".codex/skills", SHARED_SKILLS),
    shell_variables=("CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_THREAD_ID"),
    transcripts="sessions/*/*/*/rollout-*-{}*.jsonl",
    events_backwards=codex.events_backwards,
    subagent_transcripts=codex.subagent_transcripts,
    session_of=codex.session_of,
    project_folder=codex.project_folder,
    instructions=_instructions,
    forked_from=codex.forked_from,
    sandbox=Sandbox("CODEX_THREAD_ID", codex.calls_before),
)
