"""What each clone of a project holds, and which of them has the current text."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from core.skills import catalog, texts
from core.skills.model import Artifact, Checkout, Placement
from core.skills.standing import Standing
from core.skills.texts import Text
from core.snapshots.fingerprint import UNKNOWN_TEXT
from core.store.tables import checkouts, holdings
from core.text import clean


class Holding(NamedTuple):
    """What one clone last reported of one artifact."""

    checkout_id: int
    placement: Placement
    modified: float = 0  # When its text was written or committed, as Unix time.


class Clone(NamedTuple):
    checkout: Checkout
    fingerprint: str | None
    behind: bool  # It has another version than the current one.


def of_artifact(db: sa.Connection, artifact: Artifact) -> list[Clone]:
    """The clones that have its files."""
    places, known = catalog.all_checkouts(db), texts.of_artifact(db, artifact.id)
    return [
        Clone(places[checkout_id], placement.text, is_behind(artifact, placement, known))
        for checkout_id, placement, _ in load(db, [artifact.id])[artifact.id].values()
    ]


def on_machine(db: sa.Connection, machine_id: str) -> list[Checkout]:
    """Those that last reported holding something."""
    holders = checkouts.select().where(checkouts.c.id.in_(sa.select(holdings.c.checkout_id)))
    rows = db.execute(holders.filter_by(machine_id=machine_id))
    return [Checkout(**row._mapping) for row in rows]


def reported_copies(db: sa.Connection, machine_id: str, root: Path) -> set[tuple[str, str]]:
    """Each folder that a clone last reported, with the fingerprint of its very files."""
    query = sa.select(holdings.c.placement).join(checkouts)
    stored = db.scalars(query.filter_by(machine_id=machine_id, root=clean(str(root))))
    placements = map(Placement.from_json, stored)
    return {copy for one in placements for copy in {**one.copies, **one.exact}.items()}


def is_behind(artifact: Artifact, placement: Placement, known: Sequence[Text]) -> bool:
    """Two clones with a minor edit between them, such as a saved output, are level."""
    if artifact.missing or placement.text in {None, UNKNOWN_TEXT}:
        return False
    return _origin(known, placement.text) != _origin(known, artifact.fingerprint)


def as_held(artifact: Artifact, holding: Holding | None, known: Sequence[Text]) -> Artifact:
    """The artifact as one clone has it. Without a text there, the last one stays on record."""
    checkout_id, placement, _ = holding or (artifact.checkout_id, Placement(), 0)
    held = replace(artifact, missing=True, checkout_id=checkout_id, placement=placement)
    if text := texts.by_name(known).get(placement.text or ""):
        other_names = text.names - set(text.hashes.names)
        return replace(held, missing=False, hashes=text.hashes, other_names=other_names)
    return held


def load(db: sa.Connection, ids: Collection[int]) -> dict[int, dict[int, Holding]]:
    """By artifact and then by clone. Fingerprints are those that the texts have now."""
    aliases = texts.aliases(db, ids)
    query = holdings.select().where(holdings.c.artifact_id.in_(ids))
    found: dict[int, dict[int, Holding]] = defaultdict(dict)
    for row in db.execute(query.order_by(holdings.c.checkout_id)):
        placement, names = Placement.from_json(row.placement), aliases[row.artifact_id]
        copies = {folder: names.get(text, text) for folder, text in placement.copies.items()}
        holding = Holding(row.checkout_id, replace(placement, copies=copies), row.modified)
        found[row.artifact_id][row.checkout_id] = holding
    return found


def store(db: sa.Connection, artifact_id: int, holding: Holding) -> None:
    identity = {"artifact_id": artifact_id, "checkout_id": holding.checkout_id}
    db.execute(holdings.delete().filter_by(**identity))
    if holding.placement.text:
        values = {"placement": asdict(holding.placement), "modified": holding.modified}
        db.execute(holdings.insert().values(**identity, **values))


@dataclass(frozen=True, kw_only=True)
class Look:
    """One clone's report, beside what was known. The current text moves only when files do."""

    artifact: Artifact
    now: Holding
    before: dict[int, Holding]  # Of every clone.
    known: Sequence[Text]
    standing: Standing
    is_visit: bool  # Someone is at work there, so of clones that are level it is the handiest.

    def leader(self) -> Holding | None:
        """The clone whose files count from now on, or None if that stays another."""
        artifact, text = self.artifact, self.now.placement.text
        is_vacant = self._is_leader or (artifact.missing and not artifact.unranked)
        if text and text == self._current:
            return self.now if is_vacant or self.is_visit else None
        if text and self._moves_on(text):
            return self.now
        return self._successor() if is_vacant else None

    @property
    def _is_leader(self) -> bool:
        return self.artifact.checkout_id in {self.now.checkout_id, None}

    @property
    def _current(self) -> str | None:
        return UNKNOWN_TEXT if self.artifact.unranked else self.artifact.fingerprint

    def _moves_on(self, text: str) -> bool:
        if self.standing.is_withdrawn_from(self.now.checkout_id, text):
            return False
        if self._is_leader:
            return True
        if (before := self.before.get(self.now.checkout_id)) is None:
            # With no earlier look to compare, only the dates tell new from stale.
            leader = self.before.get(self.artifact.checkout_id or 0)
            is_newer = self._is_new(text) or self._age(text) > self._age(self._current)
            return is_newer and (leader is None or self.now.modified > leader.modified)
        if before.placement.copies == self.now.placement.copies:
            return False
        return before.placement.text == self._current or self._is_new(text)

    def _is_new(self, text: str) -> bool:
        """It was never current, and is more than a minor edit of a version that was left."""
        found = texts.by_name(self.known).get(text)
        origins = {text, _origin(self.known, self._current)}
        return bool(
            found and not (found.seen or found.is_past) and _origin(self.known, text) in origins
        )

    def _age(self, text: str | None) -> int:
        return next((place for place, t in enumerate(self.known) if text in t.names), -1)

    def _successor(self) -> Holding:
        """Another clone with the current text, or failing that the one with the newest."""

        def merit(holding: Holding) -> tuple[bool, bool, int]:
            text = holding.placement.text
            is_wanted = not self.standing.is_withdrawn_from(holding.checkout_id, text)
            return text == self._current, is_wanted, self._age(text)

        everyone = (self.before | {self.now.checkout_id: self.now}).values()
        return max((h for h in everyone if h.placement.text), key=merit, default=self.now)


def _origin(known: Sequence[Text], fingerprint: str | None) -> str | None:
    """The text that began its version."""
    parents = {text.fingerprint: text.parent for text in known if text.minor}
    while fingerprint in parents:
        fingerprint = parents.pop(fingerprint)
    return fingerprint
