"""The Bot API's methods. Each runs under the state's lock and returns the call's result."""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from cli.demo.fake_telegram import limits, wire
from cli.demo.fake_telegram.model import (
    BOT_ID,
    ApiError,
    BadRequestError,
    BotState,
    Call,
    ChatMessage,
    Fault,
    Json,
    Kind,
    Upload,
)

MAX_POLL_SECONDS = 50
MAX_UPDATES = 100

UNAUTHORIZED = Fault(401, "Unauthorized")
_WEBHOOK_ACTIVE = Fault(
    409,
    "Conflict: can't use getUpdates method while webhook is active; "
    "use deleteWebhook to delete the webhook first",
)
_OTHER_POLLER = Fault(
    409,
    "Conflict: terminated by other getUpdates request; "
    "make sure that only one bot instance is running",
)
_NO_SUCH_TOPIC = Fault(400, "Bad Request: message thread not found")
_NOT_MODIFIED = Fault(
    400,
    "Bad Request: message is not modified: specified new message content and reply markup "
    "are exactly the same as a current content and reply markup of the message",
)


def get_me(state: BotState, call: Call) -> Json:
    return wire.user(BOT_ID)


def get_updates(state: BotState, call: Call) -> list[Json]:
    if state.webhook:
        raise ApiError(_WEBHOOK_ACTIVE)
    if "allowed_updates" in call.params:
        state.allowed_updates = limits.nested(call, "allowed_updates", list)
    offset = limits.integer(call, "offset")
    if offset < 0:
        state.updates = state.updates[offset:]
    else:
        state.updates = [update for update in state.updates if update["update_id"] >= offset]
    _hold_poll(state, call)
    return state.updates[: min(max(limits.integer(call, "limit", MAX_UPDATES), 1), MAX_UPDATES)]


def set_webhook(state: BotState, call: Call) -> bool:
    """Only blocks polling: nothing is ever sent to the address."""
    state.webhook = call.params.get("url", "")
    if _flag(call, "drop_pending_updates"):
        state.updates.clear()
    return True


def get_webhook_info(state: BotState, call: Call) -> Json:
    return {
        "url": state.webhook,
        "has_custom_certificate": False,
        "pending_update_count": len(state.updates),
    } | state.webhook_error


def set_my_commands(state: BotState, call: Call) -> bool:
    state.commands = limits.commands(call)
    return True


def send_message(state: BotState, call: Call) -> Json:
    return _send(state, call, "text", limits.text(call))


def send_photo(state: BotState, call: Call) -> Json:
    return _send(state, call, "photo", limits.caption(call), limits.photo(call))


def send_document(state: BotState, call: Call) -> Json:
    return _send(state, call, "document", limits.caption(call), limits.upload(call, "document"))


def edit_message_text(state: BotState, call: Call) -> Json:
    chat_id = _known_chat(state, call)
    old = state.messages.get(limits.integer(call, "message_id"))
    if old is None or old.chat_id != chat_id:
        raise BadRequestError("message to edit not found")
    if not old.from_bot or old.force_reply:
        raise BadRequestError("message can't be edited")
    if old.kind != "text":
        raise BadRequestError("there is no text in the message to edit")
    html, text = limits.text(call, too_long="MESSAGE_TOO_LONG")
    buttons = limits.keyboard(limits.nested(call, "reply_markup", dict))
    new = replace(old, html=html, text=text, buttons=buttons)
    if new == old:
        raise ApiError(_NOT_MODIFIED)
    state.messages[old.id] = replace(new, edit_date=int(time.time()))
    return wire.message(state.messages[old.id])


def answer_callback_query(state: BotState, call: Call) -> bool:
    query_id = call.params.get("callback_query_id", "")
    if query_id not in state.open_queries:
        raise BadRequestError(
            "query is too old and response timeout expired or query ID is invalid"
        )
    state.answers[query_id] = limits.toast(call)
    state.open_queries.remove(query_id)
    return True


def get_chat(state: BotState, call: Call) -> Json:
    gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "gifts_from_channels")
    return wire.chat(_known_chat(state, call)) | {
        "accent_color_id": 0,
        "max_reaction_count": 11,
        "accepted_gift_types": dict.fromkeys((*gifts, "premium_subscription"), False),
    }


def send_chat_action(state: BotState, call: Call) -> bool:
    state.actions[_known_chat(state, call)] = call.params.get("action", "")
    return True


METHODS: dict[str, Callable[[BotState, Call], object]] = {
    "answerCallbackQuery": answer_callback_query,
    "deleteWebhook": set_webhook,  # The same call without an address.
    "editMessageText": edit_message_text,
    "getChat": get_chat,
    "getMe": get_me,
    "getUpdates": get_updates,
    "getWebhookInfo": get_webhook_info,
    "sendChatAction": send_chat_action,
    "sendDocument": send_document,
    "sendMessage": send_message,
    "sendPhoto": send_photo,
    "setMyCommands": set_my_commands,
    "setWebhook": set_webhook,
}


def _hold_poll(state: BotState, call: Call) -> None:
    """Wait for an update, or for a reason to end the poll early."""
    token = state.token

    def interruption() -> Fault | None:
        if state.token != token:
            return UNAUTHORIZED
        if state.webhook:
            return _WEBHOOK_ACTIVE
        return None if state.poller is call else _OTHER_POLLER

    state.poller = call
    state.announce()
    state.lock.wait_for(
        # A pending fault ends the wait, so that the bot's next poll meets it at once.
        lambda: state.updates or state.closed or state.faults[call.method] or interruption(),
        timeout=min(limits.integer(call, "timeout"), MAX_POLL_SECONDS),
    )
    if fault := interruption():
        raise ApiError(fault)


def _send(
    state: BotState, call: Call, kind: Kind, body: limits.Body, upload: Upload | None = None
) -> Json:
    chat_id = _known_chat(state, call)
    reply_markup = limits.nested(call, "reply_markup", dict)
    quoted = _quoted(state, call, chat_id)
    message = replace(
        state.blank_message(chat_id, BOT_ID),
        kind=kind,
        html=body.html,
        text=body.text,
        buttons=limits.keyboard(reply_markup),
        silent=_flag(call, "disable_notification"),
        force_reply=reply_markup.get("force_reply", False),
        placeholder=reply_markup.get("input_field_placeholder", ""),
        file=upload.content if upload else None,
        file_name=upload.name if upload else None,
        reply_to=quoted.id if quoted else None,
        topic=_topic(state, call, chat_id),
        prompted=_mentioned(body, quoted) if reply_markup.get("selective") else None,
    )
    state.actions.pop(chat_id, None)
    state.messages[message.id] = message
    return wire.message(message, quoted)


def _topic(state: BotState, call: Call, chat_id: int) -> int | None:
    topic = limits.integer(call, "message_thread_id")
    if topic and (chat_id, topic) not in state.topics:
        raise ApiError(_NO_SUCH_TOPIC)
    return topic or None


def _mentioned(body: limits.Body, quoted: ChatMessage | None) -> tuple[int, ...]:
    linked = map(int, re.findall(r'href="tg://user\?id=(\d+)"', body.html))
    return (*linked, quoted.sender) if quoted else tuple(linked)


def _quoted(state: BotState, call: Call, chat_id: int) -> ChatMessage | None:
    reply = limits.nested(call, "reply_parameters", dict)
    quoted = state.messages.get(reply.get("message_id"))
    if quoted and quoted.chat_id == chat_id:
        return quoted
    if reply and not reply.get("allow_sending_without_reply"):
        raise BadRequestError("message to be replied not found")
    return None


def _known_chat(state: BotState, call: Call) -> int:
    chat_id = limits.integer(call, "chat_id")
    if fault := state.closed_chats.get(chat_id):
        raise ApiError(fault)
    if chat_id not in state.chats:
        raise BadRequestError("chat not found")
    return chat_id


def _flag(call: Call, name: str) -> bool:
    return call.params.get(name, "").lower() == "true"
