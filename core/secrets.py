"""Finding keys, tokens and passwords in text, by their shape or by the label before them.

Nothing is checked against a service. Every pattern is bounded, or consumes the run that it scans,
so that the time stays linear in the length of the text.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

MASK = "[secret]"

Span = tuple[int, int]

# The detect-secrets plugins whose patterns are linear. Many match only the start of a key.
_DETECTORS = {
    "aws": "AWSKeyDetector",
    "azure_storage_key": "AzureStorageKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "mailchimp": "MailchimpDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "square_oauth": "SquareOAuthDetector",
    "twilio": "TwilioKeyDetector",
}
# Shapes that it lacks, or for which it has a pattern that is slow or too narrow.
_KEY_SHAPES = (
    r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16}",  # Anthropic, OpenAI, OpenRouter
    r"sk-[a-zA-Z0-9]{20}",  # OpenAI's older keys
    r"gh[pousr]_[a-zA-Z0-9]{20}|github_pat_\w{20}",
    r"(?:[rs]k_(?:live|test)|whsec)_[a-zA-Z0-9]{10}",  # Stripe
    r"(?:xox[a-z]|xapp)-\d[\w-]{9}",  # Slack
    r"AIza[\w-]{30}|GOCSPX-[\w-]{20}|ya29\.[\w.-]{19,}[\w-]",  # Google
    r"\d{6,12}:(?:AA[\w-]{28}|(?=[\w-]{0,34}[A-Z])[\w-]{35})",  # Telegram
    r"(?:hf|npm|gsk|shpat|dop_v1)_[a-zA-Z0-9]{30}",
    r"eyJ[\w=-]{8,512}+(?:\.[\w=-]++){1,4}",  # JSON Web Tokens
)
# A key starts a word, or follows an escaped space or the `bot` of a Telegram URL.
_KEY_START = r"(?:(?<![a-zA-Z0-9])|(?<=\\[nt])|(?<=%20|%3D|bot))"

# To its END line or, if that was cut off, as far as it looks like a key.
_PRIVATE_KEY = (
    r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:"
    r"(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----"
    r"|(?:(?:\s|\\[rn])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))++))"
)
_IN_CONTEXT = (
    _PRIVATE_KEY,
    r"://[^\s:/@]{0,128}+:(?!\d{1,5}[?#,])(?P<secret>[^\s/\"]{1,256})@(?=[\w\[])",
    r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]{20,}+)",
    r"discord(?:app)?\.com/api/webhooks/\d++/(?P<secret>[\w-]{20,}+)",
    r"(?i:authorization)[\"']?: *+[\"']?(?i:basic|bearer|token) ++(?P<secret>[\w.~+/=-]{8,}+)",
    r"\b(?i:bearer) ++(?=[\w.~+/=-]{0,64}\d)(?P<secret>[\w.~+/=-]{11,}[\w=])",
    r"\bcurl [^\n]{0,80}?(?:-u|--user) [\"']?[\w.@-]{1,64}+:(?P<secret>[^\s\"']++)",
    r"--(?:password|token|api-key) ++(?=\S{0,64}\d)(?P<secret>[^\s\"'-]\S*+)",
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
# A stand-in for a secret, or code that fetches one.
_PLACEHOLDER = r"""(?x)
    \$[A-Z_][A-Z0-9_]* | \$[a-z_]+ | \$[{(].* | %?[{(\[]+[A-Za-z_ .-]*[})\]]*s? | <.*> | %\w+%
  | [$€£][\d.,]+ | [\W_xX]* | .*(?:\.\.\.|…) | [A-Z]+(?:_[A-Z]+)+
  | \[.*\]\(.* | https?://.* | (?:~|\.\.?)?/[a-z._-]+/.*
  | [A-Za-z_.]++[(\[](?:["'].*|[A-Za-z_.=(\[]*[)\]]*)
  | (?:self|this|os|process|env|config|settings|args|secrets)\.[A-Za-z_.]+
  | (?i: (?:your|my|the|insert|example)[ _-][a-z _-]* | (?:[a-z]+_)*(?:password|token|key|secret)
       | none|null|nil|true|false|str|string|secretstr|bytes|int|await|new|redacted|todo|tbd|n/a )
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
_CLOSING_MARKS = ".,;:)]}\"'`*"


def mask(text: str) -> str:
    """`text` with each key, token and password replaced, whole, by MASK."""
    pieces, position = [], 0
    for start, end in sorted(_secrets(text)):
        if start >= position:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def holds_secret(text: str) -> bool:
    return any(_secrets(text))


def _secrets(text: str) -> Iterator[Span]:
    yield from _labelled(text)
    for pattern in (_key_pattern(), *_IN_CONTEXT):
        for match in re.finditer(pattern, text, re.ASCII):
            if not _is_placeholder(match["secret"]):
                yield match.span("secret")


@cache
def _key_pattern() -> str:
    """Any known start of a key, and then the rest of the word."""
    # Loaded on first use: it takes longer than all else that the hook's worker does.
    shapes = [
        getattr(import_module(f"detect_secrets.plugins.{module}"), detector).denylist
        for module, detector in _DETECTORS.items()
    ]
    known = [p.pattern for patterns in shapes for p in patterns if not p.flags & re.IGNORECASE]
    return rf"{_KEY_START}(?P<secret>(?:{'|'.join([*_KEY_SHAPES, *known])})[\w-]*+)"


def _labelled(text: str) -> Iterator[Span]:
    """Values after `password:`, `API_KEY=`, "the token is" and the like."""
    labels, values = re.compile(_LABEL), re.compile(_VALUE)
    position = 0
    while label := labels.search(text, position):
        position = label.end()
        if (value := values.match(text, position)) and _is_secret(label, value):
            start, position = _extent(label, value)
            yield start, position


def _is_secret(label: re.Match[str], value: re.Match[str]) -> bool:
    """The less a label promises, the less its value may look like a word."""
    quoted = not value["bare"]
    candidate = value[value.lastgroup or 0] if quoted else _without_punctuation(value[0])
    if _is_placeholder(candidate):
        return False
    if label["adjacent"]:
        return _looks_random(candidate, 6 if label["password"] else 20)
    assigned = label["sign"] == "=" or (quoted and not value["bold"])
    if not label["password"]:
        if label["key"] and label["sign"] and assigned:
            return len(candidate) >= 6 and " " not in candidate
        return _looks_random(candidate, 8)
    if assigned or (label["phrase"] and label["sign"]):
        return True
    if re.fullmatch(_PROSE, candidate):
        return False
    if label["sign"] or quoted or not _is_word(candidate):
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
    return word.start(), word.start() + len(_without_punctuation(word[0]))


def _without_punctuation(word: str) -> str:
    """Drop what ends the sentence or the brackets around a word, but not the word's own."""
    own = "".join(close for opener, close in ("()", "[]", "{}") if opener in word)
    return word.rstrip("".join(mark for mark in _CLOSING_MARKS if mark not in own))


def _looks_random(text: str, length: int) -> bool:
    has_digit = re.search(r"\d", text) is not None
    has_letter = re.search(r"[a-zA-Z]", text) is not None
    is_jumbled = len(re.findall(r"[a-z][A-Z]", text)) > max(2, len(text) // 7)
    return len(text) >= length and " " not in text and has_letter and (has_digit or is_jumbled)


def _is_word(text: str) -> bool:
    """Whether it reads as language: letters, perhaps hyphenated, with no capital inside."""
    letters = text.replace("-", "").replace("'", "").replace("’", "").rstrip("!?")
    return letters.isalpha() and (letters[1:] == letters[1:].lower() or letters.isupper())


def _is_placeholder(value: str) -> bool:
    return re.fullmatch(_PLACEHOLDER, value[:256]) is not None
