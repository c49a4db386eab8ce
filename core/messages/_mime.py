"""A message in the format of an `.eml` file."""

from email import message_from_bytes, policy

from core.messages._letters import as_message
from core.messages._lines import read_lines
from core.messages._records import as_text, enveloped
from core.messages.model import Message


def in_mime(content: bytes) -> Message | None:
    """None if it has no headers, or no text that can be read."""
    mail = message_from_bytes(content, policy=policy.default)
    part = mail.get_body(("plain", "html"))
    if part is None or not (mail["to"] or mail["subject"]):
        return None
    payload = part.get_payload(decode=True)
    try:
        text = (
            payload.decode(part.get_content_charset("utf-8")) if isinstance(payload, bytes) else ""
        )
    except (LookupError, UnicodeError):
        return None
    message = as_message(read_lines(as_text(text)))
    return enveloped(message, str(mail["subject"] or ""), [str(mail["to"] or "")])
