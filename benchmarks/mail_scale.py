"""A large mailbox on Dovecot: python -m benchmarks.mail_scale [MESSAGES]

The messages span 90 days and five folders, with headers as long as a provider's. One in ten is the
user's, and 500 of those are open entries, of which 50 have a reply. A bare client is IMAPClient,
asking for the same period's headers, or for each folder's status. Times are within one process,
after a pass that warms the server's cache. Memory is the peak of `outcome mail sync`.
"""

import os
import random
import statistics
import sys
import threading
import time
from collections import Counter
from contextlib import closing
from datetime import timedelta
from email.utils import format_datetime
from itertools import product

from imapclient import IMAPClient

from benchmarks.measuring import medians, process_cost, scratch_machine, seconds
from cli.demo.fake_telegram import FakeTelegram
from core.app import App, utc_now
from core.store.tables import evidence, mailboxes
from tests.support.command import OUTCOME
from tests.support.mail_desk import Desk
from tests.support.mail_messages import ME, USER, reply
from tests.support.mail_server import HOST, PASSWORD, MailServer
from tests.support.phone import Phone

ENTRIES = 500
FOLDERS = {"INBOX": 5, "Archive": 3, "Junk": 0.5, "Trash": 0.5, "Sent": 1}
_SOUNDS = ["".join(pair) for pair in product("bdgklmnprstv", "aeiou")]
_ROUTE = "Received: from mx.example.net by mail.example.com with ESMTPS id {0:016x}; {1}\n" * 4
_SIGNATURES = "DKIM-Signature: v=1; a=rsa-sha256; b=" + "Zm9v\n " * 3 + "YmFy" * 150 + "\n"


class Store:
    """Writes straight into Dovecot's Maildir, which is far quicker than APPEND."""

    def __init__(self, server):
        self.url, self._root, self._count = server.url, server.root, 0
        server.flags()  # It creates the folders.

    def add(self, folder, message, at=None):
        at = at or message["Date"].datetime
        self._count += 1
        name = f"{int(at.timestamp())}.{self._count}.test:2,S"
        file = self._root / "home/mail" / folder / ".box/cur" / name
        file.write_bytes(bytes(message))
        os.utime(file, (at.timestamp(),) * 2)


def name(chance, sounds):
    return "".join(chance.choices(_SOUNDS, k=sounds)).title()


def other_mail(store, chance, number):
    """To and from 3,000 people, who share 1,000 first names with those of the entries."""
    for index in range(number):
        at = utc_now() - timedelta(days=chance.uniform(0, 90))
        first, firm = chance.choice(PEOPLE[ENTRIES:])
        them = f"{first} {firm}son <{first.lower()}@{firm.lower()}.example>"
        [folder] = chance.choices(list(FOLDERS), list(FOLDERS.values()))
        by, to = (ME, them) if folder == "Sent" else (them, ME)
        date, subject = format_datetime(at), " ".join(name(chance, 3) for _ in range(4))
        head = f"From: {by}\nTo: {to}\nSubject: Re: {subject}\nDate: {date}\n"
        head += (
            f"Message-ID: <{index}@{firm}>\nIn-Reply-To: <r{index}@a>\nReferences: <r{index}@a>\n"
        )
        route = "" if folder == "Sent" else _ROUTE.format(index, date) + _SIGNATURES * 3
        store.add(folder, f"{route}{head}\nHi {first},\n\n{f'{subject}. ' * 20}\n".encode(), at)


def people(chance):
    firsts = [name(chance, 2) for _ in range(1_000)]
    return [(chance.choice(firsts), name(chance, 4)) for _ in range(ENTRIES + 3_000)]


PEOPLE = people(random.Random(1))


def bare(server, look):
    with IMAPClient(HOST, server.port, ssl=False) as client:
        client.login(USER, PASSWORD)
        client.list_folders()
        for folder in FOLDERS:
            look(client, folder)


def fetch_headers(client, folder):
    client.select_folder(folder, readonly=True)
    uids = client.search(["SINCE", (utc_now() - timedelta(days=95)).date()])
    for start in range(0, len(uids), 500):
        client.fetch(uids[start : start + 500], ["BODY.PEEK[HEADER]"])


def afresh(desk):
    with desk.app.ledger.write() as db:
        db.execute(evidence.delete())
        db.execute(mailboxes.delete())


def first_sync(desk):
    afresh(desk)
    return seconds(desk.sync)


def taps(desk):
    """The time of a tap at rest, and while the bot's process makes a first sync."""
    with FakeTelegram() as telegram:
        phone = Phone(telegram, desk.app).start_bot()
        card = phone.ask("/find #1")

        def tap():
            time.sleep(0.05)
            shown = telegram.current(card)
            return seconds(
                lambda: phone.tap(shown, "Back" if "Back" in str(shown.buttons) else "More")
            )

        at_rest, busy = [tap() for _ in range(20)], []
        afresh(desk)
        (syncing := threading.Thread(target=desk.sync)).start()
        while syncing.is_alive():
            busy.append(tap())
        phone.stop_bot()
    return statistics.median(at_rest), statistics.median(busy), max(busy)


def main():
    size, chance = int(sys.argv[1]) if sys.argv[1:] else 50_000, random.Random(1)
    with (
        MailServer() as server,
        scratch_machine(mail_url=server.url, mail_password=PASSWORD) as machine,
        closing(App.open(machine.home)) as app,
    ):
        desk = Desk(app, store := Store(server))
        for index, person in enumerate(PEOPLE[:ENTRIES]):
            message = desk.write(*person, days_ago=90 - 88 * index / ENTRIES)
            if index % 10 == 0:
                store.add("INBOX", reply(message, "Yes.", message["Date"].datetime))
        for share, total in ((0.1, size // 10), (0.9, size)):
            other_mail(store, chance, int(size * share))
            afresh(desk)
            peak = process_cost([OUTCOME, "mail", "sync"], machine).megabytes
            print(f"Peak memory with {total:,} messages: {peak:.0f} MB")
        print(dict(Counter(entry.mail.state.value for entry in desk.entries())))
        bare(server, fetch_headers)
        for title, ours, look, rounds, target in (
            ("First sync", lambda: first_sync(desk), fetch_headers, 3, 2),
            ("Nothing new", lambda: seconds(desk.sync), IMAPClient.folder_status, 15, 3),
        ):
            a, b = medians(
                ours, lambda look=look: seconds(lambda: bare(server, look)), rounds=rounds
            )
            print(f"{title}: {a:.3f} s, bare {b:.3f} s: {a / b:.2f} times ({target})")
        print(
            "A tap: {:.3f} s at rest; {:.3f} s, at most {:.3f}, during a sync".format(*taps(desk))
        )


if __name__ == "__main__":
    main()
