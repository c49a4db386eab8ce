"""Passwords that a sentence gives away, in the languages that drafts are written in."""

import re
from collections.abc import Iterator

from core.secrets.values import Links, Span, is_placeholder, names_a_thing, without_punctuation

PASSWORD_ABROAD = r"""
    passwort | kennwort | contraseña | clave[ ]de[ ]acceso | mot[ ]de[ ]passe | senha
  | palavra-passe | wachtwoord | hasło | lösenord | şifre(?:niz)? | пароль
  | 密码 | 密碼 | パスワード | 비밀번호
"""
# Part of every label, here and in `labels`. Few texts have one, and this search is a quick one.
HINT = rf"""(?x) {PASSWORD_ABROAD} | pass | pw | key | token | secret | sig | cookie | auth | code
  | log | cred | zugang | identifi | логин
"""
_PASSWORD = rf"(?: (?<!\b1)pass(?:word|code)(?!less) | {PASSWORD_ABROAD} )"
_LOGIN = r"""(?: \b(?:log|sign)[ -]?in\b | credentials | zugangsdaten | identifiants | credenciales
               | credenciais | credenziali | inloggegevens | логин )"""
_IS = r"""(?: [ ](?:is|was|be|being|to|ist|lautet|est|sera|es|será|é|è|sarà|är|jest|[—–→-])[ ]
            | ['’]s[ ] | [:：は为是為는은] )"""
_OPENING = r"""[\s:："'“„「`*]{0,4}+"""
# Letters with a digit. It ends where a script without spaces goes on. Folding the case of so
# wide a range would take a tenth of a worker's time, and change nothing.
_CHARACTER = r"""(?-i:[^\s"'`*“”<>|\u2e80-\uffef])"""
_VALUE = rf"(?P<secret> (?={_CHARACTER}{{0,63}}?\d) (?=[^\W_]) {_CHARACTER}{{6,64}}+ )"
_SENTENCES = (
    rf"{_PASSWORD} (?: [^\n.!?。]{{0,50}}? {_IS} | [ ] ) {_OPENING} {_VALUE}",
    rf"""(?<!{_CHARACTER}) {_VALUE} ["'”`*]{{0,2}} [ ](?:as|is|in|als|comme|como)
         (?:[ ][^\W\d]{{1,12}}){{0,2}}? [ ]{_PASSWORD} (?![ ](?:manager|hash|polic))""",
    rf"""{_LOGIN} [^\n]{{0,60}}? (?: \S[ ]/ | @[\w.-]{{4,60}}+ (?:,|[ ]with|[ ]and) )
         [ ]{_OPENING} {_VALUE}""",
)


def in_a_sentence(text: str) -> Iterator[Span]:
    links = Links(text)
    for sentence in _SENTENCES:
        for match in re.finditer(sentence, text, re.IGNORECASE | re.VERBOSE):
            start, value = match.start("secret"), without_punctuation(match["secret"])
            if start not in links and _could_be_a_password(value):
                yield start, start + len(value)


def _could_be_a_password(word: str) -> bool:
    has_letters = len(re.findall(r"[^\W\d_]", word)) >= 3
    return len(word) >= 6 and has_letters and not (is_placeholder(word) or names_a_thing(word))
