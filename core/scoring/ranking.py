"""Released names, which now live in `core.reports.ranking`."""

from core.entries.context import latest_context
from core.reports.ranking import MAX_HALF_LIFE_DAYS, Ranking, choose_ordering, rank

__all__ = ["MAX_HALF_LIFE_DAYS", "Ranking", "choose_ordering", "latest_context", "rank"]
