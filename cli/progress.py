"""Progress on stderr. Quick work shows none, so that its error stays a single line."""

from time import monotonic

import click

_SECONDS_BETWEEN_LINES = 2


class Progress:
    """Call it with each amount done. Without a `total` it counts rows."""

    def __init__(self, total: int | None = None) -> None:
        self._total, self._done = total, 0
        self._shown = monotonic()

    def __call__(self, amount: int) -> None:
        self._done += amount
        if (now := monotonic()) - self._shown >= _SECONDS_BETWEEN_LINES:
            self._shown = now
            click.echo(f"Importing: {self._so_far()}", err=True)

    def _so_far(self) -> str:
        if not self._total:
            return f"{self._done:,} rows"
        return f"{min(100, 100 * self._done // self._total)}%"
