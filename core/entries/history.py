"""What has been said about a thread, and the state that follows from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import takewhile

from core.entries.evidence import Mail
from core.entries.model import Entry, Outcome, Void

SIGNAL_VALUES = {Outcome.POSITIVE: 1, Outcome.NEGATIVE: -1, Outcome.NEUTRAL: 0}
REPLY_STEP = "reply:"  # Begins the step of a note that is somebody's reply.
CONFIRM_STEP = "mail:"  # Begins the step of answers that rest on the mailbox's word.

_DAYS_FOR_A_FOLLOW_UP = 7


class Act(StrEnum):
    LABEL = "label"
    VOID = "void"
    LATER = "later"  # Its value is the new due time.
    SKIP = "skip"
    UNDO = "undo"  # Cancels the latest of the above that still stands.
    NOTE = "note"
    UNNOTE = "unnote"  # Its value is the id of the note that it removes.
    WORTH = "worth"  # Its value is a stored worth, or blank for none.
    WINDOW = "window"  # Its value is the days that were chosen, or none if a surface brought them.
    REWORDED = "reworded"  # By the agent, so the window has started again.
    REOPENED = "reopened"  # Cancels every answer. Its value is the entry whose coming did that.
    REGROUPED = "regrouped"  # Messages came or went, and the answers stand.


REMARKS = (Act.NOTE, Act.UNNOTE)  # These belong to one message, and all others to its thread.


@dataclass(frozen=True)
class Review:
    entry_id: int
    id: int
    action: Act
    value: str
    at: datetime
    reviewer: str
    round_id: int | None = None
    step: str | None = None  # Shared by all that one tap or message wrote.
    revision: int = 0  # The entry's, once this was written.

    @property
    def is_reply(self) -> bool:
        return self.action is Act.NOTE and (self.step or "").startswith(REPLY_STEP)

    @property
    def is_confirmation(self) -> bool:
        return (self.step or "").startswith(CONFIRM_STEP)


@dataclass(frozen=True)
class State:
    due_at: datetime
    outcome: Outcome | None = None
    outcome_marked_at: datetime | None = None
    void: Void | None = None
    worth: str | None = None


@dataclass(frozen=True)
class Thread:
    """A first message and its follow-ups. Most threads have only the first."""

    entries: Sequence[Entry]
    history: Sequence[Review]

    @property
    def first(self) -> Entry:
        return self.entries[0]

    @property
    def latest(self) -> Entry:
        return self.entries[-1]

    @property
    def recipient(self) -> str | None:
        """The fullest form that any of its messages has."""
        return max(filter(None, (entry.recipient for entry in self.entries)), key=len, default=None)

    @property
    def notes(self) -> list[Review]:
        return standing_notes(self.history)

    @property
    def mail(self) -> Mail:
        return Mail.joined(entry.mail for entry in self.entries)

    @property
    def last_act(self) -> Review | None:
        """What Undo would take back."""
        return next(reversed(standing(self.history)), None)

    def entry(self, entry_id: int) -> Entry:
        return next(entry for entry in self.entries if entry.id == entry_id)


def first_due(started_at: datetime, last_message_at: datetime, window_days: int) -> datetime:
    """The first message has had its window, and the last a week, or a window if that is less."""
    for_the_last = timedelta(days=min(window_days, _DAYS_FOR_A_FOLLOW_UP))
    return max(started_at + timedelta(days=window_days), last_message_at + for_the_last)


def standing(reviews: Iterable[Review]) -> list[Review]:
    """The answers that have not been undone, oldest first. A new window overrides Later."""
    acts: list[Review] = []
    for review in reviews:
        match review.action:
            case Act.LABEL | Act.VOID | Act.LATER | Act.SKIP:
                acts.append(review)
            case Act.UNDO:
                del acts[-1:]
            case Act.WINDOW | Act.REWORDED:
                acts = [act for act in acts if act.action is not Act.LATER]
            case Act.REOPENED:
                acts = []
    return acts


def standing_notes(reviews: Sequence[Review]) -> list[Review]:
    """One whose words were erased has none."""
    removed = {int(review.value) for review in reviews if review.action is Act.UNNOTE}
    return [r for r in reviews if r.action is Act.NOTE and r.value and r.id not in removed]


def state_after(reviews: Sequence[Review], due_at: datetime) -> State:
    """A worth shows only while the answer is Positive, and is back when that is."""
    state = State(due_at)
    since_reopened = takewhile(lambda review: review.action is not Act.REOPENED, reversed(reviews))
    worth = next((review.value for review in since_reopened if review.action is Act.WORTH), "")
    for review in standing(reviews):
        match review.action:
            case Act.LABEL:
                won = worth if review.value == Outcome.POSITIVE else ""
                state = State(state.due_at, Outcome(review.value), review.at, worth=won or None)
            case Act.VOID:
                state = State(state.due_at, void=Void(review.value))
            case Act.LATER:
                state = State(datetime.fromisoformat(review.value))
    return state
