"""What a decision does to the files, in words."""

from collections.abc import Iterable

from core.artifacts.fingerprint import short
from core.artifacts.model import Kind
from core.ratchet.model import Action, Decision, Record


def effects(decision: Decision | Record, kind: Kind) -> list[str]:
    """What the decision does to the files, one line for each sort of change."""
    if decision.action is Action.HOLD:
        return []
    if kind is Kind.CARD:
        return ["changes its status only; a card's file is never written"]
    changes = decision.changes
    replaced = f"restores text {short(decision.restored)} in" if decision.restored else "replaces"
    lines = [
        _listed("adds", (c.folder for c in changes if c.before is None)),
        _listed(replaced, (c.folder for c in changes if c.before and c.after)),
        _listed("removes", (c.folder for c in changes if c.after is None)),
    ]
    return [line for line in lines if line] or ["changes its status only; no file needs to change"]


def _listed(verb: str, folders: Iterable[str]) -> str:
    names = ", ".join(folders)
    return names and f"{verb} {names}"
