"""What an agent did in one stretch of a transcript, gathered from the newest step back."""

import os

from core.classifier.output import is_prose
from core.transcripts.steps import (
    Added,
    Appended,
    Change,
    Event,
    Invoked,
    Launched,
    LoadedSkill,
    Opened,
    Removed,
    Replaced,
    Reported,
    Said,
    Studied,
    ToolCall,
    Touched,
    WrittenFile,
)

MAX_CALLS = 1_000
_MAX_CHARS = 4_000_000  # For each of prose, other files and calls, so none crowds out another.
_LONG_MESSAGE_CHARS = 80
_MAX_LONG_MESSAGES = 6


class Stretch:
    """Every list is newest first."""

    def __init__(self) -> None:
        self.last_message = ""
        self.long_messages: list[str] = []
        self.model = ""
        self.added: list[str] = []
        self.launched: set[str] = set()
        self.reported: set[str] = set()
        self.invoked: dict[str, str] = {}  # Full names, by their last part.
        self.loaded: list[LoadedSkill] = []
        self.opened: list[LoadedSkill] = []
        self.changes: list[tuple[float, Change]] = []
        self.calls: list[tuple[float, ToolCall]] = []
        self.studied = False
        self.overflowed = False
        self._chars = {"prose": 0, "other": 0, "calls": 0}

    def note(self, event: Event) -> None:
        match step := event.step:
            case Said() if not event.by_subagent:
                self._note_message(step)
            case Launched():
                self.launched.add(step.call)
            case Added(text) if not event.by_subagent:
                self.added.append(text)
            case Reported(subagent) if subagent:
                self.reported.add(subagent)
            case ToolCall() | WrittenFile() | Replaced() | Appended() | Touched() | Removed():
                self._note_deed(event.at or 0, step)
            case Invoked() | LoadedSkill() | Opened() | Studied():
                self._note_skill(step)

    def copy(self) -> "Stretch":
        from copy import deepcopy  # Few turns need it, and every worker would pay for its import.

        return deepcopy(self)

    def take_deeds(self, other: "Stretch") -> None:
        for at, deed in (*other.changes, *other.calls):
            self._note_deed(at, deed)
        self.reported |= other.reported
        self.overflowed |= other.overflowed

    def take_skills(self, other: "Stretch") -> None:
        self.invoked = other.invoked | self.invoked
        self.loaded += other.loaded
        self.opened += other.opened
        self.studied |= other.studied

    def _note_message(self, said: Said) -> None:
        self.last_message, self.model = self.last_message or said.text, self.model or said.model
        is_new = len(said.text) >= _LONG_MESSAGE_CHARS and said.text not in self.long_messages
        if is_new and len(self.long_messages) < _MAX_LONG_MESSAGES:
            self.long_messages.append(said.text)

    def _note_skill(self, step: Invoked | LoadedSkill | Opened | Studied) -> None:
        match step:
            case Invoked(name):
                self.invoked.setdefault(name.rpartition(":")[2], name)
            case LoadedSkill():
                self.loaded.append(step._replace(folder=os.path.normpath(step.folder)))
            case Opened(skill):
                self.opened.append(skill)
            case Studied():
                self.studied = True

    def _note_deed(self, at: float, deed: Change | ToolCall) -> None:
        if isinstance(deed, ToolCall):
            if len(self.calls) < MAX_CALLS and self._has_room("calls", deed):
                self.calls.append((at, deed))
            else:
                self.overflowed = True
        elif self._has_room("prose" if is_prose(deed.path) else "other", deed):
            self.changes.append((at, deed))
        else:
            self.overflowed |= is_prose(deed.path)

    def _has_room(self, kind: str, deed: Change | ToolCall) -> bool:
        used = self._chars[kind]
        self._chars[kind] += sum(len(str(field)) for field in deed)
        return used < _MAX_CHARS
