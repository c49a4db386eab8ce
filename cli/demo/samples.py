"""The demo's made-up history."""

from typing import NamedTuple

from core.entries.model import Outcome
from core.stakes.surfaces import Surface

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


class Draft(NamedTuple):
    request: str
    reply: str


class Sample(NamedTuple):
    days_ago: int
    skill: str
    draft: Draft
    outcome: Outcome | None = None
    prediction: str | None = None
    verdict: str = "SHIP"


def _past(days_ago: int, skill: str, text: str, outcome: Outcome) -> Sample:
    return Sample(days_ago, skill, Draft("", text), outcome)


HISTORY = (
    _past(150, POST_SKILL, "We cut delivery from five days to two.", Outcome.POSITIVE),
    _past(140, QUOTE_SKILL, "Menu design for the harbour café: €1,800.", Outcome.NEGATIVE),
    _past(122, POST_SKILL, "Three things that a year of printing taught us.", Outcome.NEGATIVE),
    _past(115, QUOTE_SKILL, "Signs for the garden centre: €2,400.", Outcome.POSITIVE),
    _past(96, POST_SKILL, "Our 500th label came off the press today.", Outcome.POSITIVE),
    _past(90, EMAIL_SKILL, "Could we show the brewery three label ideas?", Outcome.NEUTRAL),
    _past(84, QUOTE_SKILL, "A catalogue for the furniture fair: €5,200.", Outcome.NEGATIVE),
    _past(70, POST_SKILL, "We are hiring a second printer.", Outcome.UNKNOWN),
    _past(63, POST_SKILL, "Recycled paper now costs the same as new.", Outcome.POSITIVE),
    _past(55, QUOTE_SKILL, "Packaging for the tea shop: €3,100.", Outcome.POSITIVE),
    _past(48, POST_SKILL, "A look inside our new workshop.", Outcome.NEGATIVE),
    Sample(
        38,
        EMAIL_SKILL,
        Draft(
            "Write to the bakery on Mill Street about new packaging.",
            "**Subject: Your sourdough deserves a better bag**\n\nHello,\n\nYour queue went round"
            " the corner on Saturday, and every loaf left in a plain brown bag. We print bags for"
            " small bakeries, from 500 pieces, in two days.\n\nMay I drop off three samples on"
            " Thursday? It will take five minutes.\n\nBest wishes,\nThe print studio",
        ),
        prediction="They agree to see the samples.",
    ),
    Sample(
        33,
        EMAIL_SKILL,
        Draft(
            "Ask the film festival whether they need a printer this year.",
            "Hello,\n\nLast year’s programme was the best-looking thing in town. Have you chosen a"
            " printer for this one? A yes or no is all I need.",
        ),
        prediction="A reply within a week.",
    ),
    Sample(
        17,
        QUOTE_SKILL,
        Draft(
            "Quote the climbing gym for wall signs.",
            "**Wall signs: €2,900**\n\n- 24 route boards\n- Design and fitting\n\n"
            "Valid for 14 days.",
        ),
        prediction="They sign, but ask about the fitting date.",
        verdict="SHIP_WITH_FIXES",
    ),
)

VISITOR_DRAFT = Draft(
    "Draft an email to the owner of the bookshop about printing their bookmarks.",
    "Subject: Bookmarks for your anniversary\n\nDear owner,\n\nCongratulations on twenty years."
    " We would love to print a bookmark for the occasion. Could I show you two designs next"
    " week?\n\nKind regards,\nThe print studio",
)
WORSE_DRAFTS = tuple(
    Draft(
        f"Draft an email to the {reader} about our printing services.",
        f"Subject: URGENT offer for your {reader}\n\nDear Sir or Madam,\n\nWe were founded in a"
        " garage and now offer offset, digital, foil, die cutting, binding and more. Please reply"
        " today.\n\nKind regards,\nThe print studio",
    )
    for reader in ("hotel", "dental practice")
)
