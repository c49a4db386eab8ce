"""From tallies to a score, and from scores to an order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.scoring.formulas import shrunk_rate, wilson_lower
from core.scoring.model import Counts, Signal, SignalKind, Tally, Weight
from core.skills.model import Artifact

THIN_EVIDENCE = 5  # Below this many results, 2 of 2 can outrank 10 of 20.
_RANK_WEIGHT = 0.4  # Brigade's `rank_score` is this share of the Wilson score.


@dataclass(frozen=True)
class Ordering:
    by_capability: bool = False
    half_life_days: float | None = None  # None turns recency off.


@dataclass(frozen=True, kw_only=True)
class Score:
    """All counts but `lifetime` and `stale` are for the current text, or labels for its version."""

    artifact: Artifact
    labels: Counts
    checks: Counts
    asserted: Counts
    on_capability: Counts
    lifetime: Counts
    stale: dict[str, int]  # Signals per earlier text.
    legacy: int  # Signals from before fingerprints.
    capability_legacy: int
    brief_hit_rate: float | None
    sorting_score: float  # The Wilson score, faded if recency is on.
    capability_score: float  # Faded too, if recency is on.
    kin: frozenset[str] = frozenset()  # The fingerprints of the current version.

    def covers(self, signal: Signal) -> bool:
        """Whether it is for the current text, and not stale."""
        return _is_current(self.artifact, self.kin, signal)

    @property
    def current(self) -> Counts:
        return self.labels + self.checks

    @property
    def stale_total(self) -> int:
        return sum(self.stale.values())

    @property
    def rank_score(self) -> float:
        return _RANK_WEIGHT * self.sorting_score

    @property
    def is_thin(self) -> bool:
        return self.current.trials < THIN_EVIDENCE

    @property
    def checks_pass_but_outcomes_fail(self) -> bool:
        passing = self.checks.helped >= 2 and self.checks.helped > self.checks.hurt
        return passing and self.labels.hurt >= 2 and self.labels.hurt > self.labels.helped


def score(
    artifact: Artifact,
    tallies: Sequence[Tally],
    capability: str | None = None,
    weights: Sequence[Weight] | None = None,
    kin: frozenset[str] = frozenset(),
) -> Score:
    """Signals without a capability fingerprint count as earned under any."""
    scored = [tally for tally in tallies if tally.kind != SignalKind.ASSERTED]
    current, stale = [], dict[str, int]()
    for tally in scored:
        if _is_current(artifact, kin, tally):
            current.append(tally)
        else:
            stale[tally.fingerprint] = stale.get(tally.fingerprint, 0) + tally.counts.total
    on_capability = _sum(t for t in current if t.capability in {"", capability})
    if weights is None:
        weights = [
            Weight(t.fingerprint, t.capability, t.counts.helped, t.counts.hurt) for t in current
        ]
    else:
        weights = [weight for weight in weights if _is_current(artifact, kin, weight)]
    sorting_score, capability_score = _estimates(weights, capability)
    hits = sum(tally.hit_count for tally in scored)
    return Score(
        artifact=artifact,
        labels=_sum(t for t in current if t.kind == SignalKind.LABEL),
        checks=_sum(t for t in current if t.kind == SignalKind.CHECK),
        asserted=_sum(
            t
            for t in tallies
            if t.kind == SignalKind.ASSERTED and artifact.is_current(t.fingerprint)
        ),
        on_capability=on_capability,
        lifetime=_sum(scored),
        stale=stale,
        legacy=_sum(t for t in current if not t.fingerprint).total if artifact.revision else 0,
        capability_legacy=_sum(t for t in current if not t.capability).total,
        brief_hit_rate=round(sum(t.hit_sum for t in scored) / hits, 3) if hits else None,
        sorting_score=sorting_score,
        capability_score=capability_score,
        kin=kin,
    )


def in_order(scores: Iterable[Score], ordering: Ordering) -> list[Score]:
    def key(entry: Score) -> tuple[float, ...]:
        pooled = (entry.rank_score, -1 if entry.brief_hit_rate is None else entry.brief_hit_rate)
        if ordering.by_capability:
            return (entry.capability_score, entry.on_capability.trials, *pooled)
        return pooled

    by_name = sorted(scores, key=lambda entry: entry.artifact.name)
    return sorted(by_name, key=key, reverse=True)


def _is_current(artifact: Artifact, kin: frozenset[str], earned: Signal | Tally | Weight) -> bool:
    """Labels carry over a minor edit. An exit code speaks of the exact text alone."""
    text = earned.fingerprint
    return artifact.is_current(text) or (text in kin and earned.kind == SignalKind.LABEL)


def _estimates(current: Sequence[Weight], capability: str | None) -> tuple[float, float]:
    helped, total = _rate(current)
    on_capability = _rate([w for w in current if not w.capability or w.capability == capability])
    prior = helped / total if total else 0.0
    # Below this the formula overflows, and the score is zero to every digit shown.
    pooled = wilson_lower(helped, total) if total > 1e-100 else 0.0
    return pooled, shrunk_rate(*on_capability, prior)


def _rate(weights: Sequence[Weight]) -> tuple[float, float]:
    helped = sum(weight.helped for weight in weights)
    return helped, helped + sum(weight.hurt for weight in weights)


def _sum(tallies: Iterable[Tally]) -> Counts:
    helped = hurt = neutral = 0
    for tally in tallies:
        counts = tally.counts
        helped, hurt, neutral = helped + counts.helped, hurt + counts.hurt, neutral + counts.neutral
    return Counts(helped, hurt, neutral)
