"""Loading all that the ledger says of each skill, and pairing it with its decision."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from core.app import App
from core.decisions import changes, journal
from core.decisions.model import Action, Decision, History
from core.decisions.rules import Case, EarlierText, decide, go_back, results_needed
from core.scoring import tallies
from core.scoring.comparison import Advice
from core.scoring.model import Counts, SignalKind, Tally
from core.scoring.score import Score
from core.skills import catalog
from core.skills.model import Artifact, Checkout, Kind
from core.skills.texts import Text
from core.thresholds import Thresholds
from core.versions import queries
from core.versions.lineage import Lineage, Version

_LABEL, _CHECK = SignalKind.LABEL, SignalKind.CHECK


@dataclass(frozen=True, kw_only=True)
class SkillStatus(Case):
    """A skill's case, and what the rules make of it."""

    decision: Decision

    @property
    def restores(self) -> Version | None:
        return self.lineage.of(self.decision.restored)

    @property
    def way_back(self) -> Version | None:
        """The baseline, if it can be restored, and a person well might though no rule does."""
        current = self.lineage.current
        if not (current and (baseline := current.baseline)) or self.decision.restored:
            return None
        is_wanted = current.advice is Advice.GO_BACK or self.lineage.decline
        is_kept = any(
            text.restorable and text.fingerprint in baseline.names for text in self.earlier
        )
        return baseline if is_wanted and is_kept and self.artifact.kind is Kind.SKILL else None


def behind(app: App, scores: Sequence[Score]) -> list[Case]:
    """For the rows of a ranking that are on show. Their tallies are not read again."""
    artifacts, sums = [s.artifact for s in scores], {s.artifact.id: s.tallies for s in scores}
    with app.ledger.read() as db:
        return _from_tallies(db, artifacts, sums, app.settings.thresholds, app.now())


def load(
    db: sa.Connection, artifacts: Sequence[Artifact], limits: Thresholds, now: datetime
) -> list[Case]:
    sums = tallies.load(db, [artifact.id for artifact in artifacts], now)
    return _from_tallies(db, artifacts, sums, limits, now)


def _from_tallies(
    db: sa.Connection,
    artifacts: Sequence[Artifact],
    sums: Mapping[int, Sequence[Tally]],
    limits: Thresholds,
    now: datetime,
) -> list[Case]:
    histories = journal.histories(db, [artifact.id for artifact in artifacts])
    lineages = queries.lineages(db, artifacts, sums, limits.confidence)
    holders = catalog.all_checkouts(db)
    return [
        _CaseReader(db, now, one, sums[one.id], histories[one.id], lineages[one.id]).case(
            holders.get(one.checkout_id or 0), limits
        )
        for one in artifacts
    ]


def judge(
    db: sa.Connection,
    artifacts: Sequence[Artifact],
    limits: Thresholds,
    now: datetime,
    *,
    redo: bool = False,
    chosen: Mapping[int, int] | None = None,
) -> list[SkillStatus]:
    """With `redo`, a decision that the user undid may be proposed again.

    `chosen` has, for each artifact's id, the id of a version to go back to by choice.
    """
    statuses = []
    for case in load(db, artifacts, limits, now):
        wanted = case.lineage.with_id(chosen[case.artifact.id]) if chosen else None
        decision = go_back(case, wanted) if wanted else decide(case, limits, now, redo=redo)
        decision = changes.naming_what_stays(db, case.artifact, case.history, decision)
        statuses.append(SkillStatus(**vars(case), decision=decision))
    return statuses


@dataclass(frozen=True)
class _CaseReader:
    """Counts one artifact's results. The tallies answer what they can, so most need no query."""

    db: sa.Connection
    now: datetime
    artifact: Artifact
    sums: Sequence[Tally]
    history: History
    lineage: Lineage

    def case(self, holder: Checkout | None, limits: Thresholds) -> Case:
        artifact, history, current = self.artifact, self.history, self.lineage.current
        exact = {t.fingerprint for t in self.sums if artifact.is_current(t.fingerprint)}
        score = Score(artifact, self.sums, current.names if current else frozenset())
        kin, is_promoted = exact | score.kin, self._is_promoted(limits)
        restarts = (history.fresh_start.get(name or "") for name in (*kin, artifact.fingerprint))
        since = history.promoted_since if is_promoted else max(filter(None, restarts), default=None)
        others = [text for text in self.lineage.texts if artifact.fingerprint not in text.names]
        by_last_use = sorted(others, key=lambda text: text.seen)
        return Case(
            score=score,
            lineage=self.lineage,
            history=history,
            is_promoted=is_promoted,
            labels=Counts() if is_promoted else self._count(_LABEL, kin, since),
            checks=self._count(_CHECK, exact, since),
            earlier=[self._earlier(text, holder) for text in reversed(by_last_use)],
            vetoed=self._vetoed(exact, kin),
        )

    def _is_promoted(self, limits: Thresholds) -> bool:
        """What labels have earned carries over a minor edit. What checks have earned does not."""
        promoted, text = self.history.promoted, self.artifact.fingerprint
        if not promoted or promoted == text:
            return bool(promoted)
        family = current.texts if (current := self.lineage.current) else ()
        names = next((each.names for each in family if promoted in each.names), None)
        if not names or text in self.history.rolled_back:
            return False
        return text in names or results_needed(self._count(_CHECK, names), limits) > 0

    def _earlier(self, text: Text, holder: Checkout | None) -> EarlierText:
        kin, checks = (
            (self.lineage.of(text.fingerprint) or text).names,
            self._count(_CHECK, text.names),
        )
        is_at_hand = text.shared or (holder is not None and holder.machine_id in text.kept_by)
        since = self.history.promoted_at.get(text.fingerprint)
        return EarlierText(
            text.fingerprint,
            restorable=(is_at_hand and not text.is_partial) or self.artifact.kind is Kind.CARD,
            counts=self._count(_LABEL, kin) + checks,
            checks=self._count(_CHECK, text.names, since) if checks.hurt else checks,
        )

    def _vetoed(self, exact: Collection[str], kin: Collection[str]) -> list[Action]:
        return [
            action
            for (action, text), when in self.history.taken_back.items()
            if text == self.artifact.fingerprint
            if not (self._count(_LABEL, kin, when).total or self._count(_CHECK, exact, when).trials)
        ]

    def _count(self, kind: SignalKind, texts: Collection[str], since: int | None = None) -> Counts:
        found = [t.results for t in self.sums if t.kind == kind and t.fingerprint in texts]
        if since is None or not found:
            return sum(found, Counts())
        return tallies.results_since(self.db, self.artifact.id, kind, texts, since, self.now)
