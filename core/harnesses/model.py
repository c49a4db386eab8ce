"""What there is to know about a harness."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from core.transcripts.jsonl import Row, open_regular, parse_object
from core.transcripts.steps import Event, Instructions, ModelCall
from core.transcripts.turn import Completeness, Stop

SHARED_SKILLS = ".agents/skills"  # The one that several harnesses have agreed on.


class Plugin(NamedTuple):
    name: str
    hooks_file: Path


class Registration(NamedTuple):
    """One hook, where a harness finds it."""

    file: Path
    plugin: str | None
    event: str
    place: tuple[int, int]  # Its group among the event's, and its place in the group.
    hook: Row


class Servers(NamedTuple):
    """Where a harness lists its user's MCP servers."""

    file: Callable[[Path], Path]  # From the user's home folder. It is JSON, or TOML by its suffix.
    table: str = "mcpServers"
    options: Mapping[str, object] = {}  # What ours needs besides its command and variables.
    settings: Mapping[str, object] = {}  # What it needs at the top of that file, if none is set.


class Setup(NamedTuple):
    """How we get into a harness. `plugins` and `trusts` take the user's `config_folder`."""

    title: str
    settings_file: str  # From the home folder or a project's root.
    event: str
    advice: str  # What the user still has to do after an install.
    servers: Servers
    takes_comments: bool = False  # In `settings_file`.
    finds_root: bool = False  # If not, it reads a project's settings only where it is started.
    # From its settings, and the user's `config_folder`: the setting that turns off every hook.
    off_switch: Callable[[Row, Path], str | None] = lambda settings, config: None
    is_in_container: Callable[[Row], bool] = lambda settings: False  # Where no hook of ours runs.
    context_event: str = "SessionStart"  # What a hook prints for it, the model is told.
    plugins: Callable[[Path], Iterable[Plugin]] = lambda config: ()  # Those that are enabled.
    trusts: Callable[[Path, Registration], bool] = lambda config, registration: True


class Sandbox(NamedTuple):
    """The harness runs commands where they may be unable to write to the ledger."""

    session_variable: str
    # From a transcript: the tool calls of the turn that was running at a time, up to that time.
    calls_before: Callable[[Path, float], Iterable[ModelCall]]


class Harness(NamedTuple):
    """Paths in the fields start from a project's root, or from the home folder."""

    key: str  # In commands and in the spool: the name of its module.
    name: str  # In the ledger.
    setup: Setup
    moved_by: str  # The variable that moves the user's `folder`.
    instruction_file: str
    skill_folders: tuple[str, ...]  # Its own first.
    shell_variables: tuple[str, ...]  # Set in the shell where it runs the model's commands.
    transcripts: str  # A pattern for one session's, from the user's `folder`.
    events_backwards: Callable[[Path, Stop], Iterator[list[Event]]]
    subagent_transcripts: Callable[[Path, Stop], Iterable[Path]]
    session_of: Callable[[Path], str | None]  # A transcript's, or "". None for a subagent's.
    # As the transcript has it, or "". It is also given the folder that the turn's prompt names.
    project_folder: Callable[[Path, Stop, str], str]
    instructions: Callable[[Path, Stop], tuple[Instructions, ...]]
    forked_from: Callable[[Path], str | None] = lambda transcript: None
    progress: Callable[[Path, Stop], Completeness] = lambda transcript, stop: Completeness.WRITTEN
    moves_home: bool = False  # `moved_by` stands for the whole home folder, not just `folder`.
    command_folder: str | None = None  # In `folder`. Each of its files is a skill.
    sandbox: Sandbox | None = None
    # It can run whole in a sandbox, hook and all, and then keeps its transcripts in this folder.
    sandboxed_folder: str | None = None

    @property
    def title(self) -> str:
        return self.setup.title

    @property
    def folder(self) -> str:
        return os.path.dirname(self.setup.settings_file)

    def config_folder(self, user: Path, environ: Mapping[str, str] = os.environ) -> Path:
        return self._of_user(self.folder, user, environ)

    def user_settings(self, user: Path) -> Path:
        return self._of_user(self.setup.settings_file, user, os.environ)

    def home_skill_folders(self, user: Path, environ: Mapping[str, str] = os.environ) -> list[Path]:
        return [self._of_user(folder, user, environ) for folder in self.skill_folders]

    def all_transcripts(self, user: Path) -> list[Path]:
        pattern = self.transcripts.format("*").replace("**", "*")
        return [file for folder in self._transcript_folders(user) for file in folder.glob(pattern)]

    def find_transcript(self, session: str, reported: Path | None = None) -> Path | None:
        """The session's newest, in the user's folder or in the one that `reported` points into."""
        if not session.replace("-", "").replace("_", "").isalnum():
            return None
        pattern, folders = self.transcripts.format(session), self._transcript_folders(Path.home())
        if reported and len(reported.parents) > (depth := pattern.count("/")):
            folders.add(reported.parents[depth])
        found = (file for folder in folders for file in folder.glob(pattern) if file.is_file())
        return max(found, key=os.path.getmtime, default=None)

    def _transcript_folders(self, user: Path) -> set[Path]:
        folders = filter(None, (self.folder, self.sandboxed_folder))
        return {self._of_user(folder, user, os.environ) for folder in folders}

    def _of_user(self, path: str, user: Path, environ: Mapping[str, str]) -> Path:
        if not (value := environ.get(self.moved_by, "").strip()):
            return user / path
        moved = Path(os.path.abspath(os.path.expanduser(value)))
        if self.moves_home:
            return moved / path
        first, _, rest = path.partition("/")
        return moved / rest if first == self.folder else user / path


def read_object(file: Path) -> Row:
    """One of a harness's own JSON files. It is empty if it is not there, or not understood."""
    try:
        with open_regular(file) as opened:
            return parse_object(opened.read()) or {}
    except OSError:
        return {}
