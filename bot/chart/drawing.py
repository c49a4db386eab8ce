"""Reads a `Chart` on stdin, and writes a `Picture` in a phone's shape to stdout."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bot.chart import lettering
from bot.chart.model import Chart, Outcomes, Picture, Rate, Tone

# Blue against orange also reads for the colour-blind.
_BLUE, _ORANGE, _GREY, _INK = "#1f77b4", "#e8710a", "#8d949c", "#454c54"
_COLOURS = {"positive": _BLUE, "negative": _ORANGE, "neutral": _GREY, "unknown": "#d5d9de"}
_TONES: dict[Tone, str] = {"plain": _INK, "good": _BLUE, "bad": _ORANGE}
_STYLE: dict[Any, Any] = {
    "font.size": 12,
    "text.parse_math": False,  # A $ in a skill's name is just a $.
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_WIDTH_INCHES, _DPI = 4.5, 240
_LINE_INCHES, _COLUMNS = 0.24, 38
_LINES_UNDER_A_NAME = 2.4  # The figures, the bar and a gap.


def draw(chart: Chart) -> Picture:
    numbered = [n for n, rate in enumerate(chart.rates, 1) if not lettering.can_draw(rate.name)]
    names = [
        lettering.wrapped(f"({n}) in the caption" if n in numbered else rate.name, _COLUMNS)
        for n, rate in enumerate(chart.rates, 1)
    ]
    with mpl.rc_context(_STYLE | {"font.family": lettering.families()}):
        _figure(chart, names).savefig(png := io.BytesIO(), format="png")
    return Picture(png=png.getvalue(), numbered=numbered)


def _figure(chart: Chart, names: Sequence[Sequence[str]]) -> Figure:
    panels: list[tuple[Callable[[Axes], None], float]] = []
    if chart.by_surface:
        panels.append((partial(_surfaces, chart.by_surface), 0.9 + 0.3 * len(chart.by_surface)))
    if chart.by_month:
        panels.append((partial(_months, chart.by_month), 2.0))
    if chart.rates or not panels:
        lines = sum(len(name) + _LINES_UNDER_A_NAME for name in names)
        panels.append((partial(_rates, chart, names), 0.6 + _LINE_INCHES * lines))
    heights = [height for _, height in panels]
    figure = Figure((_WIDTH_INCHES, sum(heights) + 0.4), _DPI, layout="constrained")
    parts = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
    for (paint, _), part in zip(panels, parts.flat, strict=True):
        paint(part.subplots())
    if chart.by_surface:
        keys = [Patch(color=colour, label=name) for name, colour in _COLOURS.items()]
        spacing = {"handlelength": 0.9, "columnspacing": 0.7, "handletextpad": 0.4}
        figure.legend(
            handles=keys, loc="outside upper center", ncols=4, frameon=False, fontsize=11, **spacing
        )
    return figure


def _surfaces(outcomes: Outcomes, axes: Axes) -> None:
    for values, starts, colour in _stacked(outcomes):
        axes.barh(list(outcomes), values, left=starts, color=colour)
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_title("Outcomes by surface")


def _months(outcomes: Outcomes, axes: Axes) -> None:
    days = [date.fromisoformat(f"{month}-01") for month in outcomes]
    places = [day.year * 12 + day.month for day in days]
    for values, starts, colour in _stacked(outcomes):
        axes.bar(places, values, bottom=starts, color=colour)
    axes.set_xticks(places, [f"{day:%b}" for day in days], fontsize=10)
    axes.set_xlim(min(places[0], places[-1] - 5) - 0.6, places[-1] + 0.6)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set_title("By month written")


def _rates(chart: Chart, names: Sequence[Sequence[str]], axes: Axes) -> None:
    """Each name has the picture's whole width, above its bar. The y axis counts lines of text."""
    line = 0.0
    for rate, name in zip(chart.rates, names, strict=True):
        for offset, text in enumerate(name):
            axes.text(0, line + offset, text, va="center", in_layout=False)
        _bar(rate, line + len(name), axes)
        line += len(name) + _LINES_UNDER_A_NAME
    widest = max((rate.high for rate in chart.rates), default=1)
    axes.set(xlim=(0, min(1, 1.15 * widest)), ylim=(max(line - 0.6, 0), -0.8), yticks=[])
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0 if widest > 0.05 else 1))
    axes.grid(axis="x", color="#eceff1")
    axes.set_title(chart.rates_title)


def _bar(rate: Rate, line: float, axes: Axes) -> None:
    colour = _TONES[rate.tone]
    axes.text(0, line, rate.figures, va="center", color=colour, in_layout=False)
    ends, level = [rate.low, rate.high], line + 0.95
    axes.plot(ends, [level, level], color=colour, alpha=0.35, linewidth=8, solid_capstyle="butt")
    axes.plot([rate.share], [level], "o", color=colour, markersize=10, clip_on=False)


def _stacked(outcomes: Outcomes) -> list[tuple[list[int], list[int], str]]:
    layers, starts = [], [0] * len(outcomes)
    for outcome, colour in _COLOURS.items():
        values = [counts.get(outcome, 0) for counts in outcomes.values()]
        layers.append((values, starts, colour))
        starts = [start + value for start, value in zip(starts, values, strict=True)]
    return layers


if __name__ == "__main__":
    os.nice(10)
    sys.stdout.write(draw(Chart.model_validate_json(sys.stdin.buffer.read())).model_dump_json())
