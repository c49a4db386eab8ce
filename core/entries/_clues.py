"""What a reply gives away about the message that it answers."""

import re
from dataclasses import dataclass

from core.entries._index import subject_of
from core.entries._words import is_unspaced, spellings, words

_SHORTEST = 4  # Letters, for a word that is no name.
_LONGEST_SIGNATURE = 16  # Words.
_FROM = re.compile(
    r"^\W{0,3}(?:from|von|de|da|от|差出人|发件人)\s?[:：](.+)", re.IGNORECASE | re.MULTILINE
)
_QUOTED = re.compile(r"^>.*", re.MULTILINE)
# It names the user, who has signed every draft.
_GREETING = re.compile(
    r"^(?:hi|hello|hey|dear|thanks|hallo|hola|olá|ciao|bonjour|merci) \w+(?=\s*[,!:\n])",
    re.IGNORECASE | re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=\w\w)[.!?]+(?:\s|$)|[。！？]|\n\n")
_NAME = re.compile(r"(?<=[\w,;(] )\W?(\w+)|\S*[@\d]\S*")
# Too common to tell anything, which a small ledger has too few entries to show.
_EVERYDAY = frozenset(
    words(
        """
        a about after again all also an and any are as at back be been before best but by call can
        could dear did do does don email for from get give good great had happy has have hello here
        hi how i if in interested into is it just kind know last let like ll look make many me
        message more much my need next no not note now of ok okay on one only or other our out over
        please re regards see send sent should so some soon sorry sounds still subject sure take
        talk than thank thanks that the their them then there these they think this time to too up
        us ve very want was we well were what when where which who will with work works would write
        wrote yes you your
        today tomorrow morning afternoon day days week weeks month months year years minutes
        monday tuesday wednesday thursday friday saturday sunday
        com net org www http https mail gmail
        aber auch bitte danke dank dass der die das eine einen für gerne grüße guten haben hallo ich
        ihre ihnen mit nicht sehr sie sind und viele vielen wir
        con del gracias hola las los muy para pero por que saludo saludos una
        avec bien bonjour cordialement dans les merci mais nous pas pour une vous
        com mais não obrigada obrigado olá uma você
        вас ваше день добрый для здравствуйте как спасибо уважением что это
        """
    )
)


@dataclass(frozen=True)
class Clues:
    sender: frozenset[str]  # As Telegram or a From line gives it.
    signature: frozenset[str]
    subject: frozenset[str]
    names: frozenset[str]  # Also figures and addresses.
    ordinary: frozenset[str]
    mentioned: frozenset[str]  # Any word that could be somebody's name, however short.
    respelt: frozenset[str] = frozenset()  # Near spellings of who wrote it.

    @property
    def words(self) -> frozenset[str]:
        return self.sender | self.signature | self.subject | self.names | self.mentioned


def read(text: str, sender: str) -> Clues:
    text = _GREETING.sub("", text)
    mentioned = spellings(text) - _EVERYDAY
    names = (found[0] for found in _NAME.finditer(text) if not (found[1] or "").islower())
    return Clues(
        sender=_long_enough(words(" ".join([sender, *_FROM.findall(text)[:1]]))),
        signature=_long_enough(_signature(text)),
        subject=frozenset(words(subject_of(text))) - _EVERYDAY,
        names=frozenset(word for word in words("\n".join(names)) if word[2:]) - _EVERYDAY,
        ordinary=frozenset(w for w in mentioned if len(w) >= _SHORTEST or is_unspaced(w)),
        mentioned=_long_enough(list(mentioned)),
    )


def _signature(text: str) -> list[str]:
    """What follows the last sentence, less the small words of a farewell."""
    last = _SENTENCE_END.split(_QUOTED.sub("", text).strip())[-1]
    signed = words(" ".join(part for part in last.split() if not part.islower()))
    return signed if len(signed) <= _LONGEST_SIGNATURE else []


def _long_enough(found: list[str]) -> frozenset[str]:
    """An initial is left out."""
    return frozenset(word for word in found if word[1:])
