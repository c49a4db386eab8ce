"""What the chat, the terminal and the report all say about lessons, as plain text."""

from collections.abc import Iterable

from core.lessons.model import Corrected, CorrectionKind, Lesson
from core.text import counted, one_line

_QUOTED_CHARS = 90
_DID = {
    CorrectionKind.ASKED: "You asked for “{}” on",
    CorrectionKind.REMOVED: "You removed “{}” from",
    CorrectionKind.ADDED: "You added “{}” to",
}


def lesson(found: Lesson, entries: int) -> str:
    did = _DID[found.kind].format(one_line(found.text, _QUOTED_CHARS))
    return f"{did} {found.count} of {counted(entries, 'draft')}."


def corrected(by_version: Iterable[tuple[str, Corrected]]) -> str | None:
    """For named versions, newest first. None if nothing was ever corrected."""
    used = [(name, found) for name, found in by_version if found.entries]
    if not any(found.corrected for _, found in used):
        return None
    shares = (f"{name} {found.corrected} of {found.entries}" for name, found in used)
    return f"Corrected: {', '.join(shares)}."


def prompt(skill: str) -> str:
    """For the person to give their agent. The brief has the lessons."""
    return f"Use improve-skill on {skill}."
