"""Storing new entries and drafts, each once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.model import Entry
from core.errors import OutcomeError
from core.intake import crediting, drafts
from core.intake.model import Credit, NewEntry
from core.intake.pasted import with_pasted_drafts
from core.review import windows
from core.review.critic import critic_columns
from core.skills import catalog
from core.skills.publish import Workplace
from core.store.tables import entries
from core.threads import joining
from core.threads.joining import Arrival


def store_turn(
    app: App, offered: Sequence[NewEntry], place: Workplace, loaded: Sequence[Credit]
) -> list[Entry]:
    """Store an agent's turn. Returns the entries that it started: none, if it was stored before."""
    with app.ledger.write() as db:
        stored = drafts.stored_in(db, {entry.key for entry in offered})
        unstored = [_authored(app, entry) for entry in offered if entry.draft not in stored]
        if not unstored:
            return []
        credit = crediting.TurnCredit(db, app, place, loaded, unstored[0].timestamp)
        starting = []
        for entry in with_pasted_drafts(db, unstored):
            if entry_id := drafts.open_entry_of(db, entry.rewords):
                credit.give(entry_id)
                credit.fall_back(entry_id)
                drafts.reword(db, entry_id, entry)
            else:
                starting.append(entry)
        ids = _insert(db, starting, place.checkout.scope_id, {})
        arrivals = []
        for entry in starting:
            entry_id = ids[entry.draft.key]
            heir_of = entry.rewords or (None if credit.skills else entry.step_of or entry.follows)
            credit.give(entry_id, drafts.entry_of(db, heir_of))
            arrivals.append(Arrival(entry_id, entry.follows_up, drafts.entry_of(db, entry.step_of)))
        drafts.mark_batch(db, unstored[0].key)
        joining.place(db, app, arrivals)
        for arrival in arrivals:
            credit.fall_back(arrival.entry_id)
        return loading.load(db, list(ids.values()))


def still_unstored(app: App, session: Sequence[NewEntry]) -> list[NewEntry]:
    """Of a past session's drafts, oldest first, those that the ledger does not have in any form.

    The hook may have come in midway, and made an entry of what was only a rewording.
    """
    with app.ledger.read() as db:
        turns = {draft.turn for draft in drafts.stored_in(db, {entry.key for entry in session})}
        turns |= drafts.stored_by_a_fork(db, session)
    superseded, unstored = set(), []
    for entry in reversed(session):
        if entry.key in turns or entry.draft in superseded:
            superseded.add(entry.rewords)
        else:
            unstored.append(entry)
    return unstored[::-1]


def add(
    app: App, entry: NewEntry, place: Workplace | None = None, skills: Sequence[str] = ()
) -> Entry:
    """Store an entry made by hand, crediting the named skills' present text.

    If its key is known, its message was edited, and the entry takes the new text.
    """
    if not entry.summary.strip():
        raise OutcomeError("An entry needs some text.")
    scope_id, scope_ids = (place.checkout.scope_id, place.scope_ids) if place else (None, None)
    with app.ledger.write() as db:
        named = [catalog.named(db, name, scope_ids)[0] for name in skills]
        if entry_id := insert(db, [_authored(app, entry)], scope_id).get(entry.key):
            here = [place.as_here(artifact) if place else artifact for artifact in named]
            crediting.link(db, entry_id, {artifact.id: artifact.stamp for artifact in here})
        else:
            drafts.amend(db, entry_id := ids_by_key(db, [entry.key])[entry.key], entry)
        return loading.get(db, entry_id)


def insert(
    db: sa.Connection,
    offered: Sequence[NewEntry],
    scope_id: int | None,
    refs: dict[str, str] | None = None,
) -> dict[str, int]:
    """Returns the ids of those that were new, by key. `refs` are kept where they are free."""
    known = ids_by_key(db, [entry.key for entry in offered])
    new = [entry for entry in offered if entry.key not in known]
    return _insert(db, new, scope_id, refs or {})


def ids_by_key(db: sa.Connection, keys: Sequence[str]) -> dict[str, int]:
    query = sa.select(entries.c.key, entries.c.id).where(entries.c.key.in_(keys))
    return {row.key: row.id for row in db.execute(query.order_by(entries.c.id))}


def _insert(
    db: sa.Connection,
    new: Sequence[NewEntry],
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
        for entry in new
    ]
    db.execute(entries.insert(), rows)
    ids = ids_by_key(db, [entry.draft.key for entry in new])
    drafts.append(db, [(ids[entry.draft.key], entry) for entry in new])
    return ids


def _authored(app: App, entry: NewEntry) -> NewEntry:
    owner, machine_id = app.author
    return replace(entry, owner=entry.owner or owner, machine_id=machine_id)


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
    stored = {name: value for name, value in vars(entry).items() if name in entries.c}
    critic = critic_columns(entry.critic_verdict)
    return stored | {
        "key": entry.draft.key,
        "verdict": critic["verdict"],
        "prediction": entry.prediction or critic["prediction"],
        "expected_outcome_window_days": window_days,
        "due_at": entry.timestamp + timedelta(days=window_days),
        "revision": 0,
    }
