"""Carrying out approved decisions, on the machine that holds the files."""

import os
import re
from collections.abc import Container, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.artifacts import catalog, registry, snapshots
from core.artifacts.bundle import Bundle
from core.artifacts.fingerprint import SKILL_FILE, short
from core.artifacts.model import REGISTRY, Artifact, check_name
from core.artifacts.project import project_at
from core.artifacts.publish import publish
from core.artifacts.survey import read_copy
from core.errors import LedgerUnavailableError, OutcomeError
from core.files import locked, real_path
from core.ratchet import journal, swap
from core.ratchet.model import Action, Change, Execution, Record
from core.store.tables import revisions

_SHELF = re.compile(rf"\.[^/]*[^/.]/skills|{re.escape(REGISTRY)}")


def carry_out(app: App) -> int:
    """Finish every decision that waits for this machine, and return how many there were.

    Each copy is changed only if it still holds the text that was judged, and one that has its new
    text already is passed over. So a run that crashed half-way is completed by the next.
    """
    with locked(app.home.lock_file("skills")):
        ours = _waiting_here(app)
        for record, artifact, root in ours:
            execution, detail = _attempt(app, record, artifact, root)
            with app.ledger.write() as db:
                journal.settle(db, record, execution, detail)
    for root in {root for _, _, root in ours if _is_registered(app, root)}:
        publish(app, project_at(root))
    return len(ours)


def _waiting_here(app: App) -> list[tuple[Record, Artifact, Path]]:
    with app.ledger.read() as db:
        holders = catalog.all_checkouts(db)
        return [
            (record, catalog.get(db, record.artifact_id), Path(holder.root))
            for record in journal.pending(db)
            if (holder := holders.get(record.checkout_id or 0))
            if holder.machine_id == app.home.machine_id
        ]


def _is_registered(app: App, root: Path) -> bool:
    return root == app.home.user or root in registry.roots(app.home)


def _attempt(app: App, record: Record, artifact: Artifact, root: Path) -> tuple[Execution, str]:
    if record.action is Action.UNDO and not root.exists():  # Such as a worktree, since removed.
        return Execution.APPLIED, f"{root} is gone, so only the status changed."
    try:
        if not _is_registered(app, root) or not root.is_dir():
            raise OutcomeError("The project's folder is gone, or this machine never registered it.")
        spared = _spared(record, artifact, root)
        _change_files(app, record, artifact, root, spared)
    except LedgerUnavailableError:
        raise
    except OutcomeError as refusal:
        return Execution.REFUSED, str(refusal)
    except OSError as error:
        return Execution.REFUSED, f"The files could not be written: {error.strerror}."
    return Execution.APPLIED, " ".join(f"{folder} stays: {why}." for folder, why in spared.items())


def _spared(record: Record, artifact: Artifact, root: Path) -> dict[str, str]:
    """The copies that are due for removal and have since become the user's, and why."""
    due = [
        change.folder
        for change in record.changes
        if change.after is None and os.path.lexists(root / change.folder)
    ]
    spared = {folder: "it is a link now" for folder in due if (root / folder).is_symlink()}
    going = [folder for folder in due if folder not in spared]
    left = {real_path(root / folder) for folder in artifact.placement.copies}
    left -= {real_path(root / folder) for folder in going}
    if going and not any(os.path.exists(folder / SKILL_FILE) for folder in left):
        kept = real_path(root / going[0])  # Linked shelves can give it several names.
        spared |= {f: "it is the only copy" for f in going if real_path(root / f) == kept}
    return spared


def _change_files(
    app: App, record: Record, artifact: Artifact, root: Path, spared: Container[str]
) -> None:
    steps = []
    for change in record.changes:
        if change.folder in spared:
            continue
        folder = _skill_folder(root, change, artifact)
        swap.recover(folder)
        old = read_copy(root, change.folder) if os.path.lexists(folder) else None
        found = old.revision.fingerprint if old else None
        if found not in {change.before, change.after}:
            raise OutcomeError(f"{change.folder} has changed since it was judged.")
        if found != change.after:
            new = _text(app, artifact, root, change.after) if change.after else None
            steps.append((folder, old, new))
    _require_judged_text(record, artifact, root)
    for _, old, _ in steps:
        if old:
            snapshots.keep(app.home, old)
    _swap_all(steps)


def _swap_all(steps: Iterable[tuple[Path, Bundle | None, Bundle | None]]) -> None:
    """If one copy cannot be written, those before it are put back."""
    with ExitStack() as unless_all_succeed:
        for folder, old, new in steps:
            swap.replace_folder(folder, old, new)
            unless_all_succeed.callback(swap.replace_folder, folder, new, old)
        unless_all_succeed.pop_all()


def _skill_folder(root: Path, change: Change, artifact: Artifact) -> Path:
    """The ledger may be shared, so a folder that it names is checked before it is touched."""
    shelf, _, name = change.folder.rpartition("/")
    folder = real_path(root / change.folder)
    inside = root in folder.parents
    if not (_SHELF.fullmatch(shelf) and name == check_name(artifact.name) and inside):
        raise OutcomeError(f"{change.folder!r} is not a skill folder of this project.")
    return folder


def _require_judged_text(record: Record, artifact: Artifact, root: Path) -> None:
    """An install does not spread a text that its author has since edited away or deleted."""
    if record.action is Action.INSTALL and not _live(artifact, root, record.fingerprint):
        raise OutcomeError(f"{artifact.name} has changed since it was judged.")


def _live(artifact: Artifact, root: Path, fingerprint: str | None) -> Bundle | None:
    for folder in artifact.placement.copies:
        with suppress(OutcomeError, OSError):
            if (bundle := read_copy(root, folder)).revision.fingerprint == fingerprint:
                return bundle
    return None


def _text(app: App, artifact: Artifact, root: Path, fingerprint: str) -> Bundle:
    """A copy on disk comes first: it has today's file modes, which no fingerprint covers."""
    if bundle := _live(artifact, root, fingerprint):
        return bundle
    snapshot = snapshots.local(app.home, fingerprint)
    if snapshot is None:
        query = sa.select(revisions.c.snapshot)
        with app.ledger.read() as db:
            snapshot = db.scalar(query.filter_by(artifact_id=artifact.id, fingerprint=fingerprint))
    if snapshot is None:
        raise OutcomeError(f"This machine has no snapshot of text {short(fingerprint)}.")
    return snapshots.unpack(snapshot, fingerprint)
