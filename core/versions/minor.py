"""New edits, which the bot shows once, and marking one as minor."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import sqlalchemy as sa

from core import team
from core.app import App
from core.errors import OutcomeError
from core.skills import catalog, texts
from core.skills.model import Artifact, Kind
from core.skills.texts import Text, minor_edit_of
from core.store.tables import artifacts, revisions, scopes
from core.team import Viewer
from core.versions import diffs, queries
from core.versions.lineage import Lineage, Version


@dataclass(frozen=True)
class NewEdit:
    artifact: Artifact
    version: Version
    before: Version
    diff: diffs.Diff | None  # None if this machine lacks a snapshot.
    owner: int | None  # Of a home skill, who alone may be shown it.


@dataclass(frozen=True)
class Marked:
    """How an edit stands after it was marked or unmarked."""

    artifact: Artifact
    lineage: Lineage
    edit_id: int  # Names the edit for `mark`, whichever version it is in.
    changed: bool

    @property
    def version(self) -> Version:
        return self.lineage.with_id(self.edit_id)

    @property
    def is_minor(self) -> bool:
        return self.version.id != self.edit_id


def unannounced(app: App, most: int) -> list[NewEdit]:
    """The oldest edits that started a version and have not been shown.

    An edit of a home skill waits until its machine has an owner to show it to.
    """
    fresh = (
        sa.select(*revisions.c["artifact_id", "id"], scopes.c.machine_id)
        .select_from(revisions.join(artifacts).join(scopes))
        .where(artifacts.c.kind == Kind.SKILL, revisions.c.parent.is_not(None))
        .where(~revisions.c.announced, ~revisions.c.minor, revisions.c.same_as.is_(None))
        .add_columns(team.may_see_machine(Viewer(None), scopes.c.machine_id))
        .order_by(revisions.c.id)
    )
    with app.ledger.read() as db:
        edits = (
            _edit(db, app, artifact_id, edit_id, owner)
            for artifact_id, edit_id, machine_id, is_shared in db.execute(fresh).all()
            if (owner := machine_id and team.keeper_of(db, machine_id)) or is_shared
        )
        return list(islice(filter(None, edits), most))


def note_announced(app: App, edit: NewEdit) -> None:
    with app.ledger.write() as db:
        db.execute(revisions.update().filter_by(id=edit.version.id).values(announced=True))


def mark(app: App, artifact_id: int, edit_id: int, *, minor: bool = True) -> Marked:
    """Join the version that `edit_id` started to the one before, or part them again."""
    with app.ledger.write() as db:
        artifact = catalog.get(db, artifact_id, app.viewer)
        return _mark(db, app, artifact, queries.load(db, app, artifact), edit_id, minor)


def mark_latest(app: App, artifact: Artifact, *, minor: bool = True) -> Marked:
    """The same for the last edit that changed the words, so that a repeat goes no further back.

    If there is none, unmarking parts the last edit that was joined automatically.
    """
    with app.ledger.write() as db:
        lineage = queries.load(db, app, artifact)
        if not lineage.current:
            raise OutcomeError(f"No text of {artifact.name} has been seen, so it has no versions.")
        chain = _edits_behind(lineage.current, artifact.fingerprint)
        edit = next(text for text in chain if not _is_automatic(db, app, artifact, text, chain))
        if not minor and edit is chain[-1]:
            edit = chain[0]
        return _mark(db, app, artifact, lineage, edit.id, minor)


def _mark(
    db: sa.Connection, app: App, artifact: Artifact, lineage: Lineage, edit_id: int, minor: bool
) -> Marked:
    version = lineage.with_id(edit_id)
    if minor == (version.id != edit_id):
        return Marked(artifact, lineage, edit_id, changed=False)
    this = revisions.update().filter_by(id=edit_id).values(minor=minor, announced=True)
    if minor:
        if not (before := lineage.before(version)):
            raise OutcomeError(f"{artifact.name} v1 is its first version: there is none to join.")
        if version.texts[0].parent not in before.names:  # It is from before parents were kept.
            this = this.values(parent=before.texts[0].fingerprint)
    db.execute(this)
    return Marked(artifact, queries.load(db, app, artifact), edit_id, changed=True)


def _edits_behind(version: Version, fingerprint: str | None) -> list[Text]:
    """That text, the one that it was edited from, and so on to the version's first."""
    chain = []
    for text in reversed(version.texts):
        if fingerprint in text.names:
            chain.append(text)
            fingerprint = text.parent
    return chain


def _is_automatic(
    db: sa.Connection, app: App, artifact: Artifact, text: Text, chain: list[Text]
) -> bool:
    if text is chain[-1]:
        return False
    new, old = (
        texts.bundle_of(db, app.home, artifact.id, one.fingerprint)
        for one in (text, chain[chain.index(text) + 1])
    )
    return bool(new and old and minor_edit_of(new.contents, old.contents, [("old", old.contents)]))


def _edit(
    db: sa.Connection, app: App, artifact_id: int, edit_id: int, owner: int | None
) -> NewEdit | None:
    artifact = catalog.get(db, artifact_id)
    lineage = queries.load(db, app, artifact)
    version = lineage.with_id(edit_id)
    if not (before := lineage.before(version)):
        return None
    changes = None
    with suppress(OutcomeError):
        changes = diffs.between(db, app, artifact, before, version)
    return NewEdit(artifact, version, before, changes, owner)
