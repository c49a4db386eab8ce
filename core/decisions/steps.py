"""From what a clone owes to a plan for each of its folders. Nothing is changed here."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from core.decisions import changes as _changes
from core.decisions.model import Action, Change
from core.decisions.pending import PendingChange
from core.errors import OutcomeError
from core.files import real_path
from core.home import Home
from core.skills import texts
from core.skills.folders import SkillFolders
from core.skills.model import check_name
from core.skills.scan import read_copy
from core.snapshots import rewriting
from core.snapshots.bundle import Bundle
from core.snapshots.fingerprint import SKILL_FILE, short
from core.snapshots.rewriting import Rewrite
from core.upgrade import swap


class FolderPlan(NamedTuple):
    change: Change  # By the fingerprints of the very files.
    meant: str | None  # The text that the result counts as.
    old: Bundle | None
    rewrite: Rewrite


class Workbench:
    """One artifact's folders in one clone, as they are at this moment."""

    def __init__(self, db: sa.Connection, home: Home, debt: PendingChange, root: Path) -> None:
        self._db, self._home, self._debt, self._root = db, home, debt, root
        self._shelves = SkillFolders.under(root, home)
        self._aliases = texts.aliases(db, [debt.artifact.id])[debt.artifact.id]

    def shows(self, changes: Iterable[Change]) -> bool:
        """Whether they have been made, by a run that did not live to say so."""
        return all(_exact(self._read(change.folder)) == change.after for change in changes)

    def spared(self) -> dict[str, str]:
        """The copies that are due for removal and have since become the user's, and why."""
        root = self._root
        due = [c.folder for c in self._debt.changes if not c.after and self._is_there(c.folder)]
        spared = {folder: "it is a link now" for folder in due if _is_linked(root / folder)}
        going = [folder for folder in due if folder not in spared]
        left = {real_path(root / folder) for folder in self._debt.placement.copies}
        left -= {real_path(root / folder) for folder in going}
        if going and not any(os.path.exists(folder / SKILL_FILE) for folder in left):
            kept = real_path(root / going[0])  # Linked shelves can give it several names.
            spared |= {f: "it is the only copy" for f in going if real_path(root / f) == kept}
        return spared

    def steps(self, changes: Sequence[Change]) -> list[FolderPlan]:
        """A copy is changed only if it still holds the text that was judged."""
        record, steps = self._debt.record, []
        is_undo = record.action is Action.UNDO
        for change in changes:
            old = self._read(change.folder)
            found = self._text(_exact(old))
            if change.after == (_exact(old) if is_undo else found):
                continue
            if found != self._text(change.before):
                way_back = " Any earlier version can still be restored." if is_undo else ""
                raise OutcomeError(f"{change.folder} has changed since it was judged.{way_back}")
            steps.append(self._step(change, old))
        # An install does not spread a text that its author has since edited away or deleted.
        held = {self._text(_exact(bundle)) for bundle in self._live()}
        if record.action is Action.INSTALL and record.fingerprint not in held:
            raise OutcomeError(f"{self._debt.artifact.name} has changed since it was judged.")
        return steps

    def _step(self, change: Change, old: Bundle | None) -> FolderPlan:
        folder = real_path(self._root / change.folder)
        if not all(map(self._shelves.contains, (folder, real_path(folder / SKILL_FILE)))):
            raise OutcomeError(f"{change.folder} is a link that leads outside the project.")
        if old and change.after:
            new = self._bundle(change.after)
            rewrite = rewriting.replacement(folder, old, new, self._outgoing(change, old))
        elif old:
            rewrite = rewriting.removal(folder, old, next(self._live(but=change.folder), None))
        else:
            rewrite = rewriting.creation(folder, self._bundle(change.after or ""))
        made = Change(change.folder, _exact(old), _exact(rewrite.result))
        return FolderPlan(made, self._text(change.after), old, rewrite)

    def _outgoing(self, change: Change, old: Bundle) -> list[str]:
        known = texts.of_artifact(self._db, self._debt.artifact.id)
        text = _changes.outgoing(self._debt.record.action, change, self._debt.history, known)
        bundle = text and texts.bundle_of(self._db, self._home, self._debt.artifact.id, text)
        return sorted(dict(old.contents.items() & bundle.contents.items())) if bundle else []

    def _bundle(self, fingerprint: str) -> Bundle:
        """A copy on disk comes first: it has today's modes, and its links to outside."""
        live = (bundle for bundle in self._live() if _exact(bundle) == fingerprint)
        bundle = next(live, None) or texts.snapshot_of(
            self._db, self._home, self._debt.artifact.id, fingerprint
        )
        if bundle is None:
            raise OutcomeError(f"This machine has no snapshot of text {short(fingerprint)}.")
        return bundle.text_in(None)

    def _live(self, but: str | None = None) -> Iterator[Bundle]:
        placement = self._debt.placement
        for folder in sorted(placement.copies, key=lambda folder: folder != placement.current):
            if folder != but:
                with suppress(OutcomeError, OSError):
                    yield read_copy(self._root, folder)

    def _read(self, folder: str) -> Bundle | None:
        if not self._shelves.is_skill_folder(folder, check_name(self._debt.artifact.name)):
            raise OutcomeError(f"{folder!r} is not a skill folder of this project.")
        if self._shelves.contains(real := real_path(self._root / folder)):
            swap.recover(real)
        try:
            return read_copy(self._root, folder) if self._is_there(folder) else None
        except OutcomeError as error:
            raise OutcomeError(f"{folder} cannot be changed: {error}.") from error

    def _is_there(self, folder: str) -> bool:
        return os.path.exists(self._root / folder / SKILL_FILE)

    def _text(self, fingerprint: str | None) -> str | None:
        return self._aliases.get(fingerprint or "", fingerprint)


def _is_linked(folder: Path) -> bool:
    return folder.is_symlink() or real_path(folder) not in real_path(folder / SKILL_FILE).parents


def _exact(bundle: Bundle | None) -> str | None:
    return bundle.fingerprint if bundle else None
