"""Gathering from the ledger what the rules need to know about each artifact."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime

import sqlalchemy as sa

from core.decisions import changes
from core.decisions.model import Action, Decision, History
from core.decisions.rules import Case, EarlierText, Evidence, decide, go_back
from core.scoring.model import Counts, SignalKind
from core.scoring.score import Score, score
from core.skills import catalog
from core.skills.model import Artifact, Checkout, Kind
from core.skills.texts import Text
from core.store.tables import signals
from core.thresholds import Thresholds
from core.versions import queries
from core.versions.caveats import Caveats, outlooks
from core.versions.lineage import Lineage, Version
from core.versions.queries import Past

_ALWAYS = -(2**63)  # Before any reading of an artifact's clock.
# Built once, since a reconcile runs them for every skill.
_VALUES = sa.select(signals.c.value).where(
    signals.c.artifact_id == sa.bindparam("artifact"),
    signals.c.kind == sa.bindparam("kind"),
    signals.c.written > sa.bindparam("since"),
    signals.c.counts,
    sa.func.coalesce(signals.c.fingerprint, "").in_(sa.bindparam("names", expanding=True)),
)
_NEWEST = _VALUES.order_by(signals.c.written.desc()).limit(sa.bindparam("window"))
_GROUPED = _VALUES.add_columns(sa.func.count()).group_by(signals.c.value)


@dataclass(frozen=True)
class SkillStatus:
    """A decision, with all that is needed to show it.

    Whether a version is better or worse is a `VersionVerdict`, and is found in `lineage`.
    """

    score: Score
    history: History
    decision: Decision
    holder: Checkout | None
    lineage: Lineage = field(default_factory=Lineage)
    outlook: Caveats = field(default_factory=Caveats)

    @property
    def artifact(self) -> Artifact:
        return self.score.artifact

    @property
    def status(self) -> str:
        text = self.history.promoted if self.lineage.is_promoted else self.artifact.fingerprint
        return self.history.status(text)

    @property
    def restores(self) -> Version | None:
        return self.lineage.of(self.decision.restored)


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
    pasts, holders = queries.pasts(db, artifacts, limits, now), catalog.all_checkouts(db)
    ahead = outlooks(db, {artifact_id: past.lineage for artifact_id, past in pasts.items()}, now)
    verdicts = []
    for artifact in artifacts:
        past, holder = pasts[artifact.id], holders.get(artifact.checkout_id or 0)
        lineage, outlook = past.lineage, ahead[artifact.id]
        log = _Log(db, artifact, past, limits)
        case = log.case(holder, outlook, redo)
        wanted = lineage.with_id(chosen[artifact.id]) if chosen else None
        decision = go_back(case, wanted) if wanted else decide(case, limits, now)
        decision = changes.naming_what_stays(db, artifact, past.history, decision)
        verdicts.append(SkillStatus(log.score, past.history, decision, holder, lineage, outlook))
    return verdicts


class _Log:
    """One artifact's signals. The tallies answer what they can, so that most need no query."""

    def __init__(self, db: sa.Connection, artifact: Artifact, past: Past, limits: Thresholds):
        self._db, self._artifact, self._past, self._limits = db, artifact, past, limits
        current = past.lineage.current
        self.score = score(artifact, past.tallies, kin=current.names if current else frozenset())
        self._exact = {t.fingerprint for t in past.tallies if artifact.is_current(t.fingerprint)}
        self._kin = self._exact | self.score.kin

    def case(self, holder: Checkout | None, outlook: Caveats, redo: bool) -> Case:
        history, lineage = self._past.history, self._past.lineage
        if lineage.is_promoted:
            since: int | None = history.promoted_since
        else:
            since = self._fresh_start(self._kin | {self._artifact.fingerprint or ""})
        others = [t for t in lineage.texts if self._artifact.fingerprint not in t.names]
        by_last_use = sorted(others, key=lambda text: text.seen)
        return Case(
            artifact=self._artifact,
            history=history,
            evidence=self._evidence(self._exact, self._kin, since),
            earlier=[self._earlier(text, holder) for text in reversed(by_last_use)],
            vetoed=() if redo else self._vetoed(),
            lineage=lineage,
            weeks=outlook.weeks,
        )

    def _earlier(self, text: Text, holder: Checkout | None) -> EarlierText:
        kin = (self._past.lineage.of(text.fingerprint) or text).names
        counts = self._count(SignalKind.LABEL, kin) + self._count(SignalKind.CHECK, text.names)
        is_at_hand = text.shared or (holder is not None and holder.machine_id in text.kept_by)
        since = self._past.history.promoted_at.get(text.fingerprint)
        return EarlierText(
            text.fingerprint,
            restorable=is_at_hand or self._artifact.kind is Kind.CARD,
            counts=counts,
            evidence=self._evidence(text.names, kin, since) if counts.hurt else Evidence(),
        )

    def _fresh_start(self, names: Set[str]) -> int | None:
        starts = self._past.history.fresh_start
        return max((starts[name] for name in names if name in starts), default=None)

    def _vetoed(self) -> list[Action]:
        return [
            action
            for (action, text), when in self._past.history.taken_back.items()
            if text == self._artifact.fingerprint
            if not self._count(SignalKind.LABEL, self._kin, when).trials
            if not self._count(SignalKind.CHECK, self._exact, when).trials
        ]

    def _evidence(self, exact: Set[str], kin: Set[str], since: int | None) -> Evidence:
        labels = recent = self._count(SignalKind.LABEL, kin, since)
        if labels.total > self._limits.label_window:
            wanted = self._wanted(SignalKind.LABEL, kin, since)
            window = self._db.scalars(_NEWEST, wanted | {"window": self._limits.label_window})
            recent = sum(map(Counts.of, window), Counts())
        return Evidence(labels, self._count(SignalKind.CHECK, exact, since), recent)

    def _count(self, kind: SignalKind, names: Set[str], since: int | None = None) -> Counts:
        tallies = (t for t in self._past.tallies if t.kind == kind and t.fingerprint in names)
        ever = sum((tally.counts for tally in tallies), Counts())
        if since is None or not ever.total:
            return ever
        grouped = self._db.execute(_GROUPED, self._wanted(kind, names, since))
        return sum((Counts.of(value, times) for value, times in grouped), Counts())

    def _wanted(self, kind: SignalKind, names: Set[str], since: int | None) -> dict[str, object]:
        after = _ALWAYS if since is None else since
        return {"artifact": self._artifact.id, "kind": kind, "names": list(names), "since": after}
