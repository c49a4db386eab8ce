"""Filling the report's template, which escapes every value."""

import math

from core.decisions.model import Action, Execution, Record
from core.lessons import wording as lesson_wording
from core.reports.report_model import MAX_DRAFT, Fate, Report, Skill
from core.scoring.comparison import percent
from core.text import counted
from core.versions import wording

SIGNATURE = '<meta name="generator" content="Outcome Review">'

_ACTS = {Action.INSTALL: "Promoted", Action.ROLLBACK: "Rolled back"}
_FATES = {Fate.WON: "Won", Fate.DID_NOT_WIN: "Did not win", Fate.NO_RESULT: "No result"}


def render(report: Report) -> str:
    import jinja2  # Here, so that a bot that makes no report does not hold it.

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("core.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "percent": percent}
    templates.globals |= {
        "words": wording,
        "lesson_words": lesson_wording,
        "axis_end": _axis_end,
        "decision": _decision,
        "FATES": _FATES,
        "MAX_DRAFT": MAX_DRAFT,
        "SIGNATURE": SIGNATURE,
    }
    return templates.get_template("report.html").render(report=report)


def _axis_end(skill: Skill) -> float:
    """The next tenth past every interval, so that rates of 3% and 12% can be told apart."""
    ends = (v.rate.interval[1] for v in skill.lineage.versions if v.rate.results)
    return math.ceil(10 * max(ends, default=1)) / 10


def _decision(skill: Skill, record: Record) -> str:
    judged, restored = (skill.lineage.of(text) for text in (record.fingerprint, record.restored))
    parts = (
        _ACTS.get(record.action, record.action.capitalize()),
        judged.name if judged else None,
        f"to {restored.name}" if restored else None,
        None if record.execution is Execution.APPLIED else f"({record.execution})",
    )
    return " ".join(filter(None, parts))
