"""What the bot says when it cannot take a message or a tap. Each has a way on."""

import re
from collections.abc import Callable
from typing import TypeVar

from bot.buttons import Button
from bot.dialogue import Reply, Request, say
from bot.finding.buttons import Offer
from bot.overview.buttons import Cancel
from bot.review.buttons import StartReview
from bot.screens.screen import Key, Screen, inline, lines, question, screen
from core.errors import LedgerUnavailableError, OutcomeError
from core.invitations import Flaw
from core.review import inbox

OUT_OF_DATE = "That card is out of date, so nothing changed."
UNKNOWN_BUTTON = "That button is out of date, so nothing changed. Here is a fresh screen."
DOUBLE_TAP = "Double tap ignored."
PRIVATE = "This bot is private."
LEDGER_AWAY = "Not done yet: the ledger is unreachable. I keep trying."
GAVE_UP = "That was not done: the ledger is still unreachable. Try again later, or send /status."
OUTDATED = "Not done yet: a newer release has upgraded the ledger, and I must restart as that."
FAILED = "Something went wrong. Try again, or send /status. The bot’s log has the cause."
CANCEL = Key("✖️ Cancel", Cancel())

_NAMES_A_COMMAND = re.compile(r"(?<!\S)/[a-z]+\b")
_HELP = "/help lists what I can do."
_FLAWS = {
    Flaw.USED: "has been used",
    Flaw.EXPIRED: "has expired",
    Flaw.WRONG: "is wrong or no longer valid",
}
_REVIEW = [[Key("Review what is due", StartReview())]]

Asked = TypeVar("Asked", bound=Button)


def or_ask_again(take: Callable[[Request, Asked], Reply], request: Request, asked: Asked) -> Reply:
    """An answer that is refused leaves its question open."""
    try:
        return take(request, asked)
    except LedgerUnavailableError:
        raise
    except OutcomeError as why:
        keys = [[not_an_answer(request), CANCEL]]
        return say(question(inline(str(why), 1000), answer=asked, hint="Your answer", keys=keys))


def not_an_answer(request: Request) -> Key | None:
    """For a text that was taken for an answer, and may be a paste that ignored the question."""
    if request.command:
        return None
    kept = inbox.keep(request.app, request.key, request.text)
    return Key("💬 It is someone’s reply", Offer(reply=kept.id))


def refusal(why: str) -> Screen:
    return screen(inline(why, 1000), None if _NAMES_A_COMMAND.search(why) else _HELP)


def unknown_command() -> Screen:
    return screen("I don’t know that command. /help lists them.")


def out_of_date() -> Screen:
    return screen(
        "That message is out of date, so nothing changed. The ledger has been restored or"
        " replaced, and its numbers may now mean other entries.",
        "/pending and /find give fresh cards.",
        keys=_REVIEW,
    )


def late_edit() -> Screen:
    return screen(
        "I can follow an edit for a day, so that one changed nothing.",
        "Send the new text as a message of its own, or /find the entry and add a note.",
    )


def stranger(user_id: int) -> Screen:
    return screen(f"{PRIVATE} Its owner can admit you by your id, <code>{user_id}</code>.")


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


def no_words(asked: Button | None) -> Screen:
    cause = "I can read only text, and the caption of a photo or a file."
    if asked:
        again = f"{cause} Please type your answer."
        return question(again, answer=asked, hint="Type it", keys=[[CANCEL]])
    how = "Paste the words of a reply that you got, and I’ll find its entry."
    return screen(cause, f"{how} {_HELP}")


def remarks(request: Request) -> str:
    """What became of a message, beyond what its handler says."""
    has_caption, is_cut = request.has_file and request.text, len(request.text) > inbox.MAX_TEXT
    return lines(
        "This follows your edit." if request.edited_at else None,
        "I read only the words, and keep no photo or file." if has_caption else None,
        f"I keep only the first {inbox.MAX_TEXT:,} characters." if is_cut else None,
    )
