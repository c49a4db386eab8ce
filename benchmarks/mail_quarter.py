"""The simulated quarter with a mailbox: python -m benchmarks.mail_quarter [SEED…] [--show]

The drafts of `benchmarks.quarter` are sent from a Maildir, half of them edited by hand, to
addresses that the drafts seldom hold. One in twenty is never sent. Beside them go copies of the
same templates to other people and namesakes, drafts shown to a colleague, and other mail to the
same people. Of the threads, 10% get a reply, 3% bounce and 8% get an auto-reply.

Each Sunday the mailbox is read, and the person answers all that is asked. Confirm and a card are
one tap each. Never sent takes one more in a batch that has sent mail left to answer.
The script is model-written by the rules' author.
"""

import html
import random
import re
import sys
import textwrap
from collections import Counter
from contextlib import closing
from datetime import timedelta

from benchmarks import quarter
from benchmarks.measuring import scratch_machine
from benchmarks.quarter_script import LANGUAGES
from core.app import App
from core.entries import queries
from core.entries.evidence import EvidenceKind
from core.entries.history import Act
from core.mail import news, silence
from core.mail.headers import addresses_in
from core.review import answers
from core.surfaces import Surface
from tests.support.clock import Clock
from tests.support.mail_desk import Desk, Maildir
from tests.support.mail_messages import away, bounce, follow_up, newsletter, reply, sent

WEEKS = 13 + 6  # Until the last thread is due.
_SENTENCE = re.compile(r"(?<=[.!?。！？])")


class Sending:
    """What the person really did with each draft."""

    def __init__(self, chance):
        self.chance, self.post, self.truth = chance, [], {}
        self.last, self.addresses, self.fates = {}, {}, {}

    def play(self, entry, real):
        words, thread = LANGUAGES[real.language], real.thread
        is_over = self.fates.get(thread) in {"replied", "bounced", "unsent"}
        if is_over or self.sometimes(0.05):
            self.fates.setdefault(thread, "unsent")
            return self.other_mail(entry, real, words)
        subject, body = parts_of(entry.output, words["subject"].format(firm=real.firm))
        at = entry.timestamp + timedelta(hours=self.chance.choice([0.1, 0.5, 2, 20, 70]))
        body = self.edited(body, words)
        if before := self.last.get(thread):
            at = max(at, before["Date"].datetime + timedelta(days=4))
            message = follow_up(before, body, at, threaded=self.sometimes(0.8))
        else:
            message = sent(self.address(entry, real), subject, body, at)
        self.last[thread], self.truth[entry.id] = message, message["Message-ID"]
        self.answer(message, thread, words)
        self.post.append(("Sent", self.as_html(message) if self.sometimes(0.2) else message))
        return self.other_mail(entry, real, words)

    def address(self, entry, real):
        if given := addresses_in(entry.recipient or ""):
            return given[0]
        name = real.name.lower() if real.name.isalpha() and real.name.isascii() else "office"
        firm = f"{real.firm.lower()}.example"
        forms = [f"{real.name} <{name}@{firm}>", f"{name}@{firm}", f"info@{firm}"]
        forms.append(f"{real.name} <u{self.chance.randrange(10**6)}@gmail.com>")
        return self.addresses.setdefault(
            (real.name, firm), self.chance.choices(forms, [5, 3, 1, 1])[0]
        )

    def edited(self, body, words):
        sentences = _SENTENCE.split(body)
        inner = self.chance.randrange(1, max(2, len(sentences) - 1))
        own = " " + words["aside"][0]
        match self.chance.choices(["none", "cut", "add", "swap", "day"], [4, 1, 1, 1, 1])[0]:
            case "cut" if len(sentences) > 3:
                del sentences[inner]
            case "add":
                sentences.insert(inner, " " + words["answer"].format(day=words["days"][1]))
            case "swap" if len(sentences) > 3:
                sentences[inner] = own
            case "day":
                sentences = [one.replace(*words["days"]) for one in sentences]
        lines = "".join(sentences).splitlines()
        width = self.chance.choice([72, 10_000])
        signature = self.chance.choice(
            ["", "\n-- \nAlex Owner", "\n\nAlex Owner | Tallyo | +1 555 0100"]
        )
        return (
            "\n".join(textwrap.fill(line, width, break_long_words=False) for line in lines)
            + signature
        )

    def as_html(self, message):
        own, _, quoted = message.get_content().partition("\n>")
        page = f"<div>{html.escape(own)}</div><blockquote>{html.escape(quoted)}</blockquote>"
        copy = type(message)()
        for name, value in message.items():
            copy[name] = value
        copy.set_content(page.replace("\n", "<br>"), subtype="html")
        return copy

    def answer(self, message, thread, words):
        at, is_first = message["Date"].datetime, thread not in self.fates
        self.fates[thread] = "silent"
        if is_first and self.sometimes(0.03):
            self.fates[thread] = "bounced"
            self.post.append(("INBOX", bounce(message, at + timedelta(minutes=1))))
        elif self.sometimes(0.07):
            self.fates[thread] = "replied"
            when, text = at + timedelta(days=self.chance.uniform(0.1, 3)), words["aside"][0]
            self.post.append(("Archive", reply(message, text, when, threaded=self.sometimes(0.9))))
        elif self.sometimes(0.06):
            self.post.append(("INBOX", away(message, at + timedelta(minutes=1))))

    def other_mail(self, entry, real, words):
        at = entry.timestamp + timedelta(hours=self.chance.uniform(0, 100))
        subject, body = parts_of(entry.output, "")
        self.post.append(("INBOX", newsletter(subject, words["post"], at)))
        if self.sometimes(0.15) and real.firm in body:
            name = self.chance.choice([real.name, self.chance.choice(words["people"])])
            firm = f"Other{self.chance.choice('bcdfg')}on"
            subject, body = (
                t.replace(real.name, name).replace(real.firm, firm) for t in (subject, body)
            )
            self.post.append(
                ("Sent", sent(f"{name} <hello@{firm.lower()}.example>", subject, body, at))
            )
        elif self.sometimes(0.05):
            self.post.append(("Sent", sent("Kim <kim@example.com>", subject, body, at)))
        elif self.sometimes(0.1):
            body = parts_of(
                words["letter"].format(subject="-", name=real.name, body=words["other_post"]), ""
            )[1]
            self.post.append(("Sent", sent(self.address(entry, real), "Tallyo", body, at)))

    def sometimes(self, share):
        return self.chance.random() < share


def parts_of(output, usual_subject):
    """The subject and the body, as a person copies them."""
    head, _, body = output.replace("**", "").partition("\n\n")
    fields = [re.split(r"[:：] ?", line, maxsplit=1) for line in head.splitlines()]
    if all(len(field) == 2 and field[1] for field in fields):
        return fields[-1][1], body
    return usual_subject, output.replace("**", "")


def sundays(desk, clock, sending, emails):
    """Counts the taps on outreach, and the threads that Confirm answered wrongly."""
    counts, app = Counter(), desk.app
    post = sorted(sending.post, key=lambda one: one[1]["Date"].datetime, reverse=True)
    for week in range(1, WEEKS + 1):
        clock.now = quarter.START + timedelta(weeks=week, days=-1)
        while post and post[-1][1]["Date"].datetime < clock.now:
            desk.box.add(*post.pop())
        desk.sync()
        asked = [queries.look_up(app, one.thread) for one in news.unannounced(app)]
        for entry in asked:
            answers.answer(app, answers.Answer(entry.id, Act.LABEL, "positive"), "")
        counts["reply"] += sum(entry.id in emails for entry in asked)
        if offered := silence.offered(app):
            silence.confirm(app, offered.showing, "")
            counts["confirm"] += 1
            for firsts, fate in ((offered.unanswered, "silent"), (offered.bounced, "bounced")):
                fates = [sending.fates[emails[e.id].thread] for e in firsts if e.id in emails]
                counts.update(
                    {"confirmed": len(fates), "misjudged": len(fates) - fates.count(fate)}
                )
        due = list(queries.every(app, due_only=True))
        partly_sent = {entry.batch for entry in due if entry.batch and entry.mail.state}
        for entry in due:
            was_open = answers.answer(app, answers.Answer(entry.id, Act.LABEL, "unknown"), "")
            if was_open and entry.id in emails:
                is_unsent = sending.fates[emails[entry.id].thread] == "unsent"
                counts.update(
                    {"unsent": 1 + (entry.batch in partly_sent)} if is_unsent else {"card": 1}
                )
    return counts


def run(seed):
    chance, clock = random.Random(seed), Clock()
    with scratch_machine() as machine, closing(App.open(machine.home, now=clock)) as app:
        holds, _ = quarter.trace(app, quarter.play(machine, app, chance))
        sending, emails, seen = Sending(chance), {}, set()
        for entry in queries.every(app):
            real = min(holds[entry.id], key=lambda one: one.number, default=None)
            if real and real.name and real not in seen and entry.surface is not Surface.POST:
                seen.add(real)
                emails[entry.id] = real
                sending.play(entry, real)
        desk = Desk(app, Maildir(machine.project.with_name("Maildir")))
        counts = sundays(desk, clock, sending, emails)
        for entry in queries.every(app):
            found = [f"<{one.message_ids[0]}>" for one in entry.mail.all(EvidenceKind.SENT)]
            truth = [sending.truth[entry.id]] if entry.id in sending.truth else []
            verdict = "right" if found == truth else "wrong" if found else "missed"
            counts.update({"sent": len(truth), verdict: bool(found or truth)})
            if verdict != "right" and "--show" in sys.argv:
                show(
                    verdict, entry, [m for _, m in sending.post if m["Message-ID"] in found + truth]
                )
        return counts + Counter(emails=len(emails))


def show(verdict, entry, messages):
    print(verdict, entry.timestamp, entry.recipient, repr(entry.request), repr(entry.output))
    for message in messages:
        print("   ", message["Date"], message["To"], repr(message.get_content()[:350]))


def main():
    counts = sum((run(int(seed)) for seed in sys.argv[1:] or "1" if seed.isdigit()), Counter())
    went, emails = counts["sent"], counts["emails"]
    print(f"Matched: {counts['right']} of {went} sent drafts, {counts['right'] / went:.1%} (97%)")
    print(f"Wrongly: {counts['wrong']}, {counts['wrong'] / went:.2%} (0.5%)")
    print(f"Confirm answered {counts['confirmed']} threads, {counts['misjudged']} of them wrongly")
    taps = {kind: counts[kind] for kind in ("confirm", "reply", "unsent", "card")}
    print(f"Taps for each of {emails} emails: {sum(taps.values()) / emails:.3f} (0.15)", taps)


if __name__ == "__main__":
    main()
