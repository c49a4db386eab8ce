"""Every command, button and answer. Each subject has tables of its own handlers."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.finding import handlers as finding
from bot.forgetting import handlers as forgetting
from bot.mail import handlers as mail
from bot.overview import handlers as overview
from bot.review import routes as review
from bot.skills import routes as skills
from bot.threads import handlers as threads

_SUBJECTS = (review, threads, finding, skills, overview, mail, forgetting)


def _joined(table: str) -> dict[Any, Any]:
    """A subject leaves out a table that it has no use for."""
    return {key: to for subject in _SUBJECTS for key, to in getattr(subject, table, {}).items()}


COMMANDS: dict[str, Callable[[Request], Reply]] = _joined("COMMANDS")
TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = _joined("TAPS")
# By the kind of a screen's `on_reply`. What was typed is the request's `text`.
ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = _joined("ANSWERS")
# By a button's tag, the command that draws its subject afresh.
AFRESH = {
    tag: next(iter(getattr(subject, "COMMANDS", COMMANDS)))
    for subject in _SUBJECTS
    for kind in getattr(subject, "TAPS", ())
    for tag in (kind.tag, *kind.former_tags)
}
