"""A message with its buttons, and the ways to put stored text into one."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bot.buttons import Button
from core.text import ELLIPSIS, clean

MAX_LENGTH = 4096
MAX_COPY = 256
_TAG = re.compile(r"<[^>]*>")


class Copy(NamedTuple):
    """What a key puts on the clipboard: plain text, cut at MAX_COPY. The bot hears of no tap."""

    text: str


class Key(NamedTuple):
    text: str
    button: Button | Copy
    style: Literal["success", "danger", "primary"] | None = None


Row = Sequence[Key | None]  # None is a key that does not apply.


@dataclass(frozen=True)
class Screen:
    html: str
    keys: tuple[tuple[Key, ...], ...] = ()
    reply_hint: str | None = None  # Makes it a question, which the person's next text answers.
    on_reply: Button | None = None  # What a reply to it means: its kind is a key of `ANSWERS`.

    @property
    def buttons(self) -> list[str]:
        """The data that a tap on it can bring."""
        pressed = (key.button for row in self.keys for key in row)
        return [button.encode() for button in pressed if isinstance(button, Button)]


def screen(*blocks: str | None, keys: Iterable[Row] = (), on_reply: Button | None = None) -> Screen:
    """Paragraphs of HTML. One that has no room is left out whole, as a cut could split a tag."""
    room, kept = MAX_LENGTH, []
    for block in filter(None, blocks):
        if (size := visible_length(block) + 2) <= room:
            room -= size
            kept.append(block)
    rows = (tuple(filter(None, row)) for row in keys)
    return Screen("\n\n".join(kept), tuple(filter(None, rows)), on_reply=on_reply)


def question(*blocks: str | None, answer: Button, hint: str, keys: Iterable[Row] = ()) -> Screen:
    """The person's next text goes, with `answer`, to the handler that `ANSWERS` has for its kind.

    If the handler refuses it, the question is put again. Without keys it opens the keyboard, with
    `hint` in the empty field. Telegram allows that only for a new message, and not for an edit.
    """
    asked = screen(*blocks, keys=keys, on_reply=answer)
    way_out = "" if asked.keys else "\n\n/cancel leaves it."
    return replace(asked, html=asked.html + way_out, reply_hint=hint)


def with_remark(shown: Screen, remark: str) -> Screen:
    return (
        replace(shown, html=screen(shown.html, remark and f"<i>{remark}</i>").html)
        if remark
        else shown
    )


def lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))


def section(heading: str, rows: Sequence[str]) -> str | None:
    return lines(f"<b>{heading}</b>", *rows) if rows else None


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def in_rows(keys: Sequence[Key], width: int) -> list[Row]:
    return [keys[start : start + width] for start in range(0, len(keys), width)]


def pager(here: Button, page: int, pages: int, back: str, forth: str) -> Row:
    turns = {f"‹ {back}": page - 1, f"{forth} ›": page + 1}
    return [
        Key(text, here.model_copy(update={"page": other}))
        for text, other in turns.items()
        if 0 <= other < pages
    ]


def page_count(total: int, length: int) -> int:
    return max(1, -(-total // length))


def length(text: str) -> int:
    """In UTF-16 units, the stricter of the two ways in which Telegram is said to count."""
    return len(text.encode("utf-16-le")) // 2


def visible_length(markup: str) -> int:
    return length(html.unescape(_TAG.sub("", markup)))


def cut(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    units = text.encode("utf-16-le")[: 2 * max(limit - 1, 0)]
    return units.decode("utf-16-le", "ignore").rstrip() + ELLIPSIS


def label(text: str, limit: int) -> str:
    """One line of plain text, for a button or a toast."""
    return cut(" ".join(clean(text).split()), limit)


def inline(text: str, limit: int) -> str:
    """One line of stored text, as HTML."""
    return escape(label(text, limit))


def escape(text: str) -> str:
    return html.escape(text, quote=False)
