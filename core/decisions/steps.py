"""From what a clone owes to a plan for each of its folders. Nothing is changed here."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from core.decisions.changes import outgoing
from core.decisions.model import Action, Change
from core.decisions.pending import PendingChange
from core.errors import OutcomeError
from core.files import real_path
from core.home import Home
from core.skills import texts
from core.skills.folders import SkillFolders
from core.skills.model import check_name
from core.skills.scan import read_copy
from core.snapshots import ignore, rewriting
from core.snapshots.bundle import Bundle, skill_file
from core.snapshots.data import data_files
from core.snapshots.fingerprint import SKILL_FILE, short
from core.snapshots.ignore import GITIGNORE
from core.snapshots.rewriting import Rewrite


class FolderPlan(NamedTuple):
    change: Change  # By the fingerprints of the very files.
    meant: str | None  # The text that the result counts as.
    old: Bundle | None
    rewrite: Rewrite


class Planner:
    """One artifact's folders in one clone, as they are at this moment."""

    def __init__(self, db: sa.Connection, home: Home, owed: PendingChange, root: Path) -> None:
        self._db, self._home, self._owed, self._root = db, home, owed, root
        self._folders = SkillFolders.under(root, home)
        self._aliases = texts.aliases(db, [owed.artifact.id])[owed.artifact.id]

    def spared(self) -> dict[str, str]:
        """The copies that are due for removal and have since become the user's, and why."""
        root = self._root
        due = [c.folder for c in self._owed.changes if not c.after and self._is_there(c.folder)]
        spared = {folder: "it is a link now" for folder in due if _is_linked(root / folder)}
        going = [folder for folder in due if folder not in spared]
        left = {real_path(root / folder) for folder in self._owed.placement.copies}
        left -= {real_path(root / folder) for folder in going}
        if going and not any(os.path.exists(folder / SKILL_FILE) for folder in left):
            kept = real_path(root / going[0])  # Linked libraries can give it several names.
            spared |= {f: "it is the only copy" for f in going if real_path(root / f) == kept}
        return spared

    def steps(self, changes: Sequence[Change]) -> list[FolderPlan]:
        """A copy is changed only if it still holds the text that was judged."""
        record, steps = self._owed.record, []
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
            raise OutcomeError(f"{self._owed.artifact.name} has changed since it was judged.")
        return steps

    def _step(self, change: Change, old: Bundle | None) -> FolderPlan:
        if why := self._folders.why_unwritable(change.folder):
            raise OutcomeError(f"{change.folder} {why}.")
        rewrite = self._rewrite(real_path(self._root / change.folder), change, old)
        made = Change(change.folder, _exact(old), _exact(rewrite.result))
        return FolderPlan(made, self._text(change.after), old, rewrite)

    def _rewrite(self, folder: Path, change: Change, old: Bundle | None) -> Rewrite:
        if old is None:
            return rewriting.creation(folder, self._original(change.after or ""))
        if change.after is None:
            original = next(self._live(but=change.folder), None)
            return rewriting.removal(
                folder, old, original, self._unjudged(old) - _also_in(original, old)
            )
        new = self._bundle(change.after)
        if folder.is_file():
            return rewriting.command_replacement(folder, old, new)
        spared = self._unjudged(old)
        if self._owed.record.action is not Action.UNDO:
            spared |= data_files(old.contents, new.contents) & old.files.keys()
        dropped = self._outgoing(change, old) - spared
        return rewriting.replacement(folder, old, new, dropped, spared)

    def _unjudged(self, copy: Bundle) -> set[str]:
        """The skill's own data: its records, and what differs from the text that it counts as."""
        text = self._snapshot(self._text(copy.fingerprint))
        shared = (path for path in text if path in copy.files and not path.endswith(GITIGNORE))
        return copy.records | {path for path in shared if text[path] != copy.files[path].data}

    def _outgoing(self, change: Change, old: Bundle) -> set[str]:
        known = texts.of_artifact(self._db, self._owed.artifact.id)
        text = outgoing(self._owed.record.action, change, self._owed.history, known)
        return set(dict(old.contents.items() & self._snapshot(text).items()))

    def _snapshot(self, fingerprint: str | None) -> dict[str, bytes]:
        artifact_id = self._owed.artifact.id
        bundle = fingerprint and texts.bundle_of(self._db, self._home, artifact_id, fingerprint)
        return bundle.contents if bundle else {}

    def _original(self, fingerprint: str) -> Bundle:
        """A new copy gets the text with its data as that is today."""
        live = (one for one in self._live() if self._text(one.fingerprint) == fingerprint)
        is_undo = self._owed.record.action is Action.UNDO
        return (None if is_undo else next(live, None)) or self._bundle(fingerprint)

    def _bundle(self, fingerprint: str) -> Bundle:
        """A copy on disk comes first: it has today's modes, and its links to outside."""
        artifact_id = self._owed.artifact.id
        if live := next((one for one in self._live() if one.fingerprint == fingerprint), None):
            return live
        text = texts.by_name(texts.of_artifact(self._db, artifact_id)).get(fingerprint)
        if text and text.is_partial:
            raise OutcomeError(f"Only a transcript showed text {short(fingerprint)}, in part.")
        if bundle := texts.snapshot_of(self._db, self._home, artifact_id, fingerprint):
            return bundle.without_withheld().text_in(None)
        raise OutcomeError(f"This machine has no snapshot of text {short(fingerprint)}.")

    def _live(self, but: str | None = None) -> Iterator[Bundle]:
        placement = self._owed.placement
        for folder in sorted(placement.copies, key=lambda folder: folder != placement.current):
            if folder != but:
                with suppress(OutcomeError, OSError):
                    yield self._copy(folder)

    def _read(self, folder: str) -> Bundle | None:
        if not self._folders.is_skill_folder(folder, check_name(self._owed.artifact.name)):
            raise OutcomeError(f"{folder!r} is not a skill folder of this project.")
        try:
            return self._copy(folder) if self._is_there(folder) else None
        except OutcomeError as error:
            raise OutcomeError(f"{folder} cannot be changed: {error}.") from error

    def _copy(self, folder: str) -> Bundle:
        """It knows whether git ignores it, so that a copy of it can be as private."""
        is_hidden = ignore.is_hidden(real_path(self._root / folder))
        return replace(read_copy(self._root, folder), is_hidden=is_hidden)

    def _is_there(self, folder: str) -> bool:
        return os.path.exists(skill_file(self._root / folder))

    def _text(self, fingerprint: str | None) -> str | None:
        return self._aliases.get(fingerprint or "", fingerprint)


def _also_in(original: Bundle | None, copy: Bundle) -> set[str]:
    """The records of a copy that hold no row which the original lacks."""
    theirs = original.contents if original else {}
    return {p for p in copy.records & theirs.keys() if theirs[p].startswith(copy.files[p].data)}


def _is_linked(folder: Path) -> bool:
    return folder.is_symlink() or real_path(folder) not in real_path(folder / SKILL_FILE).parents


def _exact(bundle: Bundle | None) -> str | None:
    return bundle.fingerprint if bundle else None
