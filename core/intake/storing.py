"""Storing new entries and drafts, each once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.drafts.model import DraftId
from core.entries import loading
from core.entries.model import Entry
from core.errors import OutcomeError
from core.intake import crediting
from core.intake import drafts as _drafts
from core.intake.model import Credit, NewDraft, NewEntry
from core.review import windows
from core.review.critic import critic_columns
from core.review.signalling import credited
from core.skills import catalog
from core.skills.publish import Workplace
from core.skills.usage import SkillUse
from core.store.tables import entries


def capture_turn(
    app: App, drafts: Sequence[NewDraft], place: Workplace, loaded: Sequence[Credit]
) -> list[Entry]:
    """Store an agent's turn. Returns the entries that it started: none, if it was stored before."""
    with app.ledger.write() as db:
        drafts = _drafts.unstored(db, drafts)
        if not drafts:
            return []
        texts = crediting.texts_given(db, app, place, loaded)
        starting = []
        for draft in drafts:
            if entry_id := _drafts.open_entry_of(db, draft.rewords):
                crediting.link(db, entry_id, texts)
                _drafts.reword(db, entry_id, draft)
            else:
                starting.append(draft)
        owned = [(draft.id, _owned(app, draft.entry)) for draft in starting]
        ids = _insert(db, owned, place.checkout.scope_id, {})
        for draft in starting:
            heir_of = _drafts.entry_of(db, draft.rewords or (None if texts else draft.follows))
            inherited = credited(db, heir_of) if heir_of else {}
            crediting.link(db, ids[draft.entry.key], {**inherited, **texts})
        _drafts.mark_batch(db, drafts[0].id.turn)
        return loading.load(db, list(ids.values()))


def capture(
    app: App, entry: NewEntry, place: Workplace, skills: Sequence[SkillUse]
) -> Entry | None:
    """Store a turn that is one message. None if it was stored before."""
    draft, loaded = NewDraft(DraftId(entry.key), entry), [Credit(skill) for skill in skills]
    return next(iter(capture_turn(app, [draft], place, loaded)), None)


def add(
    app: App, entry: NewEntry, place: Workplace | None = None, skills: Sequence[str] = ()
) -> Entry:
    """Store an entry made by hand, crediting the named skills' present text."""
    if not entry.summary.strip():
        raise OutcomeError("An entry needs some text.")
    scope_id, scope_ids = (place.checkout.scope_id, place.scope_ids) if place else (None, None)
    with app.ledger.write() as db:
        named = [catalog.named(db, name, scope_ids)[0] for name in skills]
        if entry_id := insert(db, [_owned(app, entry)], scope_id).get(entry.key):
            here = [place.as_here(artifact) if place else artifact for artifact in named]
            crediting.link(db, entry_id, {artifact.id: artifact.stamp for artifact in here})
        return loading.get(db, ids_by_key(db, [entry.key])[entry.key])


def insert(
    db: sa.Connection,
    offered: Sequence[NewEntry],
    scope_id: int | None,
    refs: dict[str, str] | None = None,
) -> dict[str, int]:
    """Returns the ids of those that were new, by key. `refs` are kept where they are free."""
    known = ids_by_key(db, [entry.key for entry in offered])
    new = [(DraftId(entry.key), entry) for entry in offered if entry.key not in known]
    return _insert(db, new, scope_id, refs or {})


def ids_by_key(db: sa.Connection, keys: Sequence[str]) -> dict[str, int]:
    query = sa.select(entries.c.key, entries.c.id).where(entries.c.key.in_(keys))
    return {row.key: row.id for row in db.execute(query.order_by(entries.c.id))}


def _insert(
    db: sa.Connection,
    new: Sequence[tuple[DraftId, NewEntry]],
    scope_id: int | None,
    refs: Mapping[str, str],
) -> dict[str, int]:
    """Each entry with its first draft."""
    if not new:
        return {}
    days, numbering = windows.current(db), _Numbering(db)
    rows = [
        _row(entry, days[entry.surface] if entry.window_days is None else entry.window_days)
        | numbering.assign(entry, refs.get(entry.key))
        | {"scope_id": scope_id}
        for _, entry in new
    ]
    db.execute(entries.insert(), rows)
    ids = ids_by_key(db, [entry.key for _, entry in new])
    _drafts.append(db, [(ids[entry.key], NewDraft(draft_id, entry)) for draft_id, entry in new])
    return ids


def _owned(app: App, entry: NewEntry) -> NewEntry:
    """In the chat it is the viewer's, and anywhere else this machine's owner's."""
    owner = app.viewer.owner if app.viewer else app.settings.owner
    return replace(entry, owner=entry.owner or owner)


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
