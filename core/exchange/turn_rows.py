"""Files of requests and replies, for trying the classifier out."""

from collections.abc import Iterator
from typing import TextIO

from core.errors import OutcomeError
from core.exchange.entries.json_rows import json_rows
from core.exchange.entries.rows import BadRow, Row


def read_turns(file: TextIO) -> Iterator[tuple[int, str, str]]:
    """Results go by position, so a bad row stops the command: skipping it would shift the rest."""
    try:
        for row in json_rows(file):
            match row:
                case Row(line, {"prompt": str(prompt), "reply": str(reply)}):
                    yield line, prompt, reply
                case Row(line):
                    raise _refusal(file, line, "`prompt` or `reply` is missing or is not text")
                case BadRow(line, cause):
                    raise _refusal(file, line, cause.partition(";")[0])
    except UnicodeError:
        raise OutcomeError(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from None


def _refusal(file: TextIO, line: int, fault: str) -> OutcomeError:
    shape = '{"prompt": "…", "reply": "…"}'
    return OutcomeError(f"{file.name}, line {line}: {fault}. Write each turn as {shape}.")
