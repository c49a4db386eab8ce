"""Reads the parts of a call, and refuses what Telegram would refuse in Telegram's words."""

import json
import re
import struct
from html import escape
from typing import Any, NamedTuple

from cli.demo.fake_telegram import markup
from cli.demo.fake_telegram.model import BadRequestError, Call, ChatButton, Json, Keyboard, Upload

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_RAW_BYTES = 32768
MAX_TOAST = 200
MAX_BUTTON_DATA_BYTES = 64
MAX_COPY = 256
MAX_BUTTONS_IN_ROW = 12
MAX_BUTTONS = 300
MAX_COMMANDS = 100
MAX_COMMAND_DESCRIPTION = 256
MAX_PHOTO_BYTES = 10 * 2**20
MAX_PHOTO_SIDES = 10_000
MAX_PHOTO_RATIO = 20
MAX_UPLOAD_BYTES = 50 * 2**20

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_SIZE = struct.Struct(">16xII")
_COMMAND_NAME = re.compile(r"[a-z0-9_]{1,32}")
# Control characters become spaces. CR, line separators and direction overrides vanish.
_CLEANING = {code: " " for code in range(32) if chr(code) != "\n"} | dict.fromkeys(
    [ord("\r"), *range(0x2028, 0x202F)], ""
)


class Body(NamedTuple):
    html: str
    text: str


def length(text: str) -> int:
    """UTF-16 units: the stricter of the two counts that Telegram is reported to use."""
    return len(text.encode("utf-16-le")) // 2


def integer(call: Call, name: str, default: int = 0) -> int:
    try:
        return int(call.params.get(name, default))
    except ValueError:
        raise BadRequestError(f"invalid {name} specified") from None


def nested(call: Call, name: str, shape: type[list[Any] | Json]) -> Any:
    """A JSON parameter, empty if it was left out."""
    try:
        value = json.loads(call.params[name]) if name in call.params else shape()
    except ValueError:
        value = None
    if not isinstance(value, shape):
        raise BadRequestError(f"can't parse {name} JSON object")
    return value


def text(call: Call, too_long: str = "message is too long") -> Body:
    if not call.params.get("text"):
        raise BadRequestError("message text is empty")
    body = _body(call, "text")
    if not body.text:
        raise BadRequestError("text must be non-empty")
    if length(body.text) > MAX_TEXT:
        raise BadRequestError(too_long)
    return body


def caption(call: Call) -> Body:
    body = _body(call, "caption")
    if length(body.text) > MAX_CAPTION:
        raise BadRequestError("message caption is too long")
    return body


def toast(call: Call) -> str:
    words = call.params.get("text", "")
    if length(words) > MAX_TOAST:
        raise BadRequestError("MESSAGE_TOO_LONG")
    return words


def keyboard(reply_markup: Json) -> Keyboard:
    """The buttons that a user would see. Telegram drops the surplus without an error."""
    rows = []
    room = MAX_BUTTONS
    for row in reply_markup.get("inline_keyboard", ()):
        if kept := tuple(map(_button, row))[: min(room, MAX_BUTTONS_IN_ROW)]:
            rows.append(kept)
            room -= len(kept)
    return tuple(rows)


def commands(call: Call) -> dict[str, str]:
    menu = {item["command"]: item["description"] for item in nested(call, "commands", list)}
    if len(menu) > MAX_COMMANDS:
        raise BadRequestError("BOT_COMMANDS_TOO_MUCH")
    for name, description in menu.items():
        if not _COMMAND_NAME.fullmatch(name):
            raise BadRequestError("BOT_COMMAND_INVALID")
        if not 0 < len(description) <= MAX_COMMAND_DESCRIPTION:
            raise BadRequestError("BOT_COMMAND_DESCRIPTION_INVALID")
    return menu


def upload(call: Call, name: str) -> Upload:
    if name not in call.files:
        raise BadRequestError(f"there is no {name} in the request")
    if not call.files[name].content:
        raise BadRequestError("file must be non-empty")
    return call.files[name]


def photo(call: Call) -> Upload:
    """The attached picture. The fake reads only PNG, which is what the bot draws."""
    picture = upload(call, "photo")
    if len(picture.content) > MAX_PHOTO_BYTES:
        raise BadRequestError("file is too big for a photo")
    short, long = sorted(photo_size(picture.content))
    if not short or short + long > MAX_PHOTO_SIDES or long > short * MAX_PHOTO_RATIO:
        raise BadRequestError("PHOTO_INVALID_DIMENSIONS")
    return picture


def photo_size(png: bytes) -> tuple[int, int]:
    if not png.startswith(_PNG_SIGNATURE) or len(png) < _PNG_SIZE.size:
        raise BadRequestError("IMAGE_PROCESS_FAILED")
    width, height = _PNG_SIZE.unpack_from(png)
    return width, height


def _body(call: Call, name: str) -> Body:
    raw = call.params.get(name, "")
    if len(raw.encode()) > MAX_RAW_BYTES:
        raise BadRequestError("text is too long")
    mode = call.params.get("parse_mode", "").lower()
    if mode not in ("", "html"):
        raise BadRequestError("unsupported parse_mode")
    html = raw if mode else escape(raw, quote=False)
    visible = markup.visible_text(markup.parse(html))
    return Body(html.translate(_CLEANING).strip(), visible.translate(_CLEANING).strip())


def _button(fields: Json) -> ChatButton:
    if not fields.get("text"):
        raise BadRequestError("can't parse inline keyboard button: button text is empty")
    if not any(value for key, value in fields.items() if key not in ("text", "style")):
        raise BadRequestError("text buttons are unallowed in the inline keyboard")
    if len(fields.get("callback_data", "").encode()) > MAX_BUTTON_DATA_BYTES:
        raise BadRequestError("BUTTON_DATA_INVALID")
    if fields.get("style") not in (None, "success", "danger", "primary"):
        raise BadRequestError("can't parse inline keyboard button: invalid button style specified")
    copies = fields.get("copy_text", {}).get("text")
    if "copy_text" in fields and not 0 < length(copies or "") <= MAX_COPY:
        raise BadRequestError("BUTTON_COPY_TEXT_INVALID")
    return ChatButton(
        fields["text"], fields.get("callback_data"), fields.get("style"), fields.get("url"), copies
    )
