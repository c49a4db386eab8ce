"""What a screen needs in order to work in a group, where the bot hears only what names it."""

import re
from collections.abc import Collection
from dataclasses import replace

from bot.screens.screen import MAX_LENGTH, Screen, escape, visible_length

_QUOTE_OR_COMMAND = re.compile(
    r"<(blockquote|pre)\b.*?</\1>|(?<![^\s>(“])/(?P<command>[a-z]+)(?![\w@/-]|\.\w)", re.DOTALL
)


def addressed(text: str, bot_name: str, commands: Collection[str]) -> str:
    """Under privacy mode a bare command reaches only the bot that spoke last. Quotes are spared."""
    return _QUOTE_OR_COMMAND.sub(
        lambda found: f"{found[0]}@{bot_name}" if found["command"] in commands else found[0], text
    )


def for_group(what: Screen, bot_name: str, commands: Collection[str]) -> Screen:
    html = addressed(what.html, bot_name, commands)
    return replace(what, html=html) if visible_length(html) <= MAX_LENGTH else what


def asking(prompt: Screen, user_id: int, name: str) -> Screen:
    """Telegram opens the keyboard of those whom a prompt mentions."""
    mention = f'<a href="tg://user?id={user_id}">{escape(name) or "you"}</a>'
    return replace(prompt, html=f"{prompt.html}\n\nThis is for {mention}.")
