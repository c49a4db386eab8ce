"""Walking back through a transcript to the prompt that began the turn."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from core.transcripts.steps import (
    Change,
    Ended,
    Event,
    Interrupted,
    Launched,
    LoadedSkill,
    Prompt,
    Reported,
    Rewound,
    Said,
    ToolCall,
    Woken,
)
from hook.reading.work import Stretch

FEW_WORDS = 5
_FEW_CHARS = 40  # For scripts that put no spaces between words.
_MAX_EARLIER_PROMPTS = 3
_MAX_TURN_ROWS = 50_000
_MAX_EARLIER_ROWS = 500

_Deed = TypeVar("_Deed")


class _Prompted(NamedTuple):
    """From one prompt of the user to the next."""

    prompt: Prompt | None  # None if its row is lost.
    started_at: float | None
    work: Stretch

    @property
    def words(self) -> str:
        asked = self.prompt.text if self.prompt else ""
        return "\n\n".join(filter(None, (asked, *reversed(self.work.added))))


class _Wake(NamedTuple):
    """The end of a background task, and what the agent did after hearing of it."""

    id: str
    call: str
    at: float | None
    work: Stretch


class Walk:
    """What one turn did. Rows come newest first, each as the list of its events.

    `continued` says that another hook sent the agent back to work after it had stopped.
    """

    def __init__(self, fired_at: float, continued: bool = False) -> None:
        self.fired_at = fired_at
        self.work = Stretch()
        self.prompt: Prompt | None = None
        self.words = ""  # Of this turn alone.
        self.request = ""
        self.started_at: float | None = None
        self.worked_since: float | None = None  # Earlier, if it took up interrupted work.
        self.next_prompt_at: float | None = None
        self.rewound: list[str] = []  # The prompts that the user went back over, just before.
        self._continued = continued
        self._actors: set[bool] = set()
        self._delegated: list[tuple[float, str]] = []

    @property
    def saw_only_subagents(self) -> bool:
        return self._actors == {True}

    @property
    def reply(self) -> str:
        return self.work.last_message

    @property
    def model(self) -> str:
        return self.work.model

    @property
    def long_messages(self) -> list[str]:
        return self.work.long_messages

    @property
    def skills(self) -> tuple[LoadedSkill, ...]:
        """Each folder once, with the last text that was given for it."""
        by_folder: dict[str, LoadedSkill] = {}
        for name, folder, text in reversed(self.work.loaded):
            text = text or (by_folder[folder].text if folder in by_folder else None)
            by_folder[folder] = LoadedSkill(self.work.invoked.get(name, name), folder, text)
        return tuple(by_folder.values())

    @property
    def changes(self) -> list[Change]:
        return _oldest_first(self.work.changes)

    @property
    def calls(self) -> list[ToolCall]:
        return _oldest_first(self.work.calls)

    @property
    def delegated(self) -> list[str]:
        return _oldest_first(self._delegated)

    def read_agent(self, rows: Iterator[list[Event]]) -> None:
        events = self._until_hook(_events(rows, _MAX_TURN_ROWS))
        own, wake = self._read_own(events)
        if wake and wake.call not in own.work.launched and (resumed := _resumed(wake, events)):
            self._take(resumed)
            return
        self._take(own)
        if own.prompt:
            self._look_back(rows)

    def read_subagent(
        self, rows: Iterator[list[Event]], since: float, has_reported: bool = False
    ) -> None:
        """It may be busy for an earlier turn, so only the briefs that it got since then count.

        If it `has_reported` to this turn, so does its last brief, however old.
        """
        runs, last_at = [Stretch()], None
        for event in _events(rows, _MAX_TURN_ROWS):
            if self._is_late(event):
                continue
            if (event.at or math.inf) < since and not (has_reported and len(runs) == 1):
                runs.pop()
                break
            if isinstance(event.step, Prompt):
                runs.append(Stretch())
            else:
                runs[-1].note(event._replace(by_subagent=False))
                last_at = last_at or event.at
        else:
            del runs[max(len(runs) - 1, 1) :]  # What precedes its first brief is inherited.
        for run in runs:
            self.work.take_deeds(run)
            self.work.take_skills(run)
        if runs and runs[0].last_message:
            self._delegated.append((last_at or math.inf, runs[0].last_message))

    def _read_own(self, events: Iterator[Event]) -> tuple[_Prompted, _Wake | None]:
        work, wake = Stretch(), None
        may_have_stopped = True
        for event in events:
            self._actors.add(event.by_subagent)
            match None if event.by_subagent else event.step:
                case Said() | Launched():
                    may_have_stopped = False
                case Prompt() as prompt:
                    return _Prompted(prompt, event.at, work), wake
                case Ended() if not (may_have_stopped or self._continued):
                    break  # This is another turn's end, so our prompt's row is lost.
                case Woken(key, call):
                    may_have_stopped = True
                    if call and not wake:
                        wake = _Wake(key, call, event.at, work.copy())
            work.note(event)
        return _Prompted(None, None, work), wake

    def _take(self, own: _Prompted) -> None:
        self.prompt, self.work = own.prompt, own.work
        self.words = self.request = own.words
        self.started_at = self.worked_since = own.started_at

    def _look_back(self, rows: Iterator[list[Event]]) -> None:
        """For work that was interrupted, and for what "yes" or "make it shorter" refers to."""
        texts, is_unbroken = [self.words], True
        while len(texts) <= _MAX_EARLIER_PROMPTS:
            ending = _ending(rows)
            if len(texts) == 1:
                self.rewound = [step.id for _, step, _ in ending if isinstance(step, Rewound)]
            if all(map(is_note, ending)):
                break
            is_unbroken &= any(isinstance(event.step, Interrupted) for event in ending)
            if not (is_unbroken or _is_follow_up(texts[0])):
                break
            rest = _events(rows, _MAX_TURN_ROWS if is_unbroken else _MAX_EARLIER_ROWS)
            if (earlier := next(_by_prompt(chain(ending, rest)), None)) is None:
                break
            texts.insert(0, earlier.words)
            if is_unbroken:
                self._take_up(earlier)
        self.request = "\n\n".join(filter(None, texts))

    def _take_up(self, interrupted: _Prompted) -> None:
        """A user who broke in and got another skill did not want the first."""
        self.worked_since = interrupted.started_at
        self.work.take_deeds(interrupted.work)
        if not self.work.loaded and not self.work.opened:
            self.work.take_skills(interrupted.work)

    def _until_hook(self, events: Iterator[Event]) -> Iterator[Event]:
        for event in events:
            if not self._is_late(event):
                yield event
            elif isinstance(event.step, Prompt) and not event.by_subagent:
                self.next_prompt_at = event.at

    def _is_late(self, event: Event) -> bool:
        return event.at is not None and event.at > self.fired_at


def earlier_prompts(rows: Iterable[list[Event]], fired_at: float) -> Iterator[str]:
    """The user's words in each turn before the one that had ended by then, newest first."""
    events = (event for event in _events(rows, _MAX_TURN_ROWS) if (event.at or 0) <= fired_at)
    return (stretch.words for stretch in islice(_by_prompt(events), 1, None))


def _resumed(wake: _Wake, events: Iterator[Event]) -> _Prompted | None:
    """An earlier turn launched the task, so this is that turn's work going on."""
    launcher = next((s for s in _by_prompt(events) if wake.call in s.work.launched), None)
    if launcher is None:
        return None
    wake.work.take_skills(launcher.work)
    return _Prompted(Prompt(wake.id, launcher.words), wake.at, wake.work)


def _ending(rows: Iterable[list[Event]]) -> list[Event]:
    """A stretch's last events, back to one that is more than a note."""
    ending: list[Event] = []
    for events in islice(rows, _MAX_TURN_ROWS):
        ending += reversed(events)
        if not all(is_note(event) for event in events):
            break
    return ending


def is_note(event: Event) -> bool:
    match event.step:
        case Woken() | Reported() | Ended() | Rewound() | Said(""):
            return True
    return event.by_subagent


def _by_prompt(events: Iterator[Event]) -> Iterator[_Prompted]:
    work = Stretch()
    for event in events:
        if isinstance(event.step, Prompt) and not event.by_subagent:
            yield _Prompted(event.step, event.at, work)
            work = Stretch()
        else:
            work.note(event)


def _is_follow_up(text: str) -> bool:
    return len(text) <= _FEW_CHARS and len(text.split()) <= FEW_WORDS and not text.startswith("/")


def _oldest_first(deeds: list[tuple[float, _Deed]]) -> list[_Deed]:
    """With the subagents' deeds in their places."""
    in_file_order = reversed(deeds)  # It decides between deeds of the same moment.
    return [deed for _, deed in sorted(in_file_order, key=lambda pair: pair[0])]


def _events(rows: Iterable[list[Event]], limit: int) -> Iterator[Event]:
    for events in islice(rows, limit):
        yield from reversed(events)
