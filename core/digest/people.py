"""The people of a ledger: who they are, whom the bot cannot reach, and removing one."""

from dataclasses import dataclass
from enum import StrEnum

import sqlalchemy as sa

from core.app import App
from core.digest import audience, delivery
from core.entries import queries
from core.errors import OutcomeError
from core.store.engines import upsert
from core.store.tables import entries, owners

# An entry has no machine if a group tracked it, or if it is older than that record.
_IS_UNCLAIMED = entries.c.owner.is_(None) & entries.c.machine_id.is_(None)


class Obstacle(StrEnum):
    """Why a person gets no digest. Their entries wait, and go to nobody else."""

    BLOCKED = "blocked"  # They blocked the bot, or deleted their account.
    NEVER_OPENED = "never_opened"  # A bot cannot write first.
    NOT_ADMITTED = "not_admitted"  # OUTCOME_OWNER names someone whom nothing has let in.
    REMOVED = "removed"

    @property
    def words(self) -> str:
        return {
            Obstacle.BLOCKED: "has blocked the bot",
            Obstacle.NEVER_OPENED: "has never opened the bot",
            Obstacle.NOT_ADMITTED: "has not joined",
            Obstacle.REMOVED: "was removed",
        }[self]


@dataclass(frozen=True)
class Person:
    id: int
    name: str | None  # Known for those who came by a link.
    obstacle: Obstacle | None

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})" if self.name else f"User {self.id}"

    @property
    def trouble(self) -> str:
        """As in "Dana (12) has blocked the bot". Empty if nothing is in the way."""
        return f"{self.title} {self.obstacle.words}" if self.obstacle else ""


def everyone(app: App) -> list[Person]:
    with app.ledger.read() as db:
        return _everyone(db, app)


def unreached(db: sa.Connection, app: App) -> list[Person]:
    """Those who should get a digest and do not."""
    return [one for one in _everyone(db, app) if one.obstacle not in {None, Obstacle.REMOVED}]


def remove(app: App, who: str) -> Person:
    """By id or name. It outranks OUTCOME_ALLOWED_USERS, and only a new link undoes it."""
    with app.ledger.write() as db:
        person = _named(_everyone(db, app), who)
        upsert(db, owners, {"user_id": person.id, "removed_at": app.now()})
    return person


def count_awaiting_join(app: App) -> int:
    """This machine's entries that, in a team, are nobody's until someone joins from here."""
    if app.viewer is None:
        return 0
    with app.ledger.read() as db:
        from_here = entries.c.machine_id == app.home.machine_id
        return queries.count(db, entries.c.owner.is_(None) & from_here)


def count_unclaimed(app: App) -> int:
    with app.ledger.read() as db:
        return queries.count(db, _IS_UNCLAIMED)


def claim(app: App) -> int:
    """Give this machine's owner the entries that are nobody's. Returns how many there were."""
    if app.settings.owner is None:
        raise OutcomeError("This machine has no owner yet. First run: outcome join")
    with app.ledger.write() as db:
        claiming = entries.update().where(_IS_UNCLAIMED).values(owner=app.settings.owner)
        return db.execute(claiming).rowcount


def _everyone(db: sa.Connection, app: App) -> list[Person]:
    admitted = audience.admitted(db, app)
    known = {row.user_id: row for row in db.execute(owners.select())}
    removed = [user for user, row in known.items() if row.removed_at]
    owning = db.scalars(sa.select(entries.c.owner).where(entries.c.owner.is_not(None)).distinct())
    obstacles = {
        **dict.fromkeys(sorted(owning), Obstacle.NOT_ADMITTED),
        **dict.fromkeys(removed, Obstacle.REMOVED),
        **dict.fromkeys(admitted),
        **_refused(db, app),
    }
    return [
        Person(user, known[user].name if user in known else None, obstacles[user])
        for user in dict.fromkeys((*admitted, *obstacles))
    ]


def _refused(db: sa.Connection, app: App) -> dict[int, Obstacle]:
    refusals = delivery.refusals(db)
    return {
        to.chat.id: obstacle
        for to in audience.recipients(db, app)
        if to.viewer.owner and (obstacle := _obstacle(refusals.get(to.owner, "").lower()))
    }


def _obstacle(refusal: str) -> Obstacle | None:
    if "blocked" in refusal or "deactivated" in refusal:
        return Obstacle.BLOCKED
    is_unopened = "initiate" in refusal or "chat not found" in refusal
    return Obstacle.NEVER_OPENED if is_unopened else None


def _named(people: list[Person], who: str) -> Person:
    wanted = who.strip().casefold()

    def names(person: Person) -> set[str]:
        name = (person.name or "").casefold()
        return {str(person.id), name, *name.split()} - {""}

    match [person for person in people if wanted in names(person)]:
        case [person]:
            return person
        case []:
            raise OutcomeError(f"Nobody here is {who!r}. To see who is, run: outcome owners")
        case several:
            titles = " and ".join(person.title for person in several)
            raise OutcomeError(f"{who!r} fits {titles}. Give the id.")
