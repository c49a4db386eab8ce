"""The classifier's weights: plain JSON. A user's are checked on the way in."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import repeat
from operator import mul
from pathlib import Path
from typing import NamedTuple

from core.surfaces import Surface

# Raise this when a feature changes its meaning, so that weights trained before are set aside.
FEATURE_VERSION = 2
SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
MAX_FILE_BYTES = 2_000_000
MAX_WEIGHT = 1000

_OTHER_FEATURES = "was trained on another version's features"


class Scorer(NamedTuple):
    """One logistic regression."""

    bias: float
    weights: Mapping[str, float]

    def log_odds(self, features: Mapping[str, float]) -> float:
        weights = map(self.weights.get, features, repeat(0.0))
        products: Iterable[float] = map(mul, weights, features.values())
        return self.bias + sum(products)


def probability(log_odds: float) -> float:
    """The logistic function, in a form that cannot overflow."""
    return (1 + math.tanh(log_odds / 2)) / 2


class Model(NamedTuple):
    stakes: Scorer
    surfaces: Mapping[Surface, Scorer]
    # Digests of the ledger entries that it learned from, which can never test it again.
    seen: frozenset[str] = frozenset()


class _UnusableModelError(Exception):
    """The message says why, without quoting the file."""


def load_model(trained: Path | None = None) -> tuple[Model, str | None]:
    """The user's model if there is a valid one, else the shipped one and what was wrong."""
    if trained is None:
        return _shipped(), None
    try:
        return _read(trained), None
    except FileNotFoundError:
        problem = None
    except OSError as error:
        problem = f"cannot be read ({error.strerror})"
    except _UnusableModelError as error:
        problem = str(error)
    return _shipped(), problem and f"{trained} {problem}; using the shipped model"


def is_outdated(trained: Path) -> bool:
    """Whether an earlier release trained it, on features that now mean something else."""
    return _OTHER_FEATURES in (load_model(trained)[1] or "")


def model_text(model: Model) -> str:
    document = {
        "feature_version": FEATURE_VERSION,
        "stakes": model.stakes._asdict(),
        "surfaces": {surface: scorer._asdict() for surface, scorer in model.surfaces.items()},
        "seen": sorted(model.seen),
    }
    return json.dumps(document, separators=(",", ":"), sort_keys=True, allow_nan=False) + "\n"


@cache
def _shipped() -> Model:
    """Unchecked, since every hook worker loads it and the tests have checked it."""
    document = json.loads(SHIPPED_WEIGHTS.read_bytes())
    surfaces = {surface: Scorer(**document["surfaces"][surface]) for surface in Surface}
    return Model(Scorer(**document["stakes"]), surfaces)


def _read(path: Path) -> Model:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise _UnusableModelError(f"is larger than {MAX_FILE_BYTES:,} bytes")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise _UnusableModelError("is not valid JSON") from None
    return _model(document)


def _model(document: object) -> Model:
    match document:
        case {"feature_version": version} if version != FEATURE_VERSION:
            raise _UnusableModelError(_OTHER_FEATURES)
        case {
            "feature_version": _,
            "stakes": stakes,
            "surfaces": dict(surfaces),
            "seen": list(seen),
        } if surfaces.keys() == set(Surface) and all(isinstance(item, str) for item in seen):
            scorers = {surface: _scorer(surfaces[surface]) for surface in Surface}
            return Model(_scorer(stakes), scorers, frozenset(seen))
    raise _UnusableModelError("does not have the shape of a model")


def _scorer(document: object) -> Scorer:
    match document:
        case {"bias": bias, "weights": dict(weights)}:
            if _are_in_range([bias, *weights.values()]):
                return Scorer(bias, weights)
            raise _UnusableModelError("holds a weight that is not a number in range")
    raise _UnusableModelError("does not have the shape of a model")


def _are_in_range(numbers: list[float]) -> bool:
    """With no loop in Python, as a hook worker checks some 10,000 weights."""
    return (
        set(map(type, numbers)) <= {float, int}
        and max(map(abs, numbers)) <= MAX_WEIGHT
        and not math.isnan(sum(numbers))  # `max` passes over a NaN.
    )
