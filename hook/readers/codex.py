"""Released names, which now live in `core.harnesses.codex`."""

from core.harnesses.codex import events_backwards, subagent_transcripts

__all__ = ["events_backwards", "subagent_transcripts"]
