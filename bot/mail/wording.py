"""What the mailbox adds to other screens. Mail is a stranger's text, and is only ever escaped."""

import re
from datetime import datetime

from bot.screens import words
from bot.screens.screen import cut, dotted, escape, inline, lines
from core.app import App
from core.entries.evidence import Evidence, EvidenceKind, Mail, MailState, Witness
from core.entries.history import Thread
from core.mail import health
from core.mail.watching import HORIZON
from core.surfaces import TO_A_PERSON
from core.text import counted

NOT_FOUND = "✉️ Not found in Sent."
_REPLY_LENGTH = 900
_FOLD_FROM = 400
_SENT = {Witness.AGENT: "Your agent says it was sent", Witness.PERSON: "You kept what you sent"}


def evidence(thread: Thread, read_until: datetime | None, now: datetime) -> str | None:
    """The part of a card that says what became of its thread."""
    mail = thread.mail
    if mail.reply:
        return _reply(mail.reply, len(mail.all(EvidenceKind.REPLY)), now)
    if mail.state is None:
        return NOT_FOUND if is_not_in_sent(thread, read_until) else None
    return lines(_fate(mail, now), _auto_reply(mail.latest(EvidenceKind.AUTO_REPLY)))


def unread_mailbox(app: App) -> str | None:
    """For the digest."""
    if not (mailbox := health.neglected(app)):
        return None
    days = counted(mailbox.unread_for(app.now()).days, "day")
    cause = mailbox.failure or "It is read while your computer is on and the mailbox is up to date."
    return f"⚠️ Your mailbox has not been read for {days}. {inline(cause, 300)}"


def is_not_in_sent(thread: Thread, until: datetime | None) -> bool:
    """Although the mailbox, read up to `until`, was searched for it."""
    first = thread.first
    if until is None or thread.mail.state or first.surface not in TO_A_PERSON or first.forgotten_at:
        return False
    return until - HORIZON < first.timestamp < until


def _reply(reply: Evidence, number: int, now: datetime) -> str:
    if reply.witness is Witness.AGENT:
        heading = "<b>Your agent says they replied</b>"
    else:
        who = inline(words.name_of(reply.person, "Someone"), words.NAME_LENGTH)
        heading = f"<b>{who} replied</b> {words.age(reply.at, now)}"
    # A folded quote shows three lines, and none should be blank.
    text = escape(cut(re.sub(r"\n+", "\n", reply.text), _REPLY_LENGTH))
    is_long = len(reply.text) > _FOLD_FROM
    return lines(
        dotted(f"💬 {heading}", f"latest of {number}" if number > 1 else None),
        text and f"<blockquote{' expandable' * is_long}>{text}</blockquote>",
        "<i>A guess: it was not sent as an answer to yours.</i>" if reply.is_guess else None,
    )


def _fate(mail: Mail, now: datetime) -> str:
    if mail.state is MailState.BOUNCED and (bounce := mail.latest(EvidenceKind.BOUNCE)):
        said = "Your agent says it bounced" if bounce.witness is Witness.AGENT else "It bounced"
        return f"↩️ <b>{said}.</b> More › Bounced keeps it out of the results."
    if not mail.sent_at:
        return f"✉️ {_SENT.get(mail.evidence[-1].witness, 'Sent')}."
    own = mail.according_to(Witness.MAILBOX).all(EvidenceKind.SENT, EvidenceKind.FOLLOW_UP)
    again = f", last on {words.day(own[-1].at, now)}" if own[1:] else ""
    return f"✉️ Sent on {words.day(mail.sent_at, now)}{again}. No reply found."


def _auto_reply(found: Evidence | None) -> str | None:
    return f"🤖 Auto-reply: {inline(found.text or found.subject, 120)}" if found else None
