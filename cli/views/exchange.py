"""What an import or an export did."""

from pathlib import Path

from core.exchange.report import ImportReport
from core.exchange.workspace_export import ExportReport
from core.text import counted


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
