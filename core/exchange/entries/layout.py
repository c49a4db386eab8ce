"""What the user says about a foreign file, so that it needs no editing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.entries.model import Outcome
from core.exchange.entries.columns import Chosen
from core.surfaces import Surface


@dataclass(frozen=True)
class Layout:
    columns: Chosen = ()
    # The file's own words for outcomes. If there are any, every other word leaves its entry open.
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)
    surface: Surface | None = None  # For rows that name none.


AS_NAMED = Layout()
