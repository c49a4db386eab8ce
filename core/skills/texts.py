"""The texts that each artifact has had, in the order in which they first appeared."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from math import inf

import sqlalchemy as sa

from core.errors import OutcomeError
from core.home import Home
from core.snapshots import archive
from core.snapshots.bundle import Bundle
from core.snapshots.data import Files, records_among, without_new_data
from core.snapshots.fingerprint import SKILL_FILE, Fingerprint
from core.store.columns import Row
from core.store.tables import artifacts, revisions

_MOST_COMPARED = 20  # Earlier texts of which a new one may be a minor edit.
_LIGHT = [column for column in revisions.c if column.name not in {"snapshot", "paths"}]
_IS_ALIAS = revisions.c.same_as.is_not(None)


@dataclass(frozen=True, kw_only=True)
class Text:
    id: int  # Of its row in `revisions`.
    hashes: Fingerprint
    names: frozenset[str]  # Every fingerprint that means this text.
    first_seen: datetime | None
    seen: int  # The artifact's clock when it last became current, or 0.
    parent: str | None  # The text that it was edited from.
    minor: bool  # It belongs to its parent's version.
    announced: bool
    shared: bool  # The ledger has its snapshot.
    kept_by: frozenset[str]  # The machines that have one.
    source: str | None = None  # The very files that were edited: `parent`, or another name of it.
    is_past: bool = False  # It came to light after a later one.
    is_partial: bool = False  # Only a transcript showed it, so it cannot be restored.

    @property
    def fingerprint(self) -> str:
        return self.hashes.fingerprint


def of_artifacts(db: sa.Connection, ids: Collection[int] | None) -> dict[int, list[Text]]:
    """Oldest first. None means every artifact."""
    query = sa.select(*_LIGHT, revisions.c.snapshot.is_not(None).label("shared"))
    if ids is not None:
        query = query.where(revisions.c.artifact_id.in_(ids))
    rows: dict[int, list[Row]] = defaultdict(list)
    for row in db.execute(query.order_by(revisions.c.id)):
        rows[row.artifact_id].append(row)
    return defaultdict(list, {artifact: _texts(its) for artifact, its in rows.items()})


def of_artifact(db: sa.Connection, artifact_id: int) -> list[Text]:
    return of_artifacts(db, [artifact_id])[artifact_id]


def by_name(known: Sequence[Text]) -> dict[str, Text]:
    return {name: text for text in known for name in text.names}


def ancestors(known: Sequence[Text], fingerprint: str | None) -> set[str]:
    """The texts that were edited on the way to that one."""
    parents, found = {text.fingerprint: text.parent for text in known}, set()
    while fingerprint := parents.pop(fingerprint or "", None):
        found.add(fingerprint)
    return found


def aliases(db: sa.Connection, ids: Collection[int]) -> dict[int, dict[str, str]]:
    """For each artifact, the fingerprints that only name another text, with that text's own."""
    query = sa.select(*revisions.c["artifact_id", "fingerprint", "same_as"])
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for row in db.execute(query.where(revisions.c.artifact_id.in_(ids), _IS_ALIAS)):
        found[row.artifact_id][row.fingerprint] = row.same_as
    return found


def paths_of(db: sa.Connection, artifact_id: int, fingerprint: str | None) -> set[str]:
    """Known on every machine, also when the snapshot is not. Empty if none was ever examined."""
    query = sa.select(revisions.c.paths).filter_by(artifact_id=artifact_id, fingerprint=fingerprint)
    return set(db.scalar(query) or ())


def snapshot_of(db: sa.Connection, home: Home, artifact_id: int, fingerprint: str) -> Bundle | None:
    """All that was stored under that very fingerprint. Raises if that is damaged."""
    query = sa.select(revisions.c.snapshot).filter_by(artifact_id=artifact_id)
    shared = query.filter_by(fingerprint=fingerprint)
    try:
        if bundle := archive.load(home, fingerprint):
            return bundle
    except OutcomeError:
        if db.scalar(shared) is None:
            raise
    snapshot = db.scalar(shared)
    return None if snapshot is None else archive.unpack(snapshot, fingerprint)


def bundle_of(db: sa.Connection, home: Home, artifact_id: int, fingerprint: str) -> Bundle | None:
    """The text's files, or None if neither this machine nor the ledger has a sound snapshot."""
    with suppress(OutcomeError):
        if bundle := snapshot_of(db, home, artifact_id, fingerprint):
            return bundle.without_secret_files().withholding()
    return None


def skill_files(
    db: sa.Connection, home: Home, artifact_id: int
) -> Iterator[tuple[Fingerprint, str]]:
    """Each text that can be had here with its SKILL.md, newest first."""
    for text in reversed(of_artifact(db, artifact_id)):
        bundle = bundle_of(db, home, artifact_id, text.fingerprint)
        if bundle and SKILL_FILE in bundle.files:
            yield text.hashes, bundle.files[SKILL_FILE].data.decode(errors="replace")


def add(
    db: sa.Connection,
    home: Home,
    artifact_id: int,
    hashes: Fingerprint,
    now: datetime | None,
    edited_from: str | None,
) -> None:
    """Make a text known, with its snapshot if this machine has one that may leave it."""
    if not is_known(db, artifact_id, hashes.fingerprint):
        descent = _descent(db, home, artifact_id, hashes, edited_from) if edited_from else {}
        insert(db, artifact_id, hashes, first_seen=now, **descent)
        if descent.get("parent") in aliases(db, [artifact_id])[artifact_id]:
            share(db, home, artifact_id, str(descent["parent"]))  # For the diff of this edit.
    if hashes.fingerprint not in aliases(db, [artifact_id])[artifact_id]:
        share(db, home, artifact_id, hashes.fingerprint)


def add_past(
    db: sa.Connection,
    home: Home,
    artifact_id: int,
    hashes: Fingerprint,
    at: datetime,
    *,
    is_partial: bool = False,
) -> None:
    """Make a text known that was in use `at` that time, and before the current one."""
    current = db.scalar(sa.select(artifacts.c.fingerprint).filter_by(id=artifact_id))
    later = by_name(of_artifact(db, artifact_id)).get(current or "")
    if later and later.first_seen:
        at = min(at, later.first_seen - timedelta(seconds=1))
    if not is_known(db, artifact_id, hashes.fingerprint):
        insert(db, artifact_id, hashes, first_seen=at, is_past=True, is_partial=is_partial)
    share(db, home, artifact_id, hashes.fingerprint)


def is_known(db: sa.Connection, artifact_id: int, fingerprint: str) -> bool:
    query = sa.select(revisions.c.id).filter_by(artifact_id=artifact_id, fingerprint=fingerprint)
    return db.scalar(query) is not None


def insert(db: sa.Connection, artifact_id: int, hashes: Fingerprint, **facts: object) -> None:
    blank: dict[str, object] = {"artifact_id": artifact_id, "seen": 0, "kept_by": []}
    db.execute(revisions.insert().values(blank | asdict(hashes) | facts))


def share(db: sa.Connection, home: Home, artifact_id: int, fingerprint: str) -> None:
    """Tell the ledger of this machine's snapshot, and give it a copy unless that is private."""
    identity = {"artifact_id": artifact_id, "fingerprint": fingerprint}
    kept_by = db.execute(sa.select(revisions.c.kept_by).filter_by(**identity)).scalar_one()
    if home.machine_id not in kept_by and archive.is_kept(home, fingerprint):
        earlier = _last_shared(db, artifact_id)
        snapshot = sa.literal(archive.shareable(home, fingerprint, earlier), sa.LargeBinary)
        db.execute(
            revisions.update()
            .filter_by(**identity)
            .values(
                kept_by=[*kept_by, home.machine_id],
                snapshot=sa.func.coalesce(revisions.c.snapshot, snapshot),
            )
        )


def equate(db: sa.Connection, artifact_id: int, alias: str, text: Fingerprint) -> None:
    """From now on `alias`, and whatever was another name for it, names `text`."""
    named = (revisions.c.fingerprint == alias) | (revisions.c.same_as == alias)
    of_artifact = revisions.update().filter_by(artifact_id=artifact_id)
    db.execute(of_artifact.where(named).values(same_as=text.fingerprint))
    db.execute(artifacts.update().filter_by(id=artifact_id, fingerprint=alias).values(asdict(text)))


def _texts(rows: Sequence[Row]) -> list[Text]:
    """A text takes the place of the oldest of its rows."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.same_as or row.fingerprint].append(row)
    own = {row.fingerprint: row for row in rows}
    found = []
    for fingerprint, group in groups.items():
        row = own[fingerprint]
        parent = (own[row.parent].same_as if row.parent in own else None) or row.parent
        if parent == fingerprint:
            parent = None
        text = Text(
            id=row.id,
            hashes=Fingerprint(fingerprint, row.registry_fingerprint),
            names=frozenset(n for r in group for n in (r.fingerprint, r.registry_fingerprint)),
            first_seen=group[0].first_seen,
            seen=max(r.seen for r in group),
            parent=parent,
            minor=row.minor and parent is not None,
            announced=row.announced,
            shared=row.shared,
            kept_by=frozenset(row.kept_by),
            source=row.parent,
            is_past=row.is_past,
            is_partial=row.is_partial,
        )
        found.append(text)
    return _in_order(found)


def _in_order(as_found: list[Text]) -> list[Text]:
    """A text from the past goes before the first that appeared after it."""
    ordered = [text for text in as_found if not text.is_past]
    for past in (text for text in as_found if text.is_past):
        later = (n for n, text in enumerate(ordered) if _appeared(text) > _appeared(past))
        ordered.insert(next(later, len(ordered)), past)
    return ordered


def _appeared(text: Text) -> float:
    """The first release kept no dates, so its texts may be of any age."""
    return text.first_seen.timestamp() if text.first_seen else inf


def _descent(
    db: sa.Connection, home: Home, artifact_id: int, hashes: Fingerprint, edited_from: str
) -> dict[str, object]:
    """A new text is an earlier one with more data, or certainly a minor edit of one, or an edit."""
    new, before = (bundle_of(db, home, artifact_id, f) for f in (hashes.fingerprint, edited_from))
    if not (new and before):
        return {"parent": edited_from}
    known = of_artifact(db, artifact_id)
    newest_first = [text.fingerprint for text in reversed(known) if not text.is_partial]
    earlier = {
        fingerprint: bundle.contents
        for fingerprint in list(dict.fromkeys((edited_from, *newest_first)))[:_MOST_COMPARED]
        if _loses_no_text(new, paths_of(db, artifact_id, fingerprint))
        if (bundle := bundle_of(db, home, artifact_id, fingerprint))
    }
    for fingerprint, files in earlier.items():
        if without_new_data(new.contents, files) == files:
            return {"same_as": by_name(known)[fingerprint].fingerprint, "paths": sorted(files)}
    joined = minor_edit_of(new.contents, before.contents, earlier.items())
    return {"parent": joined or edited_from, "minor": joined is not None}


def _loses_no_text(new: Bundle, paths: set[str]) -> bool:
    gone = paths - new.files.keys()
    return gone == records_among(gone, new.contents)


def _last_shared(db: sa.Connection, artifact_id: int) -> Files:
    """What was withheld from that snapshot is empty there, so it is found to have grown again."""
    query = sa.select(*revisions.c["snapshot", "fingerprint"]).filter_by(artifact_id=artifact_id)
    last = query.where(revisions.c.snapshot.is_not(None)).order_by(revisions.c.id.desc()).limit(1)
    with suppress(OutcomeError):
        if row := db.execute(last).first():
            return archive.unpack(*row).contents
    return {}


def minor_edit_of(new: Files, before: Files, earlier: Iterable[tuple[str, Files]]) -> str | None:
    """The earlier text that `new` repeats, but for white space, added files and data.

    `before` is the text that was edited. A file that `new` has on top must be new or untouched,
    as those are that a rollback leaves: otherwise rewriting an added file would pass for adding it.
    Of several texts the fullest wins, and then the first.
    """
    now, edited = _squeezed(without_new_data(new, before)), _squeezed(before)
    rewritten = {path for path in now.keys() & edited.keys() if now[path] != edited[path]}
    sizes = {
        fingerprint: len(files)
        for fingerprint, files in earlier
        if rewritten <= files.keys() <= now.keys()
        if _squeezed(files).items() <= _squeezed(without_new_data(new, files)).items()
    }
    return max(sizes, key=sizes.__getitem__, default=None)


def _squeezed(files: Files) -> dict[str, str | bytes]:
    return {path: _without_white_space(data) for path, data in files.items()}


def _without_white_space(data: bytes) -> str | bytes:
    try:
        return data if b"\0" in data else "".join(data.decode("utf-8-sig").split())
    except UnicodeDecodeError:
        return data
