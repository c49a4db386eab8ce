"""A turn as numbers: its cues, and the words and meaning of its request and its reply."""

from unicodedata import normalize

from core.classifier.cues import find_cues
from core.classifier.lexicon import meaning
from core.classifier.words import english

REQUEST_LIMIT = 1200
REPLY_LIMIT = 4000
_LONGEST_WORD = 20
# Each group of words is scaled to a fixed length, so that a long text cannot outvote the cues.
_REQUEST_LENGTH = 2.0
_REPLY_LENGTH = 3.0


def extract_features(request: str, reply: str) -> dict[str, float]:
    request = normalize("NFKC", both_ends(request, REQUEST_LIMIT))
    reply = normalize("NFKC", both_ends(reply, REPLY_LIMIT))
    return (
        dict.fromkeys(find_cues(request, reply), 1.0)
        | _text_features("q", request, _REQUEST_LENGTH)
        | _text_features("r", reply, _REPLY_LENGTH)
    )


def both_ends(text: str, limit: int) -> str:
    """A long text's opening and its close, where a sign-off or a follow-up request is."""
    if len(text) <= limit:
        return text
    tail = limit // 4
    return f"{text[: limit - tail]}\n{text[-tail:]}"


def is_meaning(feature: str) -> bool:
    return feature[1:].isdigit()


def _text_features(name: str, text: str, length: float) -> dict[str, float]:
    words = sorted({word for word in english(text) if len(word) <= _LONGEST_WORD})
    features = {f"{name}:{word}": length / len(words) ** 0.5 for word in words}
    return features | {f"{name}{n}": length * part for n, part in enumerate(meaning(text, words))}
