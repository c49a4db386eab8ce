"""Progress on stderr. Quick work shows none, so that its error stays a single line."""

import sys
from typing import Never

from tqdm import tqdm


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
