"""Carrying out approved decisions, in each clone on this machine that owes them."""

import os
from dataclasses import replace
from pathlib import Path

from core.app import App
from core.decisions import journal, pending
from core.decisions.model import Action, Duty, Execution
from core.decisions.pending import PendingChange
from core.decisions.steps import FolderPlan, Workbench
from core.errors import LedgerUnavailableError, OutcomeError
from core.files import locked
from core.projects import registry
from core.projects.identity import project_at
from core.skills import texts
from core.skills.publish import publish
from core.snapshots import archive, rewriting
from core.text import clean


def carry_out(app: App) -> int:
    """Finish every decision that waits for this machine, and return how many there were.

    What a clone is about to change is stored first, and the files change in one step. So a run
    that crashed anywhere is completed by the next.
    """
    finished = set()
    while roots := _roots(_next_debts(app)):
        _publish(app, roots)
        with locked(app.home.lock_file("skills")):
            debts = _next_debts(app)
            for debt in debts:
                _record(app, debt, _attempt(app, debt))
                finished.add((debt.artifact.id, debt.record.key))
        _publish(app, _roots(debts))
    return len(finished)


def _next_debts(app: App) -> list[PendingChange]:
    """One for each artifact, as what is owed next depends on how that one ends."""
    with app.ledger.read() as db:
        owed = pending.owed_by(db, app.home.machine_id)
    return list({debt.artifact.id: debt for debt in reversed(owed)}.values())


def _roots(debts: list[PendingChange]) -> set[Path]:
    return {Path(debt.checkout.root) for debt in debts}


def _publish(app: App, roots: set[Path]) -> None:
    for root in sorted(roots):
        if _is_registered(app, root):
            publish(app, project_at(root))


def _is_registered(app: App, root: Path) -> bool:
    return root == app.home.user or root in registry.roots(app.home)


def _attempt(app: App, debt: PendingChange) -> Duty:
    clone, root = debt.checkout.id, Path(debt.checkout.root)
    if debt.record.action is Action.UNDO and not root.exists():  # Such as a removed worktree.
        return Duty(clone, Execution.APPLIED, f"{root} is gone, so only the status changed.")
    try:
        if not _is_registered(app, root) or not root.is_dir():
            raise OutcomeError("The project's folder is gone, or this machine never registered it.")
        return replace(_change_files(app, debt, root), execution=Execution.APPLIED)
    except LedgerUnavailableError:
        raise
    except OutcomeError as refusal:
        return Duty(clone, Execution.REFUSED, clean(str(refusal).replace(f"{root}{os.sep}", "")))
    except OSError as error:
        return Duty(clone, Execution.REFUSED, f"The files could not be written: {error.strerror}.")


def _change_files(app: App, debt: PendingChange, root: Path) -> Duty:
    with app.ledger.read() as db:
        bench = Workbench(db, app.home, debt, root)
        begun = debt.record.duty_of(debt.checkout.id)
        if begun and begun.changes and bench.shows(begun.changes):
            return begun
        spared = bench.spared()
        steps = bench.steps([change for change in debt.changes if change.folder not in spared])
    duty = Duty(
        debt.checkout.id,
        Execution.PENDING,
        detail=" ".join(f"{folder} stays: {why}." for folder, why in spared.items()),
        changes=tuple(step.change for step in steps if step.rewrite.edits),
        stays=tuple(f"{s.change.folder}/{path}" for s in steps for path in s.rewrite.stays),
    )
    _prepare(app, debt, duty, steps)
    rewriting.carry_out(app.home, [step.rewrite for step in steps])
    return duty


def _prepare(app: App, debt: PendingChange, duty: Duty, steps: list[FolderPlan]) -> None:
    """Make sure that what is replaced can be had back, and that the result is taken for no edit."""
    artifact_id = debt.artifact.id
    for step in steps:
        if step.old:
            archive.keep(app.home, step.old)
    with app.ledger.write() as db:
        if journal.get(db, debt.record).execution is Execution.CANCELLED:
            raise OutcomeError("It was cancelled.")
        for step in steps:
            result = step.rewrite.result
            if result and not texts.is_known(db, artifact_id, result.fingerprint):
                texts.insert(db, artifact_id, result.hashes, same_as=step.meant, announced=True)
        journal.note(db, debt.record, duty)


def _record(app: App, debt: PendingChange, duty: Duty) -> None:
    """A decision stands once any clone has carried it out. Only the previewed one can refuse it."""
    with app.ledger.write() as db:
        journal.note(db, debt.record, duty)
        decides = duty.execution is Execution.APPLIED or duty.checkout_id == debt.record.checkout_id
        if decides and journal.get(db, debt.record).execution is Execution.PENDING:
            journal.settle(db, debt.record, duty.execution, duty.detail)
