"""Who may use the bot, and where each digest goes."""

import secrets
from typing import NamedTuple

import sqlalchemy as sa

from core import invitations, team
from core.app import App
from core.invitations import Flaw
from core.store import state, tables
from core.store.engines import upsert
from core.store.state import Name
from core.store.tables import entries, owners
from core.team import Viewer


class Chat(NamedTuple):
    id: int
    topic: int | None = None  # In a forum.

    @property
    def is_group(self) -> bool:
        return self.id < 0


class Recipient(NamedTuple):
    """Where a digest goes. The shared one asks about the entries that have no owner."""

    chat: Chat
    viewer: Viewer
    owner: int | None = None  # None for the shared digest, even if its chat is an owner's.


class Access(NamedTuple):
    """What the bot must know before it acts on a message or a tap."""

    is_admitted: bool
    was_restored: bool  # The ledger was, at some time.


def _stored(name: Name) -> sa.ScalarSelect[object]:
    return sa.select(tables.state.c.value).filter_by(name=name.value).scalar_subquery()


def _of_user(column: sa.Column[object]) -> sa.Exists:
    return sa.exists().where(owners.c.user_id == sa.bindparam("user"), column.is_not(None))


# One statement, as every tap runs it.
_STANDING = sa.select(
    _stored(Name.PAIRED_USER).label("paired"),
    _stored(Name.RESTORED_AT).label("restored_at"),
    _of_user(owners.c.joined_at).label("has_joined"),
    _of_user(owners.c.removed_at).label("is_removed"),
)
_IS_OWNER = sa.select(
    _of_user(owners.c.joined_at) | sa.exists().where(entries.c.owner == sa.bindparam("user"))
)


def standing(app: App, user_id: int) -> Access:
    with app.ledger.read() as db:
        row = db.execute(_STANDING, {"user": user_id}).one()
    is_let_in = row.has_joined or user_id in (app.settings.allowed_users or (row.paired,))
    return Access(bool(is_let_in and not row.is_removed), row.restored_at is not None)


def allowed_users(app: App) -> tuple[int, ...]:
    with app.ledger.read() as db:
        return admitted(db, app)


def admitted(db: sa.Connection, app: App) -> tuple[int, ...]:
    """The setting replaces the pairing, so that it can also take access away. Owners come after."""
    first = _first_users(db, app)
    known = db.execute(owners.select().order_by(owners.c.joined_at, owners.c.user_id)).all()
    joined = (row.user_id for row in known if row.joined_at)
    removed = {row.user_id for row in known if row.removed_at}
    return tuple(user for user in dict.fromkeys((*first, *joined)) if user and user not in removed)


def has_own_digest(db: sa.Connection, app: App, user_id: int) -> bool:
    """Or will have. Until the ledger has an owner, everyone shares the one digest."""
    users = admitted(db, app)
    is_shared = Chat(user_id) == _shared_chat(db, app, users)
    return not is_shared and any(_is_owner(db, user) for user in (user_id, *users))


def recipients(db: sa.Connection, app: App) -> list[Recipient]:
    """Nobody gets two digests, and an owner's entries go to that owner's chat or nowhere."""
    users = admitted(db, app)
    shared = _shared_chat(db, app, users)
    private = [
        Recipient(Chat(user), Viewer(user), user)
        for user in users
        if Chat(user) != shared and _is_owner(db, user)
    ]
    if shared is None:
        return private
    return [Recipient(shared, Viewer(shared.id if shared.id in users else None)), *private]


def shared_chat(app: App) -> Chat | None:
    """Where news for everyone goes, and the digest of the entries that have no owner."""
    with app.ledger.read() as db:
        return _shared_chat(db, app, admitted(db, app))


def follow_chat(app: App, old: int, new: int) -> None:
    """A group gets a new id when it becomes a supergroup."""
    with app.ledger.write() as db:
        state.put(db, Name.MOVED_CHATS, state.get(db, Name.MOVED_CHATS, {}) | {str(old): new})


def introduce_bot(app: App, name: str) -> None:
    """So that other machines know where it runs, and can print a link to it without a token."""
    with app.ledger.write() as db:
        state.put(db, Name.BOT_NAME, name)
        team.place_bot(db, app.home.machine_id, _first_users(db, app)[0])


def bot_name(app: App) -> str | None:
    with app.ledger.read() as db:
        name: str | None = state.get(db, Name.BOT_NAME)
    return name


def link(bot: str, code: str) -> str:
    return f"https://t.me/{bot}?start={code}"


def pairing_code(app: App) -> str | None:
    """The code that admits the first user, or None if there is one already."""
    if allowed_users(app):
        return None
    with app.ledger.write() as db:
        code: str = state.get(db, Name.PAIRING_CODE) or secrets.token_urlsafe(18)
        state.put(db, Name.PAIRING_CODE, code)
    return code


def open_link(app: App, user_id: int, code: str, name: str | None = None) -> Flaw | None:
    """Let in the holder of a link from `outcome join` or, while nobody is allowed, from `serve`."""
    with app.ledger.write() as db:
        person: dict[str, object] = {"user_id": user_id, "name": name, "removed_at": None}
        if _pairs(db, app, code):
            state.put(db, Name.PAIRING_CODE, None)
            state.put(db, Name.PAIRED_USER, user_id)
            team.place_bot(db, app.home.machine_id, user_id)
        elif flaw := invitations.use(db, code, user_id, app.now()):
            return flaw
        else:
            joined_at = db.scalar(sa.select(owners.c.joined_at).filter_by(user_id=user_id))
            person["joined_at"] = joined_at or app.now()
        upsert(db, owners, person)
    return None


def _first_users(db: sa.Connection, app: App) -> tuple[int | None, ...]:
    return app.settings.allowed_users or (state.get(db, Name.PAIRED_USER),)


def _is_owner(db: sa.Connection, user_id: int) -> bool:
    """Whether they have a machine of their own, and are not only allowed to answer."""
    return bool(db.scalar(_IS_OWNER, {"user": user_id}))


def _pairs(db: sa.Connection, app: App, code: str) -> bool:
    expected = "" if admitted(db, app) else state.get(db, Name.PAIRING_CODE, "")
    return bool(expected) and secrets.compare_digest(code.encode(), expected.encode())


def _shared_chat(db: sa.Connection, app: App, users: tuple[int, ...]) -> Chat | None:
    chosen = app.settings.chat_id
    if chosen is None or db.scalar(sa.select(_of_user(owners.c.removed_at)), {"user": chosen}):
        return Chat(users[0]) if users else None
    chat = Chat(state.get(db, Name.MOVED_CHATS, {}).get(str(chosen), chosen))
    # Telegram refuses the number of a forum's General topic, which is where no number leads.
    has_topic = chat.is_group and app.settings.topic_id != 1
    return chat._replace(topic=app.settings.topic_id) if has_topic else chat
