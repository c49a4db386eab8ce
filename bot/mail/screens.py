"""The mailbox's card, and asking what was sent."""

from collections.abc import Sequence

from bot.mail.buttons import ConfirmSilence, WhatISent
from bot.review.buttons import Open, StartReview
from bot.screens import words
from bot.screens.screen import Key, Screen, inline, lines, question, screen
from core.app import App
from core.entries.model import Entry, Outcome, Void
from core.mail import silence
from core.mail.silence import Silence
from core.text import counted

_NAMES = 30  # Of each kind.
_REVIEW = StartReview(past_mail=True)


def mailbox_card(app: App, round_id: int) -> Screen | None:
    """What a round starts with, if the mailbox can speak for any of the viewer's due threads."""
    found = silence.offered(app)
    return offer(found, round_id) if found else None


def offer(found: Silence, round_id: int) -> Screen:
    if not found:
        return screen(
            "These have all been answered, or had news, since.", keys=[[Key("Review", _REVIEW)]]
        )
    kinds = (
        (found.unanswered, "got no reply", "marks the silent ones Neutral"),
        (found.bounced, "bounced", "keeps the bounced out of the results"),
    )
    counts = ", ".join(f"{len(firsts):,} {fate}" for firsts, fate, _ in kinds if firsts)
    effects = " and ".join(effect for firsts, _, effect in kinds if firsts)
    return screen(
        f"<b>From your mailbox: {counts}</b>",
        _names(found, "No reply", "Bounced"),
        f"Confirm {effects}. Heard back another way? Tap Review.",
        keys=[[Key("Confirm", _button(found, round_id), "primary"), Key("Review", _REVIEW)]],
    )


def confirmed(found: Silence, round_id: int) -> Screen:
    if not found:
        return offer(found, round_id)
    return screen(
        f"<b>From your mailbox: {counted(len(found), 'answer')} saved</b>",
        _names(found, "Neutral", "Bounced"),
        "If one of them replies after all, I will ask again.",
        keys=[[Key("Undo", _button(found, round_id, undo=True))]],
    )


def ask_what_was_sent(entry: Entry) -> Screen:
    return question(
        f"<b>What did you send?</b> #{entry.id}",
        "Paste the message as it went out. What you change in drafts becomes the skill’s lessons.",
        answer=WhatISent(entry=entry.id),
        hint="The text that you sent",
    )


def kept_what_was_sent(entry: Entry) -> Screen:
    return screen(
        f"✉️ Kept beside the draft of #{entry.id}.",
        keys=[
            [
                Key("Open its card", Open(entry=entry.id)),
                Key("Replace it", WhatISent(entry=entry.id)),
            ]
        ],
    )


def _button(found: Silence, round_id: int, undo: bool = False) -> ConfirmSilence:
    shown, last = found.showing
    return ConfirmSilence(
        shown=int(shown.timestamp()), last_evidence=last, round=round_id, undo=undo
    )


def _names(found: Silence, unanswered: str, bounced: str) -> str:
    return lines(
        _listed(f"{words.SIGNS[Outcome.NEUTRAL]} <b>{unanswered}:</b>", found.unanswered),
        _listed(f"{words.SIGNS[Void.BOUNCED]} <b>{bounced}:</b>", found.bounced),
    )


def _listed(heading: str, firsts: Sequence[Entry]) -> str | None:
    names = (inline(words.name_of(one.recipient, one.summary), 30) for one in firsts[:_NAMES])
    rest = f" and {len(firsts) - _NAMES:,} more" if len(firsts) > _NAMES else ""
    return f"{heading} {', '.join(names)}{rest}" if firsts else None
