"""What the bot says when it cannot take a message or a tap. Each has a way on."""

import re

from bot.buttons import Button
from bot.overview.guidance import stranger
from bot.review.buttons import StartReview
from bot.screens.screen import Key, Screen, inline, question, screen
from core.invitations import Flaw

OUT_OF_DATE = "That card is out of date, so nothing changed."

_NAMES_A_COMMAND = re.compile(r"(?<!\S)/[a-z]+\b")
_HELP = "/help lists what I can do."
_FLAWS = {
    Flaw.USED: "has been used",
    Flaw.EXPIRED: "has expired",
    Flaw.WRONG: "is wrong or no longer valid",
}
_REVIEW = [[Key("Review what is due", StartReview())]]


def refusal(why: str) -> Screen:
    return screen(inline(why, 1000), None if _NAMES_A_COMMAND.search(why) else _HELP)


def ask_again(why: str, asked: Button) -> Screen:
    return question(inline(why, 1000), answer=asked, hint="Your answer")


def out_of_date() -> Screen:
    return screen(
        "That message is out of date, so nothing changed. The ledger has been restored from a"
        " backup, and its numbers may now mean other entries.",
        "/pending and /find give fresh cards.",
        keys=_REVIEW,
    )


def bad_link(flaw: Flaw, user_id: int, is_admitted: bool) -> Screen:
    return screen(
        f"That link {_FLAWS[flaw]}, so it admits nobody.",
        "You are in already." if is_admitted else stranger(user_id).html,
        "For a new link, run <code>outcome join</code> again where you got this one.",
        keys=_REVIEW if is_admitted else (),
    )


def anonymous() -> Screen:
    return screen(
        "You are writing anonymously, so I can’t tell who you are, and show nothing.",
        "Turn off “Remain anonymous” in your admin rights and send /review again,"
        " or write to me in private.",
    )


def no_words(answering: Button | None) -> Screen:
    """If the message was an answer, the question stays open."""
    cause = "I can read only text, and the caption of a photo or a file."
    if answering:
        return screen(f"{cause} Please type your answer.", reply_hint="Type it", on_reply=answering)
    how = "Paste the words of a reply that you got, and I’ll find its entry."
    return screen(cause, f"{how} {_HELP}")
