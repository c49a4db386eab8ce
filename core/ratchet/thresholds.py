"""Released names, which now live in `core.thresholds`."""

from core.thresholds import Thresholds

__all__ = ["Thresholds"]
