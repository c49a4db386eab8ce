"""Claude Code: where it keeps its files, and how we get into it."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from core.harnesses.model import Harness, Plugin, Servers, Setup, read_object
from core.transcripts import claude
from core.transcripts.steps import object_in, objects_in, text_in


def _command_file(name: str, cwd: Path) -> Path | None:
    """The user's own, the nearest project's, or else a plugin's."""
    config, path = HARNESS.config_folder(Path.home()), name.replace(":", "/") + ".md"
    files = [config / "commands" / path]
    files += (folder / ".claude/commands" / path for folder in (cwd, *cwd.parents))
    if ":" in name:
        owner, _, rest = path.partition("/")
        roots = (p.hooks_file.parents[1] for p in _plugins(config) if p.name.split("@")[0] == owner)
        files += (root / "commands" / rest for root in roots)
    return next(filter(os.path.isfile, files), None)


def _plugins(config: Path) -> Iterator[Plugin]:
    switches = object_in(read_object(config / "settings.json"), "enabledPlugins")
    installed = object_in(read_object(config / "plugins/installed_plugins.json"), "plugins")
    for name in installed:
        for install in objects_in(installed, name) if switches.get(name) is not False else ():
            yield Plugin(name, config / text_in(install, "installPath") / "hooks/hooks.json")


def _state_file(user: Path) -> Path:
    is_moved = os.environ.get(HARNESS.moved_by, "").strip()
    return (HARNESS.config_folder(user) if is_moved else user) / ".claude.json"


HARNESS: Harness = Harness(
    key="claude",
    name="claude-code",
    setup=Setup(
        title="Claude Code",
        settings_file=".claude/settings.json",
        event="Stop",
        advice="Restart any open Claude Code session; /hooks then lists the hook.",
        servers=Servers(_state_file, options={"type": "stdio"}),
        off_switch=lambda settings, _: (
            "disableAllHooks" if settings.get("disableAllHooks") else None
        ),
        plugins=_plugins,
    ),
    moved_by="CLAUDE_CONFIG_DIR",
    instruction_file="CLAUDE.md",
    command_folder="commands",
    skill_folders=(".claude/skills",),
    shell_variables=("CLAUDECODE",),
    transcripts="projects/*/{}.jsonl",
    events_backwards=partial(claude.events_backwards, find_command=_command_file),
    subagent_transcripts=claude.subagent_transcripts,
    session_of=claude.session_of,
    project_folder=claude.project_folder,
    instructions=claude.instructions,
    forked_from=claude.forked_from,
    progress=claude.progress,
)
