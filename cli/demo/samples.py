"""The demo's made-up history."""

from typing import NamedTuple

from core.entries.model import Outcome
from core.surfaces import Surface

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
    recipient: str | None = None

    @property
    def key(self) -> str:
        return f"sample:{self.days_ago}:{self.recipient}"


def _past(days_ago: int, skill: str, text: str, outcome: Outcome) -> Sample:
    return Sample(days_ago, skill, SampleDraft("", text), outcome)


def _email(days_ago: int, reader: str, text: str, *, won: bool) -> Sample:
    draft = SampleDraft(f"Write to the {reader}.", text)
    outcome = Outcome.POSITIVE if won else Outcome.NEUTRAL
    return Sample(days_ago, EMAIL_SKILL, draft, outcome, recipient=f"The {reader}")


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
    " furniture store, golf club, estate agency, bowling alley, print museum, sauna, taxi firm, zoo"
)
_BATCH_READERS = ("bistro", "aquarium", "gym", "guesthouse", "orchard", "marina")

BAKERY = Sample(
    36,
    EMAIL_SKILL,
    SampleDraft(
        "Write to the bakery on Mill Street about new packaging.",
        "**Subject: Your sourdough deserves a better bag**\n\nHello,\n\nYour queue went round"
        " the corner on Saturday, and every loaf left in a plain brown bag. We print bags for"
        " small bakeries, from 500 pieces, in two days.\n\nMay I drop off three samples on"
        " Thursday? It will take five minutes.\n\nBest wishes,\nThe print studio",
    ),
    prediction="They agree to see the samples.",
    recipient="Mill Street Bakery",
)
QUOTE = Sample(
    17,
    QUOTE_SKILL,
    SampleDraft(
        "Quote the climbing hall for wall signs.",
        "**Wall signs: €2,900**\n\n- 24 route boards\n- Design and fitting\n\nValid for 14 days.",
    ),
    prediction="They sign, but ask about the fitting date.",
)
FESTIVAL = Sample(
    4,
    EMAIL_SKILL,
    SampleDraft(
        "Ask the film festival whether they need a printer this year.",
        "Subject: This year’s festival programme\n\nHello,\n\nLast year’s programme was the"
        " best-looking thing in town. Have you chosen a printer for this one? A yes or no is all"
        " I need.",
    ),
    recipient="Film Festival",
)
FESTIVAL_SENDER = "Film Festival"
FESTIVAL_REPLY = (
    "Re: This year’s festival programme\n\nWe have not chosen a printer yet. Could you come by on"
    " Monday with a price for 2,000 programmes?"
)

HISTORY = (
    _past(150, POST_SKILL, "We cut delivery from five days to two.", Outcome.POSITIVE),
    _past(140, QUOTE_SKILL, "Menu design for the harbour café: €1,800.", Outcome.NEGATIVE),
    _past(122, POST_SKILL, "Three things that a year of printing taught us.", Outcome.NEGATIVE),
    _past(115, QUOTE_SKILL, "Signs for the garden centre: €2,400.", Outcome.POSITIVE),
    _past(96, POST_SKILL, "Our 500th label came off the press today.", Outcome.POSITIVE),
    _past(84, QUOTE_SKILL, "A catalogue for the furniture fair: €5,200.", Outcome.NEGATIVE),
    _past(70, POST_SKILL, "We are hiring a second printer.", Outcome.UNKNOWN),
    _past(55, QUOTE_SKILL, "Packaging for the tea shop: €3,100.", Outcome.NEUTRAL),
    _past(48, POST_SKILL, "A look inside our new workshop.", Outcome.NEGATIVE),
    *(
        _email(152 - 3 * place, reader, _friendly(reader), won=place % 8 in {1, 3, 6})
        for place, reader in enumerate(_FIRST_READERS.split(", "))
    ),
    BAKERY,
    QUOTE,
    FESTIVAL,
)
# With these alone the edit leans worse. The visitor's answer to the batch settles it.
AFTER_THE_EDIT = tuple(
    _email(0, reader, _urgent(reader), won=place % 8 == 5)
    for place, reader in enumerate(_LATER_READERS.split(", "))
)
BATCH_SIZE = len(_BATCH_READERS)
BATCH = SampleDraft(
    f"Draft a cold email to each of these about our printing: {', '.join(_BATCH_READERS)}.",
    "\n\n---\n\n".join(f"To: The {reader}\n{_urgent(reader)}" for reader in _BATCH_READERS),
)

VISITOR_DRAFT = SampleDraft(
    "Draft an email to the owner of the bookshop about printing their bookmarks.",
    "Subject: Bookmarks for your anniversary\n\nDear owner,\n\nCongratulations on twenty years."
    " We would love to print a bookmark for the occasion. Could I show you two designs next"
    " week?\n\nKind regards,\nThe print studio",
)
