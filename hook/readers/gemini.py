"""Released names, which now live in `core.harnesses.gemini`."""

from core.harnesses.gemini import MAX_DOCUMENT_BYTES, events_backwards, subagent_transcripts

__all__ = ["MAX_DOCUMENT_BYTES", "events_backwards", "subagent_transcripts"]
