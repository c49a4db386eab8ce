"""What a prompt says about the messages before it. The texts have the first word."""

import re

from core.drafts import vocabulary
from core.drafts.find.labels import channel_in
from core.drafts.likeness import terms_of
from core.drafts.words import words

_READ_CHARS = 400  # What follows is pasted material, not an instruction.
_VARIANTS = vocabulary.OPTION | vocabulary.OPTIONS
_INSTRUCTIONS = vocabulary.REWORD | vocabulary.TONE | vocabulary.EDIT | vocabulary.LANGUAGES
_QUOTATION = re.compile(r'["“„«「][^"“”„«»「」]{20,}(?:["“”»」]|$)')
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

    @classmethod
    def to_correct(cls) -> "Intent":
        """That of another hook, which sent the agent back to the drafts that it just wrote."""
        intent = cls("")
        intent.rewords = intent.edits = True
        return intent
