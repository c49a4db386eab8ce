"""Signs of what was asked for and what came back, which hold whatever the topic is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from unicodedata import normalize

from core.classifier import vocabulary
from core.classifier.words import bare, english, is_file, terms

_KINDS = vocabulary.OUTWARD_KINDS | vocabulary.INWARD_KINDS
_OBJECT_REACH = 10  # How many words from a verb its object may be.
_OPENING_VERB_REACH = 22  # The same when the request opens with the verb, and so is an order.
_LONGEST_FORMULA = 60  # Of a greeting, a sign-off or a label, in characters.
_SHORTEST_MESSAGE = 4  # In words, with its greeting.
_LONGEST_CHINESE_GREETING = 8
_DECORATION = ' \t>*_#"“”'
_PASTED = re.compile(r'("""|```).*?\1', re.DOTALL)
_PRICE = re.compile(r"[$€£¥₩] ?\d|\d ?(?:[€₽元円원]|万[元円]|만 ?원|руб|[Ee]uro|EUR|CHF)")
_SIGNS_OF_CODE = {"code_block", "file_path", "inline_code", "very_technical_reply", "work_done"}
_SIGNS_OF_NO_DRAFT = {"asks_back", "refusal", "work_report", "small_talk"}


def find_cues(request: str, reply: str) -> list[str]:
    asked, answered = _request_cues(request), _reply_cues(reply)
    if _is_chat(request, asked, answered):
        answered = answered - {"greeting"} | {"small_talk"}
    return sorted(asked | answered | _draft_cues(asked, answered) | _advice_cues(asked, answered))


def asks_for_draft(request: str) -> bool:
    return _asks_for(vocabulary.OUTWARD_KINDS, _request_cues(request))


def has_draft_form(text: str) -> bool:
    """Whether its layout alone shows it to be a letter, a post or an offer."""
    cues = _reply_cues(text)
    return (
        bool(cues & {"subject", "letter", "thread", "hashtag"}) or {"price", "offer_terms"} <= cues
    )


def is_greeting(line: str) -> bool:
    """A line such as "Hi Sam," or one that opens that way and runs on, as a DM does."""
    if len(line) <= _LONGEST_FORMULA and line.rstrip().endswith(vocabulary.HONORIFICS):
        return True
    if "您好" in line[:_LONGEST_CHINESE_GREETING]:  # The name comes first.
        return True
    words = english(line[:_LONGEST_FORMULA])
    if not words or words[0] not in vocabulary.GREETINGS:
        return False
    if words[0] == "good":
        return words[1:2] in (["morning"], ["afternoon"], ["evening"])
    return True


def is_sign_off(line: str) -> bool:
    """A line such as "Kind regards," or "Best, Sam". Other languages may close with no comma."""
    if len(line) > _LONGEST_FORMULA:
        return False
    closing, comma, name = line.partition(",")
    words = english(closing)
    short = 0 < len(words) <= 3 and len(name.split()) <= 2
    return "regards_formula" in words or (
        bool(comma) and short and words[0] in vocabulary.SIGN_OFFS
    )


def is_subject_line(line: str) -> bool:
    label, colon, _ = normalize("NFKC", line[:_LONGEST_FORMULA]).partition(":")
    return bool(colon) and english(label) in (["subject"], ["subject", "line"])


def _request_cues(request: str) -> set[str]:
    # A pasted block, or a named file such as CHANGELOG.md, is material and not what is asked for.
    instruction = _PASTED.sub(" ", request)
    words = english(" ".join(token for token in instruction.split() if not is_file(token)))
    found = terms(words)
    singular = found | {term.removesuffix("s") for term in found}
    technical = len(found & vocabulary.TECHNICAL_TERMS) + ("`" in request)
    professional = len(found & vocabulary.PROFESSIONAL_MATTERS)
    signs = {
        "general_question": terms(words[:2]) & vocabulary.GENERAL_QUESTIONS,
        "reading_task": terms(words[:6]) & vocabulary.READING_VERBS,
        "coding_task": terms(words[:3]) & vocabulary.CODING_VERBS,
        "first_person": found & vocabulary.FIRST_PERSON,
        "own_situation": found & vocabulary.OWN_SITUATION,
        "advice_question": found & vocabulary.ADVICE_QUESTIONS,
        "personal_request": found & vocabulary.PERSONAL_MATTERS,
        "professional_request": professional,
        "technical_request": technical and technical >= professional,
    }
    cues = {name for name, present in signs.items() if present}
    cues |= {f"mentions_{kind}" for kind, nouns in _KINDS.items() if singular & nouns}
    if kind := _kind_asked_for(words, is_question=request.rstrip().endswith("?")):
        is_for_channel = kind == "software" and "script" in found and found & vocabulary.CHANNELS
        cues.add("asks_post" if is_for_channel else f"asks_{kind}")
    return cues


def _asks_for(kinds: Iterable[str], cues: set[str]) -> bool:
    return any(f"asks_{kind}" in cues for kind in kinds)


def _kind_asked_for(words: Sequence[str], is_question: bool) -> str | None:
    """The object of the first drafting verb that has one, or else what the request opens with."""
    if terms(words[:3]) & vocabulary.HOW_TO_QUESTIONS:
        return None
    if kind := _kind_after_verb(words) or _kind_before_verb(words):
        return kind
    other_openings = (
        vocabulary.STATEMENT_OPENINGS | vocabulary.READING_VERBS | vocabulary.CODING_VERBS
    )
    return None if is_question or terms(words[:1]) & other_openings else _head_noun_kind(words[:4])


def _kind_after_verb(words: Sequence[str]) -> str | None:
    """In "turn this summary into a tweet" it is the tweet that is asked for."""
    for index, pair in enumerate(pairwise(words)):
        if {pair[0], "_".join(pair)} & vocabulary.DRAFTING_VERBS:
            after = words[index : index + (_OBJECT_REACH if index else _OPENING_VERB_REACH)]
            result = words[index + after.index("into") :][:_OBJECT_REACH] if "into" in after else ()
            if kind := _head_noun_kind(result) or _head_noun_kind(after):
                return kind
    return None


def _kind_before_verb(words: Sequence[str]) -> str | None:
    for index, word in enumerate(words):
        if word in vocabulary.VERBS_AFTER_OBJECT:
            nearest_first = reversed(words[max(0, index - _OBJECT_REACH) : index])
            if kind := next(filter(None, map(_kind_of, nearest_first)), None):
                return kind
    return None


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


def _is_chat(request: str, asked: set[str], answered: set[str]) -> bool:
    """A short hello in answer to the user's own is said to the user, and is not a draft."""
    says_hello = not vocabulary.HELLOS.isdisjoint(english(request[:_LONGEST_FORMULA])[:3])
    is_brief = "short" in answered and not answered & {"subject", "letter"}
    return says_hello and is_brief and not _asks_for(vocabulary.OUTWARD_KINDS, asked)


def _reply_cues(reply: str) -> set[str]:
    words = english(reply)
    cues = _wording_cues(words) | {*_line_cues(reply), *_token_cues(reply)}
    if len(words) < _SHORTEST_MESSAGE or reply.lstrip().lower().startswith(vocabulary.BARE_HELLOS):
        cues.discard("greeting")  # The agent is saying hello to its user.
    if {"greeting", "sign_off"} <= cues:
        cues.add("letter")
    if _asks_back(reply, words) and not cues & {"greeting", "subject", "hashtag"}:
        cues.add("asks_back")
    return cues


def _wording_cues(words: Sequence[str]) -> set[str]:
    found = terms(words)
    technical = len(found & vocabulary.TECHNICAL_TERMS)
    professional = len(found & vocabulary.PROFESSIONAL_MATTERS)
    signs = {
        "very_short": len(words) < 12,
        "short": len(words) < 30,
        "long": len(words) > 150,
        "work_report": terms(words[:2]) & vocabulary.REPORT_OPENINGS,
        "work_done": found & vocabulary.WORK_DONE,
        "small_talk": len(words) < 40 and terms(words[:2]) & vocabulary.SMALL_TALK,
        "refusal": terms(words[:12]) & vocabulary.REFUSALS,
        "technical_reply": technical >= 2 and technical > len(words) / 60,
        "very_technical_reply": technical >= 4 and technical > len(words) / 25,
        "professional_reply": professional >= 2,
        "mostly_professional": professional >= 3 and professional > 1.5 * technical,
        "personal_reply": found & vocabulary.PERSONAL_MATTERS,
        "counsel": len(found & vocabulary.COUNSEL_TERMS) >= 2,
        "selling": len(found & vocabulary.SELLING_TERMS) >= 2,
        "offer_terms": len(found & vocabulary.OFFER_TERMS) >= 3,
        "spec_terms": len(found & vocabulary.SPEC_TERMS) >= 2,
        "positioning_terms": len(found & vocabulary.POSITIONING_TERMS) >= 2,
    }
    return {name for name, present in signs.items() if present}


def _asks_back(reply: str, words: Sequence[str]) -> bool:
    """It opens by asking, and is short or mostly questions."""
    questions = reply.count("?")
    opening = words[: 25 if questions > 1 else 15]
    opens_by_asking = bool(terms(opening) & vocabulary.CLARIFYING_TERMS)
    return opens_by_asking and questions > 0 and len(words) < max(100, 30 * questions)


def _line_cues(reply: str) -> Iterator[str]:
    for raw in reply.lower().splitlines():
        line = raw.replace("**", "").strip(_DECORATION)  # Agents wrap a draft in Markdown.
        if line.startswith("```"):
            language = line.strip("` ")
            if language and language not in vocabulary.PROSE_FENCES:
                yield "code_block"
        elif is_subject_line(line):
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
    if _PRICE.search(reply):
        yield "price"
    for token in set(reply.split()):
        word = bare(token)
        if token.startswith("`") and not token.startswith("```"):
            yield "inline_code"
        if is_file(token):
            yield "file_path"
        elif word.startswith("#") and word[1:].rstrip("#").isalpha() and word != "#include":
            yield "hashtag"
        elif token.startswith("[") and word.istitle() and "](" not in token:
            yield "placeholder"


def _draft_cues(asked: set[str], answered: set[str]) -> set[str]:
    """Combinations, which a linear model cannot form for itself."""
    outward, inward = (
        _asks_for(vocabulary.OUTWARD_KINDS, asked),
        _asks_for(vocabulary.INWARD_KINDS, asked),
    )
    playful = asked & {"mentions_fiction", "personal_request"}
    delivers = not ("reading_task" in asked or "very_short" in answered)
    addressed = answered & {"greeting", "subject"}
    no_draft = answered & _SIGNS_OF_NO_DRAFT or (answered & _SIGNS_OF_CODE and not addressed)
    commercial = "offer_terms" in answered or "asks_offer" in asked
    reckons = answered & {"formula", "technical_reply", "work_done"}
    for_publishing = "asks_post" in asked or ("mentions_post" in asked and "hashtag" in answered)
    signs = {
        "draft_delivered": outward and delivers and not (no_draft or playful),
        "short_copy": for_publishing and "short" in answered and not no_draft,
        "addressed_draft": addressed and not (inward or playful or "code_block" in answered),
        "inward_work": inward and not addressed,
        "priced_offer": "price" in answered and commercial and not reckons,
    }
    return {name for name, present in signs.items() if present}


def _advice_cues(asked: set[str], answered: set[str]) -> set[str]:
    drafting = _asks_for(vocabulary.OUTWARD_KINDS, asked) or answered & {"greeting", "subject"}
    no_answer = answered & {"very_short", *_SIGNS_OF_NO_DRAFT}
    other_work = _asks_for(vocabulary.INWARD_KINDS, asked) or "reading_task" in asked
    technical = "mostly_professional" not in answered and (
        answered & {"technical_reply", *_SIGNS_OF_CODE} or "technical_request" in asked
    )
    expert = "professional_request" in asked or "professional_reply" in answered
    personal = {"own_situation", "advice_question"} & asked or (
        "first_person" in asked and "general_question" not in asked
    )
    weighed = "advice_question" in asked or answered & {"counsel", "long"}
    may_advise = personal and not (drafting or no_answer or other_work or technical)
    signs = {
        "advice_given": may_advise and expert and weighed,
        "business_case": may_advise and {"professional_request", "own_situation"} <= asked,
        "technical_advice": personal and technical and not drafting,
    }
    return {name for name, present in signs.items() if present}
