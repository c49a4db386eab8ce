"""Released names, which now live in `core.stakes.surfaces`."""

from core.stakes.surfaces import (
    DEFAULT_WINDOW_DAYS,
    MAX_WINDOW_DAYS,
    Surface,
    check_window,
    infer_surface,
)

__all__ = ["DEFAULT_WINDOW_DAYS", "MAX_WINDOW_DAYS", "Surface", "check_window", "infer_surface"]
