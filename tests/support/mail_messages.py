"""Mail as people and servers write it."""

from datetime import datetime
from email import message_from_string, policy
from email.message import EmailMessage as Mail
from email.utils import make_msgid, parseaddr

USER = "me@example.com"
ME, DAEMON = f"Alex Owner <{USER}>", "Mail Delivery Subsystem <mailer-daemon@example.com>"
AUTO = {"Auto-Submitted": "auto-replied"}


def letter(by: str, to: str, subject: str, body: str, when: datetime, **more: str) -> Mail:
    message = Mail()
    headers = {"From": by, "To": to, "Subject": subject, "Date": when.astimezone(when.tzinfo)}
    headers["Message-ID"] = make_msgid(domain=parseaddr(by)[1].partition("@")[2])
    for name, value in (headers | more).items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    message.policy = policy.default.clone(max_line_length=998)  # Python's folding loses spaces.
    return message


def _thread(old: Mail) -> dict[str, str]:
    chain = f"{old.get('References', '')} {old['Message-ID']}".strip()
    return {"In-Reply-To": old["Message-ID"], "References": chain}


def sent(to: str, subject: str, body: str, when: datetime) -> Mail:
    return letter(ME, to, subject, body, when)


def reply(
    to_message: Mail, body: str, when: datetime, sender: str | None = None, threaded: bool = True
) -> Mail:
    """From the first recipient, or `sender`. Unthreaded, only the subject and the quote tie it."""
    old, day = to_message, to_message["Date"].datetime
    body += f"\n\nOn {day:%a, %b %-d, %Y at %-I:%M\u202f%p} {old['From']} wrote:\n\n"
    lines = old.get_body(("plain",)).get_content().splitlines()
    body += "\n".join(f">{line}" if line[:1] in ("", ">") else f"> {line}" for line in lines)
    subject, more = "Re: " + old["Subject"].removeprefix("Re: "), _thread(old) if threaded else {}
    return letter(sender or str(old["To"].addresses[0]), old["From"], subject, body, when, **more)


def follow_up(to_message: Mail, body: str, when: datetime, threaded: bool = True) -> Mail:
    """The owner writes again, after their own message or after an answer."""
    message = reply(to_message, body, when, ME, threaded)
    if to_message["From"] == ME:
        message.replace_header("To", to_message["To"])
    return message


def bounce(to_message: Mail, when: datetime, status: str = "5.1.1") -> Mail:
    """RFC 3464, for the first recipient. A 4.x.x status makes it a mere notice of delay."""
    who = to_message["To"].addresses[0].addr_spec
    action, word = ("delayed", "Delay") if status[0] == "4" else ("failed", "Failure")
    subject, text = f"Delivery Status Notification ({word})", f"Delivery to {who} {action}."
    message = letter(DAEMON, ME, subject, text, when, Return_Path="<>", **AUTO)
    report = "Content-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example.com\n\n"
    report += f"Final-Recipient: rfc822; {who}\nAction: {action}\nStatus: {status}\n"
    message.add_attachment(to_message)
    message.get_payload().insert(1, message_from_string(report, policy=policy.default))
    message.replace_header("Content-Type", "multipart/report; report-type=delivery-status")
    return message


def away(to_message: Mail, when: datetime, body: str = "I am away until Monday.") -> Mail:
    """RFC 3834. It threads like a real answer; delete Auto-Submitted for a careless server."""
    who, subject = str(to_message["To"].addresses[0]), f"Automatic reply: {to_message['Subject']}"
    return letter(who, ME, subject, body, when, **_thread(to_message), **AUTO)


def newsletter(subject: str, body: str, when: datetime, sender: str = "news@example.org") -> Mail:
    more = {"List-Id": "<news.example.org>", "List-Unsubscribe": "<mailto:leave@example.org>"}
    return letter(sender, ME, subject, body, when, Precedence="bulk", **more)
