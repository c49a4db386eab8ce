"""Released names, which now live in `core.harnesses.claude`."""

from core.harnesses.claude import events_backwards, subagent_transcripts

__all__ = ["events_backwards", "subagent_transcripts"]
