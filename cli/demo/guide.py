"""What the page needs from whoever runs the bot, the hook and the scratch ledger."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from cli.demo.fake_telegram import FakeTelegram

# The actions that the page always offers.
SUNDAY, RESTART = "sunday", "restart"


@dataclass(frozen=True)
class Step:
    """While it is not done, a step with an `action` shows a button labelled `button`."""

    title: str
    text: str
    done: bool
    action: str | None = None
    button: str | None = None


@dataclass(frozen=True)
class Guide:
    """The panel beside the phone, all plain text. The first step not done is highlighted."""

    today: str
    steps: tuple[Step, ...]
    ending: str  # Shown once every step is done.
    sample_request: str
    sample_reply: str
    sample_sender: str
    sample_answer: str
    skill_name: str
    skill_text: str


class Tour(Protocol):
    """Called from the page's threads, one call at a time.

    An `OutcomeError` from any method is shown to the visitor.
    """

    def guide(self) -> Guide:
        """Where the visitor stands. Polled about once a second."""

    def send_draft(self, request: str, reply: str) -> str:
        """Pass an agent's turn through the hook, and say in a sentence what came of it."""

    def act(self, action: str) -> str:
        """Carry out `SUNDAY` or a step's action, and say in a sentence what came of it."""


class Showing(NamedTuple):
    """One run of the demo, from its first card. Starting again makes another."""

    telegram: FakeTelegram
    tour: Tour
