"""What changed between two versions of a skill."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sqlalchemy as sa

from core.app import App
from core.errors import OutcomeError
from core.secrets import mask
from core.skills import catalog, texts
from core.skills.model import Artifact, Kind
from core.skills.texts import Text
from core.snapshots.bundle import Bundle
from core.snapshots.data import data_files
from core.snapshots.fingerprint import SKILL_FILE
from core.snapshots.lines import LineMatcher
from core.text import clean, clip, counted
from core.versions import queries
from core.versions.lineage import Lineage, Version

MAX_SHOWN = 2**20  # Characters around one file's changes, which must be searched for secrets.

_SECRET_LINES = 300  # The longest secret, a private key, is shorter.
_CONTEXT_LINES = 2
_MOST_FILES = 8  # That a shortened excerpt names.
_WIDEST_LINE = 400  # In an excerpt.
_LAST_LINE = 30  # Room to say how much an excerpt leaves out.

_Side = tuple[Version, str | None]  # And which of its texts to show, if it has that one.


class NoSnapshotError(OutcomeError):
    """The files of a version are not to be had on this machine."""


@dataclass(frozen=True)
class FileDiff:
    path: str
    change: str  # "added", "removed" or "changed".
    lines: tuple[str, ...] = ()  # A unified diff's hunks, with secrets masked.
    remark: str = ""  # In place of the lines, if there are none to show.

    @property
    def added(self) -> int:
        return sum(line.startswith("+") for line in self.lines)

    @property
    def removed(self) -> int:
        return sum(line.startswith("-") for line in self.lines)

    @property
    def summary(self) -> str:
        return f"{self.path}: {self.change}, {self.remark or f'+{self.added:,} −{self.removed:,}'}"


@dataclass(frozen=True)
class Diff:
    artifact: Artifact
    old: Version
    new: Version  # The same as `old`, for the minor edits within one version.
    files: tuple[FileDiff, ...]  # SKILL.md first.

    @property
    def title(self) -> str:
        if self.old.number == self.new.number:
            return f"minor edits in {self.new.name}"
        return f"{self.old.name} → {self.new.name}"

    @property
    def whole(self) -> str:
        """A unified diff, with a line on each file before it, which `patch` passes over."""
        return "".join(
            f"{line}\n"
            for file in self.files
            for line in (
                file.summary,
                f"--- {self.old.name}/{file.path}",
                f"+++ {self.new.name}/{file.path}",
                *file.lines,
            )
        )

    def excerpt(self, room: int) -> tuple[list[str], bool]:
        """Lines of at most `room` characters in all, and whether they leave anything out.

        If not all fits, it has a line on each file, and then only the lines that changed.
        """
        every = list(self._lines())
        if sum(len(line) + 1 for line in every) <= room:
            return every, False
        changes = [file.summary for file in self.files[:_MOST_FILES]]
        changes += [line for file in self.files for line in file.lines if line[0] in "+-"]
        shown: list[str] = []
        widest, room = min(_WIDEST_LINE, room // 3), room - _LAST_LINE
        for line in (clip(line, widest) for line in changes):
            if (room := room - len(line) - 1) < 0:
                return [*shown, f"… and {counted(len(changes) - len(shown), 'more line')}"], True
            shown.append(line)
        return shown, True

    def _lines(self) -> Iterator[str]:
        for file in self.files:
            yield file.summary
            yield from ("…" if line.startswith("@@") else line for line in file.lines[1:])


def diff(
    app: App, artifact_id: int, old: str | int | None = None, new: str | int | None = None
) -> Diff:
    """Versions go by number. By default, from the version before to the current one.

    One number is compared with the current version, unless it is that one.
    """
    with app.ledger.read() as db:
        artifact = catalog.get(db, artifact_id, app.viewer)
        lineage = queries.load(db, app, artifact)
        to = lineage.current if new is None else lineage.numbered(new)
        if to is None:
            raise OutcomeError(f"No text of {artifact.name} has been seen, so it has no versions.")
        start = to if old is None else lineage.numbered(old)
        if old is None or (start == to and new is None):
            start = _origin(artifact, lineage, to)
        if start == to and not to.texts[1:]:
            raise OutcomeError(f"{artifact.name} {to.name} has had no minor edit to show.")
        return between(db, app, artifact, start, to)


def of_texts(app: App, artifact: Artifact, old: _Side, new: _Side) -> Diff | None:
    """For a preview. Going back leaves in place the files that the restored text lacks."""
    with suppress(NoSnapshotError), app.ledger.read() as db:
        found = _compare(db, app, artifact, old, new)
        if artifact.fingerprint in new[0].names:
            return found
        return replace(found, files=tuple(f for f in found.files if f.change != "removed"))
    return None


def between(db: sa.Connection, app: App, artifact: Artifact, old: Version, new: Version) -> Diff:
    """A version stands for its text that is in use, or else its latest."""
    start = old.texts[0].fingerprint if old.number == new.number else artifact.fingerprint
    return _compare(db, app, artifact, (old, start), (new, artifact.fingerprint))


def _compare(db: sa.Connection, app: App, artifact: Artifact, old: _Side, new: _Side) -> Diff:
    (first, one), (second, other) = (_files(db, app, artifact, *side) for side in (old, new))
    before, after = one.contents, other.contents
    source = new[0].texts[0].source
    if source in old[0].names and source != first.fingerprint:
        # A file that a rollback left in place was there already when the edit was made.
        edited = texts.bundle_of(db, app.home, artifact.id, source or "")
        left = edited.contents if edited else {}
        before = {path: left[path] for path in left.keys() & after.keys()} | before
    known = {SKILL_FILE} if first.is_partial or second.is_partial else {*before, *after}
    known -= one.records | other.records
    known -= data_files(after, before) if first.id < second.id else data_files(before, after)
    paths = sorted(known, key=lambda path: (path != SKILL_FILE, path))
    changed = [path for path in paths if before.get(path) != after.get(path)]
    files = tuple(_file_diff(clean(path), before.get(path), after.get(path)) for path in changed)
    return Diff(artifact, old[0], new[0], files)


def _origin(artifact: Artifact, lineage: Lineage, version: Version) -> Version:
    """The first version has none, but one that was gone back to came after the latest."""
    if before := lineage.before(version):
        return before
    if version.texts[1:] or lineage.versions[1:]:
        return lineage.versions[-1] if artifact.fingerprint in version.names else version
    raise OutcomeError(f"{artifact.name} has only v1: it has not been edited yet.")


def _files(
    db: sa.Connection, app: App, artifact: Artifact, version: Version, preferred: str | None
) -> tuple[Text, Bundle]:
    if artifact.kind is Kind.CARD:
        raise NoSnapshotError(f"{artifact.name} is a memory file, of which no snapshots are kept.")
    for text in sorted(version.texts, key=lambda text: (preferred not in text.names, -text.id)):
        if bundle := texts.bundle_of(db, app.home, artifact.id, text.fingerprint):
            return text, bundle
    raise NoSnapshotError(
        f"This machine has no snapshot of {artifact.name} {version.name}."
        " One that holds a secret stays on the machine that saw it."
    )


def _file_diff(path: str, before: bytes | None, after: bytes | None) -> FileDiff:
    change = "added" if before is None else "removed" if after is None else "changed"
    sizes = [len(data) for data in (before, after) if data is not None]
    size = " → ".join(f"{number:,}" for number in sizes) + " bytes"
    old, new = _text_lines(before or b""), _text_lines(after or b"")
    if old is None or new is None:
        return FileDiff(path, change, remark=f"binary, {size}")
    matcher = LineMatcher(old, new)
    parts = [
        (part[0][1], part[0][3], old[part[0][1] : part[-1][2]], new[part[0][3] : part[-1][4]])
        for part in matcher.get_grouped_opcodes(_SECRET_LINES)
    ]
    if sum(len(line) + 1 for *_, gone, come in parts for line in (*gone, *come)) > 2 * MAX_SHOWN:
        same = sum(block.size for block in matcher.get_matching_blocks())
        counts = f"+{len(new) - same:,} −{len(old) - same:,}"
        what = "rewritten or reordered" if matcher.has_given_up else counts
        return FileDiff(path, change, remark=f"{what}, too long to show")
    hunks = tuple(line for part in parts for line in _hunks(*part))
    unseen = "only in line endings or in a secret" if change == "changed" else "empty"
    return FileDiff(path, change, hunks, "" if hunks else unseen)


def _hunks(old_start: int, new_start: int, *sides: Sequence[str]) -> Iterator[str]:
    """Of one part of a file. It is masked first, so that a changed secret shows no change."""
    old, new = (mask("\n".join(lines)).split("\n") if lines else [] for lines in sides)
    for hunk in LineMatcher(old, new).get_grouped_opcodes(_CONTEXT_LINES):
        (_, i, _, j, _), (_, _, i_end, _, j_end) = hunk[0], hunk[-1]
        yield f"@@ -{_place(old_start + i, i_end - i)} +{_place(new_start + j, j_end - j)} @@"
        for kind, i, i_end, j, j_end in hunk:
            yield from ((" " if kind == "equal" else "-") + line for line in old[i:i_end])
            yield from ("+" + line for line in new[j:j_end] if kind != "equal")


def _place(start: int, length: int) -> str:
    return str(start + 1) if length == 1 else f"{start + bool(length)},{length}"


def _text_lines(data: bytes) -> list[str] | None:
    """None for a binary file. A stray byte from another encoding does not make one."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", errors="replace").splitlines()
    return None if b"\0" in data else data.decode("utf-8-sig", errors="replace").splitlines()
