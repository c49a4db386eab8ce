"""Whether a turn's output is high-stakes, where it goes, and why."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.classifier import reasons
from core.classifier.features import extract_features
from core.classifier.model import Model, probability
from core.classifier.phrases import has_phrase
from core.surfaces import Surface

THRESHOLD = 0.5
_MOST_REASONS = 3


class Assessment(NamedTuple):
    high: bool
    surface: Surface  # The likeliest one, also when the stakes are low.
    probability: float  # The model's own estimate, which a phrase does not change.
    reasons: tuple[str, ...]

    @property
    def by_phrase(self) -> bool:
        return reasons.ALWAYS_PHRASE in self.reasons or reasons.NEVER_PHRASE in self.reasons


class Circumstances(NamedTuple):
    """What a turn shows besides its words."""

    sent: bool = False  # The text went to a tool that mails or posts.
    proven_skill: bool = False  # A skill was at work whose drafts the person has kept before.
    changed_code: bool = False  # The turn wrote source files, so its reply is likely a report.

    @property
    def log_odds(self) -> float:
        """Set by judgement, as no labelled set has these. None outweighs a clear text."""
        return 4.0 * self.sent + 2.0 * self.proven_skill - 2.0 * self.changed_code


_WORDS_ALONE = Circumstances()


def classify(
    request: str,
    reply: str,
    model: Model,
    always: Sequence[str] = (),
    never: Sequence[str] = (),
    circumstances: Circumstances = _WORDS_ALONE,
) -> Assessment:
    """The model's assessment, unless one of the user's phrases overrules it. `never` wins."""
    assessment = assess_features(extract_features(request, reply), model, circumstances)
    if has_phrase(never, request, reply):
        return assessment._replace(high=False, reasons=(reasons.NEVER_PHRASE,))
    if not reply.strip():
        return assessment._replace(high=False, reasons=())
    if has_phrase(always, request, reply):
        return assessment._replace(high=True, reasons=(reasons.ALWAYS_PHRASE, *assessment.reasons))
    return assessment


def assess_features(
    features: Mapping[str, float], model: Model, circumstances: Circumstances = _WORDS_ALONE
) -> Assessment:
    chance = probability(model.stakes.log_odds(features) + circumstances.log_odds)
    surface = max(Surface, key=lambda surface: model.surfaces[surface].log_odds(features))
    high = chance >= THRESHOLD
    why = (*_shown_by(circumstances), *_reasons(features, model)) if high else ()
    return Assessment(high, surface, chance, why)


def _shown_by(circumstances: Circumstances) -> list[str]:
    shown = {reasons.SENT: circumstances.sent, reasons.PROVEN_SKILL: circumstances.proven_skill}
    return [reason for reason, holds in shown.items() if holds]


def _reasons(features: Mapping[str, float], model: Model) -> tuple[str, ...]:
    weights = model.stakes.weights
    cues = [cue for cue in reasons.CUES if cue in features and weights.get(cue, 0) > 0]
    strongest = sorted(cues, key=lambda cue: -weights[cue])[:_MOST_REASONS]
    return tuple(reasons.CUES[cue] for cue in strongest) or (reasons.WORDING,)
