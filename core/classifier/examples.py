"""Labelled turns, and how well a model agrees with their labels."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from core.classifier.classify import Assessment, assess_features
from core.classifier.features import extract_features
from core.classifier.model import Model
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


@dataclass(frozen=True)
class Figures:
    total: int
    caught: int
    missed: int
    false_alarms: int
    surfaces_judged: int  # Catches whose label names a surface.
    surfaces_right: int

    @property
    def precision(self) -> float:
        return _share(self.caught, self.caught + self.false_alarms)

    @property
    def recall(self) -> float:
        return _share(self.caught, self.caught + self.missed)

    @property
    def f1(self) -> float:
        return _share(2 * self.caught, 2 * self.caught + self.missed + self.false_alarms)

    @property
    def surface_accuracy(self) -> float:
        return _share(self.surfaces_right, self.surfaces_judged)


def measure(model: Model, examples: Iterable[Example]) -> Figures:
    return tally((one, assess_features(features_of(one), model)) for one in examples)


def tally(results: Iterable[tuple[Example, Assessment]]) -> Figures:
    pairs = list(results)
    catches = [(label, got) for label, got in pairs if label.high and got.high]
    return Figures(
        total=len(pairs),
        caught=len(catches),
        missed=sum(label.high and not got.high for label, got in pairs),
        false_alarms=sum(got.high and not label.high for label, got in pairs),
        surfaces_judged=sum(label.surface is not None for label, _ in catches),
        surfaces_right=sum(label.surface == got.surface for label, got in catches),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
