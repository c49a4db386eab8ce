"""What a prompt says about the messages before it, and about those to come."""

import re
from collections.abc import Collection, Sequence

from core.classifier.cues import asks_for_draft
from core.drafts import vocabulary
from core.drafts.find.labels import channel_in, is_numbered
from core.drafts.likeness import Traits, terms_of
from core.drafts.model import Draft
from core.drafts.words import words
from core.surfaces import Surface

_READ_CHARS = 400  # What follows is pasted material, not an instruction.
_VARIANTS = vocabulary.OPTION | vocabulary.OPTIONS
_INSTRUCTIONS = vocabulary.REWORD | vocabulary.TONE | vocabulary.EDIT | vocabulary.LANGUAGES
_QUOTATION = re.compile(r'["“„«「][^"“”„«»「」]{20,}(?:["“”»」]|$)')
_KINDS = {
    Surface.OUTREACH: vocabulary.LETTERS,
    Surface.POST: vocabulary.POSTS,
    Surface.PROPOSAL: vocabulary.OFFERS,
}
_FEW_TERMS = 3  # As many as "could you make this sound casual" has beside its instruction.


class Intent:
    def __init__(self, prompt: str, offer: str = "") -> None:
        """A bare "yes" asks for `offer`, with which the agent ended the turn before."""
        if offer and not vocabulary.ASSENT.without(prompt[:_READ_CHARS]):
            prompt = offer.rstrip("?？")
        self.prompt = prompt
        prompt = prompt[:_READ_CHARS]
        self.words = set(words(prompt))
        self.phrase = f" {' '.join(words(prompt))} "
        self.topic = terms_of(_INSTRUCTIONS.without(prompt))
        self.asks_a_question = prompt.rstrip().endswith(("?", "？"))
        prompt = _QUOTATION.sub(" ", prompt)  # What someone else said asks for nothing.
        self.follows_up = vocabulary.FOLLOW_UP.found_in(prompt)
        self.only_records = vocabulary.RECORD.opens(prompt) and not vocabulary.AFRESH.found_in(
            prompt
        )
        self.wants_sequence = vocabulary.SEQUENCE.found_in(prompt)
        self.translates = vocabulary.LANGUAGES.found_in(prompt)
        sets_a_tone = vocabulary.TONE.found_in(prompt)
        says_little_else = len(self.topic) <= _FEW_TERMS
        self.rewords = vocabulary.REWORD.found_in(prompt) or (sets_a_tone and says_little_else)
        self.writes_again = vocabulary.AGAIN.found_in(prompt) and not self.rewords
        self.edits = self.rewords or sets_a_tone or vocabulary.EDIT.found_in(prompt)
        self.wants_subjects = vocabulary.SUBJECT_LINES.found_in(prompt)
        is_a_variant = _VARIANTS.found_in(prompt) or self.wants_subjects
        self.wants_another = vocabulary.ANOTHER.found_in(prompt) and not is_a_variant
        self.starts_afresh = vocabulary.AFRESH.found_in(prompt) and not is_a_variant
        # "Mention our Instagram" is no move to Instagram.
        moves = self.starts_afresh or self.wants_another or not vocabulary.EDIT.opens(prompt)
        self.channel = channel_in(prompt) if moves else ""

    def chases(self, letter: Traits) -> bool:
        """It asks for a follow-up, and names this letter's recipient."""
        return (self.follows_up or self.writes_again) and self._names(letter)

    def asks_for(self, new: Traits) -> bool:
        """A follow-up or a sequence for someone is outreach, in whatever language and few words."""
        is_a_step = self.wants_sequence and is_numbered(new.message.label) and self._names(new)
        return is_a_step or (new.message.is_greeted and self.chases(new))

    def _names(self, letter: Traits) -> bool:
        return bool(letter.person.names & self.words)

    @classmethod
    def to_correct(cls) -> "Intent":
        """That of another hook, which sent the agent back to the drafts that it just wrote."""
        intent = cls("")
        intent.rewords = intent.edits = True
        return intent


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
