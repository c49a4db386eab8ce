"""Filling a finding's facts into its words."""

import shlex
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from cli.doctor.findings import Finding, Grade
from cli.output import table
from core.text import counted


class _Fact:
    """Lets a template ask for `{count:noun}`, or for `{path:quoted}` inside a command."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __format__(self, spec: str) -> str:
        match self._value:
            case int(number) if spec:
                return counted(number, spec)
            case Path() as path if spec:
                return shlex.quote(str(path))
            case timedelta() as age:
                return _roughly(age)
            case list(items):
                return ", ".join(items)
        return str(self._value)


def worded(finding: Finding) -> dict[str, str | None]:
    project = finding.facts.get("project")
    facts = {
        "enter": f"cd {shlex.quote(str(project))} && " if project else "",
        "flag": " --project" if project else "",
    } | {name: _Fact(value) for name, value in finding.facts.items()}
    found, fix = finding.seen.found, finding.seen.fix
    return {
        "check": finding.check,
        "status": finding.grade,
        "found": found.format_map(facts),
        "fix": fix and fix.format_map(facts),
    }


def report_lines(findings: Sequence[Finding]) -> list[str]:
    rows = []
    for finding in findings:
        words = worded(finding)
        grade = finding.grade.upper() if finding.grade is Grade.FAILED else finding.grade
        rows.append((grade, finding.check, words["found"]))
        if words["fix"]:
            rows.append(("", "", f"→ {words['fix']}"))
    return table(rows)


def _roughly(age: timedelta) -> str:
    hours, seconds = divmod(age.seconds, 3600)
    if age.days:
        return counted(age.days, "day")
    return counted(hours, "hour") if hours else counted(seconds // 60, "minute")
