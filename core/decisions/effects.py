"""What a decision does to the files, in words."""

from collections.abc import Iterable, Sequence

from core.decisions.model import Action, Decision, Record
from core.skills.model import Kind
from core.snapshots.fingerprint import short

_MOST_NAMED = 20


def effects(decision: Decision | Record, kind: Kind) -> list[str]:
    """What the decision does to the files, one line for each sort of change."""
    if decision.action is Action.HOLD:
        return []
    if kind is Kind.CARD:
        return ["changes its status only; a memory file is never written"]
    changes = decision.changes
    lines = [
        _listed("adds", (c.folder for c in changes if c.before is None)),
        _listed(_replacing(decision), (c.folder for c in changes if c.before and c.after)),
        _listed("removes", (c.folder for c in changes if c.after is None)),
        _listed("leaves in place", _clipped(decision.stays)),
    ]
    return [line for line in lines if line] or ["changes its status only; no file needs to change"]


def _replacing(decision: Decision | Record) -> str:
    if decision.restored_version:
        return f"restores v{decision.restored_version} in"
    return f"restores text {short(decision.restored)} in" if decision.restored else "replaces"


def _clipped(paths: Sequence[str]) -> Sequence[str]:
    more = len(paths) - _MOST_NAMED
    return [*paths[:_MOST_NAMED], f"and {more:,} more"] if more > 1 else paths


def _listed(verb: str, folders: Iterable[str]) -> str:
    names = ", ".join(folders)
    return names and f"{verb} {names}"
