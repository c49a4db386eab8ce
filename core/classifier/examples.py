"""Labelled turns: the ones that ship with the classifier, and files of more."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from core.classifier.features import extract_features
from core.errors import OutcomeError
from core.surfaces import Surface

SHIPPED_EXAMPLES = Path(__file__).with_name("examples.jsonl")


@dataclass(frozen=True)
class Example:
    request: str
    reply: str
    high: bool
    surface: Surface | None = None


@dataclass(frozen=True)
class SourcedExample(Example):
    """One from a file, with what an honest evaluation needs to keep related rows together."""

    source: str = ""
    group: str = ""
    coding: bool = False
    language: str = "en"


@lru_cache(maxsize=8192)
def features_of(example: Example) -> Mapping[str, float]:
    """Kept, because one training reads each example several times."""
    return extract_features(example.request, example.reply)


def read_examples(path: Path = SHIPPED_EXAMPLES) -> list[SourcedExample]:
    """Rows of `prompt`, `reply` and `high`; others, such as `surface`, are optional."""
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise OutcomeError(f"Cannot read {path}: {error.strerror}.") from error
    examples = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                examples.append(_example(json.loads(line), default_source=path.stem))
        except ValueError as error:
            raise OutcomeError(f"{path}, line {number}: {error}.") from error
    return examples


def _example(row: object, default_source: str) -> SourcedExample:
    match row:
        case {"prompt": str(prompt), "reply": str(reply), "high": bool(high), **rest}:
            return SourcedExample(
                prompt,
                reply,
                high,
                Surface(str(rest["surface"])) if high and rest.get("surface") else None,
                source=str(rest.get("source", default_source)),
                # Requests that open alike are variations of one task.
                group=str(rest.get("group", " ".join(prompt.lower().split()[:4]))),
                coding=str(rest.get("id")).startswith(("agent-", "code-")),
                language=str(rest.get("lang", "en")),
            )
    raise ValueError("a row needs the texts `prompt` and `reply`, and `high` as true or false")
