"""Every command, button and answer. Each subject's `routes` says which handler takes its own."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.finding import routes as finding
from bot.overview import routes as overview
from bot.review import routes as review
from bot.skills import routes as skills

_SUBJECTS = (review, finding, skills, overview)


def _joined(table: str) -> dict[Any, Any]:
    """A subject leaves out a table that it has no use for."""
    return {key: to for subject in _SUBJECTS for key, to in getattr(subject, table, {}).items()}


COMMANDS: dict[str, Callable[[Request], Reply]] = _joined("COMMANDS")
TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = _joined("TAPS")
# By the kind of a screen's `on_reply`. What was typed is the request's `text`.
ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = _joined("ANSWERS")
