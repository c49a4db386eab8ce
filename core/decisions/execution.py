"""Carrying out approved decisions, in each clone on this machine that owes them."""

import os
from dataclasses import replace
from pathlib import Path

from core.app import App
from core.decisions import journal, pending
from core.decisions.model import Action, Duty, Execution
from core.decisions.pending import PendingChange
from core.decisions.steps import FolderPlan, Planner
from core.errors import LedgerUnavailableError, OutcomeError
from core.files import locked
from core.projects import registry
from core.projects.identity import project_at
from core.skills import texts
from core.skills.folders import listing
from core.skills.publish import publish
from core.snapshots import archive, moves, rewriting
from core.text import clean


def carry_out(app: App) -> int:
    """Finish every decision that waits for this machine, and return how many there were.

    What a clone is about to change is stored first, and the files change in one step. So a run
    that crashed anywhere is completed by the next.
    """
    finished = set()
    while roots := _roots(_next_up(app)):
        _publish(app, roots)
        with locked(app.home.lock_file("skills")):
            due = _next_up(app)
            for owed in due:
                _record(app, owed, _attempt(app, owed))
                finished.add((owed.artifact.id, owed.record.key))
        _publish(app, _roots(due))
    _forget_recorded(app)
    return len(finished)


def _owed(app: App) -> list[PendingChange]:
    with app.ledger.read() as db:
        return pending.owed_by(db, app.home.machine_id)


def _next_up(app: App) -> list[PendingChange]:
    """One for each artifact, as what is owed next depends on how that one ends.

    A project that is closed to this process waits for one that may enter, such as the hook's.
    """
    first = {owed.artifact.id: owed for owed in reversed(_owed(app))}.values()
    return [owed for owed in first if not _is_closed(Path(owed.checkout.root))]


def _is_closed(root: Path) -> bool:
    try:
        listing(root)
    except PermissionError:
        return True
    return False


def _forget_recorded(app: App) -> None:
    if moves.remembered(app.home):
        with locked(app.home.lock_file("skills")):
            for name in moves.remembered(app.home) - {owed.name for owed in _owed(app)}:
                moves.forget(app.home, name)


def _roots(due: list[PendingChange]) -> set[Path]:
    return {Path(owed.checkout.root) for owed in due}


def _publish(app: App, roots: set[Path]) -> None:
    for root in sorted(roots):
        if _is_registered(app, root):
            publish(app, project_at(root))


def _is_registered(app: App, root: Path) -> bool:
    return root == app.home.user or root in registry.roots(app.home)


def _attempt(app: App, owed: PendingChange) -> Duty:
    clone, root = owed.checkout.id, Path(owed.checkout.root)
    if owed.record.action is Action.UNDO and not root.exists():  # Such as a removed worktree.
        return Duty(clone, Execution.APPLIED, f"{root} is gone, so only the status changed.")
    try:
        if not _is_registered(app, root) or not root.is_dir():
            raise OutcomeError("The project's folder is gone, or this machine never registered it.")
        return replace(_change_files(app, owed, root), execution=Execution.APPLIED)
    except LedgerUnavailableError:
        raise
    except OutcomeError as refusal:
        return Duty(clone, Execution.REFUSED, clean(str(refusal).replace(f"{root}{os.sep}", "")))
    except OSError as error:
        return Duty(clone, Execution.REFUSED, f"The files could not be written: {error.strerror}.")


def _change_files(app: App, owed: PendingChange, root: Path) -> Duty:
    moves.finish(app.home)
    duty = owed.record.duty_of(owed.checkout.id)
    if duty is None or moves.left_by(app.home, owed.name) is None:
        duty, steps = _plan(app, owed, root)
        _prepare(app, owed, duty, steps)
        rewriting.carry_out(app.home, [step.rewrite for step in steps], owed.name)
    left = (os.path.relpath(path, root) for path in moves.left_by(app.home, owed.name) or ())
    remarks = (f"{clean(path)} stays: it was changed meanwhile." for path in left)
    return replace(duty, detail=" ".join((duty.detail, *remarks)).strip())


def _plan(app: App, owed: PendingChange, root: Path) -> tuple[Duty, list[FolderPlan]]:
    with app.ledger.read() as db:
        planner = Planner(db, app.home, owed, root)
        spared = planner.spared()
        steps = planner.steps([change for change in owed.changes if change.folder not in spared])
    duty = Duty(
        owed.checkout.id,
        Execution.PENDING,
        detail=" ".join(f"{folder} stays: {why}." for folder, why in spared.items()),
        changes=tuple(step.change for step in steps if step.rewrite.edits),
        stays=tuple(f"{s.change.folder}/{path}" for s in steps for path in s.rewrite.stays),
    )
    return duty, steps


def _prepare(app: App, owed: PendingChange, duty: Duty, steps: list[FolderPlan]) -> None:
    """Make sure that what is replaced can be had back, and that the result is taken for no edit."""
    artifact_id = owed.artifact.id
    for step in steps:
        if step.old:
            archive.keep(app.home, step.old)
    with app.ledger.write() as db:
        if journal.get(db, owed.record).execution is Execution.CANCELLED:
            raise OutcomeError("It was cancelled.")
        for step in steps:
            result = step.rewrite.result
            if result and not texts.is_known(db, artifact_id, result.fingerprint):
                texts.insert(db, artifact_id, result.hashes, same_as=step.meant, announced=True)
        journal.note(db, owed.record, duty)


def _record(app: App, owed: PendingChange, duty: Duty) -> None:
    """A decision stands once any clone has carried it out. Only the previewed one can refuse it."""
    with app.ledger.write() as db:
        journal.note(db, owed.record, duty)
        decides = duty.execution is Execution.APPLIED or duty.checkout_id == owed.record.checkout_id
        if decides and journal.get(db, owed.record).execution is Execution.PENDING:
            journal.settle(db, owed.record, duty.execution, duty.detail)
