"""Drawing a chart in a phone's shape: `chart.svg` lays it out, and resvg paints it."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.resources import files
from typing import Literal

from core.entries.model import Outcome

Outcomes = Mapping[str, Mapping[Outcome, int]]  # By surface or by month.
Tone = Literal["plain", "good", "bad"]

_FOLDER = files("bot.chart")
_PIXELS_WIDE = 1080
_COLUMNS = 38
_FEWEST_MONTHS = 6  # With fewer, a bar would be wider than it is tall.


@dataclass(frozen=True)
class Rate:
    """One row: a share of results, and the range in which the true share likely lies."""

    name: str
    figures: str
    low: float
    share: float
    high: float
    tone: Tone = "plain"


def draw(
    title: str,
    rates: Sequence[Rate],
    by_surface: Outcomes | None = None,
    by_month: Outcomes | None = None,
) -> bytes:
    """A PNG. A panel with no data is left out. Scripts that our font lacks use the system's."""
    import jinja2  # Here, so that a bot that draws nothing holds neither library.
    import resvg_py

    template = jinja2.Template(
        _FOLDER.joinpath("chart.svg").read_text("utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    svg = template.render(
        title=title,
        rates=[(wrapped(rate.name, _COLUMNS), rate) for rate in rates],
        ticks=_ticks(max((rate.high for rate in rates), default=1)),
        surfaces=by_surface or {},
        months=_every_month(by_month) if by_month else [],
    )
    font = str(_FOLDER.joinpath("DejaVuSans.ttf"))
    return resvg_py.svg_to_bytes(svg, background="white", width=_PIXELS_WIDE, font_files=[font])


def wrapped(name: str, columns: int) -> list[str]:
    """All of the name: two that are cut short may look alike."""
    lines, used = [""], 0
    for letter in name:
        width = 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        if used + width > columns:
            lines.append("")
            used = 0
        lines[-1] += letter
        used += width
    return lines


def _ticks(widest: float) -> range:
    """Round percentages, as far as the widest range reaches."""
    step = next(step for step in (1, 2, 5, 10, 20) if 5 * step >= 100 * widest)
    return range(0, step * max(1, math.ceil(100 * widest / step)) + 1, step)


def _every_month(by_month: Outcomes) -> list[tuple[str, Mapping[Outcome, int]]]:
    """Also the empty ones, so that a gap in the work shows as a gap."""
    days = [date.fromisoformat(f"{month}-01") for month in by_month]
    counts = [day.year * 12 + day.month - 1 for day in days]
    first = min(*counts, max(counts) - _FEWEST_MONTHS + 1)
    months = (date(count // 12, count % 12 + 1, 1) for count in range(first, max(counts) + 1))
    return [(f"{month:%b}", by_month.get(f"{month:%Y-%m}", {})) for month in months]
