"""What a win was worth: reading an amount, finding those in a draft, and keeping one."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from core.app import App
from core.entries import loading
from core.entries.history import Act, Thread
from core.entries.model import Outcome, Worth
from core.errors import OutcomeError
from core.review import answers
from core.review.answers import Answer
from core.surfaces import Surface

LIMIT = 10**12
EXAMPLES = "such as €40,000, 40k or USD 2,900.50"

# price-parser reads the figure, and leaves open which currency a sign means.
_SIGNS = {
    "EUR": "€ euro euros евро",
    "USD": "us$",
    "GBP": "£ pound pounds",
    "CAD": "c$ ca$",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "SGD": "s$",
    "HKD": "hk$",
    "MXN": "mx$",
    "BRL": "r$ reais",
    "CHF": "fr. franken",
    "PLN": "zł",
    "CZK": "kč",
    "RUB": "₽ руб. руб рублей",
    "UAH": "₴ грн",
    "TRY": "₺",
    "ILS": "₪",
    "INR": "₹",
    "JPY": "円 yen",
    "CNY": "元 cn¥ yuan rmb",
    "KRW": "₩ 원",
}
_CODES = {sign: code for code, signs in _SIGNS.items() for sign in signs.split()}
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN")
# Several currencies share these. The draft may say which, and failing that a dollar is the first.
_SHARED = {
    **dict.fromkeys(("$", "dollar", "dollars"), _DOLLARS),
    **dict.fromkeys(("¥", "￥"), ("JPY", "CNY")),
    **dict.fromkeys(("kr", "kr."), ("SEK", "NOK", "DKK", "ISK")),
}
_SCALES = {
    **dict.fromkeys(("k", "thousand", "tsd", "mil", "тыс"), 10**3),
    **dict.fromkeys(("万", "만"), 10**4),
    **dict.fromkeys(("m", "mn", "mio", "million", "millionen", "millones", "млн"), 10**6),
    **dict.fromkeys(("亿", "億", "억"), 10**8),
    **dict.fromkeys(("bn", "billion"), 10**9),
}


def _any_of(*names: str) -> str:
    """A word must end there, as a sign need not."""
    longest_first = sorted(names, key=len, reverse=True)
    return "|".join(re.escape(n) + r"(?![a-zа-я])" * n[-1].islower() for n in longest_first)


_SIGN = _any_of(*_CODES, *_SHARED)
_FIGURE = r"(?P<figure>\d+(?:[.,'’]\d+|[ \u00a0\u202f]\d{3}(?!\d))*)(?:[.,]-)?"
_SCALE = rf"(?:\s?(?P<scale>{_any_of(*_SCALES)})(?!\d)\.?)?"


def _amount(code: str) -> str:
    """A currency between two figures belongs to the second, as in "for 2026 €500"."""
    currency = rf"{code}\s?\$?|{_SIGN}"
    before = rf"(?:(?<![a-z])(?P<before>{currency})\s?)?"
    return rf"{before}(?>{_FIGURE}){_SCALE}(?:\s?(?P<after>{currency})(?! ?\d))?"


_TYPED = r"(?:(?:about|around|roughly|ca\.?|~)\s?)?" + _amount("[a-z]{3}(?![a-z])") + r"\s?[.!]?"
_IN_A_DRAFT = _amount("(?-i:[A-Z]{3})(?![a-z])")
_MOST_READ = 40  # Amounts of one draft.


def read(text: str, currency: str | None = None) -> Worth:
    """As a person types it. `currency` is the draft's, for an amount that names none."""
    found = re.fullmatch(_TYPED, " ".join(text[:100].split()), re.IGNORECASE)
    amount = found and _value(found)
    if not (found and amount):
        raise OutcomeError(f"I could not read that as one amount. Give one {EXAMPLES}.")
    if not (code := _currency(found, currency)):
        raise OutcomeError(f"In which currency? Give it with the amount, as in {amount:,f} EUR.")
    return Worth(amount, code)


def is_wanted(thread: Thread) -> bool:
    """For a proposal that was won, until the person has given an amount or said none."""
    first = thread.first
    is_won = first.surface is Surface.PROPOSAL and first.outcome is Outcome.POSITIVE
    return is_won and not any(said.action is Act.WORTH for said in thread.history)


def amounts_in(thread: Thread) -> list[Worth]:
    """Of its latest message first, and the largest first, as a total is."""
    found: list[Worth] = []
    for entry in reversed(thread.entries):
        text = entry.mail.final_text or entry.output or entry.summary
        found += sorted(_priced(text), key=lambda worth: worth.amount, reverse=True)
    return list(dict.fromkeys(found))


def currency_of(thread: Thread) -> str | None:
    """None unless its drafts agree."""
    named = {worth.currency for worth in amounts_in(thread)}
    return named.pop() if len(named) == 1 else None


def keep(app: App, entry_id: int, worth: Worth | None, reviewer: str) -> Thread:
    """None says that it has no amount."""
    with app.ledger.write() as db:
        first = loading.thread(db, entry_id, app.viewer).first
        if first.outcome is not Outcome.POSITIVE:
            raise OutcomeError(f"#{entry_id} is not marked Positive, and only a win has a worth.")
        given = Answer(entry_id, Act.WORTH, worth.stored if worth else "")
        answers.apply(db, given, reviewer, app.now())
        return loading.thread(db, entry_id)


def _priced(text: str) -> Iterator[Worth]:
    named = (m for m in re.finditer(_IN_A_DRAFT, text, re.IGNORECASE) if m["before"] or m["after"])
    for found in islice(named, _MOST_READ):
        if (amount := _value(found)) and (code := _currency(found, None)):
            yield Worth(amount, code)


def _value(found: re.Match[str]) -> Decimal | None:
    from price_parser import Price  # Slower to import than most commands are to run.

    # Before a scale, as in 1.250m, a lone separator is a decimal one.
    figure, scale = found["figure"].replace("’", "'")[:30], (found["scale"] or "").lower()
    marks = re.findall("[.,]", figure)
    is_fraction = len(marks) == 1 and _SCALES.get(scale, 1) >= 10**6
    plain = Price.fromstring(figure, decimal_separator=marks[0] if is_fraction else None).amount
    amount = (plain or Decimal()) * _SCALES.get(scale, 1)
    return round(amount, 2 if amount % 1 else 0) if amount < LIMIT else None


def _currency(found: re.Match[str], likely: str | None) -> str | None:
    from price_parser import Price

    signs = [sign.strip().lower() for sign in found.group("before", "after") if sign]
    for sign in signs:
        code = _CODES.get(sign, sign[:3].upper())
        if sign in _CODES or (code.isalpha() and Price.fromstring(f"{code} 1").currency == code):
            return code
    if not signs:
        return likely
    sharing = _SHARED.get(signs[0], ())
    return likely if likely in sharing else _DOLLARS[0] if sharing is _DOLLARS else None
