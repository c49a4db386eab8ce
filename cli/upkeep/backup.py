"""`backup` and `restore`."""

from collections.abc import Mapping
from pathlib import Path

import click

from cli import shell
from cli.output import json_option, print_json, say
from core import backups
from core.errors import OutcomeError
from core.text import counted


@click.command()
@click.argument("path", type=click.Path(), required=False)
@json_option
def backup(path: str | None, as_json: bool) -> None:
    """Copy the whole ledger into one file, also while the bot runs.

    PATH is a new file, or a folder for a dated one. It defaults to backups/ in OUTCOME_HOME.
    """
    if path and path.endswith("/") and not Path(path).is_dir():  # `Path` would drop the slash.
        raise OutcomeError(f"There is no folder {path}. Create or mount it first.")
    saved = backups.save(shell.open_app(), Path(path) if path else None)
    if as_json:
        print_json({"file": str(saved.file), "rows": saved.rows})
    else:
        say(f"Saved {_contents(saved.rows)} to {saved.file}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace a ledger in use, after backing it up.")
@json_option
def restore(file: Path, replace: bool, as_json: bool) -> None:
    """Fill the ledger from a backup, made on SQLite or on Postgres."""
    restored = backups.restore(shell.open_app(), file, replace=replace)
    if as_json:
        print_json(
            {"rows": restored.rows, "replaced": restored.replaced and str(restored.replaced)}
        )
        return
    say(f"Restored {_contents(restored.rows)}.")
    say("In the chat, cards newer than the backup are now out of date. /review gives fresh ones.")
    if restored.succeeds:
        say(
            f"This machine takes over the skills and projects of {restored.succeeds}."
            " Choices made with `outcome project` are not in a backup, so make them again."
        )
    if restored.replaced:
        say(f"What the ledger held before is in {restored.replaced}")


def _contents(rows: Mapping[str, int]) -> str:
    return (
        f"{counted(rows['entries'], 'entry', 'entries')}, {counted(rows['signals'], 'signal')}"
        f" and {counted(rows['decisions'], 'decision')}"
    )
