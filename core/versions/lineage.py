"""A skill's versions, each with its results and its comparison with an earlier one. Pure."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from core.errors import OutcomeError
from core.scoring.comparison import Advice, Comparison, Verdict, WinRate
from core.scoring.model import SignalKind, Tally
from core.skills.texts import Text
from core.thresholds import Thresholds

BASELINE_RESULTS = 10  # With fewer, a version is a yardstick only for want of a better one.


class Move(NamedTuple):
    """What a decision that is in force says of two texts."""

    chosen: str | None  # Promoted or brought back.
    rejected: str | None = None  # Rolled back.


@dataclass(frozen=True, kw_only=True)
class Version:
    number: int
    texts: tuple[Text, ...]  # Oldest first.
    edited_from: int | None  # A number. After a rollback it is not the one just before.
    rate: WinRate
    early: WinRate  # These answers become results when their windows have passed.
    rolled_back: bool
    baseline: "Version | None" = None
    comparison: Comparison | None = None  # With the baseline.

    @property
    def id(self) -> int:
        """Its first text's. Unlike the number, it stays when an earlier edit is marked minor."""
        return self.texts[0].id

    @property
    def name(self) -> str:
        return f"v{self.number}"

    @property
    def names(self) -> frozenset[str]:
        """The fingerprints that its signals and entries may carry."""
        return frozenset(name for text in self.texts for name in text.names)

    @property
    def verdict(self) -> Verdict | None:
        return self.comparison.verdict if self.comparison else None

    @property
    def advice(self) -> Advice | None:
        return self.comparison.advice if self.comparison else None

    @property
    def is_young(self) -> bool:
        return self.rate.results < BASELINE_RESULTS

    @property
    def is_being_judged(self) -> bool:
        """Whether waiting may still bring a verdict, which another edit would forfeit."""
        if not (self.comparison and self.verdict is Verdict.UNCLEAR):
            return False
        return self.is_young or self.comparison.can_become_clear


@dataclass(frozen=True)
class Decline:
    """Edits that are worse together, though the latest alone is not shown to be."""

    versions: tuple[Version, ...]
    baseline: Version
    comparison: Comparison


@dataclass(frozen=True)
class Lineage:
    versions: tuple[Version, ...] = ()  # Oldest first.
    texts: tuple[Text, ...] = ()  # Of them all, oldest first.
    fingerprint: str | None = None  # Of the current text.
    confidence: float = Thresholds.confidence

    @cached_property
    def current(self) -> Version | None:
        return self.of(self.fingerprint)

    @property
    def verdict(self) -> Verdict | None:
        return self.current.verdict if self.current else None

    @property
    def last_record(self) -> Version | None:
        """What a skill that was just edited has to show: the nearest version with results."""
        candidates = (*self._ancestry(), *reversed(self.versions))
        return next((version for version in candidates if version.rate.results), None)

    @property
    def other_record(self) -> Version | None:
        """What the current version's record is shown beside, for want of a baseline."""
        if not (self.current and self.current.rate.results):
            return self.last_record
        earlier = self.versions[: self.current.number - 1]
        return next((version for version in reversed(earlier) if version.rate.results), None)

    @property
    def decline(self) -> Decline | None:
        """People edit faster than results arrive, so the edits since the baseline are pooled.

        Those that were abandoned are not: the current text has nothing of them.
        """
        current = self.current
        if not (current and current.baseline and self.verdict is Verdict.UNCLEAR):
            return None
        baseline = current.baseline
        edits = [v for v in self._ancestry() if v.number > baseline.number and not v.rolled_back]
        pooled = Comparison(sum((v.rate for v in edits), WinRate()), baseline.rate, self.confidence)
        is_worse = pooled.verdict is Verdict.WORSE
        return Decline(tuple(reversed(edits)), baseline, pooled) if is_worse else None

    @property
    def needs_an_edit(self) -> bool:
        """A low rate is not enough, since 8% may be as good as it gets."""
        current = self.current
        if not current or current.is_being_judged:
            return False
        if current.advice is Advice.GO_BACK:  # Short of a verdict, going back is the next step.
            return current.verdict is Verdict.WORSE
        return not (current.is_young or current.rate.wins or current.early.wins)

    def of(self, fingerprint: str | None) -> Version | None:
        return next((v for v in self.versions for t in v.texts if fingerprint in t.names), None)

    def numbered(self, typed: str | int) -> Version:
        """As a person names one: 2 or v2."""
        number = re.fullmatch(r"[vV]?(\d{1,9})", str(typed).strip())
        if number and 1 <= int(number[1]) <= len(self.versions):
            return self.versions[int(number[1]) - 1]
        raise OutcomeError(f"There is no version {str(typed)[:20]!r}. {self._choice()}")

    def with_id(self, version_id: int) -> Version:
        """The version that has that text now, which it may have joined since."""
        for version in self.versions:
            if any(text.id == version_id for text in version.texts):
                return version
        raise OutcomeError(f"That version is no longer in the ledger. {self._choice()}")

    def before(self, version: Version) -> Version | None:
        return self.versions[version.edited_from - 1] if version.edited_from else None

    def has_beaten_an_edit(self, version: Version) -> bool:
        return any(
            later.verdict is Verdict.WORSE
            for later in self.versions
            if later.baseline and later.baseline.number == version.number
        )

    def _ancestry(self) -> Iterator[Version]:
        version = self.current
        while version:
            yield version
            version = self.before(version)

    def _choice(self) -> str:
        names = [version.name for version in self.versions]
        if len(names) > 6:
            return f"The versions are v1 to {names[-1]}."
        return f"Choose from {', '.join(names)}." if names else "No text of it has been seen."


def trace(
    texts: Sequence[Text],
    fingerprint: str | None,
    tallies: Sequence[Tally],
    moves: Iterable[Move],
    confidence: float,
) -> Lineage:
    """`texts` and `moves` come oldest first, and `fingerprint` is the current text's."""
    grouped = families(texts)
    numbers = {name: n for n, family in enumerate(grouped, 1) for t in family for name in t.names}
    labels = [tally for tally in tallies if tally.kind == SignalKind.LABEL]
    rolled_back, versions = _rolled_back(moves, numbers), []
    for number, family in enumerate(grouped, 1):
        earned = [tally for tally in labels if numbers.get(tally.fingerprint) == number]
        origin = min(numbers.get(family[0].parent or "", number), number - 1)
        versions.append(
            Version(
                number=number,
                texts=tuple(family),
                edited_from=origin or None,
                rate=sum((tally.rate for tally in earned), WinRate()),
                early=WinRate(
                    sum(t.early.helped for t in earned), sum(t.early.total for t in earned)
                ),
                rolled_back=number in rolled_back,
            )
        )
    return Lineage(tuple(_compared(versions, confidence)), tuple(texts), fingerprint, confidence)


def families(texts: Iterable[Text]) -> list[list[Text]]:
    """Each version's texts. Both come oldest first, as `texts` must."""
    found: list[list[Text]] = []
    family_of: dict[str | None, list[Text]] = {}
    for text in texts:
        if text.minor and text.parent in family_of:
            family = family_of[text.parent]
        else:
            found.append(family := [])
        family.append(text)
        family_of[text.fingerprint] = family
    return found


def _rolled_back(moves: Iterable[Move], numbers: Mapping[str, int]) -> set[int | None]:
    """Those that a rollback replaced with another version, and that nobody has chosen since.

    One that had nothing to restore left its version in use, and the next edit needs it as baseline.
    """
    found: set[int | None] = set()
    for chosen, rejected in moves:
        if chosen:
            found.add(numbers.get(rejected or ""))
            found.discard(numbers.get(chosen))
    return found


def _compared(versions: Iterable[Version], confidence: float) -> Iterator[Version]:
    """A short baseline is taken only once there is a result to compare with it."""
    best: Version | None = None
    for version in versions:
        baseline = best if best and (version.rate.results or not best.is_young) else None
        comparison = Comparison(version.rate, baseline.rate, confidence) if baseline else None
        yield (compared := replace(version, baseline=baseline, comparison=comparison))
        can_serve = version.rate.results and not version.rolled_back
        if can_serve and not (best and _fitness(best) > _fitness(version)):
            best = compared


def _fitness(version: Version) -> tuple[int, float]:
    """As a baseline: enough results come first, and then the best proven rate."""
    return min(version.rate.results, BASELINE_RESULTS), version.rate.interval[0]
