"""The demo's made-up history."""

from typing import NamedTuple

from core.entries.model import Outcome
from core.surfaces import Surface

SENDER = "The print studio <studio@print.example>"
WORDY = "We are thrilled and humbled to share some exciting news with our wonderful community."
PROJECT = "sample"  # Each card shows its project, so each is marked as a sample.
EMAIL_SKILL, QUOTE_SKILL, POST_SKILL = "cold-email", "price-quote", "launch-post"

SKILLS = {
    EMAIL_SKILL: "Open with something true about the reader.\nAsk for one small thing.",
    QUOTE_SKILL: "Give one price, what it covers and when it expires.",
    POST_SKILL: "Lead with the number. No hashtags.",
}
WORSE_EMAIL_SKILL = "Open with our history.\nList every feature.\nSay that it is urgent."
SURFACES = {
    EMAIL_SKILL: Surface.OUTREACH,
    QUOTE_SKILL: Surface.PROPOSAL,
    POST_SKILL: Surface.POST,
}


class SampleDraft(NamedTuple):
    request: str
    reply: str


class Sample(NamedTuple):
    days_ago: int
    skill: str
    draft: SampleDraft
    outcome: Outcome | None = None
    prediction: str | None = None
    reader: str | None = None  # The kind of business that it goes to.
    correction: str | None = None  # What the user asked for, after a wordier first draft.

    @property
    def key(self) -> str:
        return f"sample:{self.days_ago}:{self.reader}"


def address(reader: str) -> str:
    return f"The {reader} <hello@{reader.replace(' ', '-')}.example>"


def _post(days_ago: int, text: str, outcome: Outcome, correction: str | None = None) -> Sample:
    draft = SampleDraft("Write a post about this.", text)
    return Sample(days_ago, POST_SKILL, draft, outcome, correction=correction)


def _quote(days_ago: int, text: str, outcome: Outcome) -> Sample:
    return Sample(days_ago, QUOTE_SKILL, SampleDraft("", text), outcome)


def _email(days_ago: int, reader: str, text: str, *, won: bool | None = None) -> Sample:
    outcome = {True: Outcome.POSITIVE, False: Outcome.NEUTRAL, None: None}[won]
    draft = SampleDraft(f"Write to the {reader}.", text)
    return Sample(days_ago, EMAIL_SKILL, draft, outcome, reader=reader)


def _friendly(reader: str) -> str:
    return (
        f"Subject: The new sign on your {reader}\n\nHello,\n\nI walked past your {reader} this"
        " morning, and the new sign made me stop. May I send you two ideas for a leaflet to match?"
    )


def _urgent(reader: str) -> str:
    return (
        f"Subject: URGENT offer for your {reader}\n\nDear {reader} team,\n\nWe were founded in a"
        " garage and now offer offset, digital, foil, die cutting, binding and more. Please reply"
        " today.\n\nKind regards,\nThe print studio"
    )


_FIRST_READERS = (
    "brewery, florist, dairy, cinema, museum, pottery, library, theatre, vineyard, bike shop,"
    " tea room, gallery, roastery, surf school, pharmacy, toy shop, deli, hostel, nursery,"
    " boatyard, pizzeria, barber shop, record shop, yoga studio, cheese shop, farm shop,"
    " music school, ice rink, campsite, wine bar, fish market, shoe shop, dance school,"
    " chocolate shop, language school, cookery school, tailor shop, riding school"
)
_LATER_READERS = (
    "hotel, dental practice, car wash, laundry, law firm, tyre shop, pet shop, travel agency,"
    " furniture store, golf club, estate agency, bowling alley, sauna, zoo"
)
BATCH_READERS = ("bistro", "aquarium", "gym", "guesthouse", "orchard", "marina")

SILENT = tuple(_email(36, one, _friendly(one)) for one in ("bakery", "butcher", "optician"))
BOUNCED = _email(35, "garden centre", _friendly("garden centre"))
QUIET = tuple(_email(9, one, _friendly(one)) for one in ("bookbinder", "ice cream parlour"))
QUOTE = Sample(
    33,
    QUOTE_SKILL,
    SampleDraft(
        "Quote the climbing hall for wall signs.",
        "**Wall signs: €2,900**\n\n- 24 route boards\n- Design and fitting\n\nValid for 14 days.",
    ),
    prediction="They sign, but ask about the fitting date.",
    reader="climbing hall",
)
FESTIVAL = _email(
    4,
    "film festival",
    "Subject: This year’s festival programme\n\nHello,\n\nLast year’s programme was the"
    " best-looking thing in town. Have you chosen a printer for this one? A yes or no is all"
    " I need.",
)
FESTIVAL_REPLY = (
    "We have not chosen a printer yet. Could you come by on Monday with a price for 2,000"
    " programmes?"
)
IN_THE_MAILBOX = (*SILENT, BOUNCED, *QUIET, FESTIVAL)

HISTORY = (
    _post(150, "We cut delivery from five days to two.", Outcome.POSITIVE),
    _post(122, "Three things that a year of printing taught us.", Outcome.NEUTRAL, "too long"),
    _post(96, "Our 500th label came off the press today.", Outcome.POSITIVE, "shorter"),
    _post(70, "We are hiring a second printer.", Outcome.UNKNOWN, "Shorter, please."),
    _post(48, "A look inside our new workshop.", Outcome.NEUTRAL, "shorter"),
    _quote(140, "Menu design for the harbour café: €1,800.", Outcome.NEGATIVE),
    _quote(115, "Signs for the swimming pool: €2,400.", Outcome.POSITIVE),
    _quote(84, "A catalogue for the furniture fair: €5,200.", Outcome.NEGATIVE),
    _quote(55, "Packaging for the tea shop: €3,100.", Outcome.NEUTRAL),
    *(
        _email(152 - 3 * place, reader, _friendly(reader), won=place % 2 == 1)
        for place, reader in enumerate(_FIRST_READERS.split(", "))
    ),
    QUOTE,
    *IN_THE_MAILBOX,
)
# With these alone the edit gets advice. The visitor's answer to the batch makes it a verdict.
AFTER_THE_EDIT = tuple(
    _email(0, reader, _urgent(reader), won=place == 5)
    for place, reader in enumerate(_LATER_READERS.split(", "))
)
BATCH = SampleDraft(
    f"Draft a cold email to each of these about our printing: {', '.join(BATCH_READERS)}.",
    "\n\n---\n\n".join(f"To: {address(reader)}\n{_urgent(reader)}" for reader in BATCH_READERS),
)

FORWARDED_FROM = "The bookbinder"
FORWARDED = "Thank you for writing about the new sign. Yes, do send the two ideas for a leaflet."
VISITOR_DRAFT = SampleDraft(
    "Draft an email to the owner of the bookshop about printing their bookmarks.",
    "Subject: Bookmarks for your anniversary\n\nDear owner,\n\nCongratulations on twenty years."
    " We would love to print a bookmark for the occasion. Could I show you two designs next"
    " week?\n\nKind regards,\nThe print studio",
)
