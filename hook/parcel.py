"""A finished entry as it waits in the spool: masked, fingerprinted, and ready to store."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from core.artifacts.fingerprint import sha256
from core.artifacts.project import Project
from core.artifacts.usage import SkillUse, record_use
from core.entries.composing import made_safe
from core.entries.model import NewEntry, Origin
from core.errors import OutcomeError
from core.home import Home
from core.scoring.context import turn_context
from core.secrets import mask
from core.text import clean
from hook import session_log, spool
from hook.errorlog import log_error
from hook.triage import Catch
from hook.verdict_matching import Awaiting, await_verdict


@dataclass(frozen=True, kw_only=True)
class Parcel:
    version: Literal[1] = 1
    entry: NewEntry
    project: Project
    skills: tuple[SkillUse, ...]
    awaiting: Awaiting


_PARCEL = TypeAdapter(Parcel)


def pack(home: Home, catch: Catch) -> bytes:
    turn = catch.turn
    entry = NewEntry(
        key="turn:" + sha256(clean(f"{turn.harness}:{turn.turn_id}"))[:32],
        origin=Origin.HOOK,
        timestamp=datetime.fromtimestamp(catch.fired_at, UTC),
        surface=catch.surface,
        summary="",
        request=turn.request,
        output=catch.output,
        session_id=turn.session_id,
        stake_signals=session_log.matched_rules(catch.stake),
        classifier_metadata=catch.stake,
        context=turn_context(turn.harness, turn.model),
    )
    session = clean(turn.session_id)
    awaiting = await_verdict(entry.key, session, catch.started_at, catch.fired_at, catch.events)
    skills = _skills(home, catch)
    parcel = Parcel(entry=made_safe(entry), project=catch.project, skills=skills, awaiting=awaiting)
    # Pydantic's own JSON cannot hold a path that is not UTF-8.
    return json.dumps(_PARCEL.dump_python(parcel), default=str).encode()


def unpack(file: Path) -> Parcel:
    return _PARCEL.validate_python(json.loads(file.read_bytes()))


def _skills(home: Home, catch: Catch) -> tuple[SkillUse, ...]:
    """A skill that cannot be read loses its credit. The entry is kept."""
    used = []
    for name, folder, _ in catch.turn.skills:
        try:
            used.append(record_use(home, catch.project, name, Path(catch.turn.cwd, folder)))
        except (OutcomeError, OSError, ValueError) as error:
            if spool.is_out_of_space(error):
                raise
            log_error(home, "fingerprint", mask(f"The skill in {folder} gets no credit: {error}"))
    return tuple(used)
