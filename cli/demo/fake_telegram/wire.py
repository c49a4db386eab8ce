"""The Bot API's formats: requests as they arrive, and objects as they are answered."""

import email.parser
import email.policy
import re
from typing import cast
from urllib.parse import parse_qsl

from cli.demo.fake_telegram import limits
from cli.demo.fake_telegram.model import (
    ANONYMOUS_ADMIN,
    BOT_ID,
    BOT_USERNAME,
    BadRequestError,
    Call,
    ChatButton,
    ChatMessage,
    Fault,
    Json,
    Upload,
)

_COMMAND = re.compile(r"/\w{1,64}(@\w+)?", re.ASCII)


def read_call(method: str, content_type: str, body: bytes) -> Call:
    try:
        if content_type.startswith("multipart/form-data"):
            return _read_multipart(method, content_type, body)
        return Call(method, dict(parse_qsl(body.decode(), keep_blank_values=True, errors="strict")))
    except UnicodeDecodeError:
        raise BadRequestError("strings must be encoded in UTF-8") from None


def error(fault: Fault) -> Json:
    parameters = _present(retry_after=fault.retry_after, migrate_to_chat_id=fault.migrate_to)
    return _present(
        ok=False,
        error_code=fault.status,
        description=fault.description,
        parameters=parameters or None,
    )


def user(user_id: int) -> Json:
    if user_id == BOT_ID:
        return _present(id=BOT_ID, is_bot=True, first_name="Outcome Review", username=BOT_USERNAME)
    if user_id == ANONYMOUS_ADMIN:
        return {"id": user_id, "is_bot": True, "first_name": "Group"}
    return {"id": user_id, "is_bot": False, "first_name": f"User {user_id}"}


def chat(chat_id: int) -> Json:
    if chat_id < 0:
        return {"id": chat_id, "type": "supergroup", "title": f"Group {-chat_id}"}
    return {"id": chat_id, "type": "private", "first_name": f"User {chat_id}"}


def message(shown: ChatMessage, quoted: ChatMessage | None = None) -> Json:
    rows = [[_button(button) for button in row] for row in shown.buttons]
    envelope = _present(
        message_id=shown.id,
        date=shown.date,
        edit_date=shown.edit_date,
        chat=chat(shown.chat_id),
        reply_markup={"inline_keyboard": rows} if rows else None,
        reply_to_message=message(quoted) if quoted else _topic_creation(shown),
        message_thread_id=shown.topic,
        is_topic_message=True if shown.topic else None,
        sender_chat=chat(shown.chat_id) if shown.sender == ANONYMOUS_ADMIN else None,
        forward_origin=_origin(shown),
        media_group_id=shown.album,
    )
    return envelope | {"from": user(shown.sender)} | _content(shown)


def _topic_creation(shown: ChatMessage) -> Json | None:
    """In a topic, a message that replies to nothing is delivered as a reply to this."""
    if shown.topic is None:
        return None
    created = {"name": f"Topic {shown.topic}", "icon_color": 0}
    envelope = {"message_id": shown.topic, "date": shown.date, "chat": chat(shown.chat_id)}
    return envelope | {"from": user(BOT_ID), "forum_topic_created": created}


def _origin(shown: ChatMessage) -> Json | None:
    if shown.forwarded_from is None:
        return None
    return {"type": "hidden_user", "sender_user_name": shown.forwarded_from, "date": shown.date}


def _content(shown: ChatMessage) -> Json:
    file = {"file_id": f"file-{shown.id}", "file_unique_id": str(shown.id)}
    caption = _present(caption=shown.text or None, caption_entities=_entities(shown))
    match shown.kind:
        case "text":
            return _present(text=shown.text, entities=_entities(shown))
        case "photo":
            width, height = limits.photo_size(shown.file) if shown.file else (512, 512)
            return caption | {"photo": [file | {"width": width, "height": height}]}
        case "document":
            return caption | {"document": file | {"file_name": shown.file_name}}
        case "sticker":
            still = {"type": "regular", "is_animated": False, "is_video": False}
            return {"sticker": file | still | {"width": 512, "height": 512}}
        case "voice":
            return caption | {"voice": file | {"duration": 3}}


def _entities(shown: ChatMessage) -> list[Json] | None:
    def span(kind: str, word: str) -> Json:
        before = shown.text.partition(word)[0]
        return {"type": kind, "offset": limits.length(before), "length": limits.length(word)}

    links = [span("text_link", word) | {"url": url} for word, url in shown.links]
    command = _COMMAND.match(shown.text)
    return [span("bot_command", command[0]), *links] if command else links or None


def _button(button: ChatButton) -> Json:
    return _present(
        text=button.text,
        callback_data=button.data,
        style=button.style,
        url=button.url,
        copy_text=button.copies and {"text": button.copies},
    )


def _present(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _read_multipart(method: str, content_type: str, body: bytes) -> Call:
    head = f"Content-Type: {content_type}\r\n\r\n".encode()
    form = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(head + body)
    params, files = {}, {}
    for part in form.iter_parts():
        name = str(part.get_param("name", header="content-disposition"))
        content = cast(bytes, part.get_payload(decode=True))
        if file_name := part.get_filename():
            files[name] = Upload(file_name, content)
        else:
            params[name] = content.decode()
    return Call(method, params, files)
