"""What a person writes to the bot. Three rules hold for all of it.

1. What arrives together is one input. Each part is handled as it comes, as the whole so far, and
   the answer is drawn over the last one. So nothing waits in memory, where a kill would lose it.
   An edit is the same input once more.
2. Whatever the bot has asked, it takes the answer to. A forward is never that answer, and any
   command or tap, such as /cancel, ends the question.
3. Nothing that the person gave is dropped without a word.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot import buttons, refusals
from bot.dialogue import Reply, Request, say
from bot.finding import replies
from bot.routes import ANSWERS, COMMANDS
from bot.screens.screen import with_remark
from core.digest import chat_log
from core.digest.chat_log import Drawn
from core.review import inbox
from core.review.inbox import MessagePart

_EDITS_SECONDS = inbox.KEPT_FOR.total_seconds()  # After that, its other parts may be erased.


def hear(request: Request, *, was_restored: bool) -> Reply:
    if request.command and not (request.text or request.has_file):
        return _obey(request) if request.is_addressed else Reply()
    app, quoted = request.app, _quoted(request)
    last = chat_log.last_for(app, request.chat, request.user_id)
    answered = (last.input_key, last.message_id) if last else (None, 0)
    heard = inbox.gather(app, _part(request, quoted, last), *answered)
    if not (request.is_addressed or heard.is_known or heard.part.answering):
        return Reply()
    if request.edited_at and heard.changes_nothing:  # Telegram also reports a link's preview.
        return Reply()
    if request.edited_at and request.edited_at - request.sent_at > _EDITS_SECONDS:
        return say(refusals.late_edit())
    if was_restored and request.quoted and not (quoted or request.command or heard.is_known):
        return say(refusals.out_of_date())
    whole = _whole(request, heard.parts)
    reply = _take(whole, heard.part.answering)
    inbox.remember(app, heard.part)  # Only now: an edit that a kill cut short must not look done.
    return _shown(reply, whole, last)


def _quoted(request: Request) -> Drawn | None:
    """None too if it has changed without the ledger's knowledge, as it has after a restore."""
    if request.quoted is None:
        return None
    drawn = chat_log.look_up(request.app, request.chat_id, request.quoted.message_id)
    return drawn if drawn and drawn.buttons == request.quoted.buttons else None


def _part(request: Request, quoted: Drawn | None, last: Drawn | None) -> MessagePart:
    if request.command or request.sender is not None:
        answering = None
    elif request.quoted:
        answering = quoted.on_reply if quoted else None
    else:
        answering = last.on_reply if last and last.asked and not request.edited_at else None
    return MessagePart(
        request.chat_id,
        request.message_id,
        request.sent_at,
        request.key,
        request.text,
        request.command,
        answering,
        request.sender,
        request.album,
    )


def _whole(request: Request, parts: Sequence[MessagePart]) -> Request:
    """In a forwarded exchange, what others than its sender said carries their names."""
    senders = [part.sender for part in parts if part.sender is not None]
    sender = min(senders, key=lambda name: name == request.user_name, default=None)
    texts = (
        part.text if part.sender == sender else f"{part.sender or request.user_name}: {part.text}"
        for part in parts
        if part.text
    )
    command = next((part.command for part in parts if part.command), None)
    return replace(request, key=parts[0].key, text="\n".join(texts), command=command, sender=sender)


def _take(request: Request, answering: str | None) -> Reply:
    if request.command:
        return _obey(request)
    asked = buttons.decode(answering) if answering else None
    if asked is None or type(asked) not in ANSWERS:
        return replies.place(request) if request.text else say(refusals.no_words(None))
    if not request.text:
        return say(refusals.no_words(asked))
    return refusals.or_ask_again(ANSWERS[type(asked)], request, asked)


def _obey(request: Request) -> Reply:
    handler = COMMANDS.get(request.command or "")
    return handler(request) if handler else say(refusals.unknown_command())


def _shown(reply: Reply, request: Request, last: Drawn | None) -> Reply:
    """It says what was left out, and takes the place of the answer to an earlier part."""
    if not reply.send:
        return reply
    reply = replace(reply, input_key=request.key)
    first, *rest = reply.send
    first = with_remark(first, refusals.remarks(request))
    if last and last.input_key == request.key and last.is_editable and not request.edited_at:
        return replace(reply, edit=first, edit_id=last.message_id, send=rest)
    return replace(reply, send=[first, *rest])
