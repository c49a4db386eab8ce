"""Released names, which now live in `core.transcripts.stop`."""

from core.transcripts.stop import Stop, parse_stop

__all__ = ["Stop", "parse_stop"]
