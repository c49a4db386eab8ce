"""/rank and /explain."""

from bot import options
from bot.buttons.skills import Explain, Rank
from bot.dialogue import Reply, Request, say
from bot.screens import explanation, guidance, listings, ranking
from bot.screens.screen import Screen
from core.artifacts.catalog import UnknownArtifactError, anywhere
from core.entries import queries
from core.errors import OutcomeError
from core.ratchet.explain import explain as explain_artifact
from core.reports.ranking import choose_ordering
from core.reports.ranking import rank as rank_artifacts


def rank(request: Request) -> Reply:
    return say(ranking.ranking(rank_artifacts(request.app, options.ordering(request.text)), page=0))


def turn_ranking(request: Request, button: Rank) -> Reply:
    ordering = choose_ordering(button.by_capability, False, button.half_life_days)
    return Reply(edit=ranking.ranking(rank_artifacts(request.app, ordering), button.page))


def explain(request: Request) -> Reply:
    name = request.text.strip("\"'“”‘’`")
    if not name:
        raise OutcomeError(guidance.EXPLAIN_HOW)
    if queries.names_an_entry(name):
        entry = queries.look_up(request.app, name)
        return say(listings.story(entry, queries.history_of(request.app, entry), request.now))
    try:
        found = anywhere(request.app, name)
    except UnknownArtifactError as unknown:
        return say(explanation.choices(str(unknown), unknown.suggestions))
    return say(explanation.which_project(found) if found[1:] else _story(request, found[0].id, 0))


def open_explanation(request: Request, button: Explain) -> Reply:
    story = _story(request, button.artifact, button.page or 0)
    return say(story) if button.page is None else Reply(edit=story)


def _story(request: Request, artifact_id: int, page: int) -> Screen:
    size = explanation.TRAIL_LENGTH
    found = explain_artifact(request.app, artifact_id, limit=size, skip=page * size)
    return explanation.explanation(found, page, request.now)
