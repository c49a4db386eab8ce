"""`forget`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from cli import shell
from cli.output import json_option, print_json, say, table, warn
from core.app import App
from core.entries.model import Entry
from core.errors import OutcomeError
from core.forgetting import choosing, erasing, traces
from core.forgetting.choosing import Erasure, SeveralPeopleError
from core.text import counted, one_line
from hook.delivery import sync

_MOST_MENTIONS = 20


@click.command()
@click.argument("names", nargs=-1, metavar="[ID]...")
@click.option("--person", metavar="NAME_OR_ADDRESS", help="Every thread to this person.")
@click.option("--yes", is_flag=True, help="Erase them. Without it, they are only shown.")
@json_option
def forget(names: Sequence[str], person: str | None, yes: bool, as_json: bool) -> None:
    """Erase the words of some entries, or of all to one person, for good.

    Each goes with the rest of its thread: requests, drafts, recipient, notes and replies. Its
    answer stays and still counts, with no text.
    """
    if bool(names) == (person is not None):
        raise click.UsageError("Give either the entries' ids or --person.")
    app = shell.open_app()
    sync(app)  # A draft that still waits in the spool would otherwise arrive afterwards.
    plan = choosing.of_entries(app, names) if person is None else _of_person(app, person)
    if yes:
        erasing.forget(app, plan, shell.user())
    backups = traces.backups_holding(app.home, plan.entries)
    if as_json:
        found = {"entries": [entry.id for entry in plan.entries], "mentioned_in": plan.mentions}
        print_json({"erased": yes, **found, "backups": [str(file) for file in backups]})
    elif plan.threads:
        say(*(_receipt(plan) if yes else _preview(app, plan)), *_what_stays(app, plan, backups))
    else:
        say("That is forgotten already.")


def _of_person(app: App, name: str) -> Erasure:
    try:
        plan = choosing.of_person(app, name)
    except SeveralPeopleError as several:
        for line in _rows(app, (thread.first for thread in several.threads)):
            warn(line)
        raise OutcomeError(f"{several} Add a surname or a firm, or give the ids.") from None
    if not plan.threads:
        raise OutcomeError(f"No entry is to {name!r}. {_mentions(plan)}")
    return plan


def _preview(app: App, plan: Erasure) -> list[str]:
    return [
        *_rows(app, plan.entries),
        "",
        f"This would erase the words of {_entries(plan)} for good. To do it, add --yes.",
    ]


def _receipt(plan: Erasure) -> list[str]:
    return [f"Erased the words of {_entries(plan)}. Any answer stays, and still counts."]


def _what_stays(app: App, plan: Erasure, backups: Sequence[Path]) -> list[str]:
    held = ["These backups hold the words, until you delete them:"] if backups else []
    is_trained = app.home.model.exists()
    return [
        *filter(None, [_mentions(plan)]),
        *held,
        *(f"  {file}" for file in backups),
        "Your exports, your agent's transcripts and the Telegram chat keep their own copies.",
        *["Your classifier may know single words, until `outcome train --revert`."] * is_trained,
    ]


def _mentions(plan: Erasure) -> str:
    ids = " ".join(map(str, plan.mentions[:_MOST_MENTIONS]))
    others = counted(len(plan.mentions), "entry to someone else names", "entries to others name")
    return ids and f"{others} them. To see which would go, run: outcome forget {ids}"


def _entries(plan: Erasure) -> str:
    return counted(len(plan.entries), "entry", "entries")


def _rows(app: App, entries: Iterable[Entry]) -> list[str]:
    return table(
        (
            f"#{entry.id}",
            f"{entry.timestamp.astimezone(app.settings.zone):%Y-%m-%d}",
            one_line(entry.recipient or "", 40),
            entry.answer or "open",
            one_line(entry.request or entry.summary, 70),
        )
        for entry in entries
    )
