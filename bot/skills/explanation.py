"""The reply to /explain: whether the edit helped, the drafts behind that, and every version."""

from collections.abc import Sequence
from datetime import datetime

from bot.buttons import Button
from bot.review.buttons import Open, StartReview
from bot.screens import words
from bot.screens.screen import (
    Key,
    Row,
    Screen,
    dotted,
    in_rows,
    inline,
    label,
    lines,
    screen,
    section,
)
from bot.skills import standing
from bot.skills.buttons import BackToAnswer, Changes, Explain, Versions, Written
from core.decisions.cases import SkillStatus
from core.decisions.explain import Explanation
from core.decisions.model import Execution
from core.decisions.reasons import CHECKS_PASS_OUTCOMES_FAIL
from core.entries.model import Entry
from core.entries.queries import Selection
from core.scoring.words import figure
from core.skills.clones import Clone
from core.skills.model import Artifact, Kind
from core.versions import wording
from core.versions.lineage import Lineage, Version

FIRST_DRAFTS = 4
DRAFTS_A_PAGE = 8
_MOST_CHOICES = 20
_VERSIONS_A_PAGE = 5
_MOST_CLONES = 3


def explanation(
    found: Explanation, version: Version | None, drafts: Selection, now: datetime
) -> Screen:
    """`drafts` are the first few that `version` wrote."""
    verdict = found.verdict
    artifact, lineage, score = verdict.artifact, verdict.lineage, verdict.score
    written = [_draft(entry, now) for entry in drafts.entries]
    return screen(
        lines(words.title(artifact), *_answer(verdict)),
        lines(
            standing.decline(lineage),
            f"⚠️ {CHECKS_PASS_OUTCOMES_FAIL}" if score.checks_pass_but_outcomes_fail else None,
            standing.file_notes(artifact),
            _behind(found),
            _owing(found),
            standing.caveats(verdict),
        ),
        lines(standing.next_step(verdict), standing.advice(artifact, lineage)),
        section(f"Drafts by {version.name}", written) if version else None,
        dotted(f"Score {figure(score.current.score)}", standing.evidence(score), verdict.status),
        keys=[
            *standing.ways_on(verdict),
            *_openers(drafts.entries),
            *_closer_looks(verdict, version if drafts.total > len(drafts.entries) else None),
            [_undo_key(verdict)],
        ],
    )


def versions(artifact: Artifact, lineage: Lineage, page: int, now: datetime) -> Screen:
    pages = standing.page_count(len(lineage.versions), _VERSIONS_A_PAGE)
    page = min(page, pages - 1)
    shown = lineage.versions[::-1][page * _VERSIONS_A_PAGE :][:_VERSIONS_A_PAGE]
    return screen(
        dotted(words.title(artifact), "versions, newest first"),
        *(_version(version, lineage, now) for version in shown),
        keys=[
            *(_version_keys(artifact, version, lineage) for version in shown),
            standing.pager(Versions(artifact=artifact.id), page, pages, "Newer", "Older"),
            [Key("‹ Back", BackToAnswer(artifact=artifact.id))],
        ],
    )


def written(
    artifact: Artifact, version: Version, drafts: Selection, page: int, now: datetime
) -> Screen:
    pages = standing.page_count(drafts.total, DRAFTS_A_PAGE)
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
            standing.pager(here, page, pages, "Newer", "Older"),
            [
                Key("‹ Back", BackToAnswer(artifact=artifact.id)),
                Key("🗂 Versions", Versions(artifact=artifact.id)),
            ],
        ],
    )


def choices(
    question: str, skills: Sequence[tuple[Artifact, Button]], entry: Entry | None = None
) -> Screen:
    keys = [
        Key(dotted(standing.short_name(artifact), label(artifact.scope_name, 20)), button)
        for artifact, button in skills[:_MOST_CHOICES]
    ]
    if entry:
        keys.append(Key(f"#{entry.id} {label(entry.summary, 30)}", Open(entry=entry.id)))
    if not 0 < len(skills) <= _MOST_CHOICES:
        keys.append(standing.RANKING)
    return screen(inline(question, 500), keys=in_rows(keys, 1))


def no_skills() -> Screen:
    return screen(
        "No skill has a result yet. Say how one of their drafts went, and ask again.",
        keys=[[Key("▶️ Review", StartReview(), "primary")]],
    )


def _answer(verdict: SkillStatus) -> list[str | None]:
    lineage = verdict.lineage
    if not (lineage.current and (answer := standing.answer(lineage))):
        return ["It has no win rate yet: that takes a 👍, 😐 or 👎 on one of its drafts."]
    newest = lineage.versions[-1]
    left = None if newest == lineage.current else f"Not in use: {standing.of_another(newest)}"
    return [f"<b>{answer}</b>", wording.certainty(lineage.current), left]


def _behind(found: Explanation) -> str | None:
    def described(clone: Clone) -> str:
        held = found.verdict.lineage.of(clone.fingerprint)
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
    return f"{words.sign(entry, now)} <b>#{entry.id}</b> {inline(entry.summary, 44)}"


def _openers(entries: Sequence[Entry]) -> list[Row]:
    return in_rows([Key(f"#{entry.id}", Open(entry=entry.id)) for entry in entries], 4)


def _closer_looks(verdict: SkillStatus, has_more: Version | None) -> list[Row]:
    artifact, keys = verdict.artifact.id, []
    if verdict.lineage.texts[1:]:
        keys.append(Key("Diff", Changes(artifact=artifact)))
        keys.append(Key("Versions", Versions(artifact=artifact)))
    if has_more:
        keys.append(Key("All drafts", Written(artifact=artifact, version=has_more.id)))
    return in_rows([*keys, Key("Details", Explain(artifact=artifact, page=0))], 2)


def _undo_key(verdict: SkillStatus) -> Key | None:
    """A decision about some other version is undone from the details, beside its record."""
    latest, current = verdict.history.latest, verdict.lineage.current
    if latest and current and current.names & {latest.fingerprint, latest.restored}:
        return standing.undo_key(verdict)
    return None


def _version(version: Version, lineage: Lineage, now: datetime) -> str:
    seen, against = version.texts[0].first_seen, wording.against(version)
    return lines(
        dotted(
            f"<b>{version.name}</b>",
            words.day(seen, now) if seen else None,
            standing.role(version, lineage),
        ),
        dotted(
            f"Wins: {version.rate}", f"{version.waiting:,} waiting" if version.waiting else None
        ),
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
