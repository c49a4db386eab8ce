"""A turn's drafts as they wait in the spool: masked, fingerprinted, and ready to store."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from core.app import App
from core.drafts.model import Draft, DraftId
from core.entries.model import Entry, Origin
from core.intake import storing
from core.intake.composing import made_safe
from core.intake.model import Credit, NewEntry
from core.projects.identity import Project
from core.scoring.context import turn_context
from core.skills.publish import Workplace
from core.transcripts.turn import Turn
from core.upgrade.spool import in_present_form
from hook.critic.session_log import Awaiting


@dataclass(frozen=True, kw_only=True)
class SpooledTurn:
    version: Literal[3] = 3
    project: Project
    awaiting: Awaiting
    entries: tuple[NewEntry, ...]
    credits: tuple[Credit, ...] = ()

    def pack(self) -> bytes:
        """Pydantic's own JSON cannot hold a path that is not UTF-8."""
        return json.dumps(_SPOOLED.dump_python(self), default=str).encode()


_SPOOLED = TypeAdapter(SpooledTurn)


def unpack(file: Path) -> SpooledTurn:
    return _SPOOLED.validate_python(in_present_form(json.loads(file.read_bytes())))


def store(app: App, turn: SpooledTurn, place: Workplace) -> list[Entry]:
    """Returns the entries that it started: none, if it was stored before."""
    return storing.store_turn(app, turn.entries, place, turn.credits)


def unstored(app: App, session: Sequence[SpooledTurn]) -> list[SpooledTurn]:
    """One session's turns, without what the hook or an earlier backfill has stored of them."""
    offered = [entry for turn in session for entry in turn.entries]
    missing = {entry.draft for entry in storing.still_unstored(app, offered)}
    kept = ((turn, tuple(one for one in turn.entries if one.draft in missing)) for turn in session)
    return [replace(turn, entries=entries) for turn, entries in kept if entries]


def new_entry(
    turn: Turn, at: float, project: Project, draft: Draft, ids: Sequence[DraftId]
) -> NewEntry:
    """`ids` are those of the turn's drafts so far, with this one's last."""
    message, assessment, draft_id = draft.message, draft.assessment, ids[-1]
    ours = {"classifier": "built-in", "probability": round(assessment.probability, 3)}
    entry = NewEntry(
        key=draft_id.turn,
        position=draft_id.position,
        origin=Origin.HOOK,
        timestamp=datetime.fromtimestamp(at, UTC),
        surface=assessment.surface,
        summary="",
        request=turn.request,
        output=message.text,
        prediction=message.prediction,
        probability=message.probability,
        recipient=message.recipient,
        session_id=turn.session_id,
        stake_signals=assessment.reasons,
        classifier_metadata=draft.stake or ours,
        context=turn_context(turn.harness, turn.model),
        rewords=draft.rewords and draft.rewords.id,
        correction=draft.correction,
        follows=draft.follows and draft.follows.id,
        follows_up=draft.follows_up,
        step_of=None if draft.step_of is None else ids[draft.step_of],
        extra={"saved_to": str(project.root / message.path)} if message.path else {},
    )
    return made_safe(entry)
