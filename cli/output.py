"""Printing. Stored text goes through here, so that it cannot send a terminal commands."""

import json
import re
from collections.abc import Container, Iterable, Sequence
from datetime import datetime

import click

from core.text import clean

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def say(*lines: str) -> None:
    click.echo(_printable("\n".join(lines)))


def warn(line: str) -> None:
    click.echo(_printable(line), err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, default=datetime.isoformat))


def table(rows: Iterable[Sequence[object]], right: Container[int] = ()) -> list[str]:
    """Lines with aligned columns. Those numbered in `right` are aligned to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.rjust(widths[index]) if index in right else cell.ljust(widths[index])
            for index, cell in enumerate(row)
        ).rstrip()
        for row in cells
    ]


def _printable(text: str) -> str:
    return _CONTROL.sub(" ", clean(text))
