"""A turn's drafts as they wait in the spool: masked, fingerprinted, and ready to store."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from core.classifier.classify import Assessment
from core.drafts.model import Draft, DraftId, Message
from core.entries.model import Origin
from core.home import Home
from core.intake.composing import made_safe
from core.intake.model import Credit, NewDraft, NewEntry
from core.projects.identity import Project
from core.scoring.context import turn_context
from core.skills.usage import SkillUse
from core.text import clean
from hook.capture.catch import Catch, CaughtDraft, turn_key
from hook.capture.credit import credits_of
from hook.critic import session_log
from hook.critic.verdict_matching import Awaiting, await_verdict


@dataclass(frozen=True, kw_only=True)
class SpooledTurn:
    version: Literal[1, 2] = 2
    entry: NewEntry | None = None  # Version 1 held one entry and its skills.
    skills: tuple[SkillUse, ...] = ()
    project: Project
    awaiting: Awaiting
    drafts: tuple[NewDraft, ...] = ()
    credits: tuple[Credit, ...] = ()


_PARCEL = TypeAdapter(SpooledTurn)


def pack(home: Home, catch: Catch) -> bytes:
    turn, key = catch.turn, turn_key(catch.turn)
    session = clean(turn.session_id)
    parcel = SpooledTurn(
        project=catch.project,
        awaiting=await_verdict(key, session, catch.started_at, catch.fired_at, catch.events),
        drafts=tuple(_new_draft(catch, caught) for caught in catch.drafts or [_sole_draft(catch)]),
        credits=tuple(credits_of(home, catch.project, turn, catch.led_by)),
    )
    # Pydantic's own JSON cannot hold a path that is not UTF-8.
    return json.dumps(_PARCEL.dump_python(parcel), default=str).encode()


def unpack(file: Path) -> SpooledTurn:
    return _PARCEL.validate_python(json.loads(file.read_bytes()))


def _sole_draft(catch: Catch) -> CaughtDraft:
    draft = Draft(Message(catch.output, catch.output), Assessment(True, catch.surface, 1, ()))
    return CaughtDraft(DraftId(turn_key(catch.turn)), draft, catch.stake)


def _new_draft(catch: Catch, caught: CaughtDraft) -> NewDraft:
    turn, (message, assessment, rewords, follows) = catch.turn, caught.draft
    entry = NewEntry(
        key=caught.id.key,
        origin=Origin.HOOK,
        timestamp=datetime.fromtimestamp(catch.fired_at, UTC),
        surface=assessment.surface,
        summary="",
        request=turn.request,
        output=message.text,
        prediction=message.prediction,
        probability=message.probability,
        recipient=message.recipient,
        session_id=turn.session_id,
        stake_signals=session_log.matched_rules(caught.stake),
        classifier_metadata=caught.stake,
        context=turn_context(turn.harness, turn.model),
    )
    return NewDraft(caught.id, made_safe(entry), rewords and rewords.id, follows and follows.id)
