"""`backfill`."""

from collections import Counter
from datetime import timedelta

import click

from cli import shell
from cli.output import json_option, print_json, say, table
from cli.progress import bar
from core.app import App
from core.text import counted
from hook import backfill
from hook.backfill import Findings, Skip, Transcript

DAYS = 30
HOW_TO_LEAVE_OUT = "To leave a project out, first run there: outcome project --no-capture"

_SKIPPED = {
    Skip.UNREADABLE: "that could not be understood",
    Skip.TOO_LARGE: "with too much text",
    Skip.PROJECT_GONE: "from a folder that is gone",
}


@click.command("backfill")
@click.option(
    "--days",
    type=click.IntRange(1, 3650),
    default=DAYS,
    show_default=True,
    help="How far back to read.",
)
@click.option("--apply", "is_applied", is_flag=True, help="Add them. Without this it only shows.")
@json_option
def backfill_drafts(days: int, is_applied: bool, as_json: bool) -> None:
    """Find the drafts in your agents' recent sessions.

    They are read as the hook reads them, and dated as they were written. Nothing is added twice.
    """
    app = shell.open_app()
    findings = add(app, days) if is_applied else look(app, days)
    if as_json:
        print_json(_as_json(findings) | {"days": days, "applied": is_applied})
        return
    say(*report_lines(findings, days, is_applied=is_applied))
    if findings.turns and is_applied:
        say("See them with `outcome list`, and whom to chase with `outcome quiet`.")
    elif findings.turns:
        command = "outcome backfill --apply" + (f" --days {days}" if days != DAYS else "")
        say(f"To add them, run: {command}", HOW_TO_LEAVE_OUT)


def look(app: App, days: int = DAYS) -> Findings:
    return _search(app, days, None, preview=True)


def add(app: App, days: int = DAYS, among: list[Transcript] | None = None) -> Findings:
    """`among` spares it the transcripts in which a look has just found nothing."""
    findings = _search(app, days, among, preview=False)
    with bar("Adding drafts", len(findings.turns), unit="turns") as progress:
        backfill.store(app, findings.turns, progress.update)
    return findings


def report_lines(findings: Findings, days: int, *, is_applied: bool) -> list[str]:
    found, read = _new_entries(findings), counted(findings.transcripts, "transcript")
    lines = [f"Read {read} of the last {counted(days, 'day')}."]
    lines += (f"Skipped {count:,} {_SKIPPED[why]}." for why, count in findings.skipped.items())
    if not findings.turns:
        return [*lines, "They hold no draft that is not in the ledger already."]
    what = [counted(found.total(), "entry", "entries")]
    what += [counted(later, "rewording")] if (later := _rewordings(findings)) else []
    lines.append(
        f"{'Added' if is_applied else 'Found'} {' and '.join(what)}{':' if found else '.'}"
    )
    rows = [
        ("", project, surface, f"{count:,}") for (project, surface), count in sorted(found.items())
    ]
    return lines + table(rows)


def _search(app: App, days: int, among: list[Transcript] | None, *, preview: bool) -> Findings:
    since = (app.now() - timedelta(days=days)).timestamp()
    transcripts = backfill.transcripts_since(app.home.user, since) if among is None else among
    with bar("Reading sessions", sum(one.size for one in transcripts), unit="B") as progress:
        return backfill.search(app, transcripts, since, preview=preview, progress=progress.update)


def _new_entries(findings: Findings) -> Counter[tuple[str, str]]:
    return Counter(
        (turn.project.name, entry.surface)
        for turn in findings.turns
        for entry in turn.entries
        if not entry.rewords
    )


def _rewordings(findings: Findings) -> int:
    return sum(bool(entry.rewords) for turn in findings.turns for entry in turn.entries)


def _as_json(findings: Findings) -> dict[str, object]:
    found = _new_entries(findings)
    return {
        "transcripts": findings.transcripts,
        "entries": found.total(),
        "rewordings": _rewordings(findings),
        "found": [
            {"project": project, "surface": surface, "entries": count}
            for (project, surface), count in sorted(found.items())
        ],
        "skipped": {why: findings.skipped[why] for why in Skip},
    }
