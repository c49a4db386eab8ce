"""`import` and `export`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TextIO, cast

import click

from cli import shell
from cli.output import json_option, print_json, say, warn
from cli.progress import bar
from core.app import App
from core.entries import queries
from core.entries.model import Entry, Outcome
from core.errors import OutcomeError
from core.exchange.entries import exporting
from core.exchange.entries.columns import AS_NAMED, FIELDS, Chosen, Layout
from core.exchange.entries.importing import import_entries
from core.exchange.entries.reader import read_entries
from core.exchange.report import ImportReport
from core.exchange.workspace import importing
from core.exchange.workspace.exporting import ExportReport, export
from core.surfaces import Surface
from core.text import counted

_DAY_FIRST = {"day-first": True, "month-first": False, None: None}
_OUTPUT = click.Path(dir_okay=False, allow_dash=True)


def _pairs(
    keys: Iterable[str], ctx: click.Context, param: click.Parameter, given: Sequence[str]
) -> tuple[tuple[str, str], ...]:
    """Each KEY=VALUE as a pair, where KEY is one of `keys`."""
    if odd := next((text for text in given if "=" not in text), None):
        raise click.BadParameter(f"write {odd!r} as {param.metavar}.")
    choice = click.Choice(list(map(str, keys)), case_sensitive=False)
    split = (text.partition("=") for text in given)
    return tuple(
        (choice.convert(key.strip(), param, ctx), value.strip()) for key, _, value in split
    )


@click.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="For 01/02/2026.")
@click.option("--encoding", default="utf-8-sig", metavar="NAME", help="If it is not UTF-8.")
@click.option(
    "--map",
    "columns",
    callback=partial(_pairs, FIELDS),
    multiple=True,
    metavar="FIELD=COLUMN",
    help='Read a field from this column, as in summary="Deal Name". Repeatable.',
)
@click.option(
    "--outcome",
    "outcomes",
    callback=partial(_pairs, Outcome),
    multiple=True,
    metavar="OUTCOME=WORD",
    help="The file's word for an outcome, as in positive=Signed. Other words then mean open.",
)
@click.option("--surface", type=click.Choice(list(map(str, Surface))), help="For rows with none.")
@click.option("--trust-edited", is_flag=True, help="Count ledger rows that fail their digest.")
@json_option
def import_data(
    path: Path,
    dates: str | None,
    encoding: str,
    columns: Chosen,
    outcomes: Sequence[tuple[str, str]],
    surface: str | None,
    trust_edited: bool,
    as_json: bool,
) -> int:
    """Bring in a Brigade workspace, an export, or a file of entries.

    PATH is a folder with memory/outcome in it, or a CSV, JSON or SQLite file. Importing it again
    adds only what is new. If a row is left out, the rest is kept and the exit code is 1.
    """
    words = {word: Outcome(outcome) for outcome, word in outcomes}
    layout = Layout(columns, words, Surface(surface) if surface else None)
    app = shell.open_app()
    if root := importing.find_workspace(path):
        if layout != AS_NAMED:
            raise click.UsageError("--map, --outcome and --surface are for a file of entries.")
        report = _import_workspace(app, root, trust_edited)
    else:
        report = _import_file(app, path, _DAY_FIRST[dates], encoding, layout)
    if as_json:
        print_json(asdict(report))
    else:
        for problem in problems(report):
            warn(problem)
        say(imported(report, root))
    return 1 if report.left_out else 0


@click.command("export")
@click.option("--csv", type=_OUTPUT, help="Write your entries to this file instead; - is stdout.")
@click.option("--training-set", type=_OUTPUT, help="Likewise the judged entries, as JSON Lines.")
@json_option
def export_data(csv: str | None, training_set: str | None, as_json: bool) -> None:
    """Write this project's signals and decisions to memory/outcome/.

    Those files are fit for git: they hold no draft text, and `outcome sync` keeps them current.
    """
    if csv and training_set:
        raise click.UsageError("Give --csv or --training-set, not both.")
    app = shell.open_app()
    if csv:
        _write_entries(app, exporting.write_csv, csv, as_json)
    elif training_set:
        _write_entries(app, exporting.write_training_set, training_set, as_json)
    else:
        report = export(app, shell.here(app).checkout)
        if as_json:
            print_json(asdict(report) | {"folder": str(report.folder)})
        else:
            say(*exported(report))


def _import_workspace(app: App, root: Path, trust_edited: bool) -> ImportReport:
    with bar("Importing", importing.records_size(root), "bytes") as shown:
        return importing.import_workspace(
            app, root, trust_edited=trust_edited, progress=shown.update
        )


def _import_file(
    app: App, path: Path, day_first: bool | None, encoding: str, layout: Layout
) -> ImportReport:
    if path.is_dir():
        raise OutcomeError(f"{path} holds no memory/outcome folder. Give a workspace or a file.")
    rows = read_entries(
        path, zone=app.settings.zone, day_first=day_first, encoding=encoding, layout=layout
    )
    with bar("Importing") as shown:
        return import_entries(app, rows, shell.here(app).checkout.scope_id, progress=shown.update)


def _write_entries(
    app: App, write: Callable[[Iterable[Entry], TextIO], int], file: str, as_json: bool
) -> None:
    if file == "-":
        with click.open_file(file, "w", encoding="utf-8") as stdout:
            write(queries.every(app), cast(TextIO, stdout))
        return
    with exporting.private_file(Path(file)) as out, bar("Exporting") as shown:
        written = write(_counting(queries.every(app), shown.update), out)
    if as_json:
        print_json({"file": file, "entries": written})
    else:
        say(entries_written(written, file))


def _counting(entries: Iterable[Entry], advance: Callable[[int], object]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        advance(1)


def problems(report: ImportReport) -> list[str]:
    unlisted = report.unlisted_problems
    return report.problems + ([f"…and {counted(unlisted, 'more problem')}."] if unlisted else [])


def imported(report: ImportReport, workspace: Path | None) -> str:
    if workspace:
        added = f"{counted(report.added, 'signal')} and {counted(report.decisions, 'decision')}"
        added += f" for {workspace}"
    else:
        added = f"{counted(report.added, 'entry', 'entries')}"
        added += f" and {counted(report.outcomes, 'outcome')}"
    others = {"already here": report.already_there, "left out": report.left_out}
    rest = "".join(f"; {number:,} {what}" for what, number in others.items() if number)
    return f"Imported {added}{rest}."


def exported(report: ExportReport) -> list[str]:
    added = f"{counted(report.signals, 'signal')} and {counted(report.decisions, 'decision')}"
    output = [f"Added {added} to {report.folder}. `outcome sync` keeps it current."]
    if report.damaged_lines:
        output.append(
            f"{counted(report.damaged_lines, 'damaged line')} stayed in the files, and Brigade will"
            " not write after one. `outcome import .` names each."
        )
    return output


def entries_written(number: int, file: str) -> str:
    return f"Wrote {counted(number, 'entry', 'entries')} to {file}."
