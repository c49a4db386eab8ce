"""Which skills an entry credits, and with which of their texts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.model import Entry
from core.intake.model import Credit
from core.review.signalling import Texts, credited, recount, signal_texts
from core.search import index
from core.secrets import mask
from core.skills import catalog, clock, publish
from core.skills.given import is_given
from core.skills.model import Artifact, Kind
from core.skills.publish import Workplace
from core.skills.texts import of_artifact, skill_files
from core.snapshots.fingerprint import UNKNOWN_TEXT
from core.store.tables import artifacts, entries, entry_skills
from core.text import clean


@dataclass(frozen=True)
class SkillChoice:
    artifact_id: int
    name: str
    credited: bool


def choices(app: App, entry_id: int) -> list[SkillChoice]:
    """The skills that an entry could credit: its own, then the most used on its surface."""
    with app.ledger.read() as db:
        entry = loading.get(db, entry_id, app.viewer)
        own, scope_id = credited(db, entry.id), _scope_of(db, entry)
        uses = _uses_like(db, entry)
        known = catalog.in_scopes(db, None, app.viewer)
    skills = [one for one in known if one.id in own or (one.has_files and not one.surface)]
    skills.sort(key=lambda s: (s.id not in own, s.scope_id != scope_id, -uses.get(s.id, 0)))
    return [SkillChoice(skill.id, skill.name, skill.id in own) for skill in skills]


def assign(app: App, entry_id: int, artifact_ids: Collection[int]) -> Entry:
    """Credit these skills and no others. An answer's signals move with the credit."""
    with app.ledger.write() as db:
        entry = loading.get(db, entry_id, app.viewer)
        own = credited(db, entry.id)
        added = [catalog.get(db, one, app.viewer) for one in artifact_ids if one not in own]
        kept = {one: own[one] for one in artifact_ids if one in own}
        return _replace(db, app, entry, kept, added)


def assign_named(app: App, entry_id: int, names: Sequence[str], place: Workplace) -> Entry:
    """The same by name. To name a skill whose text was not known is to vouch for its text."""
    with app.ledger.write() as db:
        entry = loading.get(db, entry_id, app.viewer)
        scope_ids = [_scope_of(db, entry) or place.checkout.scope_id, *place.scope_ids[1:]]
        own = credited(db, entry.id)
        by_name = {skill.name: skill for skill in catalog.with_ids(db, own)}
        named = [by_name.get(name) or catalog.named(db, name, scope_ids)[0] for name in names]
        kept = {skill.id: own[skill.id] for skill in named if skill.id in own}
        return _replace(db, app, entry, kept, [skill for skill in named if skill.id not in kept])


class TurnCredit:
    """What one turn's entries credit: its skills, or failing any, its instruction file."""

    def __init__(
        self, db: sa.Connection, app: App, place: Workplace, loaded: Sequence[Credit], at: datetime
    ) -> None:
        self._db, self._app, self._place, self._at = db, app, place, at
        uses = (credit.skill for credit in loaded)
        self._instructions = next((use for use in uses if use.kind is Kind.INSTRUCTIONS), None)
        self.skills: Texts = dict(
            self._text_given(credit) for credit in loaded if credit.skill != self._instructions
        )

    def give(self, entry_id: int, heir_of: int | None = None) -> None:
        """The entry also inherits the skills of the one that it is `heir_of`."""
        db = self._db
        inherited = _of_skills(db, credited(db, heir_of)) if heir_of else {}
        link(db, entry_id, {**inherited, **self.skills})

    def fall_back(self, entry_id: int) -> None:
        """On the instruction file, unless a skill wrote this or an earlier one of its thread.

        A follow-up is mostly asked for in a new session, where nobody loads the skill again.
        """
        db = self._db
        thread = loading.thread(db, entry_id)
        has_skill = any(entry.skills for entry in thread.entries if entry.id <= entry_id)
        if has_skill or self._instructions:
            own = credited(db, entry_id)
            _unlink(db, entry_id, own.keys() - _of_skills(db, own).keys())
        if not has_skill and (file := self._instructions):
            use = replace(file, name=f"{file.name}:{thread.entry(entry_id).surface}")
            link(db, entry_id, dict([self._text_given(Credit(use))]))
        if thread.entries[1:]:
            recount(db, thread.first.id, self._app.now())

    def _text_given(self, credit: Credit) -> tuple[int, str]:
        """An open agent keeps the text that it was given, also after an edit."""
        db, use, hashes = self._db, credit.skill, None
        artifact = publish.artifact_of(db, self._place, use)
        if credit.given is not None:
            known = skill_files(db, self._app.home, artifact.id)
            hashes = next(
                (h for h, file in known if is_given(mask(clean(file)), credit.given)), None
            )
        if not (hashes and use.is_outdated):
            publish.note_use(db, self._app, self._place, use, self._at)
        if credit.given is None or use.is_outdated:
            hashes = hashes or use.hashes
        return artifact.id, hashes.fingerprint if hashes else UNKNOWN_TEXT


def link(db: sa.Connection, entry_id: int, texts: Texts) -> None:
    """Credit these too. A skill that the entry credits already moves to the given text.

    One whose text is not known is only named, as an imported entry's skills are.
    """
    known = {one: text for one, text in texts.items() if text != UNKNOWN_TEXT}
    if texts:
        _unlink(db, entry_id, texts)
    if known:
        rows = [{"artifact_id": one, "fingerprint": text} for one, text in known.items()]
        db.execute(entry_skills.insert().values(entry_id=entry_id), rows)
    if unknown := texts.keys() - known.keys():
        _name(db, entry_id, [skill.name for skill in catalog.with_ids(db, unknown)])


def _replace(
    db: sa.Connection, app: App, entry: Entry, kept: Texts, added: Sequence[Artifact]
) -> Entry:
    if any(skill.kind is not Kind.INSTRUCTIONS for skill in added):
        kept = _of_skills(db, kept)
    dropped = {one: text for one, text in credited(db, entry.id).items() if one not in kept}
    texts = {skill.id: _text_behind(db, skill, entry) for skill in added}
    signal_texts(db, entry, dropped, None, app.now())
    _unlink(db, entry.id, dropped)
    if "skills" in entry.extra:  # Those that were only named are replaced too.
        extra = {name: value for name, value in entry.extra.items() if name != "skills"}
        db.execute(entries.update().filter_by(id=entry.id).values(extra=extra))
    link(db, entry.id, texts)
    recount(db, entry.thread, app.now())
    index.refresh(db, [entry.id])
    return loading.get(db, entry.id)


def _of_skills(db: sa.Connection, texts: Texts) -> Texts:
    """Without an instruction file, which gets the credit only for work with no skill."""
    files = sa.select(artifacts.c.id).filter_by(kind=Kind.INSTRUCTIONS)
    left_out = set(db.scalars(files.where(artifacts.c.id.in_(list(texts))))) if texts else set()
    return {one: text for one, text in texts.items() if one not in left_out}


def _text_behind(db: sa.Connection, skill: Artifact, entry: Entry) -> str | None:
    """The text that the skill had when the entry was written, or else the first that it had."""
    been_current = [text for text in of_artifact(db, skill.id) if text.seen]
    been_current.sort(key=lambda text: text.seen)
    written = clock.microseconds(entry.timestamp.timestamp())
    before = [text for text in been_current if text.seen <= written] or been_current[:1]
    if not before or before[-1].fingerprint == skill.fingerprint:
        return skill.stamp
    return before[-1].fingerprint


def _name(db: sa.Connection, entry_id: int, names: Sequence[str]) -> None:
    extra = db.execute(sa.select(entries.c.extra).filter_by(id=entry_id)).scalar_one()
    named = list(dict.fromkeys([*extra.get("skills", ()), *names]))
    db.execute(entries.update().filter_by(id=entry_id).values(extra=extra | {"skills": named}))


def _unlink(db: sa.Connection, entry_id: int, artifact_ids: Collection[int]) -> None:
    links = entry_skills.delete().filter_by(entry_id=entry_id)
    db.execute(links.where(entry_skills.c.artifact_id.in_(list(artifact_ids))))


def _scope_of(db: sa.Connection, entry: Entry) -> int | None:
    scope_id: int | None = db.scalar(sa.select(entries.c.scope_id).filter_by(id=entry.id))
    return scope_id


def _uses_like(db: sa.Connection, entry: Entry) -> dict[int, int]:
    """How often each skill is credited among the latest entries of this one's surface."""
    alike = sa.select(entries.c.id).filter_by(surface=entry.surface)
    recent = alike.order_by(entries.c.id.desc()).limit(200)
    uses = sa.select(entry_skills.c.artifact_id, sa.func.count().label("uses"))
    query = uses.where(entry_skills.c.entry_id.in_(recent)).group_by(entry_skills.c.artifact_id)
    return {row.artifact_id: row.uses for row in db.execute(query)}
