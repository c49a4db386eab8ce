"""Getting things back: `backup`, `restore` and `snapshots`."""

from collections.abc import Mapping
from pathlib import Path

import click

from cli import shell
from cli.output import json_option, print_json, say, table
from core import backups
from core.errors import OutcomeError
from core.scoring.checks import find_artifact
from core.skills import retrieval
from core.skills.model import Artifact
from core.skills.retrieval import Stored
from core.snapshots.fingerprint import short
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


@click.group()
def snapshots() -> None:
    """Get an earlier text of a skill back."""


@snapshots.command("list")
@click.argument("name")
@json_option
def list_snapshots(name: str, as_json: bool) -> None:
    """Show every text of a skill that can be had back."""
    app = shell.open_app()
    artifact = find_artifact(app, shell.here(app), name)
    found = retrieval.stored(app, artifact)
    if as_json:
        print_json([snapshot._asdict() for snapshot in found])
    elif found:
        rows = [_row(snapshot, artifact) for snapshot in found]
        hint = f"To get one back: outcome snapshots save {artifact.name} TEXT FOLDER"
        say(*table([("Text", "First seen", "Files", ""), *rows], right={2}), "", hint)
    else:
        say(f"Neither this machine nor the ledger has a snapshot of {artifact.name}.")


@snapshots.command()
@click.argument("name")
@click.argument("text")
@click.argument("folder", type=click.Path(path_type=Path))
def save(name: str, text: str, folder: Path) -> None:
    """Write one text's files into a new FOLDER. The skill stays as it is.

    TEXT is the start of a fingerprint, as `outcome snapshots list` shows it.
    """
    app = shell.open_app()
    files = retrieval.save(app, find_artifact(app, shell.here(app), name), text, folder)
    say(f"Wrote {counted(len(files), 'file')} to {folder}.")


def _row(snapshot: Stored, artifact: Artifact) -> tuple[object, ...]:
    seen = f"{snapshot.first_seen:%Y-%m-%d}" if snapshot.first_seen else ""
    note = f"counts as {short(snapshot.same_as)}" if snapshot.same_as else ""
    is_current = snapshot.fingerprint == artifact.fingerprint
    return short(snapshot.fingerprint), seen, snapshot.files, "current" if is_current else note
