"""A Telegram Bot API on loopback, for the tests and the demo."""

from bot.standin.model import ANONYMOUS_ADMIN, BOT_USERNAME, OWNER, Button, Call, Fault, Message
from bot.standin.service import StandIn

__all__ = [
    "ANONYMOUS_ADMIN",
    "BOT_USERNAME",
    "OWNER",
    "Button",
    "Call",
    "Fault",
    "Message",
    "StandIn",
]
