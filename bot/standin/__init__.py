"""A Telegram Bot API on loopback, for the tests and the demo."""

from bot.standin.model import OWNER, Button, Call, Fault, Message
from bot.standin.service import StandIn

__all__ = ["OWNER", "Button", "Call", "Fault", "Message", "StandIn"]
