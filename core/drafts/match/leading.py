"""Turns that hold no draft but lead to one, such as the agent's questions before it writes."""

from collections.abc import Collection, Sequence

from core.classifier.cues import asks_for_draft
from core.drafts import vocabulary
from core.drafts.match.intent import Intent
from core.drafts.model import Draft
from core.surfaces import Surface

_READ_CHARS = 600
_KINDS = {
    Surface.OUTREACH: vocabulary.LETTERS,
    Surface.POST: vocabulary.POSTS,
    Surface.PROPOSAL: vocabulary.OFFERS,
}


def expected_surfaces(prompt: str, skills: Sequence[str]) -> list[Surface]:
    """What the prompt, or the name of a skill, says is to be written."""
    said = " ".join([prompt[:_READ_CHARS], *skills])
    return [surface for surface, terms in _KINDS.items() if terms.found_in(said)]


def leads_to(expected: Collection[Surface], prompt: str, draft: Draft) -> bool:
    """Whether `prompt`, which gave the draft, goes on with that work or turns to other work."""
    asks_anew = asks_for_draft(prompt) or Intent(prompt).starts_afresh
    if not expected:
        return not (asks_anew or draft.rewords or expected_surfaces(prompt, ()))
    surface = draft.assessment.surface
    is_a_letter = Surface.OUTREACH in expected and draft.message.is_letter
    return not asks_anew or surface in expected or is_a_letter or surface not in _KINDS
