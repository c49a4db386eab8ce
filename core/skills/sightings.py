"""Bringing the ledger in line with what one clone was just seen to hold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.skills import aliases, catalog, clones, standing, texts
from core.skills.clones import Holding, Look
from core.skills.model import Artifact, Checkout, Kind, Placement
from core.skills.scan import Sighting
from core.skills.standing import Standing
from core.skills.texts import Text


def report(
    db: sa.Connection,
    app: App,
    checkout: Checkout,
    root: Path,
    sightings: Mapping[str, Sighting],
    *,
    is_visit: bool,
) -> None:
    everything = catalog.in_scopes(db, [checkout.scope_id])
    for name in sorted(sightings.keys() - {artifact.name for artifact in everything}):
        everything.append(catalog.find_or_create(db, checkout.scope_id, name, sightings[name].kind))
    if not everything:
        return
    _add_texts(db, app, checkout, root, sightings, everything)
    everything = catalog.in_scopes(db, [checkout.scope_id])  # A text may have a new name now.
    ids = [artifact.id for artifact in everything]
    held, known = clones.load(db, ids), texts.of_artifacts(db, ids)
    standings = standing.load(db, ids)
    for artifact in everything:
        sighting, its_texts = sightings.get(artifact.name), known[artifact.id]
        if artifact.kind in {Kind.PLUGIN, Kind.INSTRUCTIONS} and sighting is None:
            continue
        its_standing = _by_present_names(standings[artifact.id], its_texts)
        before = held[artifact.id].get(checkout.id)
        look = Look(
            artifact=artifact,
            now=_holding(checkout, sighting, its_texts, its_standing, before),
            before=held[artifact.id],
            known=its_texts,
            standing=its_standing,
            is_visit=is_visit,
        )
        _take_in(db, app, look, sighting.kind if sighting else artifact.kind)


def _take_in(db: sa.Connection, app: App, look: Look, kind: Kind) -> None:
    artifact, checkout_id = look.artifact, look.now.checkout_id
    if look.now != look.before.get(checkout_id, Holding(checkout_id, Placement())):
        clones.store(db, artifact.id, look.now)
    if leader := look.leader():
        led = replace(clones.as_held(artifact, leader, look.known), kind=kind)
        catalog.update(db, artifact, led, app.now())


def _add_texts(
    db: sa.Connection,
    app: App,
    checkout: Checkout,
    root: Path,
    sightings: Mapping[str, Sighting],
    everything: list[Artifact],
) -> None:
    """Old snapshots are restated first, so that an old text is not taken for an edit."""
    folders = {a.id: _first_folder(root, sightings.get(a.name)) for a in everything}
    # An artifact that another clone has waits for that one, whose ignore rules are the right ones.
    in_reach = {
        a.id: folders[a.id]
        for a in everything
        if folders[a.id] or a.checkout_id in {checkout.id, None}
    }
    aliases.examine(db, app.home, in_reach)
    held, known = clones.load(db, list(folders)), texts.of_artifacts(db, list(folders))
    for artifact in everything:
        if sighting := sightings.get(artifact.name):
            before = held[artifact.id].get(checkout.id)
            leader = held[artifact.id].get(artifact.checkout_id or 0)
            finds = _Finds(db, app, artifact, sighting, before, leader)
            finds.add_copies(root, texts.by_name(known[artifact.id]))
    aliases.examine(db, app.home, in_reach)


@dataclass(frozen=True)
class _Finds:
    """The texts that one clone shows of one artifact."""

    db: sa.Connection
    app: App
    artifact: Artifact
    sighting: Sighting
    before: Holding | None  # This clone's last report.
    leader: Holding | None  # That of the clone with the current text.

    def add_copies(self, root: Path, known: Mapping[str, Text]) -> None:
        home, sighting = self.app.home, self.sighting
        for folder in sorted(sighting.copies, key=sighting.modified.__getitem__):
            text = known.get(sighting.copies[folder].fingerprint)
            if text is None:
                self._add(root, folder)
            elif sighting.kind is not Kind.CARD and home.machine_id not in text.kept_by:
                texts.add(self.db, home, self.artifact.id, sighting.copies[folder], None, None)

    def _add(self, root: Path, folder: str) -> None:
        db, home, artifact = self.db, self.app.home, self.artifact
        hashes = self.sighting.copies[folder]
        last = self.before.placement if self.before else Placement()
        edited = last.exact.get(folder, last.copies.get(folder))
        if edited and self.sighting.kind is not Kind.CARD:
            # Perhaps only what git ignores has changed.
            for name in dict.fromkeys((last.copies[folder], edited)):
                aliases.restate(db, home, artifact.id, name, root / folder)
        if self._is_from_an_old_branch(folder):
            at = datetime.fromtimestamp(max(self.sighting.modified[folder], 0), UTC)
            texts.add_past(db, home, artifact.id, hashes, at)
        else:
            texts.add(db, home, artifact.id, hashes, self.app.now(), edited or artifact.fingerprint)

    def _is_from_an_old_branch(self, folder: str) -> bool:
        """A file's own date says so only at a first look. Git's dates are whole seconds."""
        if self.leader is None:
            return False
        written, current = self.sighting.modified[folder], self.leader.modified
        if self.before is None:
            return written <= current
        return folder in self.sighting.committed and written < int(current)


def _first_folder(root: Path, sighting: Sighting | None) -> Path | None:
    return next((root / folder for folder in sighting.copies), None) if sighting else None


def _holding(
    checkout: Checkout,
    sighting: Sighting | None,
    known: list[Text],
    its_standing: Standing,
    before: Holding | None,
) -> Holding:
    if sighting is None:
        return Holding(checkout.id, Placement())
    by_name = texts.by_name(known)
    copies = {f: by_name[found.fingerprint].hashes for f, found in sighting.copies.items()}
    exact = {f: found.fingerprint for f, found in sighting.copies.items() if found != copies[f]}
    written = its_standing.written.get(checkout.id, {})
    placement = replace(sighting, copies=copies).placement(its_standing.promoted, written)
    modified = sighting.modified.get(placement.current or "", 0)
    if before and before.placement.text == placement.text:
        modified = before.modified
    return Holding(checkout.id, replace(placement, exact=exact), modified)


def _by_present_names(stored: Standing, known: list[Text]) -> Standing:
    names = {name: text.fingerprint for name, text in texts.by_name(known).items()}

    def present(name: str | None) -> str | None:
        return names.get(name or "", name)

    return Standing(
        present(stored.promoted),
        {
            clone: {folder: present(text) for folder, text in folders.items()}
            for clone, folders in stored.written.items()
        },
        {names.get(text, text): done for text, done in stored.withdrawn.items()},
    )
