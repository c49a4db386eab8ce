"""Files of requests and replies, for trying the classifier out."""

from collections.abc import Iterator
from typing import TextIO

from core.errors import OutcomeError
from core.exchange.entries.formats import json_rows


def read_turns(file: TextIO) -> Iterator[tuple[int, str, str]]:
    """Results go by position, so a bad row stops the command: skipping it would shift the rest."""
    try:
        for row in json_rows(file):
            match row.cells:
                case {"prompt": str(prompt), "reply": str(reply)}:
                    yield row.line, prompt, reply
                case _:
                    shape = '{"prompt": "…", "reply": "…"}'
                    raise OutcomeError(f"line {row.line}: not a turn; write each as {shape}")
    except OutcomeError as fault:
        raise OutcomeError(f"{file.name}, {fault}.") from None
    except UnicodeError:
        raise OutcomeError(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from None
