"""Finding the skill that someone has typed the name of."""

from collections.abc import Callable, Sequence

from bot.buttons import Button
from bot.dialogue import Request
from bot.review.buttons import Open, StartReview
from bot.screens.screen import Key, Screen, dotted, in_rows, inline, label, screen
from bot.skills import standing
from core.entries.model import Entry, gist
from core.reports.ranking import rank
from core.scoring.score import Ordering
from core.skills.catalog import UnknownArtifactError, anywhere
from core.skills.model import Artifact

_MOST_CHOICES = 20
_QUOTES = "\"'“”‘’`"


def unquoted(text: str) -> str:
    return text.strip().strip(_QUOTES)


def skills_named(request: Request, name: str) -> list[Artifact]:
    try:
        return anywhere(request.app, name)
    except UnknownArtifactError:
        return []


def which_skill(request: Request, name: str, button: Callable[[Artifact], Button]) -> Screen:
    """For a name that is missing, unknown or in several projects."""
    if not name:
        ranked = [score.artifact for score in rank(request.app, Ordering()).scores]
        return _ask("Which skill?", ranked, button) if ranked else _no_skills()
    try:
        found = anywhere(request.app, name)
    except UnknownArtifactError as unknown:
        return _ask(str(unknown), unknown.suggestions, button)
    return _ask(f"{name} could mean several. Which one?", found, button)


def choices(
    question: str, skills: Sequence[tuple[Artifact, Button]], entry: Entry | None = None
) -> Screen:
    keys = [
        Key(dotted(standing.short_name(artifact), label(artifact.scope_name, 20)), button)
        for artifact, button in skills[:_MOST_CHOICES]
    ]
    if entry:
        keys.append(Key(f"#{entry.id} {label(gist(entry.summary), 30)}", Open(entry=entry.id)))
    if not 0 < len(skills) <= _MOST_CHOICES:
        keys.append(standing.RANKING)
    return screen(inline(question, 500), keys=in_rows(keys, 1))


def _no_skills() -> Screen:
    return screen(
        "No skill has a result yet. Say how one of their drafts went, and ask again.",
        keys=[[Key("▶️ Review", StartReview(), "primary")]],
    )


def _ask(
    question: str, artifacts: Sequence[Artifact], button: Callable[[Artifact], Button]
) -> Screen:
    return choices(question, [(artifact, button(artifact)) for artifact in artifacts])
