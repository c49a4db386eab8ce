"""A Telegram Bot API on loopback, for the tests and the demo."""

from cli.demo.fake_telegram.model import (
    ANONYMOUS_ADMIN,
    BOT_USERNAME,
    OWNER,
    Call,
    ChatButton,
    ChatMessage,
    Fault,
)
from cli.demo.fake_telegram.service import FakeTelegram

__all__ = [
    "ANONYMOUS_ADMIN",
    "BOT_USERNAME",
    "OWNER",
    "Call",
    "ChatButton",
    "ChatMessage",
    "FakeTelegram",
    "Fault",
]
