"""Reads the chart's figures as JSON on stdin, and writes a PNG in a phone's shape to stdout."""

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, BinaryIO

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

Outcomes = Mapping[str, Mapping[str, int]]

# Blue against orange also reads for the colour-blind.
_COLOURS = {
    "positive": "#1f77b4",
    "negative": "#e8710a",
    "neutral": "#8d949c",
    "unknown": "#d5d9de",
}
_STYLE: dict[Any, Any] = {
    "font.size": 12,
    "text.parse_math": False,  # A $ in a skill's name is just a $.
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_WIDTH_INCHES, _DPI = 5.4, 200


def draw(data: Mapping[str, Any], out: BinaryIO) -> None:
    panels: list[tuple[Callable[[Axes, Any], None], Any, float]] = [
        (_surfaces, data["by_surface"], 0.9 + 0.3 * len(data["by_surface"])),
        (_months, data["by_month"], 2.0),
        (_skills, data["skills"], 0.9 + 0.48 * len(data["skills"])),
    ]
    panels = [panel for panel in panels if panel[1]] or panels[-1:]
    heights = [height for _, _, height in panels]
    with mpl.rc_context(_STYLE):
        figure = Figure((_WIDTH_INCHES, sum(heights) + 0.4), _DPI, layout="constrained")
        parts = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
        for (paint, values, _), part in zip(panels, parts.flat, strict=True):
            paint(part.subplots(), values)
        if data["by_surface"]:
            keys = [Patch(color=colour, label=name) for name, colour in _COLOURS.items()]
            spacing = {"handlelength": 0.9, "columnspacing": 1, "handletextpad": 0.4}
            figure.legend(
                handles=keys, loc="outside upper center", ncols=4, frameon=False, **spacing
            )
        figure.savefig(out, format="png")


def _surfaces(axes: Axes, outcomes: Outcomes) -> None:
    for values, starts, colour in _stacked(outcomes):
        axes.barh(list(outcomes), values, left=starts, color=colour)
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_title("Outcomes by surface")


def _months(axes: Axes, outcomes: Outcomes) -> None:
    days = [date.fromisoformat(f"{month}-01") for month in outcomes]
    places = [day.year * 12 + day.month for day in days]
    for values, starts, colour in _stacked(outcomes):
        axes.bar(places, values, bottom=starts, color=colour)
    axes.set_xticks(places, [f"{day:%b}" for day in days], fontsize=10)
    axes.set_xlim(min(places[0], places[-1] - 5) - 0.6, places[-1] + 0.6)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set_title("By month written")


def _skills(axes: Axes, skills: Sequence[tuple[str, float, float, float]]) -> None:
    for place, (_, low, rate, high) in enumerate(skills):
        axes.plot([low, high], [place, place], color="#a9cbe8", linewidth=7, solid_capstyle="butt")
        axes.plot([rate], [place], "o", color=_COLOURS["positive"], markersize=9, clip_on=False)
    axes.set_yticks(range(len(skills)), [name for name, *_ in skills], fontsize=11)
    axes.set(xlim=(0, 1), ylim=(len(skills) - 0.4, -0.6), xticks=[0, 0.5, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_title("Success rate, 95% interval")


def _stacked(outcomes: Outcomes) -> list[tuple[list[int], list[int], str]]:
    layers, starts = [], [0] * len(outcomes)
    for outcome, colour in _COLOURS.items():
        values = [counts.get(outcome, 0) for counts in outcomes.values()]
        layers.append((values, starts, colour))
        starts = [start + value for start, value in zip(starts, values, strict=True)]
    return layers


if __name__ == "__main__":
    os.nice(10)
    draw(json.load(sys.stdin), sys.stdout.buffer)
