"""Messages that come as fields: a tool's arguments, a mail merge's rows or an `.eml` file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from core.drafts.find.letters import as_message
from core.drafts.find.lines import read_lines
from core.drafts.find.prediction import take_predictions, with_predictions
from core.drafts.model import Message
from core.drafts.people import addressed
from core.drafts.words import Terms, words

_GAPS = {  # What follows an element, in plain text.
    "blockquote, div, h1, h2, h3, h4, hr, ol, p, table, ul": "\n\n",
    "br, li, tr": "\n",
    "td, th": " ",
}
_BODY = Terms("""
    body text content html markdown message messages msg comment commentary caption status tweet
    tweets thread post posts draft copy dm note email mail cuerpo mensaje texto mensagem corpo corps
    texte nachricht inhalt текст сообщение письмо 正文 内容 本文
""")
_TO = Terms("""
    to recipient* email* e_mail mail address name contact prospect lead person phone chat channel
    username handle user profile para nombre nome nom correo destinat* an empfanger vorname кому имя
    收件人 姓名 邮箱 宛先 名前 氏名
""")
_NOT_TO = Terms(
    "from sender cc bcc reply_to replyto company file attachment* template campaign list"
)
_OWN = Terms("user account owner mailbox my")  # With an address, these say who is sending.
_SUBJECT = Terms("subject s title asunto assunto objet betreff тема 主题 件名")
_NOT_BODY = Terms("id ids type url format attachment* subject title summary description path")
_HTML = re.compile(r"</(p|div|html|body|td|li)>|<br\s*/?>", re.IGNORECASE)
_SHORTEST_CELL = 40  # Characters. A column of shorter texts holds remarks, not messages.

Field = tuple[str, str]  # Its name, with those of the fields around it, and its text.


def in_rows(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[Message]:
    """Nothing unless a column holds messages."""
    found = (in_fields(list(zip(header, row, strict=False)), _SHORTEST_CELL) for row in rows)
    messages = [message for message in found if message]
    is_merge = any(message.is_letter for message in messages) or any(
        _BODY.found_in(name) and not words(name)[0].startswith(("note", "status", "comment"))
        for name in header
    )
    return messages if is_merge else []


def in_fields(fields: Sequence[Field], shortest: int = 1) -> Message | None:
    """The body is the field that is named so, or else one that reads as a letter."""
    prose = [(name, text) for name, text in fields if len(text) >= shortest and _is_prose(text)]
    named = [text for name, text in prose if _names_a_body(name)]
    plain = [text for text in named if not _HTML.search(text)]
    if not (body := max(plain or named or [text for _, text in prose], key=len, default="")):
        return None
    text, predictions = take_predictions(as_text(body))
    message = as_message(read_lines(text))
    if not named and not message.is_letter:
        return None
    others = [(name, text.strip()) for name, text in fields if text != body]
    subject = next((text for name, text in others if _SUBJECT.found_in(name)), "")
    return with_predictions([enveloped(message, subject, _recipients(others))], predictions)[0]


def enveloped(message: Message, subject: str, recipients: Sequence[str]) -> Message:
    """With the subject and the recipients that came apart from its text."""
    names, addresses = zip(*map(addressed, ["", *recipients]), strict=True)
    heading = f"Subject: {subject}\n\n" if subject and not message.subject else ""
    return message._replace(
        text=heading + message.text,
        name=message.name or next(filter(None, names), ""),
        address=", ".join(dict.fromkeys(filter(None, addresses))) or message.address,
        subject=message.subject or subject,
        is_letter=message.is_letter or bool(subject and any(addresses)),
        line=-1,
    )


def fields_of(value: object, name: str = "", depth: int = 8) -> Iterator[Field]:
    """Every text in a JSON value. Texts in a list under a body's name are a thread."""
    match value:
        case str():
            yield name, value
        case [str(), *_] if _names_a_body(name) and all(map(_is_prose, value)):
            yield name, "\n\n".join(map(str, value))
        case list() if depth:
            for item in value:
                yield from fields_of(item, name, depth - 1)
        case Mapping() if depth:
            for key, item in value.items():
                yield from fields_of(item, f"{name}.{spaced(str(key))}", depth - 1)


def spaced(identifier: str) -> str:
    """`toRecipients` as words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", identifier)


def as_text(body: str) -> str:
    if not _HTML.search(body):
        return body.strip()
    from selectolax.lexbor import LexborHTMLParser  # Slow to load.

    page = LexborHTMLParser(" ".join(body.split()))
    page.strip_tags(["head", "script", "style"])
    for selector, gap in _GAPS.items():
        for node in page.css(selector):
            node.insert_after(gap)
    lines = (line.strip() for line in page.text().splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _recipients(fields: Sequence[Field]) -> list[str]:
    """A handle or a number is a name like any other: two that differ are two people."""
    found = [(name, text) for name, text in fields if _names_a_recipient(name, text)]
    short = [(name, text) for name, text in found if "@" in text or len(text.split()) <= 4]
    explicit = [
        text for name, text in short if {"to", "recipient", "recipients"} & set(words(name))
    ]
    return explicit or [text for _, text in short]


def _names_a_recipient(name: str, text: str) -> bool:
    is_an_address = bool(addressed(text)[1]) and " " not in text
    if name == ".args":  # Of a shell command, which gives them no names.
        return is_an_address
    is_own = is_an_address and _OWN.found_in(name)
    return _TO.found_in(name) and not (is_own or _NOT_TO.found_in(name) or _SUBJECT.found_in(name))


def _names_a_body(name: str) -> bool:
    return _BODY.found_in(name) and not _NOT_BODY.found_in(name.rpartition(".")[2])


def _is_prose(text: object) -> bool:
    return isinstance(text, str) and (text.count(" ") > 2 or (len(text) > 9 and not text.isascii()))


def in_mime(content: bytes) -> Message | None:
    """None if it has no headers, or no text that can be read."""
    from email import message_from_bytes, policy  # Slow to load.

    mail = message_from_bytes(content, policy=policy.default)
    part = mail.get_body(("plain", "html"))
    if part is None or not (mail["to"] or mail["subject"]):
        return None
    part.set_param("charset", part.get_content_charset("utf-8"))  # An agent leaves it unsaid.
    try:
        text = part.get_content()
    except LookupError:  # An unknown character set.
        return None
    message = as_message(read_lines(as_text(text)))
    return enveloped(message, str(mail["subject"] or ""), [str(mail["to"] or "")])
