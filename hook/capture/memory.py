"""Until delivery has moved to `core.drafts.memory`."""

from core.drafts.memory import forget_old

__all__ = ["forget_old"]
