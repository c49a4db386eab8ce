"""Secrets that are known by the words before them."""

import re
from collections.abc import Iterator

from core.secrets.values import (
    Span,
    is_jumbled,
    is_placeholder,
    is_word,
    looks_random,
    without_punctuation,
    words_in,
)

_LABEL = r"""(?ix)
    (?: (?P<password> pass(?:word|wd|code|(?P<phrase>phrase)) | (?<=_)pass | (?<=[_;])pwd )
      | (?P<key> (?:api|access|secret|private|license|encryption|signing|master|auth)[ _-]?key
          (?:_base)? | (?-i:(?<=[A-Z]_)KEY) | (?<=[a-z][_-])(?:secret|token) )
      | secret | token )
    (?: ["'*`]{0,2} [ \t]{0,8} (?P<sign> =>|:=|=(?!=)|:(?!:) ) (?:\*\*(?=\s))?
      | (?:[ ](?:for|to)(?:[ ][\w.@'-]{1,40}+){1,3}?)? (?:[ ](?:is|was)(?:[ ]now)?\b:? | :(?!:) )
      | (?P<adjacent> \*{0,2} [ ]{1,20} \|? ) )
    [ \t]{0,20}
"""
_VALUE = r"""(?x)
    "(?P<double> (?:\\.|[^"\\\n]){1,4096}+ )" | '(?P<single> [^'\n]{1,4096}+ )'
  | `(?P<ticks> [^`\n]{1,4096}+ )` | “(?P<curly> [^“”\n]{1,4096}+ )”
  | \*\*(?P<bold> [^*\n]{1,4096}+ )\*\* | (?P<bare> <[^<>\n]{1,80}> | \S{1,128}+ )
"""
# What prose says about a password when it does not give one.
_PROSE = r"""(?ix)
    [a-z]+(?:ed|ing|ly|ble) | [a-z]{1,3} | \d{1,3} | [a-z]+'[a-z]+
  | about|also|blank|case-sensitive|choose|click|correct|different|easy|empty|enough|enter|fine
  | from|good|here|hidden|important|incorrect|invalid|just|keep|known|long|lost|mandatory|must
  | necessary|never|okay|open|optional|please|private|ready|reset|right|safe|same|secure|sent
  | short|should|simple|still|strong|temporary|that|there|this|unique|unknown|valid|very|visit|weak
  | what|will|wrong|your|yours|above|below|forgotten|stolen|shown|follow|leave|minimum
"""

# Any mention of a credential. It promises little, so what follows must look the part.
_MENTION = r"""(?ix)
    (?P<password> pass(?:word|wd|code|phrase|wort)s? | contraseña | mot[ ]de[ ]passe | senha
      | wachtwoord | пароль | 密码 | パスワード | (?<![a-z])(?:pass|pwd?|login|credentials)(?=:) )
  | (?: (?<![a-z]) | (?-i:(?=[A-Z])) )
    (?: (?:api)?key | token | secret | credential | sig(?:nature)? | cookie | authorization
      | (?:recovery|backup|access)[ ]code ) s? (?![a-z])
"""
# All that may stand between a password's label and a value that is only letters and digits.
_LEADS_TO_VALUE = r"(?i)(?:_\w{1,20})?(?: \([^()\n]{1,40}\))?(?: to| will be| is)?\W*"
_REACH = 120
# An address, a file, a dotted name, a call, or the id of a commit or a record.
_NOT_A_SECRET = r"""(?x)
    .*://.* | //.* | [~.]*/.* | .*@[\w-]+\.[\w./-]+ | [\w/-]+(?:\.[A-Za-z_]\w{0,15})+(?:/.*)?
  | \w+[(\[].* | [0-9a-f]{40} | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}
"""


def labelled(text: str) -> Iterator[Span]:
    """Values after `password:`, `API_KEY=`, "the token is" and the like."""
    labels, values = re.compile(_LABEL), re.compile(_VALUE)
    position = 0
    while label := labels.search(text, position):
        position = label.end()
        if (value := values.match(text, position)) and _is_secret(label, value):
            start, position = _extent(label, value)
            yield start, position


def near_a_label(text: str) -> Iterator[Span]:
    """Values that stand apart from their label: on the next line, in a table, later in a phrase."""
    scanned = {True: 0, False: 0}  # How far the text has been read for passwords, and for keys.
    for label in re.finditer(_MENTION, text):
        of_password = bool(label["password"])
        for start, end in words_in(text, max(label.end(), scanned[of_password])):
            if start > label.end() + _REACH:
                break
            scanned[of_password] = end
            word, between = text[start:end], text[label.end() : start]
            fits = _looks_like_key(word) or (of_password and _looks_like_password(word, between))
            if fits and not is_placeholder(word) and not re.fullmatch(_NOT_A_SECRET, word[:256]):
                yield start, end


def _looks_like_key(word: str) -> bool:
    runs = re.findall(r"[a-zA-Z0-9/+]{20,}", word)
    return any(is_jumbled(run) or re.fullmatch(r"[0-9a-f]{32,}", run) for run in runs)


def _looks_like_password(word: str, between: str) -> bool:
    """Away from its label it needs a symbol too, or it could be a name such as Argon2id."""
    if not looks_random(word, 8) or not word.isascii():
        return False
    return bool(re.fullmatch(_LEADS_TO_VALUE, between) or re.search(r"\w[!@#$%^&*]", word))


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
        return looks_random(candidate, 8)
    if assigned or (label["phrase"] and label["sign"]):
        return True
    if re.fullmatch(_PROSE, candidate):
        return False
    if label["sign"] or quoted or not is_word(candidate):
        return True
    # "The password is swordfish." gives one; "the password is part of the form" does not.
    clause_end = re.compile(r"[^\w ]| *$| and\b| for\b", re.MULTILINE)
    return clause_end.match(value.string, value.start() + len(candidate)) is not None


def _extent(label: re.Match[str], value: re.Match[str]) -> Span:
    """A quoted value; else the word up to the next URL parameter, or a passphrase's whole line."""
    if not value["bare"]:
        return value.span(value.lastgroup or 0)
    run = re.compile(r"[^\r\n]*+" if label["phrase"] else r"(?:(?![&;]\w{1,40}=)\S)*+")
    word = run.match(value.string, value.start()) or value
    return word.start(), word.start() + len(without_punctuation(word[0]))
