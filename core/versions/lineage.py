"""A skill's versions, each with its results and its comparison with an earlier one. Pure."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.decisions.model import Action, History
from core.errors import OutcomeError
from core.scoring.comparison import Comparison, Verdict, WinRate
from core.skills.texts import Text
from core.thresholds import Thresholds
from core.versions.grouping import families

BASELINE_RESULTS = 10  # A version with fewer is no yardstick.


class Answers(NamedTuple):
    """The Positive, Neutral and Negative answers that one text has earned."""

    rate: WinRate
    waiting: int = 0  # Given early. They become results when their windows have passed.


@dataclass(frozen=True, kw_only=True)
class Version:
    number: int
    texts: tuple[Text, ...]  # Oldest first.
    edited_from: int | None  # A number. After a rollback it is not the one just before.
    rate: WinRate
    waiting: int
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
    def leans_worse(self) -> bool:
        """Or is worse."""
        return bool(self.comparison and self.comparison.leaning is Verdict.WORSE)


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
    is_promoted: bool = False  # Itself, or as a minor edit of a text that labels promoted.
    confidence: float = Thresholds.confidence

    @property
    def current(self) -> Version | None:
        return self.of(self.fingerprint)

    @property
    def verdict(self) -> Verdict | None:
        return self.current.verdict if self.current else None

    @property
    def status(self) -> str:
        return "promoted" if self.is_promoted else "candidate"

    @property
    def last_record(self) -> Version | None:
        """What a skill that was just edited has to show: the nearest version with results."""
        candidates = (*self._ancestry(), *reversed(self.versions))
        return next((version for version in candidates if version.rate.results), None)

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
    def keeps_losing(self) -> bool:
        """A low rate is not enough, since 8% may be as good as it gets."""
        current = self.current
        if not current:
            return False
        never_wins = current.rate.results >= BASELINE_RESULTS and not current.rate.wins
        return never_wins or current.leans_worse or self.decline is not None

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
        """Then its misses are the base rate, and no sign of a fault."""
        return any(
            later.leans_worse
            for later in self.versions
            if later.baseline and later.baseline.number == version.number
        )

    def without(self, results: Iterable[tuple[str | None, bool]]) -> "Lineage":
        """As it stood before some results, each a fingerprint and whether it won."""
        rates = {version.number: version.rate for version in self.versions}
        for fingerprint, won in results:
            if version := self.of(fingerprint):
                rates[version.number] -= WinRate(won, 1)
        earlier = (replace(version, rate=rates[version.number]) for version in self.versions)
        return replace(self, versions=tuple(_compared(earlier, self.confidence)))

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
    texts: Sequence[Text], answers: Mapping[str, Answers], history: History, confidence: float
) -> tuple[Version, ...]:
    """`texts` come oldest first, and `answers` are by fingerprint."""
    grouped = families(texts)
    numbers = {name: n for n, family in enumerate(grouped, 1) for t in family for name in t.names}
    rolled_back = _rolled_back(history, numbers)
    versions = []
    for number, family in enumerate(grouped, 1):
        earned = [answers[name] for name in {n for t in family for n in t.names} if name in answers]
        origin = min(numbers.get(family[0].parent or "", number), number - 1)
        versions.append(
            Version(
                number=number,
                texts=tuple(family),
                edited_from=origin or None,
                rate=sum((part.rate for part in earned), WinRate()),
                waiting=sum(part.waiting for part in earned),
                rolled_back=number in rolled_back,
            )
        )
    return tuple(_compared(versions, confidence))


def _rolled_back(history: History, numbers: Mapping[str, int]) -> set[int | None]:
    """Those that a rollback replaced with another version.

    One that had nothing to restore left its version in use, and the next edit needs it as baseline.
    """
    found: set[int | None] = set()
    for record in history.in_force:
        judged = numbers.get(record.fingerprint or "")
        if record.action is Action.INSTALL:
            found.discard(judged)
        elif record.action is Action.ROLLBACK and record.restored:
            found.add(judged)
            found.discard(numbers.get(record.restored))
    return found


def _compared(versions: Iterable[Version], confidence: float) -> Iterator[Version]:
    best: Version | None = None
    for version in versions:
        comparison = Comparison(version.rate, best.rate, confidence) if best else None
        yield (compared := replace(version, baseline=best, comparison=comparison))
        can_serve = version.rate.results >= BASELINE_RESULTS and not version.rolled_back
        if can_serve and not (best and best.rate.interval[0] > version.rate.interval[0]):
            best = compared
