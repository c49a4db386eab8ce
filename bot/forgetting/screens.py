"""The question before a thread is forgotten, and the receipt."""

from collections.abc import Sequence
from pathlib import Path

from bot.forgetting.buttons import Erase
from bot.review.buttons import Resume, Show, StartReview, View
from bot.screens import words
from bot.screens.screen import Key, Screen, inline, lines, screen
from core.entries.history import Thread
from core.text import counted

_MOST_BACKUPS = 5


def asking(thread: Thread, entry_id: int, round_id: int | None) -> Screen:
    first, size = thread.first, len(thread.entries)
    whom = f" to {inline(first.recipient, 60)}" if first.recipient else ""
    answer = first.answer and words.answer_name(first.answer)
    erase = Erase(entry=entry_id, round=round_id, messages=size)
    back = Show(entry=entry_id, round=round_id, view=View.CARD)
    return screen(
        lines(
            f"🗑 <b>Forget {counted(size, 'message')}{whom}?</b>",
            f"#{first.id} · {inline(first.summary, 100)}",
        ),
        "This erases the request, the drafts, the recipient, the notes and the replies."
        " It cannot be undone.",
        f"Your answer, {answer}, stays with no text."
        if answer
        else "You will not be asked about it. For it to count, answer it first.",
        keys=[[Key("🗑 Erase for good", erase, "danger"), Key("‹ Keep it", back)]],
    )


def forgotten(entry_id: int, round_id: int | None, backups: Sequence[Path]) -> Screen:
    names = [f"<code>{inline(file.name, 80)}</code>" for file in backups[:_MOST_BACKUPS]]
    more = len(backups) - len(names)
    onward = Resume(round=round_id, near=entry_id) if round_id else StartReview()
    return screen(
        f"#{entry_id} is forgotten.",
        lines("These backups still hold its words:", *names, f"and {more} more" if more else None)
        if backups
        else None,
        "Earlier messages in this chat still show them, until you delete those.",
        keys=[[Key("Continue" if round_id else "Review what is due", onward)]],
    )
