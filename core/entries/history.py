"""What has been said about an entry, and the state that follows from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from core.entries.model import Outcome, Void

SIGNAL_VALUES = {Outcome.POSITIVE: 1, Outcome.NEGATIVE: -1, Outcome.NEUTRAL: 0}


class Act(StrEnum):
    LABEL = "label"
    VOID = "void"
    LATER = "later"  # Its value is the new due time.
    SKIP = "skip"
    NOTE = "note"
    UNDO = "undo"  # Cancels the latest of the first four that still stands.
    UNNOTE = "unnote"  # Its value is the id of the note that it removes.
    WINDOW = "window"  # Its value is the days that were chosen, or none if a surface brought them.
    REWORDED = "reworded"  # By the agent, so the window has started again.


@dataclass(frozen=True)
class Review:
    id: int
    action: Act
    value: str
    at: datetime
    reviewer: str
    round_id: int | None
    step: str | None = None  # Shared by all that one tap or message wrote.
    revision: int = 0  # The entry's, once this was written.


@dataclass(frozen=True)
class State:
    due_at: datetime
    outcome: Outcome | None = None
    outcome_marked_at: datetime | None = None
    void: Void | None = None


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
    return acts


def standing_notes(reviews: Sequence[Review]) -> list[Review]:
    removed = {int(review.value) for review in reviews if review.action is Act.UNNOTE}
    return [r for r in reviews if r.action is Act.NOTE and r.id not in removed]


def state_after(reviews: Iterable[Review], first_due: datetime) -> State:
    state = State(first_due)
    for review in standing(reviews):
        match review.action:
            case Act.LABEL:
                state = State(state.due_at, Outcome(review.value), review.at)
            case Act.VOID:
                state = State(state.due_at, void=Void(review.value))
            case Act.LATER:
                state = State(datetime.fromisoformat(review.value))
    return state
