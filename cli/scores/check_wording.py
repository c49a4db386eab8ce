"""Runs and signals."""

import shlex
from collections.abc import Sequence
from typing import Any

from core.scoring.checks import Run
from core.scoring.context import capability_fingerprint
from core.scoring.model import Signal, SignalKind
from core.skills.model import Artifact
from core.snapshots.fingerprint import short

RESULTS = {1: "helped", -1: "hurt", 0: "neutral"}
RELAYED = "The sandbox shuts out the ledger, so the hook records this when the turn ends."


def verified(run: Run, names: Sequence[str]) -> str:
    if names:
        return f"{_ending(run)} {', '.join(names)}: {RESULTS[run.value]}."
    return f"{_ending(run)} To credit it: outcome capture NAME --run-id {run.run_id}"


def captured(run: Run, name: str, is_new: bool) -> str:
    result = RESULTS[run.value] if is_new else "credited already, and a run counts once"
    return f"{_ending(run)} {name}: {result}."


def recorded(signal: Signal, artifact: Artifact) -> str:
    line = f"{artifact.name} (text {short(signal.fingerprint)}): {RESULTS[signal.value]}."
    if signal.kind is SignalKind.ASSERTED:
        name = shlex.quote(artifact.name)
        return (
            f"{line} This is an agent's shell, so it is kept as asserted and is not scored."
            f" For a result that counts: outcome verify --skill {name} -- COMMAND"
        )
    return line


def run_json(run: Run, names: Sequence[str]) -> dict[str, Any]:
    return {
        "run_id": run.run_id,
        "command": run.command,
        "exit_code": run.exit_code,
        "status": run.status,
        "signal_value": run.value,
        "started_at": run.started_at,
        "completed_at": run.finished_at,
        "context": run.context,
        "capability_fingerprint": capability_fingerprint(run.context),
        "credited": names,
    }


def recorded_json(signal: Signal, artifact: Artifact) -> dict[str, Any]:
    return {"artifact_id": artifact.name, **signal_json(signal), "context": signal.context}


def signal_json(signal: Signal) -> dict[str, Any]:
    return {
        "ts": signal.ts,
        "source": signal.source,
        "signal_kind": signal.kind,
        "signal_value": signal.value,
        "evidence_ref": signal.evidence_ref,
        "task_id": signal.task_id,
        "command": signal.extra.get("command"),
        "content_fingerprint": signal.fingerprint,
        "capability_fingerprint": signal.capability,
    }


def _ending(run: Run) -> str:
    return f"Run {run.run_id} {run.status} with exit code {run.exit_code}."
