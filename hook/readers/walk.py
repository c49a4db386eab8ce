"""Walking back through a transcript to the prompt that began the turn."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from hook.readers.steps import Change, Event, Invoked, Prompt, Said
from hook.turn import LoadedSkill

FEW_WORDS = 5
_FEW_CHARS = 40  # For scripts that put no spaces between words.
_MAX_EARLIER_PROMPTS = 3
_MAX_TURN_ROWS = 50_000
_MAX_EARLIER_ROWS = 500
_MAX_CHANGE_CHARS = 2_000_000
_LONG_MESSAGE_CHARS = 80
_MAX_LONG_MESSAGES = 6


class Walk:
    """What one turn did. Rows come newest first, each as the list of its events."""

    def __init__(self, fired_at: float) -> None:
        self.fired_at = fired_at
        self.prompt: Prompt | None = None
        self.request = ""
        self.reply = ""
        self.long_messages: list[str] = []
        self.model = ""
        self.started_at: float | None = None
        self.next_prompt_at: float | None = None
        self._agent_acted = False
        self._subagent_acted = False
        self._invoked: dict[str, str] = {}
        self._skills: dict[str, str] = {}
        self._changes: list[tuple[float, Change]] = []
        self._change_chars = 0

    @property
    def saw_only_subagents(self) -> bool:
        return self._subagent_acted and not self._agent_acted

    @property
    def skills(self) -> tuple[LoadedSkill, ...]:
        return tuple(
            LoadedSkill(self._invoked.get(name, name), folder)
            for folder, name in reversed(self._skills.items())
        )

    @property
    def changes(self) -> list[Change]:
        """Oldest first, with the subagents' changes in their places."""
        in_file_order = reversed(self._changes)  # It decides between changes of the same moment.
        return [change for _, change in sorted(in_file_order, key=lambda pair: pair[0])]

    def read_agent(self, rows: Iterator[list[Event]]) -> None:
        for event in _events(islice(rows, _MAX_TURN_ROWS)):
            prompt = _own_prompt(event)
            if self._is_late(event):
                self.next_prompt_at = event.at if prompt else self.next_prompt_at
                continue
            self._note(event)
            if prompt:
                self.prompt, self.started_at = prompt, event.at
                self.request = _with_earlier_prompts(prompt.text, rows)
                return

    def read_subagent(self, rows: Iterator[list[Event]], since: float) -> None:
        for event in _events(islice(rows, _MAX_TURN_ROWS)):
            if event.at is not None and event.at < since:
                return
            if not self._is_late(event):
                self._note(event._replace(by_subagent=True))

    def _is_late(self, event: Event) -> bool:
        return event.at is not None and event.at > self.fired_at

    def _note(self, event: Event) -> None:
        self._subagent_acted |= event.by_subagent
        self._agent_acted |= not event.by_subagent
        match event.step:
            case Prompt():
                pass
            case Said(text, model):
                if not event.by_subagent:
                    self._note_message(text, model)
            case Invoked(name):
                self._invoked.setdefault(name.rpartition(":")[2], name)
            case LoadedSkill(name, folder):
                self._skills.setdefault(os.path.normpath(folder), name)
            case change:
                if self._change_chars < _MAX_CHANGE_CHARS:
                    self._change_chars += sum(len(str(field)) for field in change)
                    self._changes.append((event.at or 0, change))

    def _note_message(self, text: str, model: str) -> None:
        self.reply, self.model = self.reply or text, self.model or model
        if len(text) >= _LONG_MESSAGE_CHARS and len(self.long_messages) < _MAX_LONG_MESSAGES:
            self.long_messages.append(text)


def _with_earlier_prompts(text: str, rows: Iterator[list[Event]]) -> str:
    """A request such as "yes" or "make it shorter" means nothing without the one before it."""
    earlier = filter(None, map(_own_prompt, _events(islice(rows, _MAX_EARLIER_ROWS))))
    texts = [text]
    while len(texts) <= _MAX_EARLIER_PROMPTS and _is_follow_up(texts[0]):
        if (prompt := next(earlier, None)) is None:
            break
        texts.insert(0, prompt.text)
    return "\n\n".join(filter(None, texts))


def _is_follow_up(text: str) -> bool:
    return len(text) <= _FEW_CHARS and len(text.split()) <= FEW_WORDS and not text.startswith("/")


def _own_prompt(event: Event) -> Prompt | None:
    return event.step if isinstance(event.step, Prompt) and not event.by_subagent else None


def _events(rows: Iterable[list[Event]]) -> Iterator[Event]:
    for events in rows:
        yield from reversed(events)
