"""Storing new entries, each once."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.artifacts import catalog, publish
from core.artifacts.model import Kind, ScopeKind
from core.artifacts.publish import Workplace
from core.artifacts.usage import SkillUse
from core.entries import queries, windows
from core.entries.critic import critic_columns
from core.entries.model import Entry, NewEntry
from core.errors import OutcomeError
from core.stakes.reasons import WRITTEN_TO_FILE
from core.store.tables import entries, entry_skills


def capture(
    app: App, entry: NewEntry, place: Workplace, skills: Sequence[SkillUse]
) -> Entry | None:
    """Store an agent's turn. None if it was stored before."""
    with app.ledger.write() as db:
        if not skills and _only_saves_a_draft(db, entry):
            return None
        entry_id = insert(db, [entry], place.checkout.scope_id).get(entry.key)
        if entry_id is None:
            return None
        credited = dict(_credit(db, app, place, skill) for skill in skills)
        _link(db, entry_id, credited)
        return queries.get(db, entry_id)


def add(
    app: App, entry: NewEntry, place: Workplace | None = None, skills: Sequence[str] = ()
) -> Entry:
    """Store an entry made by hand, crediting the named skills' present text."""
    if not entry.summary.strip():
        raise OutcomeError("An entry needs some text.")
    scope_id, scope_ids = (place.checkout.scope_id, place.scope_ids) if place else (None, None)
    with app.ledger.write() as db:
        credited = [catalog.named(db, name, scope_ids)[0] for name in skills]
        if entry_id := insert(db, [entry], scope_id).get(entry.key):
            _link(db, entry_id, {artifact.id: artifact.stamp for artifact in credited})
        return queries.get(db, ids_by_key(db, [entry.key])[entry.key])


def insert(
    db: sa.Connection,
    offered: Sequence[NewEntry],
    scope_id: int | None,
    refs: dict[str, str] | None = None,
) -> dict[str, int]:
    """Returns the ids of those that were new, by key. `refs` are kept where they are free."""
    known = ids_by_key(db, [entry.key for entry in offered])
    new = [entry for entry in offered if entry.key not in known]
    if not new:
        return {}
    days, numbering = windows.current(db), _Numbering(db)
    rows = [
        _row(entry, days[entry.surface] if entry.window_days is None else entry.window_days)
        | numbering.assign(entry, (refs or {}).get(entry.key))
        | {"scope_id": scope_id}
        for entry in new
    ]
    db.execute(entries.insert(), rows)
    return ids_by_key(db, [entry.key for entry in new])


def ids_by_key(db: sa.Connection, keys: Sequence[str]) -> dict[str, int]:
    query = sa.select(entries.c.key, entries.c.id).where(entries.c.key.in_(keys))
    return {row.key: row.id for row in db.execute(query)}


def _only_saves_a_draft(db: sa.Connection, entry: NewEntry) -> bool:
    """After "save it", the file holds the very draft that the session's last entry has."""
    if WRITTEN_TO_FILE not in entry.stake_signals:
        return False
    lately = entries.c.timestamp.between(entry.timestamp - timedelta(days=1), entry.timestamp)
    in_session = sa.select(entries.c.output).filter_by(
        origin=entry.origin, session_id=entry.session_id
    )
    shown = db.scalar(in_session.where(lately).order_by(entries.c.timestamp.desc()).limit(1))
    words, shown_words = (
        " ".join(re.findall(r"\w+", text)) for text in (entry.output, shown or "")
    )
    return bool(words) and f" {words} " in f" {shown_words} "


class _Numbering:
    """Hands out refs, `rfb-YYYY-MM-DD-NNN`. The write lock keeps other writers out meanwhile."""

    def __init__(self, db: sa.Connection) -> None:
        self._db = db
        self._highest: dict[str, int] = {}
        self._given: set[tuple[str, int]] = set()

    def assign(self, entry: NewEntry, wanted: str | None) -> dict[str, Any]:
        place = (wanted[4:14], int(wanted[15:])) if wanted else None
        if place is None or not self._is_free(*place):
            day = entry.timestamp.astimezone(UTC).date().isoformat()
            place = day, self._last_of(day) + 1
        day, number = place
        self._highest[day] = max(self._last_of(day), number)
        self._given.add(place)
        return {"ref": f"rfb-{day}-{number:03d}", "ref_day": day, "ref_number": number}

    def _is_free(self, day: str, number: int) -> bool:
        if number > 10**6 or (day, number) in self._given:
            return False
        holder = sa.select(entries.c.id).filter_by(ref_day=day, ref_number=number)
        return number > self._last_of(day) or self._db.scalar(holder) is None

    def _last_of(self, day: str) -> int:
        if day not in self._highest:
            highest = sa.select(sa.func.max(entries.c.ref_number)).filter_by(ref_day=day)
            self._highest[day] = self._db.scalar(highest) or 0
        return self._highest[day]


def _row(entry: NewEntry, window_days: int) -> dict[str, Any]:
    stored = {name: value for name, value in vars(entry).items() if name != "window_days"}
    critic = critic_columns(entry.critic_verdict)
    return stored | {
        "verdict": critic["verdict"],
        "prediction": entry.prediction or critic["prediction"],
        "expected_outcome_window_days": window_days,
        "due_at": entry.timestamp + timedelta(days=window_days),
        "revision": 0,
    }


def _credit(db: sa.Connection, app: App, place: Workplace, skill: SkillUse) -> tuple[int, str]:
    scope_id = {
        ScopeKind.PROJECT: place.checkout.scope_id,
        ScopeKind.HOME: place.home_scope,
        ScopeKind.PLUGINS: place.plugin_scope,
    }[skill.scope]
    artifact = catalog.find_or_create(db, scope_id, skill.name, skill.kind)
    publish.add_revision(db, app.home, artifact.id, skill.revision)
    if artifact.kind is Kind.PLUGIN:  # No survey finds it: its text is the one last loaded.
        seen = replace(artifact, revision=skill.revision, missing=False)
        publish.update(db, artifact, seen, app.now())
    return artifact.id, skill.revision.fingerprint


def _link(db: sa.Connection, entry_id: int, fingerprints: Mapping[int, str | None]) -> None:
    for artifact_id, fingerprint in fingerprints.items():
        link = {"entry_id": entry_id, "artifact_id": artifact_id, "fingerprint": fingerprint}
        db.execute(entry_skills.insert().values(link))
