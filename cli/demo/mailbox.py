"""The studio's mailbox: a Maildir, which the product reads as it would anyone's."""

import os
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr
from mailbox import Maildir
from pathlib import Path

from cli.demo.samples import SENDER
from core.entries.model import Entry


class SampleMailbox:
    def __init__(self, path: Path) -> None:
        self._path, self._inbox = path, Maildir(path)
        self._sent = self._inbox.add_folder("Sent")

    def send(self, entry: Entry) -> None:
        subject, body = _parts(entry)
        message = _message(SENDER, entry.recipient or "", subject, body, entry.timestamp)
        message["Message-ID"] = _id_of(entry)
        self._sent.add(message)

    def receive_reply(self, entry: Entry, text: str, at: datetime) -> None:
        self._receive(
            _message(entry.recipient or "", SENDER, f"Re: {_parts(entry)[0]}", text, at), entry
        )

    def receive_bounce(self, entry: Entry) -> None:
        _, address = parseaddr(entry.recipient or "")
        text = f"Your message to {address} could not be delivered: there is no such user."
        notice = _message(
            "mailer-daemon@print.example", SENDER, "Undeliverable", text, entry.timestamp
        )
        notice["X-Failed-Recipients"] = address
        self._receive(notice, entry)

    def date(self, now: datetime) -> None:
        """Files take the real time, and the demo's clock runs ahead of that."""
        for path in self._path.rglob("*"):
            os.utime(path, (now.timestamp(), now.timestamp()))

    def _receive(self, message: EmailMessage, answering: Entry) -> None:
        message["Message-ID"] = make_msgid(domain="mail.example")
        message["In-Reply-To"] = _id_of(answering)
        self._inbox.add(message)


def _message(sender: str, to: str, subject: str, body: str, at: datetime) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, to, subject
    message["Date"] = format_datetime(at)
    message.set_content(body)
    return message


def _parts(entry: Entry) -> tuple[str, str]:
    fields, _, body = entry.output.partition("\n\n")
    return fields.rpartition("Subject: ")[2], body


def _id_of(entry: Entry) -> str:
    return f"<{entry.id}@print.example>"
