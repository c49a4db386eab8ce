"""Running every check that can run: a broken part hides only the checks that need it."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from cli.checkup import machine, service
from cli.checkup.findings import Finding, Seen, failed, ok, warning
from core.app import App
from core.artifacts import registry
from core.artifacts.project import find_project
from core.errors import LedgerUnavailableError, OutcomeError
from core.home import Home
from core.settings import Settings, load_settings
from core.store import schema


def examine(home: Home, folder: Path) -> Iterator[Finding]:
    try:
        settings = load_settings(home)
    except OutcomeError as error:
        shared = False
        yield failed(Seen.SETTINGS_WRONG, cause=str(error), file=home.env_file)
    else:
        # Machines that share a Postgres divide the work: one has the token, others the hook.
        url = settings.database_url
        shared = bool(url and url.get_secret_value().startswith("postgres"))
        yield from machine.check_settings(home, settings)
        yield from _examine_service(home, settings, shared)
    roots = [home.user, find_project(folder, home.user).root]
    try:
        roots = list(dict.fromkeys(roots + registry.roots(home)))
    except OutcomeError as error:
        yield warning(Seen.SKILLS_UNREADABLE, root=home.projects, cause=str(error))
    yield from machine.check_hook(home, roots, optional=shared)
    yield from machine.check_spool(home)
    yield from machine.check_skills(home, roots)
    yield from machine.check_classifier(home)


def _examine_service(home: Home, settings: Settings, shared: bool) -> Iterator[Finding]:
    try:
        app = App.open(home, settings)
    except OutcomeError as error:
        yield failed(_why_closed(error), cause=str(error))
        yield from service.check_telegram(settings, None, optional=shared)
        return
    with closing(app):
        yield ok(Seen.DATABASE_CURRENT, where=app.ledger.file or "Postgres", schema=schema.HEAD)
        ledger = service.check_ledger(app)
        yield ledger
        readable = ledger.seen is not Seen.LEDGER_DAMAGED
        yield from service.check_telegram(settings, app if readable else None, optional=shared)
        if readable:
            yield service.check_bot(app)


def _why_closed(error: OutcomeError) -> Seen:
    if isinstance(error, LedgerUnavailableError):
        return Seen.DATABASE_AWAY
    if isinstance(error, schema.NewerSchemaError):
        return Seen.DATABASE_NEWER
    return Seen.DATABASE_UNUSABLE
