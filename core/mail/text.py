"""What the writer of a message wrote: its text, without markup, quotes or attachments."""

import re
from collections.abc import Iterable, Iterator
from email.message import Message
from itertools import groupby, takewhile

from selectolax.lexbor import LexborHTMLParser

from core.classifier.cues import is_subject_line
from core.drafts.words import words
from core.mail.headers import decoded

_MOST_CHARS = 40_000
_UNSEEN = "head, script, style"
_HTML_QUOTES = "blockquote, .gmail_quote, .moz-cite-prefix, .yahoo_quoted, div[name=quote]"
_HTML_LINES, _HTML_PARAGRAPHS = "br, div, li, tr", "p, hr, h1, h2, h3, table"
_BREAK = "\u2028"  # Stands for the end of a line while the markup's own white space is removed.

_FROM = (
    "from|von|de|da|van|från|fra|od|lähettäjä|kimden|от(?: кого)?|від"
    "|发件人|寄件者|差出人|보낸 ?사람"
)
_FIELDS = re.compile(
    r"^(?:[ \t*]{0,8}[^\W\d][\w -]{0,20}\*?[:：].*\n(?:[^:\n@]*@[^:\n]*\n)?\n?){3,}", re.MULTILINE
)
_FROM_FIELD = re.compile(rf"^[ \t*]*(?:{_FROM}) ?\*?[:：]", re.IGNORECASE | re.MULTILINE)
_BANNER = re.compile(r"^ ?-{2,20} ?[^\W\d]+(?: [^\W\d]+){0,2} ?-{2,20} *$", re.MULTILINE)
_BANNER_WORDS = re.compile(
    "mess|mensa|nachricht|bericht|wiadomo|сообщен|邮件|メッセージ|메시지", re.IGNORECASE
)
_SIGNATURE = re.compile(r"^-- $", re.MULTILINE)
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|napisa\w+|pisze"
    r"|(?:на)?писал\w?|пишет|написа\w+)\b|写道|寫道|작성",
    re.IGNORECASE,
)
_TIME = re.compile(r"\d:\d\d")
_STAMP = re.compile(r"\d[:.]\d\d|\b(?:19|20)\d\d\b")
_ADDRESSED = re.compile(r"<[^\s<>@]{1,64}@|@[\w.-]{1,200}>")
_FOOTER = re.compile(
    r"(?:[-_=* ]{2,}|(?:sent from|get outlook for) [\w ]{1,40}\.?)?", re.IGNORECASE
)
_ATTRIBUTION_LINES = 3  # Clients wrap a long one.
_FEWEST_KNOWN_WORDS = 8  # Anybody may write a shorter paragraph again.


def whole_text(message: Message) -> str:
    """With its quotes."""
    return _text(message, _UNSEEN)


def own_text(message: Message, known: Iterable[str] = ()) -> str:
    """`known` are the texts of earlier messages, which a client may quote without any mark."""
    return without_quotes(_text(message, f"{_UNSEEN}, {_HTML_QUOTES}"), known)


def without_quotes(text: str, known: Iterable[str] = ()) -> str:
    """An answer that stands below a quote, or between two, is kept."""
    kept: list[str] = []
    for is_quoted, run in groupby(_above_history(text).splitlines(), _is_quoted):
        if is_quoted:
            _drop_attribution(kept)
        kept += [""] if is_quoted else map(str.rstrip, run)
    _drop_attribution(kept)
    paragraphs = re.split(r"\n{2,}", "\n".join(kept))
    earlier = " ".join(words(" ".join(known)))
    lines = "\n\n".join(part for part in paragraphs if not _is_known(part, earlier)).splitlines()
    while lines and _FOOTER.fullmatch(lines[-1].strip()):
        lines.pop()
    return "\n".join(lines).strip()


def own_parts(message: Message) -> Iterator[Message]:
    """Its parts, but not those of a message that it encloses."""
    yield message
    if message.get_content_maintype() == "multipart":
        for part in message.get_payload():
            if isinstance(part, Message):
                yield from own_parts(part)


def content(part: Message) -> str:
    data = part.get_payload(decode=True)
    charset = part.get_content_charset()
    return (
        decoded(data, None if charset == "us-ascii" else charset) if isinstance(data, bytes) else ""
    )


def _text(message: Message, dropped: str) -> str:
    shown = [part for part in own_parts(message) if part.get_content_disposition() != "attachment"]
    for part in shown:
        if part.get_content_type() == "text/plain" and (text := content(part)).strip():
            return _unflowed(text[:_MOST_CHARS], part)
    pages = (content(part) for part in shown if part.get_content_type() == "text/html")
    return _from_html(next(pages, ""), dropped)[:_MOST_CHARS]


def _unflowed(text: str, part: Message) -> str:
    """RFC 3676: a line that ends in a space goes on in the next."""
    if part.get_param("format") != "flowed":
        return text
    joint = "" if part.get_param("delsp") == "yes" else " "
    return re.sub(r"^(?!>|-- \r?$)(.*) \r?\n(?![>\r\n])", rf"\1{joint}", text, flags=re.MULTILINE)


def _from_html(markup: str, dropped: str) -> str:
    page = LexborHTMLParser(markup)
    for node in reversed(page.css(dropped)):  # The innermost first, while it is still in the page.
        node.decompose()
    for node in page.css(_HTML_LINES):
        node.insert_before("\n" + _BREAK * (node.tag == "br" or node.prev is not None))
    for node in page.css(_HTML_PARAGRAPHS):
        node.insert_before(_BREAK * 2)
        node.insert_after(_BREAK * 2)
    lines = (page.body.text() if page.body else "").split(_BREAK)
    text = "\n".join(" ".join(line.split()) for line in lines)
    return re.sub(r"^--$", "-- ", text, flags=re.MULTILINE)


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def _above_history(text: str) -> str:
    """Nothing is the writer's own below a signature, or below a message quoted without marks."""
    text = "\n".join(text.splitlines()) + "\n"
    ends = [_SIGNATURE.search(text), *filter(_is_a_header, _FIELDS.finditer(text))]
    ends += [banner for banner in _BANNER.finditer(text) if _BANNER_WORDS.search(banner[0])]
    text = text[: min((end.start() for end in ends if end), default=len(text))]
    for line in re.finditer(
        r"^(?! {0,9}>)(.{1,300}[:：]) {0,9}\n{1,3}(?![\s>])", text, re.MULTILINE
    ):
        if text[: line.start()].strip() and _STAMP.search(line[1]) and _names_a_writer(line[1]):
            return text[: line.start()]
    return text


def _is_a_header(fields: re.Match[str]) -> bool:
    """Unlike "From: Berlin, To: Paris, Date: 3 May"."""
    is_of_mail = "@" in fields[0] or any(
        map(is_subject_line, fields[0].replace("*", "").splitlines())
    )
    return is_of_mail and bool(_FROM_FIELD.search(fields[0]))


def _names_a_writer(line: str) -> bool:
    return bool(_WROTE.search(line) or _ADDRESSED.search(line))


def _drop_attribution(lines: list[str]) -> None:
    """A closing "On Monday at 9:14, Dana wrote:", in any language."""
    while lines and not lines[-1]:
        lines.pop()
    if not (lines and lines[-1].endswith((":", "："))):
        return
    tail = list(takewhile(bool, reversed(lines[-_ATTRIBUTION_LINES:])))
    dated = next((count for count, line in enumerate(tail, 1) if _STAMP.search(line)), 0)
    named = [count for count, line in enumerate(tail, 1) if _names_a_writer(line)]
    # "Two questions for 2027:" is the writer's own. A client names a time of day, or a person.
    if named or _TIME.search(tail[0]):
        del lines[-max([dated, *named]) :]


def _is_known(paragraph: str, earlier: str) -> bool:
    said = words(paragraph) if earlier else []
    return len(said) >= _FEWEST_KNOWN_WORDS and " ".join(said) in earlier
