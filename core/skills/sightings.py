"""Bringing the ledger in line with what one clone was just seen to hold."""

from collections.abc import Mapping
from dataclasses import replace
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
            if leader := None if before else held[artifact.id].get(artifact.checkout_id or 0):
                _add_older_copies(db, app, artifact, sighting, leader.modified)
            placement = before.placement if before else Placement()
            _add_copies(db, app, artifact, root, sighting, placement, known[artifact.id])
    aliases.examine(db, app.home, in_reach)


def _add_older_copies(
    db: sa.Connection, app: App, artifact: Artifact, sighting: Sighting, than: float
) -> None:
    """What a clone of an old branch shows at first sight is no edit of the current text."""
    for folder, written in sighting.modified.items():
        if written <= than:
            at = datetime.fromtimestamp(max(written, 0), UTC)
            texts.add_past(db, app.home, artifact.id, sighting.copies[folder], at)


def _add_copies(
    db: sa.Connection,
    app: App,
    artifact: Artifact,
    root: Path,
    sighting: Sighting,
    before: Placement,
    known: list[Text],
) -> None:
    by_name, is_card = texts.by_name(known), sighting.kind is Kind.CARD
    for folder in sorted(sighting.copies, key=lambda folder: sighting.modified.get(folder, 0)):
        hashes, earlier = sighting.copies[folder], before.copies.get(folder)
        if text := by_name.get(hashes.fingerprint):
            if not is_card and app.home.machine_id not in text.kept_by:
                texts.add(db, app.home, artifact.id, hashes, app.now(), None)
            continue
        edited = before.exact.get(folder, earlier)
        if earlier and edited and not is_card:  # The only change may be in what git ignores.
            for name in dict.fromkeys((earlier, edited)):
                aliases.restate(db, app.home, artifact.id, name, root / folder)
        texts.add(db, app.home, artifact.id, hashes, app.now(), edited or artifact.fingerprint)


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
