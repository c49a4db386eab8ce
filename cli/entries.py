"""`add`, `list`, `label`, `thread`, `quiet`, `credit` and `windows`."""

import os
from collections.abc import Iterable
from datetime import datetime, tzinfo

import click

from cli import shell
from cli.output import json_option, print_json, say, table
from core.app import App
from core.entries import queries
from core.entries.history import Act
from core.entries.model import Entry, Outcome, Void, Worth
from core.errors import OutcomeError
from core.exchange.entries.exporting import as_json as entry_json
from core.intake import crediting, storing
from core.intake.composing import by_hand
from core.reports import listing
from core.review import answers, windows
from core.scoring.context import agent_variable
from core.surfaces import Surface
from core.text import counted, one_line
from core.threads import joining, quiet, worth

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
    elif (rows := _table(app, entries))[1:]:
        say(*rows)
    elif skill or answer:
        say("No entry fits that. `outcome list` shows them all.")
    else:
        say("Nothing is due." if due else "No entries yet. The hook or `outcome add` makes them.")


@click.command()
@click.argument("name", metavar="ID")
@click.argument("answer", type=click.Choice([*_GIVEN, "undo"], False), metavar="OUTCOME")
@click.option(
    "--worth", "amount", metavar="AMOUNT", help='What a win was worth, such as "€40,000".'
)
@json_option
def label(name: str, answer: str, amount: str | None, as_json: bool) -> None:
    """Say how an entry's thread turned out, or undo what was said last.

    ID is the entry's number or its ref. OUTCOME is positive, negative, neutral, unknown,
    never-sent, not-high-stakes, bounced or undo. An agent's shell is refused.
    """
    _refuse_agent("label")
    app = shell.open_app()
    before = queries.look_up(app, name)
    said = _ANSWERS.get(answer, "")
    won = None if amount is None else _worth(app, before, said, amount)
    act = Act.UNDO if not said else Act.VOID if isinstance(said, Void) else Act.LABEL
    changed = answers.answer(app, answers.Answer(before.id, act, said), shell.user())
    if won:
        worth.keep(app, before.id, won, shell.user())
    entry = queries.look_up(app, before.id)
    if as_json:
        print_json(entry_json(entry))
        return
    is_new = changed or entry.worth != before.worth
    whose = f" That holds for its thread of {entry.messages} messages." * (entry.messages > 1)
    say(f"#{entry.id} is {'now' if is_new else 'still'} {_state(app, entry)}.{whose}")


@click.command("thread")
@click.argument("name", metavar="ID")
@click.argument("first", required=False, metavar="[FIRST_ID]")
@click.option("--alone", is_flag=True, help="Take it out of its thread.")
@json_option
def show_thread(name: str, first: str | None, alone: bool, as_json: bool) -> None:
    """Show an entry's thread, or correct it.

    With FIRST_ID the entry joins that thread, and brings its own follow-ups along. A thread has
    one answer and gives one result. An agent's shell may look, and not correct.
    """
    if first and alone:
        raise click.UsageError("Give FIRST_ID or --alone, not both.")
    if first or alone:
        _refuse_agent("regroup")
    app = shell.open_app()
    entry = queries.look_up(app, name)
    if first:
        joining.join(app, entry.id, queries.look_up(app, first).id, shell.user())
    elif alone:
        joining.part(app, entry.id, shell.user())
    members = queries.thread_of(app, entry.id).entries
    if as_json:
        print_json([entry_json(member) for member in members])
    elif members[1:]:
        say(f"#{entry.id} is in the thread of #{members[0].id}:", *_table(app, members))
    else:
        say(f"#{entry.id} is a thread of its own, {_state(app, members[0])}.")


@click.command("quiet")
@json_option
def list_quiet(as_json: bool) -> None:
    """List whom to chase: outreach and proposals with no reply for 7 to 30 days."""
    found = quiet.listed(shell.open_app())
    if as_json:
        print_json([one.as_json() for one in found])
        return
    if not found:
        say("Nobody has gone quiet.")
        return
    rows = (
        (q.thread, one_line(q.recipient or "", 40), q.days, q.messages, one_line(q.summary, 50))
        for q in found
    )
    say(*table([("#", "To", "Days", "Messages", "Summary"), *rows], {0, 2, 3}))
    say("", "Ask your agent for a follow-up, or let one go: outcome label ID neutral")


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


def _worth(app: App, entry: Entry, said: str, amount: str) -> Worth:
    if said != Outcome.POSITIVE:
        raise click.UsageError("--worth goes with positive: only a win has a worth.")
    return worth.read(amount, worth.currency_of(queries.thread_of(app, entry.id)))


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
    if entry.answer:
        return entry.answer.replace("_", " ") + (f", worth {entry.worth}" if entry.worth else "")
    if entry.due_at <= app.now():
        return "due"
    return f"due {entry.due_at.astimezone(app.settings.zone):%Y-%m-%d}"


def _table(app: App, entries: Iterable[Entry]) -> list[str]:
    heading = ("#", "Written", "Project", "Surface", "State", "Summary")
    return table([heading, *(_row(app, entry) for entry in entries)], {0})


def _row(app: App, entry: Entry) -> tuple[object, ...]:
    return (
        entry.id,
        f"{entry.timestamp.astimezone(app.settings.zone):%Y-%m-%d}",
        one_line(entry.project or "", 20),
        entry.surface,
        _state(app, entry) if entry.id == entry.thread else f"follows #{entry.thread}",
        one_line(entry.summary, 60),
    )
