"""The chart of /stats. It is drawn in a process of its own, so the bot never holds matplotlib."""

import json
import logging
import subprocess
import sys
from collections.abc import Sequence

from bot.dialogue import Attachment
from bot.screens import guidance
from bot.screens.screen import label
from core.entries.statistics import Statistics
from core.errors import OutcomeError
from core.scoring.formulas import wilson_upper
from core.scoring.score import Score

_MOST_SKILLS = 8
_TIME_LIMIT_SECONDS = 120  # The first chart also builds matplotlib's font cache.

log = logging.getLogger(__name__)


def chart_of(figures: Statistics, scores: Sequence[Score]) -> Attachment:
    data = {
        "by_surface": figures.by_surface,
        "by_month": figures.by_month,
        "skills": [_interval(score) for score in scores if score.current.trials][:_MOST_SKILLS],
    }
    drawn = subprocess.run(
        [sys.executable, "-I", "-m", "bot.chart.drawing"],
        input=json.dumps(data).encode(),
        capture_output=True,
        timeout=_TIME_LIMIT_SECONDS,
        check=False,
    )
    if drawn.returncode:
        log.error("The chart failed: %s", drawn.stderr.decode(errors="replace")[-2000:])
        raise OutcomeError(guidance.CHART_FAILED)
    return Attachment("stats.png", drawn.stdout)


def _interval(score: Score) -> tuple[str, float, float, float]:
    counts = score.current
    name = f"{label(score.artifact.name, 18)}\n{counts.helped:,} of {counts.trials:,}"
    upper = wilson_upper(counts.helped, counts.trials)
    return name, counts.score, counts.helped / counts.trials, upper
