"""`classify` and `train`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import click

from cli import shell
from cli.output import json_option, print_json, say, table
from core.classifier.classify import Assessment, classify
from core.classifier.model import load_model
from core.exchange.turn_rows import read_turns
from core.home import Home
from core.projects import registry
from core.projects.identity import find_project
from core.text import counted

if TYPE_CHECKING:
    from core.classifier.examples import Figures
    from core.classifier.learning import Challenge, Contest


@click.command("classify")
@click.argument("file", type=click.File(encoding="utf-8-sig"))
@json_option
def classify_file(file: TextIO, as_json: bool) -> None:
    """Show what the hook would catch among the turns in a file.

    FILE, or - for standard input, holds one JSON object a line, with the texts `prompt` and
    `reply`. This machine's model and this project's phrases are used, and nothing is stored.
    """
    home = Home.locate()
    model, _ = load_model(home.model)
    _, always, never = registry.preferences(home, find_project(Path.cwd(), home.user))
    assessed = [
        Assessed(line, classify(prompt, reply, model, always, never))
        for line, prompt, reply in read_turns(file)
    ]
    if as_json:
        print_json([assessment_json(one) for one in assessed])
    else:
        say(*assessments(assessed))


@click.command()
@click.option("--revert", is_flag=True, help="Go back to the model before the last training.")
@json_option
def train(revert: bool, as_json: bool) -> None:
    """Teach the classifier from your labels, if that makes it better."""
    from core.review import teaching

    if revert:
        model = "earlier trained" if teaching.revert(Home.from_environment()) else "shipped"
        report, lines = {"reverted_to": model}, [f"The {model} model is in use again."]
    else:
        result = teaching.train(shell.open_app())
        report, lines = challenge_json(result), challenge(result)
    if as_json:
        print_json(report)
    else:
        say(*lines)


class Assessed(NamedTuple):
    line: int
    assessment: Assessment


def assessment_json(one: Assessed) -> dict[str, Any]:
    return one.assessment._asdict() | {"probability": round(one.assessment.probability, 3)}


def assessments(assessed: Sequence[Assessed]) -> list[str]:
    if not assessed:
        return ["The file holds no turns."]
    rows = [
        (line, f"{chance:.2f}", surface if high else "not caught", "; ".join(reasons))
        for line, (high, surface, chance, reasons) in assessed
    ]
    caught = sum(one.assessment.high for one in assessed)
    return [
        *table([("Line", "Stakes", "Surface", "Why"), *rows], {0, 1}),
        "",
        f"{caught:,} of {counted(len(assessed), 'turn')} would be caught.",
    ]


def challenge_json(result: "Challenge") -> dict[str, Any]:
    return {
        "replaced": result.winner is not None,
        "learned_from": result.learned_from,
        "more_high_needed": result.more_high_needed,
        "more_not_high_needed": result.more_not_high_needed,
        "later_entries": _comparison_json(result.later),
        "shipped_examples": _comparison_json(result.shipped),
    }


def challenge(result: "Challenge") -> list[str]:
    if not (result.later and result.shipped):
        return [f"Too little to learn from yet. Training needs {_missing(result)}."]
    rows = [
        ("Tested on", "Model", "F1", "False alarms", "Right surfaces"),
        *_rows(result.later, "later entries"),
        *_rows(result.shipped, "shipped examples"),
    ]
    if result.winner:
        verdict = "The new model is in use. To undo that: outcome train --revert"
    elif result.later.challenger_wins:
        verdict = "The current model stays: the new one is worse on the shipped examples."
    else:
        verdict = "The current model stays: the new one is no better on the later entries."
    learned = f"A new model learned from {result.learned_from:,} entries."
    return [learned, "", *table(rows, {2, 3, 4}), "", verdict]


def _missing(result: "Challenge") -> str:
    needs = {
        "labelled or tracked": result.more_high_needed,
        'marked "Not high-stakes"': result.more_not_high_needed,
    }
    return " and ".join(
        f"{counted(number, 'more entry', 'more entries')} {kind}"
        for kind, number in needs.items()
        if number
    )


def _rows(comparison: "Contest", tested_on: str) -> list[tuple[object, ...]]:
    return [
        (f"{comparison.current.total:,} {tested_on}", "current", *_cells(comparison.current)),
        ("", "new", *_cells(comparison.challenger)),
    ]


def _cells(figures: "Figures") -> tuple[object, ...]:
    surfaces = f"{figures.surfaces_right} of {figures.surfaces_judged}"
    return f"{figures.f1:.2f}", figures.false_alarms, surfaces


def _comparison_json(comparison: "Contest | None") -> dict[str, Any] | None:
    if comparison is None:
        return None
    models = {"current": comparison.current, "new": comparison.challenger}
    return {name: asdict(figures) | {"f1": figures.f1} for name, figures in models.items()}
