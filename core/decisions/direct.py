"""Applying and undoing from a shell, where the files are usually at hand."""

import uuid

from core.app import App
from core.decisions import reconcile
from core.decisions.execution import carry_out
from core.decisions.reconcile import Plan, Query, Receipt
from core.errors import OutcomeError
from core.skills.model import Artifact
from core.versions import queries


def apply(app: App, query: Query, by: str) -> tuple[Plan, list[Receipt]]:
    batch = uuid.uuid4().hex
    plan = reconcile.approve(app, query, batch, by)
    carry_out(app)
    return plan, reconcile.receipts(app, batch)


def revert(app: App, artifact: Artifact, version: str | int, by: str) -> Receipt:
    """Go back to a version, given by its number."""
    wanted = queries.of(app, artifact.id).numbered(version)
    plan, receipts = apply(app, Query(artifact_id=artifact.id, restore=wanted.id), by)
    if not receipts:
        raise OutcomeError(f"{artifact.name} stays as it is: {plan.holds[0].decision.reason}.")
    return receipts[0]


def undo(app: App, artifact: Artifact, by: str) -> Receipt:
    """The receipt is the decision's own if that still waited, and is now cancelled."""
    batch = reconcile.undo_latest(app, artifact, uuid.uuid4().hex, by)
    carry_out(app)
    return next(r for r in reconcile.receipts(app, batch) if r.artifact.id == artifact.id)
