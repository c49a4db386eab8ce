"""Gemini CLI: where it keeps its files, and how we get into it."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from core.harnesses.model import SHARED_SKILLS, Harness, Plugin, Servers, Setup
from core.transcripts import gemini
from core.transcripts.jsonl import (
    Row,
)
from core.transcripts.steps import (
    object_in,
)


def _extensions(config: Path) -> Iterator[Plugin]:
    for file in sorted(config.glob("extensions/*/hooks/hooks.json")):
        yield Plugin(file.parent.parent.name, file)


def _off_switch(settings: Row, config: Path) -> str | None:
    is_off = object_in(settings, "hooksConfig").get("enabled") is False
    return "hooksConfig.enabled" if is_off else None


def _is_in_container(settings: Row) -> bool:
    """Its sandbox is one, except for the system's own on macOS."""
    chosen = os.environ.get("GEMINI_SANDBOX") or object_in(settings, "tools").get("sandbox")
    if isinstance(chosen, dict):
        chosen = chosen.get("enabled") and (chosen.get("command") or True)
    is_default = chosen in (True, "true", "1")
    return chosen in ("docker", "podman", "runsc", "lxc") or (
        is_default and sys.platform != "darwin"
    )


HARNESS: Harness = Harness(
    key="gemini",
    name="gemini-cli",
    setup=Setup(
        title="Gemini CLI",
        settings_file=".gemini/settings.json",
        event="AfterAgent",
        advice="Restart Gemini CLI; it runs a project's hooks only in a trusted folder.",
        servers=Servers(lambda user: HARNESS.user_settings(user)),
        takes_comments=True,
        off_switch=_off_switch,
        is_in_container=_is_in_container,
        context_event="BeforeAgent",  # Its SessionStart is not repeated when a chat is compressed.
        plugins=_extensions,
    ),
    moved_by="GEMINI_CLI_HOME",
    moves_home=True,
    instruction_file="GEMINI.md",
    skill_folders=(".gemini/skills", SHARED_SKILLS),
    shell_variables=("GEMINI_CLI",),
    transcripts="tmp/*/chats/session-*-{:.8}.json*",
    events_backwards=gemini.events_backwards,
    subagent_transcripts=gemini.subagent_transcripts,
    session_of=gemini.session_of,
    project_folder=gemini.project_folder,
    instructions=gemini.instructions,
    sandboxed_folder=".cache/.gemini",
)
