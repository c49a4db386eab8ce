"""Signs of what was asked for and what came back, which hold whatever the topic is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from core.stakes import vocabulary as known

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]{1,2})?")
_KINDS = known.OUTWARD_KINDS | known.INWARD_KINDS
_OBJECT_REACH = 10  # How many words after a verb its object may come.
_DECORATION = ' \t>*_#"“”'
_SIGNS_OF_CODE = {"code_block", "file_path", "inline_code", "very_technical_reply", "work_done"}
_PUNCTUATION = "`*()[],.:;?\"'"
_FILE_SUFFIXES = (
    ".csv", ".go", ".html", ".java", ".js", ".json", ".md", ".py", ".rb", ".rs", ".sh", ".sql",
    ".toml", ".ts", ".tsx", ".txt", ".yaml", ".yml",
)  # fmt: skip


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def find_cues(request: str, reply: str) -> list[str]:
    asked, answered = _request_cues(request), _reply_cues(reply)
    return sorted(asked | answered | _joint_cues(asked, answered))


def asks_for_draft(request: str) -> bool:
    return _asks_for(known.OUTWARD_KINDS, _request_cues(request))


def has_draft_form(text: str) -> bool:
    """Whether its layout alone shows it to be a letter, a post or an offer."""
    cues = _reply_cues(text)
    return (
        bool(cues & {"subject", "letter", "thread", "hashtag"}) or {"price", "offer_terms"} <= cues
    )


def is_greeting(line: str) -> bool:
    """A line such as "Hi Sam," or one that opens that way and runs on, as a DM does."""
    words = words_of(line)
    if not words or words[0] not in known.GREETINGS:
        return False
    if words[0] == "good":
        return words[1:2] in (["morning"], ["afternoon"], ["evening"])
    return True


def is_sign_off(line: str) -> bool:
    """A line such as "Kind regards," or "Best, Sam"."""
    closing, comma, name = line.lower().partition(",")
    words = closing.split()
    short = 0 < len(words) <= 3 and len(name.split()) <= 2
    return bool(comma) and short and words[0] in known.SIGN_OFFS


def _undecorated(line: str) -> str:
    """The line without the Markdown that agents wrap a draft in."""
    return line.replace("**", "").strip(_DECORATION)


def _request_cues(request: str) -> set[str]:
    # A file that is named, such as CHANGELOG.md, is the material and not the thing asked for.
    words = words_of(" ".join(token for token in request.split() if not _is_file(token)))
    terms = _terms(words)
    singular = terms | {term.removesuffix("s") for term in terms}
    signs = {
        "general_question": bool(_terms(words[:2]) & known.GENERAL_QUESTIONS),
        "reading_task": bool(_terms(words[:6]) & known.READING_VERBS),
        "coding_task": bool(_terms(words[:3]) & known.CODING_VERBS),
        "first_person": bool(terms & known.FIRST_PERSON),
        "own_situation": bool(terms & known.OWN_SITUATION),
        "advice_question": bool(terms & known.ADVICE_QUESTIONS),
        "professional_request": bool(terms & known.PROFESSIONAL_MATTERS),
        "technical_request": bool(terms & known.TECHNICAL_TERMS) or "`" in request,
    }
    cues = {name for name, present in signs.items() if present}
    cues |= {f"mentions_{kind}" for kind, nouns in _KINDS.items() if singular & nouns}
    if kind := _kind_asked_for(words):
        cues.add(f"asks_{kind}")
    return cues


def _kind_asked_for(words: Sequence[str]) -> str | None:
    """The object of the first drafting verb that has one, or else what the request opens with."""
    for index, pair in enumerate(pairwise(words)):
        drafts = pair[0] in known.DRAFTING_VERBS or "_".join(pair) in known.DRAFTING_VERBS
        if drafts and (kind := _head_noun_kind(words[index : index + _OBJECT_REACH])):
            return kind
    if _terms(words[:1]) & (known.STATEMENT_OPENINGS | known.READING_VERBS | known.CODING_VERBS):
        return None
    return _head_noun_kind(words[:4])


def _head_noun_kind(words: Sequence[str]) -> str | None:
    """In a run of nouns the last decides: an "email validator" is software."""
    found, index = None, 0
    while index < len(words):
        paired = _kind_of("_".join(words[index : index + 2]))
        kind = paired or _kind_of(words[index])
        if found and not kind:
            break
        found = kind
        index += 2 if paired else 1
    return found


def _kind_of(term: str) -> str | None:
    forms = {term, term.removesuffix("s")}
    return next((kind for kind, nouns in _KINDS.items() if forms & nouns), None)


def _reply_cues(reply: str) -> set[str]:
    words = words_of(reply)
    terms = _terms(words)
    technical = len(terms & known.TECHNICAL_TERMS)
    signs = {
        "very_short": len(words) < 12,
        "short": len(words) < 30,
        "long": len(words) > 150,
        "work_report": bool(_terms(words[:2]) & known.REPORT_OPENINGS),
        "work_done": bool(terms & known.WORK_DONE),
        "small_talk": len(words) < 40 and bool(_terms(words[:2]) & known.SMALL_TALK),
        "refusal": bool(_terms(words[:12]) & known.REFUSALS),
        "technical_reply": technical >= 2 and technical > len(words) / 60,
        "very_technical_reply": technical >= 4 and technical > len(words) / 25,
        "professional_reply": len(terms & known.PROFESSIONAL_MATTERS) >= 2,
        "counsel": len(terms & known.COUNSEL_TERMS) >= 2,
        "selling": len(terms & known.SELLING_TERMS) >= 2,
        "offer_terms": len(terms & known.OFFER_TERMS) >= 3,
    }
    cues = {name for name, present in signs.items() if present}
    cues.update(_line_cues(reply), _token_cues(reply))
    if reply.lstrip().lower().startswith(known.BARE_HELLOS):
        cues.discard("greeting")  # The agent is saying hello to its user.
    if {"greeting", "sign_off"} <= cues:
        cues.add("letter")
    asks_back = "?" in reply and _terms(words[:15]) & known.CLARIFYING_TERMS
    if asks_back and len(words) < 100 and not cues & {"greeting", "subject", "hashtag"}:
        cues.add("asks_back")
    return cues


def _line_cues(reply: str) -> Iterator[str]:
    for raw in reply.lower().splitlines():
        line = _undecorated(raw)
        if line.startswith("```"):
            language = line.strip("` ")
            if language and language not in known.PROSE_FENCES:
                yield "code_block"
        elif line.startswith(("subject:", "subject line:")):
            yield "subject"
        elif is_greeting(line):
            yield "greeting"
        elif is_sign_off(line):
            yield "sign_off"
        elif line.startswith(("1/", "2/")) and raw.count("/") == 1:
            yield "thread"
        elif line.startswith("|"):
            yield "table"
        elif line.endswith(("{", ");")) or " = " in line:
            yield "formula"


def _token_cues(reply: str) -> Iterator[str]:
    for token in set(reply.split()):
        bare = token.strip(_PUNCTUATION)
        if token.startswith("`") and not token.startswith("```"):
            yield "inline_code"
        if _is_file(token):
            yield "file_path"
        elif bare[:1] in ("$", "€", "£") and bare[1:2].isdigit():
            yield "price"
        elif bare.startswith("#") and bare[1:].isalpha() and bare != "#include":
            yield "hashtag"
        elif token.startswith("[") and bare.istitle() and "](" not in token:
            yield "placeholder"


def _is_file(token: str) -> bool:
    return token.strip(_PUNCTUATION).partition(":")[0].endswith(_FILE_SUFFIXES)


def _joint_cues(asked: set[str], answered: set[str]) -> set[str]:
    """Combinations, which a linear model cannot form for itself."""
    outward = _asks_for(known.OUTWARD_KINDS, asked)
    inward = _asks_for(known.INWARD_KINDS, asked)
    playful = "mentions_fiction" in asked
    no_draft = answered & {"very_short", "asks_back", "refusal", "work_report", "small_talk"}
    addressed = answered & {"greeting", "subject"}
    about_code = answered & _SIGNS_OF_CODE
    technical = about_code or "technical_reply" in answered or "technical_request" in asked
    expert = "professional_request" in asked or "professional_reply" in answered
    personal = {"own_situation", "advice_question"} & asked or (
        "first_person" in asked and "general_question" not in asked
    )
    weighed = "advice_question" in asked or answered & {"counsel", "long"}
    advises = expert and personal and weighed and not (outward or inward or no_draft or addressed)
    commercial = "offer_terms" in answered or "asks_offer" in asked
    signs = {
        "draft_delivered": outward and not (no_draft or playful or (about_code and not addressed)),
        "addressed_draft": addressed and not (inward or playful or "code_block" in answered),
        "advice_given": advises and not technical,
        "technical_advice": personal and technical and not (outward or addressed),
        "priced_offer": "price" in answered and commercial and "formula" not in answered,
    }
    return {name for name, present in signs.items() if present}


def _asks_for(kinds: Iterable[str], asked: set[str]) -> bool:
    return any(f"asks_{kind}" in asked for kind in kinds)


def _terms(words: Sequence[str]) -> set[str]:
    return {*words, *map("_".join, pairwise(words))}
