"""What a prompt says about the messages before it. The texts have the first word."""

from core.messages import _vocabulary as known
from core.messages._labels import channel_in
from core.messages._likeness import terms_of
from core.messages._words import words

_READ_CHARS = 400  # What follows is pasted material, not an instruction.
_VARIANTS = known.OPTION | known.OPTIONS
_INSTRUCTIONS = known.REWORD | known.EDIT | known.LANGUAGES


class Intent:
    def __init__(self, prompt: str) -> None:
        prompt = prompt[:_READ_CHARS]
        self.words = set(words(prompt))
        self.phrase = f" {' '.join(words(prompt))} "
        self.topic = terms_of(_INSTRUCTIONS.without(prompt))
        self.follows_up = known.FOLLOW_UP.found_in(prompt)
        self.translates = known.LANGUAGES.found_in(prompt)
        self.rewords = known.REWORD.found_in(prompt)
        self.edits = self.rewords or known.EDIT.found_in(prompt)
        self.wants_subjects = known.SUBJECT_LINES.found_in(prompt)
        self.asks_a_question = prompt.rstrip().endswith(("?", "？"))
        is_a_variant = _VARIANTS.found_in(prompt) or self.wants_subjects
        self.wants_another = known.ANOTHER.found_in(prompt) and not is_a_variant
        self.starts_afresh = known.AFRESH.found_in(prompt) and not is_a_variant
        # "Mention our Instagram" is no move to Instagram.
        moves = self.starts_afresh or self.wants_another or not known.EDIT.opens(prompt)
        self.channel = channel_in(prompt) if moves else ""
