"""Finding the skill that someone has typed the name of."""

from collections.abc import Callable, Sequence

from bot.buttons import Button
from bot.dialogue import Request
from bot.screens.screen import Screen
from bot.skills import explanation
from core.reports.ranking import rank
from core.scoring.score import Ordering
from core.skills.catalog import UnknownArtifactError, anywhere
from core.skills.model import Artifact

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
        return _ask("Which skill?", ranked, button) if ranked else explanation.no_skills()
    try:
        found = anywhere(request.app, name)
    except UnknownArtifactError as unknown:
        return _ask(str(unknown), unknown.suggestions, button)
    return _ask(f"Several projects have {found[0].name}. Which one?", found, button)


def _ask(
    question: str, artifacts: Sequence[Artifact], button: Callable[[Artifact], Button]
) -> Screen:
    return explanation.choices(question, [(artifact, button(artifact)) for artifact in artifacts])
