"""The charts of /stats and /explain, with their captions."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.chart.drawing import Rate, Tone, draw
from bot.dialogue import Attachment
from bot.screens import words
from bot.screens.screen import Key, dotted, label, lines, screen
from bot.skills import standing
from bot.skills.buttons import Changes
from core.app import App
from core.decisions import cases
from core.decisions.cases import SkillStatus
from core.review.statistics import Statistics
from core.scoring.comparison import Verdict, WinRate
from core.scoring.score import Score
from core.skills.model import MAX_NAME
from core.text import counted
from core.versions.lineage import BASELINE_RESULTS, Lineage, Version

VERSIONS_CHART = "versions.png"

_MOST_ROWS = 10
_HOW_TO_READ = "Each dot is a win rate so far. The true rate is very likely (95%) within its bar."
_TONES: Mapping[Verdict | None, Tone] = {
    Verdict.BETTER: "good",
    Verdict.WORSE: "bad",
}


def chart_of(app: App, figures: Statistics, scores: Sequence[Score]) -> Attachment:
    """For /stats. `scores` come best first."""
    rates = _skills(app, scores[:_MOST_ROWS])
    png = draw("Win rate by skill", rates, figures.by_surface, figures.by_month)
    left_out = f"It shows {len(rates)} of {counted(len(scores), 'skill')}. /rank has them all."
    caption = screen(
        _HOW_TO_READ if rates else "How the drafts went.",
        left_out if len(rates) < len(scores) else None,
        keys=[[standing.RANKING]],
    )
    return Attachment("stats.png", png, caption)


def is_worth_drawing(lineage: Lineage) -> bool:
    """One dot on a handful of results says nothing that the words do not."""
    results = [version.rate.results for version in lineage.versions if version.rate.results]
    return len(results) > 1 or sum(results) >= BASELINE_RESULTS


def chart_of_versions(status: SkillStatus) -> Attachment:
    """For /explain. It arrives last, so its caption repeats the answer and the way on."""
    artifact, lineage = status.artifact, status.lineage
    rated = [version for version in lineage.versions if version.rate.results]
    shown = _most_telling(rated, lineage)
    rates = [_version(version, lineage) for version in shown]
    png = draw("Win rate by version", rates)
    left_out = f"These are {len(shown)} of its {len(rated):,} versions with results."
    diff = Key("What changed?", Changes(artifact=artifact.id))
    caption = screen(
        lines(words.title(artifact), standing.answer(lineage)),
        f"<i>{lines(_HOW_TO_READ, left_out if rated != shown else None)}</i>",
        keys=[*standing.ways_on(status), [diff if lineage.texts[1:] else standing.RANKING]],
    )
    return Attachment(VERSIONS_CHART, png, caption)


def _most_telling(versions: Sequence[Version], lineage: Lineage) -> list[Version]:
    """The current one, its baseline and the latest others, oldest first."""
    current = lineage.current
    compared = {version.number for version in (current, current and current.baseline) if version}
    kept = sorted(versions, key=lambda v: (v.number in compared, v.number))[-_MOST_ROWS:]
    return sorted(kept, key=lambda version: version.number)


def _version(version: Version, lineage: Lineage) -> Rate:
    name = dotted(version.name, standing.role(version, lineage))
    baseline, verdict = version.baseline, version.verdict
    remark = f"{verdict} than {baseline.name}" if baseline and verdict in _TONES else None
    return _rate(
        name, version.rate, dotted(remark, _early(version)), _TONES.get(version.verdict, "plain")
    )


def _skills(app: App, scores: Sequence[Score]) -> list[Rate]:
    """Each by its latest results, as /rank has them, or failing that by its checks."""
    times = Counter(score.artifact.name for score in scores)
    rates = []
    for case in cases.behind(app, scores):
        artifact, checks = (
            case.artifact,
            WinRate(case.score.checks.helped, case.score.checks.trials),
        )
        project = label(artifact.scope_name, 40) if times[artifact.name] > 1 else None
        name = dotted(label(artifact.name, MAX_NAME), project)
        if record := case.lineage.last_record:
            rates.append(_rate(name, record.rate, dotted(record.name, _early(record)), "good"))
        elif checks.results:
            rates.append(_rate(name, checks, "checks passed", "plain"))
    return rates


def _early(version: Version) -> str | None:
    return f"+{version.early.wins:,} early" if version.early.wins else None


def _rate(name: str, wins: WinRate, remark: str | None, tone: Tone) -> Rate:
    low, high = wins.interval
    figures = dotted(str(wins), remark)
    return Rate(name, figures, low, wins.share, high, tone)
