"""`join` and `owners`."""

import os
import sys
import time

import click

from bot.transport import probe
from cli import shell
from cli.output import json_option, print_json, say, table, warn
from core import invitations
from core.app import App
from core.digest import audience, people
from core.digest.people import Person
from core.errors import OutcomeError
from core.settings import variable
from core.text import counted

_LOOK_SECONDS = 1


@click.command()
@click.option(
    "--wait/--no-wait", default=None, help="Wait until the link is opened. A terminal waits."
)
def join(wait: bool | None) -> None:
    """Make this machine's drafts yours, and get a digest of your own.

    It prints a link. Whoever opens it is admitted to the bot and becomes OUTCOME_OWNER here.
    """
    app = shell.open_app()
    bot = _bot_name(app)
    code = invitations.issue(app.home, app.ledger, app.now())
    if app.settings.owner:
        say(f"So far, this machine's drafts go to {_person(app, app.settings.owner).title}.")
    say("Open this link on your own phone, and press Start. It works once, for an hour.")
    say("", f"  {audience.link(bot, code)}", "")
    if os.environ.get(variable("owner")):
        warn(f"{variable('owner')} is set in this shell, and wins over the link. Unset it.")
    if sys.stdout.isatty() if wait is None else wait:
        _wait_for_owner(app, code)
    else:
        say("From then on, this machine's drafts are yours alone.")
    if unclaimed := people.count_unclaimed(app):
        say(
            f"Everyone who is admitted can see {_entries(unclaimed)} of no known machine."
            " To make them yours, run: outcome owners claim"
        )


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def owners(context: click.Context, as_json: bool) -> None:
    """List who may use the bot, or remove someone."""
    if context.invoked_subcommand:
        return
    app = shell.open_app()
    everyone = people.everyone(app)
    if as_json:
        print_json([vars(person) for person in everyone])
        return
    here = {app.settings.owner: "this machine"}
    rows = [
        (p.id, p.name or "", here.get(p.id, ""), p.obstacle.words if p.obstacle else "")
        for p in everyone
    ]
    say(*table(rows) or ["Nobody has joined yet. To be the first, run: outcome join"])


@owners.command()
@click.argument("who")
def remove(who: str) -> None:
    """Shut WHO, an id or a name, out of the bot. Their results still count."""
    person = people.remove(shell.open_app(), who)
    say(
        f"Removed {person.title}. Their entries stay private, and nobody is asked about them.",
        "If they have the database's password, change it: it reads everything, and can join again.",
    )


@owners.command()
def claim() -> None:
    """Make the entries of no known machine yours. Those of another machine stay its own."""
    app = shell.open_app()
    say(f"Claimed {_entries(people.claim(app))}.")


def _entries(number: int) -> str:
    return counted(number, "entry", "entries")


def _bot_name(app: App) -> str:
    if name := audience.bot_name(app):
        return name
    if app.settings.telegram_token:
        return probe.bot_name(app.settings)
    raise OutcomeError(
        "No bot has run on this ledger. To join a team, set OUTCOME_DATABASE_URL to its database."
        " To start one, run `outcome init` and `outcome serve`."
    )


def _wait_for_owner(app: App, code: str) -> None:
    say("Waiting. The bot must be running. The link also works if you stop this with Ctrl-C.")
    end = app.now() + invitations.LIFE
    while not (owner := invitations.opener(app.ledger, code)):
        if app.now() > end:
            raise OutcomeError("The link has expired. For a new one, run: outcome join")
        time.sleep(_LOOK_SECONDS)
    invitations.adopt_owner(app.home, app.ledger, app.now())
    say(f"Joined as {_person(app, owner).title}. This machine's drafts are yours alone.")


def _person(app: App, user_id: int) -> Person:
    known = (person for person in people.everyone(app) if person.id == user_id)
    return next(known, Person(user_id, None, None))
