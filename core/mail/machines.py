"""Telling what a person wrote from what a machine sent. The order of the tests matters:
a failure notice often calls itself an auto-reply, and a read receipt comes from the real person.
"""

import logging
import re
from email.message import Message
from enum import Enum, auto
from typing import NamedTuple

from flufl.bounce import all_failures

from core.mail.headers import Headers, addresses_in
from core.mail.text import content, own_parts, whole_text

logging.getLogger("flufl.bounce").setLevel(logging.CRITICAL)  # It logs each step that it takes.

_DAEMON = re.compile(r"mail(?:er)?[-_ .]?daemon|post_?master|mail delivery|<>", re.IGNORECASE)
_FAILED = re.compile(
    r"(?:undeliver\w+|unzustellbar|non remis|returned mail|failure notice|delivery (?:has )?fail"
    r"|delivery status notification|mail delivery fail|message delivery fail)",
    re.IGNORECASE,
)
_DELAYED = re.compile(
    r"\(delay\)|\bdelayed\b|^warning\b|warning (?:message )?only|only a (?:temporary|warning)"
    r"|(?:not need|no need) to resend|will (?:be retried|retry|keep trying|continue)",
    re.IGNORECASE,
)
_AWAY = re.compile(
    r"(?:auto(?:matic|mated)?[- ]?(?:reply|response)|out of (?:the )?office|abwesenheitsnotiz"
    r"|automatische antwort|automatisch antwoord|réponse automatique|respuesta automática"
    r"|resposta automática|risposta automatica|автоответ|автоматический ответ|自动回复|自動応答"
    r"|자동 ?회신)(?: auto[- ]?reply)?\s*(?:[:：(\]-]|re:|$)",
    re.IGNORECASE,
)
_REPORT_FIELD = re.compile(
    r"^(action|(?:final|original)-recipient) *:(.*)", re.IGNORECASE | re.MULTILINE
)
_FAILING = ("failed", "expired")
_ATTENDANCE = re.compile(r"PARTSTAT=(ACCEPTED|DECLINED|TENTATIVE)", re.IGNORECASE)
_CALENDAR_WORDS = {"ACCEPTED": "Accepted", "DECLINED": "Declined", "TENTATIVE": "Maybe"}
_NOTICE_OPENING = 700  # Characters. The returned message follows, and may hold any words.


class Sender(Enum):
    PERSON = auto()
    CALENDAR = auto()  # A person's answer to an invitation.
    FAILURE_NOTICE = auto()
    OTHER_NOTICE = auto()  # Of a delay, a delivery, a complaint, or that it was read.
    AUTO_REPLY = auto()
    BULK = auto()  # People also answer through a group's address.


class Provenance(NamedTuple):
    sender: Sender
    failed: frozenset[str] = frozenset()  # The addresses that a failure notice names.
    remark: str = ""  # What a calendar's answer says.


def may_be_a_notice(headers: Headers) -> bool:
    return _is_from_a_server(headers) or "multipart/report" in headers["content-type"].lower()


def provenance(headers: Headers, message: Message) -> Provenance:
    parts = {part.get_content_type(): part for part in own_parts(message)}
    status = parts.get("message/delivery-status") or parts.get("message/global-delivery-status")
    if status and (report := _delivery_report(status)):
        return report
    if parts.keys() & {"message/disposition-notification", "message/feedback-report"}:
        return Provenance(Sender.OTHER_NOTICE)
    if (status or _is_from_a_server(headers)) and (notice := _plain_notice(headers, message)):
        return notice
    if (calendar := parts.get("text/calendar")) and (answer := _attendance(content(calendar))):
        return Provenance(Sender.CALENDAR, remark=answer)
    if _is_automatic(headers, message):
        return Provenance(Sender.AUTO_REPLY)
    is_bulk = "list-id" in message or _field(message, "precedence") in {"bulk", "list", "junk"}
    return Provenance(Sender.BULK if is_bulk else Sender.PERSON)


def _is_from_a_server(headers: Headers) -> bool:
    return (
        "x-failed-recipients" in headers
        or "x-ms-exchange-message-is-ndr" in headers
        or bool(_DAEMON.search(headers["from"]) or _FAILED.match(headers.subject))
    )


def _delivery_report(status: Message) -> Provenance | None:
    """RFC 3464 names each recipient, and then the action. Only `failed` is a bounce."""
    failed, named, actions = [], [], []
    for name, value in _REPORT_FIELD.findall(status.as_string()):
        if name.lower() != "action":
            named += addresses_in(value)
            continue
        actions.append(value.strip().lower())
        failed += named if actions[-1].startswith(_FAILING) else []
        named = []
    if any(action.startswith(_FAILING) for action in actions):
        return Provenance(Sender.FAILURE_NOTICE, frozenset(failed))
    return Provenance(Sender.OTHER_NOTICE) if actions else None


def _plain_notice(headers: Headers, message: Message) -> Provenance | None:
    """None for a postmaster who answers in person."""
    failed = addresses_in(headers["x-failed-recipients"]) or _failures_in(message)
    is_answer = headers.parents and headers.is_answer
    if is_answer and headers.sender and not (failed or _is_automatic(headers, message)):
        return None
    if _DELAYED.search(f"{headers.subject}\n{whole_text(message)[:_NOTICE_OPENING]}"):
        return Provenance(Sender.OTHER_NOTICE)
    return Provenance(Sender.FAILURE_NOTICE, frozenset(failed))


def _failures_in(message: Message) -> list[str]:
    try:
        temporary, permanent = all_failures(message)
    except (AttributeError, LookupError, TypeError, ValueError):  # A detector tripped over it.
        return []
    return addresses_in(b" ".join(permanent or temporary).decode(errors="replace"))


def _attendance(calendar: str) -> str:
    unfolded = re.sub(r"\r?\n[ \t]", "", calendar)
    answer = _ATTENDANCE.search(unfolded) if "METHOD:REPLY" in unfolded.upper() else None
    return f"{_CALENDAR_WORDS[answer[1].upper()]} (answer to your invitation)" if answer else ""


def _is_automatic(headers: Headers, message: Message) -> bool:
    """Exchange puts X-Auto-Response-Suppress on people's mail too, so alone it says nothing."""
    by_rule = "x-ms-exchange-inbox-rules-loop" in message
    return (
        _field(message, "auto-submitted") not in {"", "no"}
        or _field(message, "precedence") == "auto_reply"
        or any(name in message for name in ("x-autoreply", "x-autorespond"))
        or (by_rule and _field(message, "x-auto-response-suppress") == "all")
        or bool(_AWAY.match(headers.subject.lstrip("[")))
    )


def _field(message: Message, name: str) -> str:
    return str(message.get(name, "")).strip().lower()
