"""`add`, `list`, `label`, `credit` and `windows`."""

import os
from datetime import datetime, tzinfo

import click

from cli import shell
from cli.output import json_option, print_json, say, table
from core.app import App
from core.entries import queries
from core.entries.history import Act
from core.entries.model import Entry, Outcome, Void
from core.errors import OutcomeError
from core.exchange.entries.exporting import as_json as entry_json
from core.intake import crediting, storing
from core.intake.composing import by_hand
from core.reports import listing
from core.review import answers, windows
from core.scoring.context import agent_variable
from core.surfaces import Surface
from core.text import counted, one_line

_SURFACE = click.Choice(Surface, case_sensitive=False)
_ANSWERS = {answer.replace("_", "-"): answer for answer in (*Outcome, *Void)}
_GIVEN = [name for name, answer in _ANSWERS.items() if answer is not Void.FORGOTTEN]
_YEARS = range(1970, 2200)


@click.command()
@click.argument("text")
@click.option("--at", metavar="ISO", help="When it was written, such as 2026-03-01T09:30.")
@click.option("--surface", type=_SURFACE, help="Where it went. Guessed if left out.")
@click.option("--window", type=int, metavar="DAYS", help="How long until you are asked.")
@click.option("--prediction", help="What you expect to happen.")
@click.option("--skill", "skills", multiple=True, metavar="NAME", help="A skill to credit.")
@json_option
def add(
    text: str,
    at: str | None,
    surface: Surface | None,
    window: int | None,
    prediction: str | None,
    skills: tuple[str, ...],
    as_json: bool,
) -> None:
    """Track an output that the hook did not capture."""
    app = shell.open_app()
    draft = by_hand(
        app.home,
        text,
        _moment(at, app.settings.zone) if at else app.now(),
        surface=surface,
        window_days=window,
        prediction=prediction,
        context=shell.context(app),
    )
    entry = storing.add(app, draft, shell.here(app), skills)
    if as_json:
        print_json(entry_json(entry))
    else:
        say(f"Added #{entry.id} ({entry.ref}): {entry.surface}, {_state(app, entry)}.")


@click.command("list")
@click.option("--due", is_flag=True, help="Only those that wait for a label now.")
@click.option("--skill", metavar="NAME", help="Only those that credit this skill.")
@click.option(
    "--outcome",
    "answer",
    type=click.Choice([*_ANSWERS, listing.OPEN], case_sensitive=False),
    help="Only those with this answer.",
)
@click.option("--version", metavar="N", help="Only those of this version of the skill.")
@json_option
def list_entries(
    due: bool, skill: str | None, answer: str | None, version: str | None, as_json: bool
) -> None:
    """List the entries of all projects, oldest first."""
    app = shell.open_app()
    entries = listing.listed(
        app,
        due_only=due,
        skill=skill,
        answer=answer and _ANSWERS.get(answer, answer),
        version=version,
        scope_ids=shell.here(app).scope_ids if skill else None,
    )
    if as_json:
        print_json([entry_json(entry) for entry in entries])
    elif rows := [_row(app, entry) for entry in entries]:
        say(*table([("#", "Written", "Project", "Surface", "State", "Summary"), *rows], {0}))
    elif skill or answer:
        say("No entry fits that. `outcome list` shows them all.")
    else:
        say("Nothing is due." if due else "No entries yet. The hook or `outcome add` makes them.")


@click.command()
@click.argument("name", metavar="ID")
@click.argument("answer", type=click.Choice([*_GIVEN, "undo"], False), metavar="OUTCOME")
@json_option
def label(name: str, answer: str, as_json: bool) -> None:
    """Say how an entry turned out, or undo what was said last.

    ID is the entry's number or its ref. OUTCOME is positive, negative, neutral, unknown,
    never-sent, not-high-stakes, bounced or undo. An agent's shell is refused.
    """
    _refuse_agent("label")
    app = shell.open_app()
    entry = queries.look_up(app, name)
    said = _ANSWERS.get(answer, "")
    act = Act.UNDO if not said else Act.VOID if isinstance(said, Void) else Act.LABEL
    changed = answers.answer(app, answers.Answer(entry.id, act, said), shell.user())
    entry = queries.look_up(app, entry.id)
    if as_json:
        print_json(entry_json(entry))
    else:
        say(f"#{entry.id} is {'now' if changed else 'still'} {_state(app, entry)}.")


@click.command()
@click.argument("name", metavar="ID")
@click.argument("skills", nargs=-1, metavar="[SKILL]...")
@json_option
def credit(name: str, skills: tuple[str, ...], as_json: bool) -> None:
    """Say which skills wrote an entry.

    They replace those that it credits, and its answer moves to them. With no SKILL it credits
    none. An agent's shell is refused.
    """
    _refuse_agent("credit")
    app = shell.open_app()
    before = queries.look_up(app, name)
    entry = crediting.assign_named(app, before.id, skills, shell.here(app))
    if as_json:
        print_json(entry_json(entry))
    elif set(entry.skills) == set(before.skills):
        say(f"#{entry.id} credits {_skills(entry)}.")
    else:
        say(f"#{entry.id} now credits {_skills(entry)}, in place of {_skills(before)}.")


@click.command("windows")
@click.argument("surface", type=_SURFACE, required=False, metavar="[SURFACE")
@click.argument("days", type=int, required=False, metavar="DAYS]")
@json_option
def show_windows(surface: Surface | None, days: int | None, as_json: bool) -> None:
    """Show how long each surface waits for its review, or set one."""
    app = shell.open_app()
    if surface:
        if days is None:
            raise click.UsageError(f"Give the days too, as in: outcome windows {surface} 7")
        windows.choose(app, surface, days)
    current, proposals = windows.overview(app)
    proposed = {proposal.surface: proposal.days for proposal in proposals}
    if as_json:
        print_json({"windows": current, "proposed": proposed})
        return
    hints = {name: f"your reviews suggest {wait}" for name, wait in proposed.items()}
    say(*table((name, counted(wait, "day"), hints.get(name, "")) for name, wait in current.items()))


def _refuse_agent(verb: str) -> None:
    if variable := agent_variable(os.environ):
        raise OutcomeError(
            f"An agent cannot {verb} its own work ({variable} is set)."
            " Tap in Telegram, or use a terminal of your own."
        )


def _skills(entry: Entry) -> str:
    return ", ".join(entry.skills) or "no skill"


def _moment(text: str, zone: tzinfo) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise OutcomeError("--at: give an ISO date, such as 2026-03-01T09:30.") from None
    if moment.year not in _YEARS:
        raise OutcomeError(f"--at: give a year from {_YEARS[0]} to {_YEARS[-1]}.")
    return moment.replace(tzinfo=moment.tzinfo or zone)


def _state(app: App, entry: Entry) -> str:
    if said := entry.outcome or entry.void:
        return said.replace("_", " ")
    if entry.due_at <= app.now():
        return "due"
    return f"due {entry.due_at.astimezone(app.settings.zone):%Y-%m-%d}"


def _row(app: App, entry: Entry) -> tuple[object, ...]:
    return (
        entry.id,
        f"{entry.timestamp.astimezone(app.settings.zone):%Y-%m-%d}",
        one_line(entry.project or "", 20),
        entry.surface,
        _state(app, entry),
        one_line(entry.summary, 60),
    )
