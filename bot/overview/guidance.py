"""The menu, the help, the welcome and the practice card."""

from datetime import datetime

from bot.overview.buttons import Practice
from bot.review.card import legend, outcome_keys
from bot.screens import words
from bot.screens.screen import Key, Screen, lines, screen, section
from core.entries.model import Outcome
from core.status import Status
from core.surfaces import Surface

_COMMANDS = {
    "Your messages": {
        "review": "Say how they went",
        "quiet": "Whom to chase",
        "pending": "What is due or waiting",
        "find": "Find one by a name or a word",
        "track": "Add one that you wrote",
    },
    "Your skills": {
        "rank": "Which work best",
        "explain": "Lessons, and if an edit helped",
        "diff": "What an edit changed",
        "reconcile": "Promote and roll back",
    },
    "Results": {
        "stats": "Replies, wins and a chart",
        "report": "Everything, as one page",
        "export": "All entries, as CSV or JSON",
    },
    "The bot": {
        "windows": "How long until I ask",
        "pause": "Hold the digest until a date",
        "resume": "End the pause",
        "status": "Is everything working?",
        "cancel": "Leave my question",
        "help": "What I can do",
    },
}
MENU = {name: purpose for group in _COMMANDS.values() for name, purpose in group.items()}


def help_text(*, in_group: bool) -> Screen:
    return screen(
        "Each week I ask how your agent’s drafts turned out. Your tap scores the skill that wrote"
        " them, and I tell you whom to chase and what you keep correcting.",
        "Got a reply? Paste it as a reply to this message, and I find its thread."
        if in_group  # Where it hears no forwards, and could not tell them from other talk.
        else "Got a reply? Forward or paste it here, and I find its thread.",
        "Reply to a card to add a note. More › Forget erases its words.",
        *(
            section(heading, [f"/{name} – {purpose}" for name, purpose in group.items()])
            for heading, group in _COMMANDS.items()
        ),
    )


def welcome(state: Status, now: datetime) -> Screen:
    return screen(
        "<b>You’re set up.</b>",
        "When your agent drafts an email, a quote or a post, I keep it. "
        "Once the result has had time to show, 2 to 30 days later, I ask how it went. "
        "Your tap scores the skill that wrote it.",
        lines(
            f"Next digest: {words.day_and_time(state.next_digest, now)}.",
            words.last_capture(state.last_capture, now) if state.last_capture else _first(state),
        ),
        "Try the practice card below. /help lists what else I can do.",
    )


def _first(state: Status) -> str:
    """The hook may be on another machine, so its absence here is no reason to install it."""
    agent = " or ".join(state.hooked) or "your agent"
    return f"Have {agent} draft an email, and /pending will show it."


def practice(outcome: Outcome | None) -> Screen:
    heading = "<b>Practice card</b> · outside the scores"
    if outcome:
        return screen(
            heading,
            f"{words.answer_name(outcome)}. That’s all it takes: a real card would now move on.",
            "/help lists what else I can do.",
            keys=[[Key("↩️ Undo", Practice())]],
        )
    return screen(
        heading,
        lines(
            "<b>Asked:</b> Ask the venue for a better rate",
            "<blockquote>If we book both dates today, could you take 10% off?</blockquote>",
        ),
        "<b>Predicted:</b> They meet us half-way.",
        legend(Surface.PROPOSAL),
        keys=outcome_keys(lambda answer: Practice(outcome=answer)),
    )


def report_is_coming() -> Screen:
    return screen(
        "The report follows as a file, which opens in any browser. It holds your drafts, so mind"
        " where you forward it. For the short version, send /rank."
    )
