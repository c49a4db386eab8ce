"""Moving finished entries from the spool into the ledger, and keeping the two in step."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from core.app import App
from core.decisions.execution import carry_out
from core.drafts.memory import forget_old
from core.errors import LedgerUnavailableError
from core.files import locked
from core.mail import schedule
from core.projects import registry
from core.projects.identity import Project, project_at
from core.review import teaching
from core.skills.publish import Workplace, publish, visit_project
from hook import relay, spool
from hook.capture import spooled_turn
from hook.capture.triage import triage_spool
from hook.critic import late_verdicts, session_log
from hook.errorlog import describe, log_error


@dataclass
class SyncReport:
    delivered: int = 0
    decisions: int = 0
    set_aside: int = 0  # Turns in the spool that only `outcome sync` tries again.
    problems: list[str] = field(default_factory=list)


def sync(app: App) -> SyncReport:
    """All that this machine owes the ledger, and all that the ledger has asked of it."""
    # These are slow to load, and no part of storing a draft.
    from core.exchange.workspace import exporting
    from core.forgetting import erasing

    relay.collect_turns(app.home)
    triage_spool(app.home)
    report = SyncReport()
    with locked(app.home.lock_file("delivery")):
        deliver(app, report)
    spool.drain(app.home, lambda: deliver(app, report))
    report.set_aside = len(spool.waiting(app.home, spool.REJECTED))
    for root in {app.home.user, *registry.roots(app.home)}:
        with _carrying_on(app, report, "publish"):
            checkout = publish(app, project_at(root))
            exporting.refresh(app, checkout)
    with _carrying_on(app, report, "reconcile"), locked(app.home.lock_file("delivery")):
        report.decisions += carry_out(app)  # A clone that has just pulled may owe a decision.
    with _carrying_on(app, report, "tidy"):
        teaching.refresh(app)
        forget_old(app.home)
        erasing.sweep(app)
    with _carrying_on(app, report, "mail"):
        _read_mail(app)
    return report


def _read_mail(app: App) -> None:
    from core.mail import saved

    saved.note_edits(app)
    if app.settings.mail_url or schedule.is_due(app.home):
        from core.mail.sync import sync_if_due  # Slow to load.

        sync_if_due(app)


def deliver(app: App, report: SyncReport) -> None:
    """The caller holds the delivery lock. If the ledger is away, the files wait."""
    places: dict[Project, Workplace] = {}
    for file in spool.waiting(app.home, spool.ENTRY):
        with _carrying_on(app, report, "store"):
            _store(app, file, places, report)
            file.unlink()
        if file.exists():
            file.rename(spool.rejected_name(file))
    _store_runs(app, report)
    with _carrying_on(app, report, "verdict"):
        late_verdicts.attach_verdicts(app)
    with _carrying_on(app, report, "reconcile"):
        report.decisions += carry_out(app)


def _store(app: App, file: Path, places: dict[Project, Workplace], report: SyncReport) -> None:
    turn = spooled_turn.unpack(file)
    if turn.project not in places:
        places[turn.project] = visit_project(app, turn.project)
    started = spooled_turn.store(app, turn, places[turn.project])
    log = session_log.find_log(turn.project.root)
    late_verdicts.watch(app.home, log, turn.awaiting)
    report.delivered += len(started)
    with _carrying_on(app, report, "announce"):
        for entry in started:
            session_log.announce_entry(log, app.now(), entry.session_id, entry.ref)


def _store_runs(app: App, report: SyncReport) -> None:
    """Those of `outcome verify` in a sandbox, where it could not reach the ledger."""
    relay.collect(app.home)
    for file in spool.waiting(app.home, relay.RUN):
        from core.scoring import relayed

        with _carrying_on(app, report, "verify"):
            relayed.store(app, file.read_bytes())
        file.unlink()


@contextmanager
def _carrying_on(app: App, report: SyncReport, stage: str) -> Iterator[None]:
    """One bad entry or project must not block the others. An outage stops them all."""
    try:
        yield
    except LedgerUnavailableError:
        raise
    except Exception as error:
        if spool.is_out_of_space(error):
            raise
        log_error(app.home, stage, error)
        report.problems.append(describe(error))
