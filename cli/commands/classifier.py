"""`classify` and `train`."""

from pathlib import Path
from typing import TextIO

import click

from cli import shell
from cli.output import json_option, print_json, say
from cli.views import classifier as view
from core.artifacts import registry
from core.artifacts.project import find_project
from core.exchange.turn_rows import read_turns
from core.home import Home
from core.stakes.classifier import classify
from core.stakes.model import load_model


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
        view.Assessed(line, classify(prompt, reply, model, always, never))
        for line, prompt, reply in read_turns(file)
    ]
    if as_json:
        print_json([view.assessment_json(one) for one in assessed])
    else:
        say(*view.assessments(assessed))


@click.command()
@click.option("--revert", is_flag=True, help="Go back to the model before the last training.")
@json_option
def train(revert: bool, as_json: bool) -> None:
    """Teach the classifier from your labels, if that makes it better."""
    from core.entries import training  # Loads scikit-learn, which `--help` should not wait for.

    if revert:
        model = "earlier trained" if training.revert(Home.from_environment()) else "shipped"
        report, lines = {"reverted_to": model}, [f"The {model} model is in use again."]
    else:
        result = training.train(shell.open_app())
        report, lines = view.challenge_json(result), view.challenge(result)
    if as_json:
        print_json(report)
    else:
        say(*lines)
