"""/explain: whether the edit helped, the drafts behind that, and every version."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from bot.chart import chart_of_versions, is_worth_drawing
from bot.dialogue import Reply, Request, say
from bot.finding import listings
from bot.review.buttons import Open
from bot.screens import words
from bot.screens.screen import (
    Copy,
    Key,
    Row,
    Screen,
    dotted,
    escape,
    in_rows,
    inline,
    lines,
    page_count,
    pager,
    screen,
    section,
)
from bot.skills import details, naming, standing
from bot.skills.buttons import BackToAnswer, Changes, Explain, Versions, Written
from core.app import App
from core.decisions.cases import SkillStatus
from core.decisions.model import Execution
from core.decisions.reasons import CHECKS_PASS_OUTCOMES_FAIL
from core.entries import loading
from core.entries import queries as entry_queries
from core.entries.model import Entry, gist
from core.entries.queries import Selection
from core.lessons import wording as lesson_wording
from core.reports import explanation as explaining
from core.reports.explanation import Explanation
from core.skills.clones import Clone
from core.skills.model import Artifact, Kind
from core.versions import queries, wording
from core.versions.lineage import Lineage, Version

_FIRST_DRAFTS = 4
_DRAFTS_A_PAGE = 8
_VERSIONS_A_PAGE = 5
_MOST_CLONES = 3
_MOST_LESSONS = 3
_EDITABLE = {Kind.SKILL, Kind.INSTRUCTIONS}


def explain(request: Request) -> Reply:
    """A number may be an entry's, or a skill's name."""
    name = naming.unquoted(request.text)
    skills, entry = naming.skills_named(request, name), _entry_named(request, name)
    if entry and skills:
        buttons = [(skill, _button(skill)) for skill in skills]
        return say(naming.choices(f"The skill {name}, or entry #{entry.id}?", buttons, entry))
    if entry:
        return say(
            listings.story(
                entry, entry_queries.thread_of(request.app, entry.id).history, request.now
            )
        )
    if len(skills) == 1:
        return open_explanation(request, _button(skills[0]))
    if entry_queries.names_an_entry(name) and not skills:
        return say(listings.no_entry(name))
    return say(naming.which_skill(request, name, _button))


def open_explanation(request: Request, button: Explain) -> Reply:
    if button.page is not None:
        return Reply(edit=details.page_of(request, button.artifact, button.page))
    found = _explained(request, button.artifact)
    has_chart = is_worth_drawing(found.status.lineage)
    chart = partial(chart_of_versions, found.status) if has_chart else None
    return Reply(send=[_explanation(request, found)], attach=chart, is_picture=True)


def back_to_answer(request: Request, button: BackToAnswer) -> Reply:
    return Reply(edit=_explanation(request, _explained(request, button.artifact)))


def list_versions(request: Request, button: Versions) -> Reply:
    status = _explained(request, button.artifact).status
    return Reply(edit=_versions(status.artifact, status.lineage, button.page, request.now))


def list_written(request: Request, button: Written) -> Reply:
    status, page = _explained(request, button.artifact).status, button.page
    version, skip = status.lineage.with_id(button.version), page * _DRAFTS_A_PAGE
    drafts = queries.entries_behind(request.app, button.artifact, version, _DRAFTS_A_PAGE, skip)
    return Reply(edit=_written(status.artifact, version, drafts, page, request.now))


def _explained(request: Request, artifact_id: int) -> Explanation:
    return explaining.explain(request.app, artifact_id, limit=0)


def _entry_named(request: Request, name: str) -> Entry | None:
    try:
        is_entry = entry_queries.names_an_entry(name)
        return entry_queries.look_up(request.app, name) if is_entry else None
    except loading.NoSuchEntryError:
        return None


def _button(artifact: Artifact) -> Explain:
    return Explain(artifact=artifact.id)


def _explanation(request: Request, found: Explanation) -> Screen:
    status = found.status
    artifact, lineage, drafts = status.artifact, status.lineage, Selection([], 0)
    if version := lineage.last_record or lineage.current:
        drafts = queries.examples(request.app, artifact.id, version, _FIRST_DRAFTS)
    written = [_draft(entry, request.now) for entry in drafts.entries]
    lessons, shares = _corrections(request.app, status)
    advised, prompt = standing.advise(status), _prompt(status, has_lessons=bool(lessons))
    return screen(
        lines(words.title(artifact), *_answer(found)),
        _warnings(found),
        lines(f"🧭 {advised[0]}" if advised else None, standing.next_step(status)),
        lines(
            *lessons, shares, prompt and f"💡 For a better edit, tell your agent: {escape(prompt)}"
        ),
        section(f"Drafts by {version.name}", written) if version else None,
        standing.score(status),
        keys=[
            *standing.ways_on(status),
            [Key("📋 Copy the prompt", Copy(prompt)) if prompt else None],
            *_openers(drafts.entries),
            *_closer_looks(status, version if drafts.total > len(drafts.entries) else None),
            [_undo_key(status)],
        ],
    )


def _warnings(found: Explanation) -> str:
    status = found.status
    return lines(
        standing.decline(status.lineage),
        f"⚠️ {CHECKS_PASS_OUTCOMES_FAIL}" if status.score.checks_pass_but_outcomes_fail else None,
        standing.file_notes(status.artifact),
        _behind(found),
        _owing(found),
        standing.caveats(status.lineage, found.caveats),
    )


def _corrections(app: App, status: SkillStatus) -> tuple[list[str], str | None]:
    """The lessons of the version in use, and how often it and the one before were corrected."""
    if not (current := status.lineage.current):
        return [], None
    shown = [version for version in (current, status.lineage.before(current)) if version]
    found = explaining.corrections(app, status.artifact.id, shown)
    now = found[current.number]
    lessons = (lesson_wording.lesson(one, now.entries) for one in now.lessons[:_MOST_LESSONS])
    shares = lesson_wording.corrected((version.name, found[version.number]) for version in shown)
    return [f"✍️ {escape(lesson)}" for lesson in lessons], shares


def _prompt(status: SkillStatus, *, has_lessons: bool) -> str | None:
    """None while the last edit is being judged, since the brief would tell the agent to wait."""
    current, is_editable = status.lineage.current, status.artifact.kind in _EDITABLE
    if not (current and is_editable) or current.is_being_judged:
        return None
    is_due = has_lessons or status.lineage.needs_an_edit
    return lesson_wording.prompt(status.artifact.name) if is_due else None


def _versions(artifact: Artifact, lineage: Lineage, page: int, now: datetime) -> Screen:
    pages = page_count(len(lineage.versions), _VERSIONS_A_PAGE)
    page = min(page, pages - 1)
    shown = lineage.versions[::-1][page * _VERSIONS_A_PAGE :][:_VERSIONS_A_PAGE]
    return screen(
        dotted(words.title(artifact), "versions, newest first"),
        *(_version(version, lineage, now) for version in shown),
        keys=[
            *(_version_keys(artifact, version, lineage) for version in shown),
            pager(Versions(artifact=artifact.id), page, pages, "Newer", "Older"),
            [Key("‹ Back", BackToAnswer(artifact=artifact.id))],
        ],
    )


def _written(
    artifact: Artifact, version: Version, drafts: Selection, page: int, now: datetime
) -> Screen:
    pages = page_count(drafts.total, _DRAFTS_A_PAGE)
    here = Written(artifact=artifact.id, version=version.id)
    heading = dotted(f"Drafts by {version.name}", f"page {page + 1} of {pages}" * (pages > 1))
    is_partial = drafts.total < version.rate.results
    return screen(
        lines(words.title(artifact), f"{wording.compared(version)}."),
        section(heading, [_draft(entry, now) for entry in drafts.entries])
        or f"There is no draft by {version.name} to show here.",
        "<i>Some of its results are other people’s, or were imported.</i>" if is_partial else None,
        keys=[
            *_openers(drafts.entries),
            pager(here, page, pages, "Newer", "Older"),
            [
                Key("‹ Back", BackToAnswer(artifact=artifact.id)),
                Key("🗂 Versions", Versions(artifact=artifact.id)),
            ],
        ],
    )


def _answer(found: Explanation) -> list[str | None]:
    lineage = found.status.lineage
    if not ((current := lineage.current) and (answer := standing.answer(lineage))):
        return ["It has no win rate yet: that takes a 👍, 😐 or 👎 on one of its drafts."]
    newest = lineage.versions[-1]
    is_named = newest in (current, current.baseline or lineage.other_record)
    return [
        f"<b>{answer}</b>",
        wording.certainty(current),
        wording.prospect(lineage, found.caveats),
        None if is_named else f"Not in use: {standing.of_another(newest)}",
    ]


def _behind(found: Explanation) -> str | None:
    def described(clone: Clone) -> str:
        held = found.status.lineage.of(clone.fingerprint)
        return standing.clone(clone.checkout) + (f" ({held.name})" if held else "")

    places = [described(clone) for clone in found.clones if clone.behind]
    return f"⚠️ Behind, with another version: {_some(places)}." if places else None


def _owing(found: Explanation) -> str | None:
    undone = {Execution.PENDING, Execution.REFUSED}
    places = [standing.clone(p.checkout) for p in found.progress if p.execution in undone]
    return f"⏳ The latest decision is not done yet in {_some(places)}." if places else None


def _some(places: Sequence[str]) -> str:
    others = len(places) - _MOST_CLONES
    return ", ".join(places[:_MOST_CLONES]) + (f" and {others:,} more" if others > 0 else "")


def _draft(entry: Entry, now: datetime) -> str:
    return f"{words.sign(entry, now)} <b>#{entry.id}</b> {inline(gist(entry.summary), 44)}"


def _openers(entries: Sequence[Entry]) -> list[Row]:
    return in_rows([Key(f"#{entry.id}", Open(entry=entry.id)) for entry in entries], 4)


def _closer_looks(status: SkillStatus, has_more: Version | None) -> list[Row]:
    artifact, keys = status.artifact.id, []
    if status.lineage.texts[1:]:
        keys.append(Key("Diff", Changes(artifact=artifact)))
        keys.append(Key("Versions", Versions(artifact=artifact)))
    if has_more:
        keys.append(Key("All drafts", Written(artifact=artifact, version=has_more.id)))
    return in_rows([*keys, Key("Details", Explain(artifact=artifact, page=0))], 2)


def _undo_key(status: SkillStatus) -> Key | None:
    """A decision about some other version is undone from the details, beside its record."""
    latest, current = status.history.latest, status.lineage.current
    if latest and current and current.names & {latest.fingerprint, latest.restored}:
        return standing.undo_key(status)
    return None


def _version(version: Version, lineage: Lineage, now: datetime) -> str:
    seen, against = version.texts[0].first_seen, wording.against(version)
    return lines(
        dotted(
            f"<b>{version.name}</b>",
            words.day(seen, now) if seen else None,
            standing.role(version, lineage),
        ),
        f"Wins: {wording.record(version)}",
        against and f"{standing.sign(version.verdict)}{against.capitalize()}",
    )


def _version_keys(artifact: Artifact, version: Version, lineage: Lineage) -> Row:
    keys = [Key(f"{version.name} drafts", Written(artifact=artifact.id, version=version.id))]
    if before := lineage.before(version):
        diff = Changes(artifact=artifact.id, old=before.id, new=version.id)
        keys.append(Key(f"{version.name} diff", diff))
    if version != lineage.current and artifact.kind is Kind.SKILL:
        keys.append(standing.restore_key(artifact, version))
    return keys
