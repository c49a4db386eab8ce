"""Giving this machine a mailbox, and taking it away."""

from pydantic import SecretStr

from core.app import App
from core.files import locked
from core.home import Home
from core.mail import schedule, sync
from core.mail.account import MAIL_SETTINGS, location
from core.settings import load_settings, remove_setting, save_setting
from core.store.tables import mailboxes


def connect(home: Home, url: str, **credential: str) -> list[str]:
    """Saves the settings once they have opened the mailbox. Returns what it will not show."""
    given = {"mail_url": url, **credential}
    tried: dict[str, object] = dict.fromkeys(MAIL_SETTINGS) | given
    if "mail_password" in given:
        tried["mail_password"] = SecretStr(given["mail_password"])
    with sync.opened(location(url), load_settings(home).model_copy(update=tried)) as source:
        source.folders()
    _remove_settings(home)
    for field, value in given.items():
        save_setting(home, field, value)
    schedule.resume(home)
    return source.gaps


def disconnect(app: App) -> None:
    """The evidence stays with its entries, until those are forgotten."""
    with locked(app.home.lock_file("mail")):
        _remove_settings(app.home)
        schedule.stop(app.home)
        with app.ledger.write() as db:
            db.execute(mailboxes.delete().filter_by(machine_id=app.home.machine_id))


def _remove_settings(home: Home) -> None:
    for field in MAIL_SETTINGS:
        remove_setting(home, field)
