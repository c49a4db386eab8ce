"""Checks of the ledger, the bot and Telegram."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from bot.transport import probe
from cli.doctor.findings import Finding, Grade, Seen, failed, ok, warning
from core import heartbeat, integrity
from core.app import App
from core.digest import audience, delivery, people
from core.mail.health import health
from core.settings import Settings
from core.store import exposure
from core.upgrade import repairs


def check_ledger(app: App) -> Finding:
    found = integrity.examine(app)
    if found.damage:
        return failed(Seen.LEDGER_DAMAGED, cause=found.damage)
    return ok(Seen.LEDGER_SOUND) if found.tallies_match else failed(Seen.LEDGER_MISCOUNTED)


def check_telegram(settings: Settings, app: App | None, *, optional: bool) -> Iterator[Finding]:
    """The chat is known only to the ledger, and can be asked about only with a working token."""
    if not settings.telegram_token and optional and app and (bot := audience.bot_name(app)):
        yield ok(Seen.TOKEN_ELSEWHERE, bot=bot)
        return
    token = _check_token(settings, optional)
    yield token
    if app and token.grade is Grade.OK:
        yield _check_chat(app)


def check_access(app: App) -> Iterator[Finding]:
    """Who can reach the ledger and should not, and whom the digest should reach and does not."""
    with app.ledger.read() as db:
        if tables := exposure.open_tables(db):
            yield warning(Seen.DATABASE_EXPOSED, tables=tables)
        if unreached := people.unreached(db, app):
            yield warning(Seen.CHAT_UNREACHED, people=[one.trouble for one in unreached])
    if count := people.count_awaiting_join(app):
        yield warning(Seen.CHAT_UNJOINED, count=count)


def check_bot(app: App) -> Finding:
    if fault := heartbeat.fault(app.home) or _webhook_fault(app.settings):
        return failed(Seen.BOT_DEAF, cause=fault)
    if heartbeat.is_beating(app.home):
        return ok(Seen.BOT_RUNNING)
    if not app.ledger.file and not delivery.is_owed(app):
        return ok(Seen.BOT_ELSEWHERE)
    return warning(Seen.BOT_STOPPED)


def check_mailbox(app: App) -> Iterator[Finding]:
    """By its last reading. A login from here could lock the account, if the password is wrong."""
    if (mailbox := health(app)) is None:
        return
    age = mailbox.unread_for(app.now())
    if mailbox.failure:
        yield failed(Seen.MAIL_FAILED, cause=mailbox.failure)
    elif mailbox.read_at is None:
        yield warning(Seen.MAIL_UNTRIED)
    elif mailbox.is_stale(app.now()):
        yield warning(Seen.MAIL_UNREAD, age=age)
    else:
        yield ok(Seen.MAIL_READ, age=age)


def _webhook_fault(settings: Settings) -> str | None:
    with suppress(probe.NoAnswerError, probe.TokenRefusedError):  # The token's check reports these.
        return probe.webhook_fault(settings) if settings.webhook_url else None
    return None


def _check_token(settings: Settings, optional: bool) -> Finding:
    if not settings.telegram_token:
        return (warning if optional else failed)(Seen.TOKEN_MISSING)
    try:
        return ok(Seen.TOKEN_WORKS, bot=probe.bot_name(settings))
    except probe.TokenRefusedError:
        return failed(Seen.TOKEN_REFUSED)
    except probe.NoAnswerError as error:
        return failed(Seen.TOKEN_UNCHECKED, cause=str(error))


def _check_chat(app: App) -> Finding:
    if not (shared := audience.shared_chat(app)) or not audience.allowed_users(app):
        return failed(Seen.CHAT_UNPAIRED)
    chat = shared.id
    # Telegram still describes a user who has blocked the bot. Only a send shows that.
    with app.ledger.read() as db:
        if refusal := delivery.last_refusal(db):
            return failed(Seen.CHAT_REFUSED, chat=chat, cause=refusal)
    try:
        return ok(Seen.CHAT_FOUND, chat=chat, name=probe.chat_name(app.settings, chat))
    except probe.ChatRefusedError as error:
        return failed(Seen.CHAT_REFUSED, chat=chat, cause=str(error))
    except (probe.NoAnswerError, probe.TokenRefusedError) as error:
        return failed(Seen.CHAT_UNCHECKED, cause=str(error))


def check_snapshots(app: App) -> Iterator[Finding]:
    secret_files: dict[str, set[str]] = defaultdict(set)
    for found in repairs.lately_scrubbed(app):
        secret_files[found.name].update(found.files)
    for name, files in secret_files.items():
        yield warning(Seen.SNAPSHOTS_SECRET, name=name, files=sorted(files))
