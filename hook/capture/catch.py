"""A turn that is worth keeping, as triage hands it on to be packed."""

from typing import NamedTuple

from core.drafts.model import Draft, DraftId
from core.projects.identity import Project
from core.surfaces import Surface
from core.transcripts.jsonl import Row
from hook.critic.session_log import LogEvent
from hook.reading.turn import Turn


class CaughtDraft(NamedTuple):
    id: DraftId
    draft: Draft
    stake: Row  # The classifier's event: an outside one's, or ours in the same shape.


class Catch(NamedTuple):
    """A high-stakes turn. `output`, `surface` and `stake` are those of its first draft."""

    turn: Turn
    project: Project
    started_at: float
    fired_at: float
    output: str
    surface: Surface
    stake: Row
    events: list[LogEvent]  # What the session log held for the turn when it was read.
    drafts: tuple[CaughtDraft, ...] = ()  # Left out, the output is the only one.
    led_by: str = ""  # The credit of the turns that led to it, as `hook.capture.credit` packs that.


def turn_key(turn: Turn) -> str:
    from hashlib import sha256  # Slow to load, and most turns need no key.

    from core.text import clean

    return "turn:" + sha256(clean(f"{turn.harness}:{turn.turn_id}").encode()).hexdigest()[:32]
