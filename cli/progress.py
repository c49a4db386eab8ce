"""Progress on stderr. Quick work shows none, so that its error stays a single line."""

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import Never, Self, TypeVar

import click
from tqdm import tqdm

T = TypeVar("T")

_SECONDS_BETWEEN_LINES = 2
_SECONDS_BETWEEN_REDRAWS = 0.5
_CLEAR_LINE = "\r\033[K"


def bar(doing: str, total: int | None = None, unit: str = "rows") -> "tqdm[Never]":
    """Use it in a `with` block, and give `update` each amount done. A log gets fewer redraws."""
    return tqdm(
        desc=doing,
        total=total,
        unit=f" {unit}",
        unit_scale=True,
        leave=False,
        delay=1,
        mininterval=0.2 if sys.stderr.isatty() else 5,
    )


class Progress:
    """Call it with each amount done. Without a `total` it counts rows.

    A terminal gets one line that is redrawn, and wiped at the end of a `with` block. A log gets a
    line now and then.
    """

    def __init__(self, total: int | None = None, doing: str = "Importing") -> None:
        self._total, self._doing, self._done = total, doing, 0
        self._on_terminal = sys.stderr.isatty()
        self._pause = _SECONDS_BETWEEN_REDRAWS if self._on_terminal else _SECONDS_BETWEEN_LINES
        self._shown = monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._on_terminal:
            click.echo(_CLEAR_LINE, err=True, nl=False)

    def __call__(self, amount: int) -> None:
        self._done += amount
        if (now := monotonic()) - self._shown >= self._pause:
            self._shown = now
            line = f"{self._doing}: {self._so_far()}"
            click.echo(
                f"{_CLEAR_LINE}{line}" if self._on_terminal else f"{line}\n", err=True, nl=False
            )

    def over(self, rows: Iterable[T]) -> Iterator[T]:
        for row in rows:
            yield row
            self(1)

    def _so_far(self) -> str:
        if not self._total:
            return f"{self._done:,} rows"
        return f"{min(100, 100 * self._done // self._total)}%"
