"""`snapshots`."""

from pathlib import Path

import click

from cli import shell
from cli.output import json_option, print_json, say, table
from core.scoring.evidence import find_artifact
from core.skills import retrieval
from core.skills.model import Artifact
from core.skills.retrieval import Stored
from core.snapshots.fingerprint import short
from core.text import counted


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
