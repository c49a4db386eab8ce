"""Secrets that are known by the words before them."""

import re
from collections.abc import Iterator

from core.secrets.prose import PASSWORD_ABROAD
from core.secrets.values import (
    Links,
    Span,
    is_jumbled,
    is_placeholder,
    is_readable,
    is_word,
    looks_random,
    names_a_thing,
    without_punctuation,
    words_in,
)

_LABEL = rf"""(?ix)
    (?: (?P<password> (?<!\b1)pass(?:word|wd|code|(?P<phrase>phrase)) | (?<=_)pass | (?<=[_;])pwd
          | (?P<foreign> {PASSWORD_ABROAD} ) )
      | (?P<key> (?:api|access|secret|private|license|encryption|signing|master|auth)[ _-]?key
          (?:_base)? | (?-i:(?<=[A-Z]_)KEY) | (?<=[a-z][_-])(?:secret|token) )
      | secret | token )
    (?: ["'*`]{{0,2}} [ \t]{{0,8}} (?P<sign> =>|:=|=(?!=)|:(?!:) ) (?:\*\*(?=\s))?
      | (?:[ ](?:for|to)(?:[ ][\w.@'-]{{1,40}}+){{1,3}}?)?
        (?:[ ](?:is|was)(?:[ ]now)?\b:? | :(?!:) )
      | (?P<adjacent> \*{{0,2}} [ ]{{1,20}} \|? ) )
    [ \t]{{0,20}}
"""
_VALUE = r"""(?x)
    "(?P<double> (?:\\.|[^"\\\n]){1,4096}+ )" | '(?P<single> [^'\n]{1,4096}+ )'
  | `(?P<ticks> [^`\n]{1,4096}+ )` | “(?P<curly> [^“”\n]{1,4096}+ )”
  | \*\*(?P<bold> [^*\n]{1,4096}+ )\*\* | (?P<bare> <[^<>\n]{1,80}> | \S{1,128}+ )
"""
# What prose says about a password when it does not give one.
_PROSE = r"""(?ix)
    [a-z]+(?:ed|ing|ly|ble|ive|less) | [a-z]{1,3} | \d{1,3} | [a-z]+['-][a-z]+
  | about|also|blank|choose|click|correct|different|easy|empty|enough|enter|fine
  | from|good|here|hidden|important|incorrect|invalid|just|keep|known|long|lost|mandatory|must
  | necessary|never|okay|open|optional|please|private|ready|reset|right|safe|same|secure|sent
  | short|should|simple|still|strong|temporary|that|there|this|unique|unknown|valid|very|visit|weak
  | what|will|wrong|your|yours|above|below|forgotten|stolen|shown|follow|leave|minimum
"""
# A field that holds only plain words gives a password, unless they say where or what it is.
_WORDS_TO_LINE_END = r"(?m)[a-z]{3,20}(?: [a-z]{3,20}){0,7}(?= *$)"
_DESCRIBES = r"""(?x) \b(?: [a-z]+ed | the|you|your|our|and|for|not|see|ask|use|via|will|from|with
    |this|that|same|sent|below|above|none|unknown|optional|pending|follows|following|separately
    |characters|hidden|here|blank|empty|forgotten|incorrect|invalid|wrong|reset|mandatory )\b"""
# "Reset your password: action needed" is a sentence, and "Password: swordfish" a field.
_IN_A_SENTENCE = r"(?i)\b(?:your|my|our|their|a|the) (?:\w+ )?\Z"
_CLAUSE_END = re.compile(r"[^\w :]| *$| [(/]| and\b| for\b", re.MULTILINE)

# Any mention of a credential. It promises little, so what follows must look the part.
_MENTION = rf"""(?ix)
    (?P<password> (?<!\b1)pass(?:word|wd|code|phrase)s? | {PASSWORD_ABROAD} | (?<![a-z])pwd?(?=:)
      | (?P<vague> (?<![a-z])(?:pass|login|credentials)(?=:) ) )
  | (?: (?<![a-z]) | (?-i:(?=[A-Z])) )
    (?: (?:api)?key | token | secret | credential | sig(?:nature)? | cookie | authorization
      | (?:recovery|backup|access)[ ]code ) s? (?![a-z])
"""
# All that may stand between a password's label and a value that is only letters and digits.
_LEADS_TO_VALUE = r"(?i)(?:_\w{1,20})?(?: \([^()\n]{1,40}\))?(?: to| will be| is)?\W*"
# A "pass:" that opens its line or follows a user's name. Any other may be a ticket.
_BEFORE_A_PASS = r"(?im)(?:^\W*|\b(?:user(?:name)?|login|e-?mail)\b.*)\Z"
_NAMES_A_DIGEST = r"(?i)\b(?:sha-?\d|md5|checksum|hash)"
_REACH = 120


def labelled(text: str) -> Iterator[Span]:
    """Values after `password:`, `API_KEY=`, "the token is" and the like."""
    labels, values = re.compile(_LABEL), re.compile(_VALUE)
    position, links = 0, Links(text)
    while label := labels.search(text, position):
        position = label.end()
        if label.start() in links and label["sign"] != "=":
            continue
        if plain := _plain_words(label):
            position = plain.end()
            yield plain.span()
        elif (value := values.match(text, position)) and _is_secret(label, value):
            start, position = _extent(label, value)
            yield start, position


def near_a_label(text: str) -> Iterator[Span]:
    """Values that stand apart from their label: on the next line, in a table, later in a phrase."""
    scanned: dict[str, int] = {}  # How far the text has been read for each label.
    links = Links(text)
    for label in re.finditer(_MENTION, text):
        name = label[0].lower()
        for start, end in words_in(text, max(label.end(), scanned.get(name, 0))):
            if start > label.end() + _REACH:
                break
            scanned[name] = end
            word, between = text[start:end], text[label.end() : start]
            if (start not in links or between == "=") and _fits(label, between, word):
                yield start, end


def _plain_words(label: re.Match[str]) -> re.Match[str] | None:
    """Those of "Password: correct horse battery staple"."""
    if not (label["password"] and label["sign"] == ":" and _is_field(label)):
        return None
    words = re.compile(_WORDS_TO_LINE_END).match(label.string, label.end())
    is_given = words and not (re.search(_DESCRIBES, words[0]) or is_placeholder(words[0]))
    return words if is_given else None


def _is_field(label: re.Match[str]) -> bool:
    return bool(
        label["sign"] and not (label["foreign"] or re.search(_IN_A_SENTENCE, _before(label)))
    )


def _fits(label: re.Match[str], between: str, word: str) -> bool:
    is_key = _looks_like_key(word) and not re.search(_NAMES_A_DIGEST, between)
    if not (is_key or (label["password"] and _looks_like_password(label, between, word))):
        return False
    return not is_placeholder(word) and not names_a_thing(word)


def _looks_like_key(word: str) -> bool:
    runs = re.findall(r"[a-zA-Z0-9/+]{20,}", word)
    return any(is_jumbled(run) or re.fullmatch(r"[0-9a-f]{32,}", run) for run in runs)


def _looks_like_password(label: re.Match[str], between: str, word: str) -> bool:
    """Away from its label it needs a symbol too, or it could be a name such as Argon2id."""
    if not looks_random(word, 8) or not word.isascii():
        return False
    is_pass = label[0].lower() == "pass" and re.search(_BEFORE_A_PASS, _before(label))
    is_labelled = (is_pass or not label["vague"]) and re.fullmatch(_LEADS_TO_VALUE, between)
    return bool(is_labelled or re.search(r"\w[!@#$%^&*]", word))


def _before(label: re.Match[str]) -> str:
    return label.string[max(0, label.start() - _REACH) : label.start()]


def _is_secret(label: re.Match[str], value: re.Match[str]) -> bool:
    """The less a label promises, the less its value may look like a word."""
    quoted = not value["bare"]
    candidate = value[value.lastgroup or 0] if quoted else without_punctuation(value[0])
    if is_placeholder(candidate):
        return False
    if label["adjacent"]:
        return looks_random(candidate, 6 if label["password"] else 20)
    assigned = label["sign"] == "=" or (quoted and not value["bold"])
    if not label["password"]:
        if label["key"] and label["sign"] and assigned:
            return len(candidate) >= 6 and " " not in candidate
        could_be_prose = not (label["key"] or label["sign"] == "=") and is_readable(candidate)
        return looks_random(candidate, 8) and not could_be_prose
    if assigned or (label["phrase"] and label["sign"]):
        return True
    if re.fullmatch(_PROSE, candidate):
        return False
    if _is_field(label) or quoted or not is_word(candidate):
        return True
    # "The password is swordfish." gives one; "the password is part of the form" does not.
    return _CLAUSE_END.match(value.string, value.start() + len(candidate)) is not None


def _extent(label: re.Match[str], value: re.Match[str]) -> Span:
    """A quoted value; else the word up to the next URL parameter, or a passphrase's whole line."""
    if not value["bare"]:
        return value.span(value.lastgroup or 0)
    run = re.compile(r"[^\r\n]*+" if label["phrase"] else r"(?:(?![&;]\w{1,40}=)\S)*+")
    word = run.match(value.string, value.start()) or value
    return word.start(), word.start() + len(without_punctuation(word[0]))
