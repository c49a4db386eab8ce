"""A person who has an agent draft messages, and sends them from a mailbox."""

import mailbox
from dataclasses import replace
from datetime import timedelta

from pydantic import SecretStr

from core.entries import queries
from core.mail.sync import sync
from core.surfaces import Surface
from tests.support.entries import add
from tests.support.mail_messages import sent
from tests.support.mail_server import PASSWORD

SUBJECT = "A short pilot"
TEMPLATE = (
    "Hi {name},\n\nI saw that {firm} is opening a second warehouse. We cut picking errors by a"
    " third. Would you have 20 minutes on Thursday to talk about a pilot?\n\nBest regards,\nAlex"
)


class Maildir:
    def __init__(self, path):
        self.url, self._box = str(path), mailbox.Maildir(path)

    def add(self, folder, message):
        (self._box if folder == "INBOX" else self._box.add_folder(folder)).add(message)


class Desk:
    """`box` is a Maildir or a MailServer."""

    def __init__(self, app, box, **settings):
        connected = {"mail_url": box.url, "mail_password": SecretStr(PASSWORD)} | settings
        self.app = replace(app, settings=app.settings.model_copy(update=connected))
        self.box = box

    def ago(self, days):
        return self.app.now() - timedelta(days=days)

    def draft(self, name="Dana", firm="Acme", days_ago=10, text=TEMPLATE, **fields):
        usual = {
            "request": f"Draft a cold email to {name} at {firm}.",
            "recipient": name,
            "surface": Surface.OUTREACH,
        }
        output = f"Subject: {SUBJECT}\n\n{text.format(name=name, firm=firm)}"
        return add(self.app, output, days_ago=days_ago, **usual | fields)

    def send(self, name="Dana", firm="Acme", days_ago=9.9, text=TEMPLATE, to=None, folder="Sent"):
        to = to or f"{name} Example <{name.lower()}@{firm.lower()}.example>"
        message = sent(to, SUBJECT, text.format(name=name, firm=firm), self.ago(days_ago))
        self.box.add(folder, message)
        return message

    def write(self, name="Dana", firm="Acme", days_ago=10, **fields):
        """Drafted, and sent a little later."""
        self.draft(name, firm, days_ago, **fields)
        return self.send(name, firm, days_ago - 0.1)

    def sync(self):
        return sync(self.app)

    def entries(self):
        return list(queries.every(self.app))

    def mail(self):
        """Of each entry, after a sync."""
        self.sync()
        return [entry.mail for entry in sorted(self.entries(), key=lambda entry: entry.id)]

    def states(self):
        return [mail.state for mail in self.mail()]
