"""Secrets that are known by their own form, or by the syntax that they stand in."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module

from core.secrets.values import Links, Span, is_jumbled, is_placeholder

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
_LONG_RUN = r"[A-Za-z0-9+/_-]{20}"  # Every key of theirs has one.
# Shapes that it lacks, or for which it has a pattern that is slow or too narrow.
_KEY_SHAPES = (
    r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16}",  # Anthropic, OpenAI, OpenRouter
    r"sk-[a-zA-Z0-9]{20}",  # OpenAI's older keys
    r"gh[pousr]_[a-zA-Z0-9]{20}|github_pat_\w{20}",
    r"(?:[rs]k_(?:live|test)|whsec)_[a-zA-Z0-9]{10}",  # Stripe
    r"(?:xox[a-z]|xapp)-\d[\w-]{9}",  # Slack
    r"AIza[\w-]{30}|GOCSPX-[\w-]{20}|ya29\.[\w.-]{19,}[\w-]",  # Google
    r"\d{6,12}:(?:AA[\w-]{28}|(?=[\w-]{0,34}[A-Z])[\w-]{35})",  # Telegram
    r"1//0[\w-]{40}",  # Google's refresh tokens
    r"(?:hf|npm|gsk|shp(?:at|ss|ca)|do[opr]_v1|sbp)_[a-zA-Z0-9]{30}",
    r"(?:key-|xkeysib-|dapi|PMAK-|pat[a-zA-Z0-9]{14}\.)[0-9a-f]{24}",  # Mailgun to Airtable
    r"pat-[a-z]{2}\d-[0-9a-f-]{36}",  # HubSpot
    r"ATATT[\w=-]{40,}+|hv[sb]\.[\w-]{24}|AGE-SECRET-KEY-1\w",  # Atlassian, Vault, age
    r"eyJ[\w=-]{8,512}+(?:\.[\w=-]++){1,4}",  # JSON Web Tokens
)
# A key starts a word, or follows an escaped space or the `bot` of a Telegram URL.
_KEY_START = r"(?:(?<![a-zA-Z0-9])|(?<=\\[nt])|(?<=%20|%3D|bot))"

# To its END line or, if that was cut off, as far as it looks like a key.
_PRIVATE_KEY = (
    r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:"
    r"(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----"
    r"|(?:(?:[\s>]|\\[rn])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))++))"
)
# Unlike in a web address, a slash here may be part of the password.
_DATABASE_URL = (
    r"\b(?:postgres(?:ql)?|mysql|mongodb|rediss?|amqps?)(?:\+\w{1,16})?://[^\s:/@]{0,128}+:"
    r"(?!\d{1,5}/)(?P<secret>[^\s\"@]{1,256}+)@"
)
_SECRET_FLAGS = (
    r"(?<![\w-])--?(?:[a-z]{1,20}-){0,3}(?:pass(?:word|wd|phrase)?|pwd|token|secret|api-?key) ++",
    r"\b(?:sshpass -p ?|(?:mysql|mariadb)[^\n]{0,80}? -p)",
    r" (?:-u|--user(?:name)?) \S{1,64}+ -[pP] ?(?![\d:]++(?!\S))",  # But not a port.
    r"\b(?:redis-cli[^\n]{0,80}? -a|(?:un)?zip[^\n]{0,20}? -P) ",
)
# In quotes it may have spaces. Without, it is no other flag, nor prose about this one.
_ARGUMENT = (
    r"(?P<secret>(?<=')[^'\n]{1,256}+|(?<=\")[^\"\n]{1,256}+"
    r"|(?!(?:[a-z]{1,2}|and|for|the|flag|option|with)\b[ .,])[^\s\"'-]\S*+)"
)
_IN_CONTEXT = (
    _PRIVATE_KEY,
    r"://[^\s:/@]{0,128}+:(?!\d{1,5}[?#,])(?P<secret>[^\s/\"]{1,256})@(?=[\w\[])",
    _DATABASE_URL,
    r"://(?P<secret>[\w-]{24,256}+)@(?=\w)",  # A token in place of the user.
    r"A[KS]IA[A-Z0-9]{16}\W{1,8}+(?P<secret>[A-Za-z0-9/+]{40})(?![\w/+])",  # Its other half.
    r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]{20,}+)",
    r"discord(?:app)?\.com/api/webhooks/\d++/(?P<secret>[\w-]{20,}+)",
    r"(?i:authorization)[\"']?: *+[\"']?(?i:basic|bearer|token) ++(?P<secret>[\w.~+/=-]{8,}+)",
    r"\b(?i:bearer) ++(?=[\w.~+/=-]{0,64}\d)(?P<secret>[\w.~+/=-]{11,}[\w=])",
    r"\bcurl [^\n]{0,80}?(?:-u|--user) [\"']?[\w.@-]{1,64}+:(?P<secret>[^\s\"']++)",
    r":(?P<secret>[^\s:@]{1,128}+)@(?:tcp|unix)\(",  # Go's MySQL driver.
    rf"(?:{'|'.join(_SECRET_FLAGS)})[\"']?{_ARGUMENT}",
)
# Most services put a short name before a long random run. In a path, or after `sha`, it is an id.
_BRANDED = (
    r"(?:(?<![\w/.+\\-])|(?<=\\[nt]))(?!sha\d)(?P<secret>(?:[a-z][a-z0-9]{1,11}[_-]){1,4}"
    r"(?P<run>[a-zA-Z0-9]{24,}+)[\w-]*+)"
)
# Records are named in the same way, so one that is called a reference is taken for one.
_OF_AN_ID = r"""(?ix)
    \b(?: id|ref|reference|invoice|order|payment|transaction|subscription|customer|case|ticket )
      (?:[ ](?:is|no\.|number))? \W{1,4} [a-z]+[_-] \Z
  | \b(?: pi|ch|in|inv|sub|cus|ord|order|txn|req|evt|price|prod|acct ) _ \Z
"""
_ID_REACH = 30


def shaped(text: str) -> Iterator[Span]:
    listed = [_listed_keys()] if re.search(_LONG_RUN, text) else []
    for pattern in (_key_pattern(_KEY_SHAPES), *listed, *_IN_CONTEXT):
        for match in re.finditer(pattern, text, re.ASCII):
            if not is_placeholder(match["secret"]):
                yield match.span("secret")
    links = Links(text)
    for match in re.finditer(_BRANDED, text, re.ASCII):
        lead = text[max(0, match.start() - _ID_REACH) : match.start("run")]
        if is_jumbled(match["run"]) and not (match.start() in links or re.search(_OF_AN_ID, lead)):
            yield match.span("secret")


@cache
def _listed_keys() -> str:
    """Loaded only for a text that may hold one: it takes as long as storing a draft does."""
    shapes = [
        getattr(import_module(f"detect_secrets.plugins.{module}"), detector).denylist
        for module, detector in _DETECTORS.items()
    ]
    known = [p.pattern for patterns in shapes for p in patterns if not p.flags & re.IGNORECASE]
    return _key_pattern(known)


def _key_pattern(starts: Iterable[str]) -> str:
    """Any of these starts of a key, and then the rest of the word."""
    return rf"{_KEY_START}(?P<secret>(?:{'|'.join(starts)})[\w-]*+)"
