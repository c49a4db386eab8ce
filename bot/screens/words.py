"""Words and signs that several screens share. Each `now` is in the user's time zone."""

from datetime import datetime

from bot.screens.screen import dotted, inline
from core.entries.history import SIGNAL_VALUES, Act, Review
from core.entries.model import Entry, Outcome, Void, gist
from core.review.inbox import Received
from core.review.statistics import CriticRecord, Returns
from core.scoring.model import Counts
from core.skills.model import Artifact
from core.text import counted

NAME_LENGTH = 40
SIGNS: dict[str, str] = {
    Outcome.POSITIVE: "👍",
    Outcome.NEGATIVE: "👎",
    Outcome.NEUTRAL: "😐",
    Outcome.UNKNOWN: "🤷",
    Void.NEVER_SENT: "🚫",
    Void.NOT_HIGH_STAKES: "🗑",
    Void.BOUNCED: "📭",
    Void.FORGOTTEN: "🧽",
}
LABEL_SIGNS = {value: SIGNS[outcome] for outcome, value in SIGNAL_VALUES.items()}
CHECK_SIGNS = {1: "✓", -1: "✗", 0: "○"}
PUT_OFF, SKIPPED = "⏰", "⏭"


def answer_name(answer: str) -> str:
    """An outcome or a void, as its button reads."""
    words = answer.replace("_stakes", "-stakes").replace("_", " ")
    return f"{SIGNS[answer]} {words.capitalize()}"


def sign(entry: Entry, now: datetime) -> str:
    if entry.answer:
        return SIGNS[entry.answer]
    return PUT_OFF if entry.due_at > now else "❔"


def act_sign(review: Review) -> str:
    if review.action in {Act.LABEL, Act.VOID}:
        return SIGNS[review.value]
    return PUT_OFF if review.action is Act.LATER else SKIPPED


def name_of(recipient: str | None, summary: str) -> str:
    """What a button calls an entry: whom it went to, without their address, or its first words."""
    return (recipient or "").partition(" <")[0] or gist(summary)


def messages(number: int) -> str:
    return counted(number, "message")


def reply(received: Received) -> str:
    sender = f"<b>{inline(received.sender, 40)}:</b> " if received.sender else ""
    return f"💬 {sender}{inline(received.text, 200)}"


def day(moment: datetime, now: datetime) -> str:
    local = moment.astimezone(now.tzinfo)
    return f"{local.day} {local:%b}" + ("" if local.year == now.year else f" {local.year}")


def day_and_time(moment: datetime, now: datetime) -> str:
    local = moment.astimezone(now.tzinfo)
    return f"{local:%A} {day(moment, now)} at {local:%H:%M}"


def age(moment: datetime, now: datetime) -> str:
    days = (now.date() - moment.astimezone(now.tzinfo).date()).days
    if days < 0:
        return day(moment, now)
    return "today" if days == 0 else f"{counted(days, 'day')} ago"


def last_capture(moment: datetime | None, now: datetime) -> str:
    if moment is None:
        return "The hook has captured nothing yet."
    return f"Last capture: {age(moment, now)}."


def title(artifact: Artifact) -> str:
    return dotted(f"<b>{inline(artifact.name, NAME_LENGTH)}</b>", inline(artifact.scope_name, 24))


def labels(counts: Counts) -> str:
    return _tally(counts, LABEL_SIGNS)


def checks(counts: Counts) -> str:
    return _tally(counts, CHECK_SIGNS)


def returns(found: Returns) -> str | None:
    """Such as "6 of 36 people replied, and you won €54,000."."""
    people = counted(found.people, "person", "people")
    replied = f"{found.replied:,} of {people} replied" if found.people else None
    won = f"you won <b>{' and '.join(map(str, found.won))}</b>"
    sentence = ", and ".join(filter(None, [replied, won if found.won else None]))
    return f"{sentence[0].upper()}{sentence[1:]}." if sentence else None


def critic_record(record: CriticRecord) -> str:
    return f"{record.verdict} came true {record.positive:,} of {counted(record.judged, 'time')}"


def _tally(counts: Counts, signs: dict[int, str]) -> str:
    both = f"{counts.helped:,}{signs[1]} {counts.hurt:,}{signs[-1]}"
    return f"{both} {counts.neutral:,}{signs[0]}" if counts.neutral else both
