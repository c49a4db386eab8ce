"""What a person has said about an entry, and the state that follows from it."""

from collections.abc import Iterable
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
    UNDO = "undo"  # Cancels the latest act that still stands, other than a note.


@dataclass(frozen=True)
class Review:
    id: int
    action: Act
    value: str
    at: datetime
    reviewer: str
    round_id: int | None


@dataclass(frozen=True)
class State:
    due_at: datetime
    outcome: Outcome | None = None
    outcome_marked_at: datetime | None = None
    void: Void | None = None


def standing(reviews: Iterable[Review]) -> list[Review]:
    """The acts that have not been undone, oldest first."""
    acts: list[Review] = []
    for review in reviews:
        if review.action is Act.UNDO:
            del acts[-1:]
        elif review.action is not Act.NOTE:
            acts.append(review)
    return acts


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
