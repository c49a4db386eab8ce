"""`doctor`."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from cli import shell
from cli.doctor import agents, machine, service
from cli.doctor.findings import Finding, Grade, Seen, failed, ok
from cli.doctor.wording import report_lines, worded
from cli.output import json_option, print_json, say
from core import integrity
from core.app import App
from core.errors import LedgerUnavailableError, OutcomeError
from core.home import Home
from core.projects import registry
from core.projects.identity import find_project
from core.settings import Settings, load_settings
from core.store import schema
from core.store.engines import OldSqliteError
from core.store.ledger import LedgerDamagedError
from core.text import counted


@click.command()
@click.option("--recount", is_flag=True, help="First rebuild the tallies from the signals.")
@json_option
def doctor(recount: bool, as_json: bool) -> None:
    """Check every part, and name the fix for each fault.

    It exits with 1 if a check fails. A warning leaves the exit code at 0.
    """
    if recount:
        integrity.recount(shell.open_app())
    findings = list(examine(Home.from_environment(), Path.cwd()))
    failures = [finding.check for finding in findings if finding.grade is Grade.FAILED]
    if as_json:
        print_json({"ok": not failures, "checks": [worded(finding) for finding in findings]})
    else:
        say(*report_lines(findings))
    if failures:
        names = dict.fromkeys(failures)
        raise OutcomeError(f"{counted(len(names), 'check')} failed: {', '.join(names)}.")


def examine(home: Home, folder: Path) -> Iterator[Finding]:
    try:
        settings = load_settings(home)
        _ = settings.zone  # The machine's own is looked up on first use, and can fail then.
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
        yield failed(Seen.HOOK_PROJECTS_DAMAGED, cause=str(error))
    else:
        yield from machine.check_skills(home, roots)  # That file also says where skills are kept.
    yield from agents.check_hook(home, roots, folder, optional=shared)
    yield from agents.check_servers(home)
    yield from machine.check_spool(home)
    yield from machine.check_classifier(home)


def _examine_service(home: Home, settings: Settings, shared: bool) -> Iterator[Finding]:
    try:
        app = App.open(home, settings)
    except OutcomeError as error:
        yield _why_closed(error)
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
            yield from service.check_mailbox(app)
            yield from service.check_access(app)
            yield from service.check_snapshots(app)


def _why_closed(error: OutcomeError) -> Finding:
    match error:
        case LedgerDamagedError():
            return failed(Seen.LEDGER_DAMAGED, cause="it cannot be opened")
        case schema.NewerSchemaError():
            return failed(Seen.DATABASE_NEWER, cause=str(error))
        case OldSqliteError():
            return failed(Seen.DATABASE_OLD_SQLITE, cause=str(error))
        case LedgerUnavailableError():
            return failed(Seen.DATABASE_AWAY, cause=str(error))
    return failed(Seen.DATABASE_UNUSABLE, cause=str(error))
