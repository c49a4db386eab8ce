"""Results from outside the review: verified commands, and results that are written directly."""

import os
import shlex
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import sqlalchemy as sa

from core.app import App
from core.errors import OutcomeError
from core.redaction import redact
from core.scoring import signals
from core.scoring.context import Context, capability_fingerprint
from core.scoring.model import Signal, SignalKind
from core.skills import catalog
from core.skills.model import Artifact
from core.skills.publish import Workplace
from core.store.tables import runs
from core.text import clean

VALUES = {
    "verify": {"completed": 1, "failed": -1, "timed_out": -1, "canceled": 0, "rejected": 0},
    "run": {"ok": 1, "error": -1, "failed": -1, "incomplete": 0},
    "friction": {"cleared": 1, "recurred": -1},
    "learnings": {"cleared": 1, "recurred": -1},
}
CANNOT_EXECUTE, NOT_FOUND = 126, 127
CANCEL_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
_MAX_TEXT = 1_000


@dataclass(frozen=True, kw_only=True)
class Run:
    """The receipt of one verified command."""

    run_id: str
    scope_id: int
    command: str
    exit_code: int
    started_at: datetime
    finished_at: datetime
    context: Context
    fingerprints: Mapping[str, str | None]  # By artifact id, as they were at the start.

    @property
    def status(self) -> str:
        """A command that could not start, or was cancelled, says nothing about the skill."""
        if self.exit_code in {CANNOT_EXECUTE, NOT_FOUND}:
            return "rejected"
        if self.exit_code - 128 in CANCEL_SIGNALS:
            return "canceled"
        return "failed" if self.exit_code else "completed"

    @property
    def value(self) -> int:
        return VALUES["verify"][self.status]


def find_artifact(app: App, place: Workplace, name: str) -> Artifact:
    """The nearest of that name. Half of an instruction file's name must not fit several."""
    with app.ledger.read() as db:
        found = catalog.named(db, name, place.scope_ids, app.viewer)
    names = sorted({artifact.name for artifact in found if artifact.surface})
    if names[1:]:
        raise OutcomeError(f"{name} could mean {' or '.join(names)}. Give the whole name.")
    return found[0]


def start_run(
    app: App,
    place: Workplace,
    command: Sequence[str],
    context: Context,
    credit: Sequence[Artifact] = (),
) -> Run:
    """The receipt so far. Text that is edited after this gets no credit for the run."""
    fingerprints = {str(a.id): a.stamp for a in creditable(app, place, credit)}
    run = new_run(command, context, app.now())
    return replace(run, scope_id=place.checkout.scope_id, fingerprints=fingerprints)


def new_run(command: Sequence[str], context: Context, now: datetime) -> Run:
    """One that has no place in the ledger yet."""
    return Run(
        run_id=f"{now:%Y%m%d-%H%M%S}-{os.urandom(3).hex()}",
        scope_id=0,
        command=redact(shlex.join(command), _MAX_TEXT),
        exit_code=0,
        started_at=now,
        finished_at=now,
        context=context,
        fingerprints={},
    )


def creditable(app: App, place: Workplace, wanted: Sequence[Artifact]) -> list[Artifact]:
    """All that a run here can be credited to, which must include those `wanted`."""
    for artifact in map(place.as_here, wanted):
        if not artifact.has_files:
            raise OutcomeError(f"{artifact.name} has no files here, so a run cannot be credited.")
    with app.ledger.read() as db:
        here = map(place.as_here, catalog.in_scopes(db, place.scope_ids))
    return [artifact for artifact in here if artifact.has_files]


def finish_run(app: App, run: Run, exit_code: int, credit: Sequence[Artifact] = ()) -> Run:
    run = replace(run, exit_code=exit_code, finished_at=app.now())
    keep_run(app, run, credit)
    return run


def keep_run(app: App, run: Run, credit: Sequence[Artifact]) -> None:
    with app.ledger.write() as db:
        if not db.scalar(sa.select(runs.c.id).filter_by(run_id=run.run_id)):
            db.execute(runs.insert().values(vars(run)))
            signals.append(db, [run_signal(run, artifact) for artifact in credit], app.now())


def capture(app: App, place: Workplace, name: str, run_id: str) -> tuple[Run, bool]:
    """Credit a run to an artifact. The flag is False if it had been credited already."""
    with app.ledger.write() as db:
        artifact = catalog.named(db, name, place.scope_ids, app.viewer)[0]
        run = _find_run(db, place.checkout.scope_id, run_id)
        return run, bool(signals.append(db, [run_signal(run, artifact)], app.now()))


def run_signal(run: Run, artifact: Artifact) -> Signal:
    if str(artifact.id) not in run.fingerprints:
        raise OutcomeError(
            f"{artifact.name} had no files when the run began, so it gets no credit."
        )
    reference = f"run:{run.run_id}"
    return Signal(
        artifact_id=artifact.id,
        key=reference,
        kind=SignalKind.CHECK,
        value=run.value,
        source="verify",
        ts=run.finished_at.isoformat(),
        evidence_ref=reference,
        evidence_key=signals.evidence_key("verify", reference),
        fingerprint=run.fingerprints[str(artifact.id)],
        capability=capability_fingerprint(run.context),
        context=run.context,
        extra={"command": run.command, "exit_code": run.exit_code},
    )


def value_of(source: str | None, status: str | None) -> int:
    if source not in VALUES:
        raise OutcomeError(f"--source must be one of: {', '.join(VALUES)}.")
    if status not in VALUES[source]:
        raise OutcomeError(f"--status for {source} must be one of: {', '.join(VALUES[source])}.")
    return VALUES[source][status]


def record(
    app: App,
    artifact: Artifact,
    context: Context,
    *,
    source: str,
    status: str,
    evidence: str = "",
    asserted: bool = False,
) -> Signal:
    """Write a result directly. An agent's word is kept apart, and never uses evidence up."""
    evidence = redact(evidence, _MAX_TEXT)
    result = Signal(
        artifact_id=artifact.id,
        kind=SignalKind.ASSERTED if asserted else SignalKind.CHECK,
        value=value_of(source, status),
        source=source,
        ts=app.now().isoformat(),
        evidence_ref=evidence,
        evidence_key=None if asserted else signals.evidence_key(source, evidence),
        fingerprint=artifact.stamp,
        capability=capability_fingerprint(context),
        context=context,
    )
    with app.ledger.write() as db:
        if signals.latest_on(db, artifact.id, result.evidence_key):
            raise OutcomeError(
                f"{artifact.name} already has a {source} result for that evidence, and only the"
                " first would count. Name other evidence."
            )
        return signals.append(db, [result], app.now())[0]


def _find_run(db: sa.Connection, scope_id: int, run_id: str) -> Run:
    query = runs.select().filter_by(scope_id=scope_id).order_by(runs.c.started_at.desc())
    if run_id == "latest":
        found = db.execute(query.limit(1)).all()
    else:
        matching = query.where(runs.c.run_id.startswith(clean(run_id), autoescape=True))
        found = db.execute(matching.limit(2)).all()
    if not found:
        raise OutcomeError("This project has no such run. Make one: outcome verify -- COMMAND")
    if len(found) > 1:
        raise OutcomeError(f"More than one run starts with {run_id!r}. Give more of its id.")
    return Run(**{name: value for name, value in found[0]._mapping.items() if name != "id"})
