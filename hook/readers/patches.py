"""Released names, which now live in `core.transcripts.patches`."""

from core.transcripts.patches import changes_in_diff, changes_in_patch

__all__ = ["changes_in_diff", "changes_in_patch"]
