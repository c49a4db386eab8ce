"""Released names, which now live in `core.transcripts.jsonl`."""

from core.transcripts.jsonl import (
    MAX_ROW_BYTES,
    Row,
    open_regular,
    parse_object,
    rows_backwards,
    unix_time,
)

__all__ = ["MAX_ROW_BYTES", "Row", "open_regular", "parse_object", "rows_backwards", "unix_time"]
