"""/rank and /explain."""

from functools import partial

from bot import options
from bot.chart import chart_of_versions, is_worth_drawing
from bot.dialogue import Reply, Request, say
from bot.finding import listings
from bot.screens.screen import Screen
from bot.skills import explanation, ranking, trail
from bot.skills.buttons import BackToAnswer, Explain, OpenRanking, Rank, Versions, Written
from bot.skills.naming import skills_named, unquoted, which_skill
from core.decisions.explain import Explanation
from core.decisions.explain import explain as explain_artifact
from core.entries import loading, queries
from core.entries.model import Entry
from core.reports.ranking import choose_ordering
from core.reports.ranking import rank as rank_artifacts
from core.scoring.score import Ordering
from core.skills.model import Artifact
from core.versions import queries as lineages


def rank(request: Request, _: OpenRanking | None = None) -> Reply:
    return say(_ranking(request, options.ordering(request.text), page=0))


def turn_ranking(request: Request, button: Rank) -> Reply:
    ordering = choose_ordering(button.by_capability, False, button.half_life_days)
    return Reply(edit=_ranking(request, ordering, button.page))


def explain(request: Request) -> Reply:
    """A number may be an entry's, or a skill's name."""
    name = unquoted(request.text)
    skills, entry = skills_named(request, name), _entry_named(request, name)
    if entry and skills:
        buttons = [(skill, _explain_button(skill)) for skill in skills]
        return say(explanation.choices(f"The skill {name}, or entry #{entry.id}?", buttons, entry))
    if entry:
        return say(listings.story(entry, queries.history_of(request.app, entry), request.now))
    if len(skills) == 1:
        return open_explanation(request, _explain_button(skills[0]))
    if queries.names_an_entry(name) and not skills:
        return say(listings.no_entry(name))
    return say(which_skill(request, name, _explain_button))


def open_explanation(request: Request, button: Explain) -> Reply:
    if button.page is not None:
        page = {"limit": trail.PAGE_LENGTH, "skip": button.page * trail.PAGE_LENGTH}
        found = explain_artifact(request.app, button.artifact, None, **page)
        return Reply(edit=trail.trail(found, button.page, request.now))
    found = _explained(request, button.artifact)
    has_chart = is_worth_drawing(found.verdict.lineage)
    chart = partial(chart_of_versions, found.verdict) if has_chart else None
    return Reply(send=[_answer(request, found)], attach=chart, is_picture=True)


def back_to_answer(request: Request, button: BackToAnswer) -> Reply:
    return Reply(edit=_answer(request, _explained(request, button.artifact)))


def list_versions(request: Request, button: Versions) -> Reply:
    found = _explained(request, button.artifact).verdict
    return Reply(edit=explanation.versions(found.artifact, found.lineage, button.page, request.now))


def list_written(request: Request, button: Written) -> Reply:
    found = _explained(request, button.artifact).verdict
    size, page = explanation.DRAFTS_A_PAGE, button.page
    version = found.lineage.with_id(button.version)
    drafts = lineages.entries_behind(request.app, button.artifact, version, size, page * size)
    return Reply(edit=explanation.written(found.artifact, version, drafts, page, request.now))


def _ranking(request: Request, ordering: Ordering, page: int) -> Screen:
    ranked = rank_artifacts(request.app, ordering)
    shown = [score.artifact for score in ranking.on_page(ranked, page)]
    return ranking.ranking(ranked, page, lineages.of_many(request.app, shown))


def _answer(request: Request, found: Explanation) -> Screen:
    artifact, lineage = found.verdict.artifact, found.verdict.lineage
    drafts = queries.Selection([], 0)
    if version := lineage.last_record or lineage.current:
        most = explanation.FIRST_DRAFTS
        drafts = lineages.entries_behind(request.app, artifact.id, version, most)
    return explanation.explanation(found, version, drafts, request.now)


def _explained(request: Request, artifact_id: int) -> Explanation:
    return explain_artifact(request.app, artifact_id, limit=0)


def _entry_named(request: Request, name: str) -> Entry | None:
    try:
        return queries.look_up(request.app, name) if queries.names_an_entry(name) else None
    except loading.NoSuchEntryError:
        return None


def _explain_button(artifact: Artifact) -> Explain:
    return Explain(artifact=artifact.id)
