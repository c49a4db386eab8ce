"""Card numbers and IBANs, known by their check digits, and numbers known by their label."""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.secrets.values import Links, Span

_CARD = r"""(?x) (?<![\w+.,/=\#-]) (?= [2-6] )
    (?: \d{14,19} | \d{4} (?P<gap>[ \xa0.-]) (?: \d{4} (?P=gap) \d{4} (?P=gap) \d{4}
                                               | \d{6} (?P=gap) \d{4,5} ) )
    (?! \w | [.,-]\d )
"""
# Visa, Mastercard and Mir, American Express, Diners, JCB, and Discover and UnionPay.
_ISSUED = r"(?:4\d|5[1-5]|2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12}|6\d{15,18}"
_SAYS_CARD = r"(?i)card|visa|amex|karte|carte|tarjeta|cartão|carta|kaart|карт|カード|卡|카드"
# One long number in ten has a card's check digit by chance.
_SAYS_REFERENCE = r"""(?ix)
    (?: invoice|order|tracking|parcel|customer|contract|ticket|serial|reference|\b(?:ref|id|po)\b
      | rechnung|bestell|auftrag|kunden|sendung|factu+ra?|commande|pedido|fatt?ura|ordine|faktur
      | сч[её]т|заказ|請求|注文|订单|发票|주문 )
    \w* (?:[ ](?:number|no|nr|n|is|numéro|número))* \W{0,4} \Z
"""
_REACH = 40
_IBAN = r"(?i)(?<![\w/=-])[a-z]{2}\d\d(?:[ \xa0]?[a-z\d]{4}){2,7}(?:[ \xa0]?[a-z\d]{1,3})?(?!\w)"
_LABELLED = (
    r"(?i)\b(?:SSN|social security)[^\d\n]{0,16}(?P<secret>\d{3}([ -]?)\d\d\2\d{4})\b",
    r"(?i)\b(?:CV[VC]2?|security code)\)?(?::| is)?[ *`]{1,4}(?P<secret>\d{3,4})\b",
    r"\b(?:PIN(?: code)?|(?i:door code))(?::| is)[ *`]{1,4}(?P<secret>\d{4,12}+#?)",
)


def private_numbers(text: str) -> Iterator[Span]:
    """The library is loaded only for a text that may hold one, as it takes 40 ms."""
    links = Links(text)
    for match in re.finditer(_CARD, text, re.ASCII):
        if match.start() not in links and _is_card(match):
            yield match.span()
    for match in re.finditer(_IBAN, text, re.ASCII):
        if match.start() not in links and (length := _iban_length(match[0])):
            yield match.start(), match.start() + length
    for pattern in _LABELLED:
        yield from (match.span("secret") for match in re.finditer(pattern, text))


def _is_card(match: re.Match[str]) -> bool:
    groups = re.findall(r"\d+", match[0])
    if not re.fullmatch(_ISSUED, "".join(groups)):
        return False
    from stdnum import luhn

    before = match.string[max(0, match.start() - _REACH) : match.start()]
    is_price_list = len(groups) == 4 and all(one < other for one, other in pairwise(groups))
    if re.search(_SAYS_REFERENCE, before) or (is_price_list and not re.search(_SAYS_CARD, before)):
        return False
    return luhn.is_valid("".join(groups))


def _iban_length(run: str) -> int:
    """The run may go on into the next words, such as EUR. 0 if it starts with no IBAN."""
    if sum(map(str.isdigit, run)) < 10:
        return 0
    from stdnum import iban

    ends = (word.end() for word in re.finditer(r"\w+", run))
    return next((end for end in ends if iban.is_valid(run[:end], check_country=False)), 0)
