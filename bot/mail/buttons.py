"""The buttons of the mailbox's card, and of what was sent."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field

from bot.buttons import Button, Count, Id
from core.mail.silence import ShownAt


class ConfirmSilence(Button):
    """For the threads that the card listed when it was drawn, at `shown` in Unix seconds."""

    tag = "silence"
    shown: Annotated[int, Field(ge=0, lt=10**10)]
    last_evidence: Count
    round: Id
    undo: bool = False

    @property
    def showing(self) -> ShownAt:
        return ShownAt(datetime.fromtimestamp(self.shown, UTC), self.last_evidence)


class WhatISent(Button):
    tag = "sent"
    entry: Id
