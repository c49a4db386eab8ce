"""Thirteen Sundays as their user sees them: python -m benchmarks.sundays [SEED] [OPTION…]

A consultant sends about ten messages a week, and one in ten gets a reply. The work goes through
the hook's own pipeline and a Maildir, after a backfill of the month before. The real bot talks to
the fake Telegram, and the chat is printed with each tap. It is there to be read.

They keep asking for "shorter" and keep deleting one sentence, until a lesson has them mend the
skill. In week 4 they make that skill worse, and in week 6 they improve the CLAUDE.md that their
posts are written under. They answer truthfully, chase those whom the bot names, and take its
advice. The texts and the odds are model-written, and everyone is fictional.

    --no-mail    They connect no mailbox, and forward each reply to the bot.
    --stubborn   They ignore the lessons.
    --walk       At the end they look through the commands.
"""

import os
import random
import sys
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from itertools import product

from benchmarks.measuring import scratch_machine
from benchmarks.quarter_script import FIRMS, LANGUAGES
from bot.buttons import decode
from bot.review.buttons import Judge, JudgeBatch
from cli.demo.fake_telegram import FakeTelegram
from core.app import App
from core.entries import queries
from core.review import rounds
from core.settings import save_setting
from hook import backfill
from hook.delivery import sync
from tests.support.agent import Agent, logged_errors
from tests.support.clock import Clock
from tests.support.files import put, write_skill
from tests.support.mail_desk import Maildir
from tests.support.mail_messages import bounce, follow_up, reply, sent
from tests.support.phone import Phone

INSTALLED = datetime(2026, 1, 5, 9, tzinfo=UTC)  # A Monday.
WEEKS_BEFORE, WEEKS = 4, 13
WALK = ("/rank", "/explain cold-email", "/explain post", "/quiet", "/pending", "/stats", "/status")

SKILL = "Open with something about their firm, give one result, and ask for a call."
BOASTFUL = "Start with my awards and list every service that I offer."
MENDS = {"shorter": "Keep it under sixty words.", "i hope": "Never open with a pleasantry."}
POSTS_BEFORE, POSTS_AFTER = "Posts announce what I offer.", "Posts tell one story from a client."

SURNAMES = ("Abara", "Lind", "Moreau", "Patel", "Weiss")
PLEASANTRY = "I hope this email finds you well. "
BOAST = "I am an award-winning adviser on strategy, audits, training and change. "
OPENINGS = (
    ("Your second warehouse", "I saw that {firm} is opening a second warehouse."),
    ("Returns at {firm}", "I hear that returns have been piling up at {firm} since the autumn."),
    ("Before peak season", "Your job ads suggest that {firm} expects a busy summer."),
)
PADDING = " Growth like that tends to show where the handovers break, and it is rarely software."
PITCH = " I cut picking errors by a third for a firm of your size.\n\nCould we talk on Thursday?"
NUDGE = "I wrote last week about picking errors at {firm}. Would a short call be useful?"
SHORTER = ("shorter", "make it shorter", "Shorter please", "too long, shorter")
TOPICS = (
    "stock counts",
    "late lorries",
    "night shifts",
    "returns",
    "labels",
    "forklifts",
    "audits",
)
ANGLES = ("the cost of", "a myth about", "one fix for", "a lesson from", "measuring")
YES, NO = "Good timing. Could you do Tuesday at ten?", "Thanks, but we handle this in house."
ACCEPTED = "We accept the quote. When can you start?"


@dataclass
class Lead:
    name: str
    firm: str
    odds: float  # Of a reply to each message.
    good_news: str = YES
    mail: EmailMessage | None = None  # The latest that went to them.
    answer: str = "Neutral"


class Consultant:
    """What they write and send, and what really comes of it."""

    def __init__(self, machine, clock, chance):
        self.machine, self.clock, self.chance = machine, clock, chance
        names, subjects = _pairs(LANGUAGES["en"]["people"], SURNAMES), _pairs(ANGLES, TOPICS)
        for pool in (names, subjects):
            chance.shuffle(pool)
        self.strangers, self.subjects = zip(names, FIRMS, strict=True), iter(subjects)
        self.leads, self.posts, self.in_the_post, self.prompts = {}, {}, [], []
        self.messages, self.is_installed = 0, False
        self.skill_file = write_skill(machine.project, "cold-email", SKILL)
        write_skill(machine.project, "quote", "One fixed price, and what it buys.")
        self.instructions = put(machine.project, "CLAUDE.md", POSTS_BEFORE)

    def work(self, week, weekday):
        if weekday == 0:
            self.cold_emails(3)
        if weekday == 1:
            while self.prompts:
                self.chase(*self.prompts.pop())
        if weekday in (1, 3) and (week > 0 or weekday == 1):
            self.post()
        if weekday in (2, 3):
            self.cold_emails(1)
        if weekday == 4 and week % 3 == 0:
            self.quote()

    def add_to_skill(self, rule):
        if rule not in (text := self.skill_file.read_text()):
            self.skill_file.write_text(f"{text}{rule}\n")

    def cold_emails(self, number):
        skill, agent = self.skill_file.read_text(), self.session()
        leads = [self.lead(0.02 if BOASTFUL in skill else 0.12) for _ in range(number)]
        subject, opening = self.chance.choice(OPENINGS)
        opening = (
            PLEASANTRY * (MENDS["i hope"] not in skill) + BOAST * (BOASTFUL in skill) + opening
        )

        def shown(body):
            return "\n\n---\n\n".join(_draft(lead, subject, body) for lead in leads)

        whom = ", ".join(f"{lead.name} at {lead.firm}" for lead in leads)
        request = f"Write {'cold emails' if leads[1:] else 'a cold email'} to {whom}."
        self.turn(agent, request, shown(body := opening + PADDING + PITCH), skill="cold-email")
        if self.sometimes(0.1 if MENDS["shorter"] in skill else 0.6):
            self.turn(agent, self.chance.choice(SHORTER), shown(body := opening + PITCH))
        for lead in leads:
            self.send(lead, subject, body.removeprefix(PLEASANTRY * self.sometimes(0.5)))

    def chase(self, lead, prompt):
        if lead.answer == "Neutral":
            subject = f"Re: {lead.mail['Subject'].removeprefix('Re: ')}"
            self.turn(self.session(), prompt, _draft(lead, subject, NUDGE))
            self.send(lead, subject, NUDGE)

    def quote(self):
        lead, price = self.lead(0.4, ACCEPTED), self.chance.randrange(6, 20) * 1_000
        body = (
            f"Here is my quote for the review of the warehouse at {{firm}}: €{price:,} for three"
            " weeks, with training included. It is valid for 14 days."
        )
        request = f"Prepare a quote for {lead.name} at {lead.firm}."
        self.turn(self.session(), request, _draft(lead, "Quote for {firm}", body), skill="quote")
        self.send(lead, "Quote for {firm}", body)

    def post(self):
        subject, is_story = next(self.subjects), POSTS_AFTER in self.instructions.read_text()
        middle = "A client found out the hard way." if is_story else "My review covers all this."
        text = f"Nobody talks about {subject}.\n\n{middle} Ask your shift leads.\n\n#logistics"
        self.turn(self.session(), f"Write a LinkedIn post about {subject}.", text)
        self.posts[subject] = "Positive" if self.sometimes(0.7 if is_story else 0.15) else "Neutral"
        self.messages += self.is_installed

    def send(self, lead, subject, body):
        at, text = self.clock.now + timedelta(minutes=10), _letter(lead, body)
        address = f"{lead.name} <{lead.name.split()[0].lower()}@{lead.firm.lower()}.example>"
        is_first, subject = lead.mail is None, subject.format(firm=lead.firm)
        lead.mail = sent(address, subject, text, at) if is_first else follow_up(lead.mail, text, at)
        self.in_the_post.append(("Sent", lead.mail, None))
        self.messages += self.is_installed
        if is_first and self.sometimes(0.03):
            lead.answer = "Bounced"
            self.in_the_post.append(("INBOX", bounce(lead.mail, at + timedelta(minutes=1)), None))
        elif self.sometimes(lead.odds):
            lead.answer, said = self.chance.choices(
                [("Positive", lead.good_news), ("Negative", NO)], [3, 1]
            )[0]
            answer = reply(lead.mail, said, at + timedelta(days=self.chance.uniform(0.1, 4)))
            self.in_the_post.append(("INBOX", answer, (lead.name, said)))

    def post_to(self, mailbox):
        """Puts there all that is due by now, and returns who replied what."""
        due = [one for one in self.in_the_post if one[1]["Date"].datetime <= self.clock.now]
        self.in_the_post = [one for one in self.in_the_post if one not in due]
        for folder, message, _ in due if mailbox else []:
            mailbox.add(folder, message)
        return [said for *_, said in due if said]

    def truth(self, entry):
        """The button that tells it."""
        if lead := self.lead_in(entry.output):
            return lead.answer
        return next(answer for subject, answer in self.posts.items() if subject in entry.output)

    def lead_in(self, text):
        return next((lead for name, lead in self.leads.items() if name in text), None)

    def lead(self, odds, good_news=YES):
        name, firm = next(self.strangers)
        return self.leads.setdefault(name, Lead(name, firm, odds, good_news))

    def session(self):
        return Agent(self.machine.home, self.machine.project)

    def turn(self, agent, *texts, **options):
        self.clock.advance(minutes=5)
        if self.is_installed:
            agent.finish(self.clock.now, *texts, **options)
        else:
            agent.turn(*texts, asked_at=self.clock.now, **options)
            os.utime(agent.transcript, (self.clock.now.timestamp(),) * 2)

    def sometimes(self, share):
        return self.chance.random() < share


def _pairs(firsts, seconds):
    return [" ".join(pair) for pair in product(firsts, seconds)]


def _letter(lead, body):
    return f"Hi {lead.name},\n\n{body.format(firm=lead.firm)}\n\nBest,\nAlex"


def _draft(lead, subject, body):
    return f"Subject: {subject.format(firm=lead.firm)}\n\n{_letter(lead, body)}"


class Reader:
    """The consultant with a phone. It prints all that they see and do."""

    def __init__(self, phone, consultant, heeds_lessons):
        self.phone, self.consultant, self.heeds_lessons = phone, consultant, heeds_lessons
        self.seen, self.unread, self.counts = {}, [], Counter()

    def look(self):
        for message in self.phone.telegram.sent:
            if (before := self.seen.get(message.id)) != (shown := (message.text, message.buttons)):
                self.seen[message.id] = shown
                self.unread += [] if before or message.file else [message]
                rows = (" ".join(f"[{key.text}]" for key in row) for row in message.buttons)
                print("  ┌", "redrawn" if before else "new", message.id)
                print(*(f"  │ {line}" for line in [*message.text.splitlines(), *rows]), sep="\n")

    def hear(self):
        """What the bot sends unasked."""
        self.phone.bot.tick()
        if rings := sum(not m.silent and m.id not in self.seen for m in self.phone.telegram.sent):
            print("  The phone rings.")
            self.counts["rings"] += rings
        self.look()

    def tap(self, message, word):
        message = self.phone.telegram.current(message)
        button = message.button(word)
        toast = f"copies: {button.copies}" if button.copies else self.phone.tap(message, button)
        print(f"  > [{button.text}] {toast or ''}")
        self.counts["taps"] += 1
        self.look()
        return self.phone.telegram.current(message)

    def say(self, text, **how):
        print(f"  > {text}")
        self.phone.tell(text, **how)
        self.phone.telegram.wait(lambda: not self.phone.telegram.action(), 60)  # For a chart.
        self.look()
        return self.unread.pop()

    def forward(self, sender, text):
        message = self.say(text, forwarded_from=sender)
        self.counts["taps"] += 1
        self.answer(self.tap(message, sender) if message.button(sender) else message)

    def catch_up(self):
        while self.unread:
            message = self.phone.telegram.current(self.unread.pop(0))
            if message.text.startswith("From your mailbox"):
                self.tap(message, "Confirm")
            else:
                self.act_on(self.answer(message))

    def answer(self, message):
        while key := message.button("€") or message.button("Positive"):
            button = decode(key.data)
            if isinstance(button, JudgeBatch):
                message = self.answer_batch(message, button)
            elif not isinstance(button, Judge):
                message = self.tap(message, key.text)
            elif (entry := queries.look_up(self.phone.app, button.entry)).is_open:
                message = self.tell_truth(message, self.consultant.truth(entry))
            else:
                break
        return message

    def answer_batch(self, message, button):
        app = self.phone.app
        for member in rounds.show(app, button.round).card_of(button.entry):
            truth = self.consultant.truth(queries.look_up(app, member.id))
            if member.is_left and truth != "Neutral":
                return self.tap(message, member.recipient.partition(" <")[0])
        return self.tap(message, "Neutral")

    def tell_truth(self, message, truth):
        return self.tap(message if message.button(truth) else self.tap(message, "More"), truth)

    def act_on(self, message):
        if message.button("Chase"):
            self.tap(message, "Chase")
            self.choose_whom_to_chase(self.unread.pop())
        if message.button("Copy the prompt") and self.heeds_lessons:
            self.tap(message, "Copy the prompt")
            for rule in (rule for sign, rule in MENDS.items() if sign in message.text.lower()):
                self.consultant.add_to_skill(rule)
        if message.button("Ask after"):
            self.tap(message, "Ask after")
            self.unread.pop()
        if key := message.button("Restore") or message.button("Reconcile"):
            self.tap(message, key.text)
            preview = self.unread.pop()
            self.tap(preview, preview.buttons[0][0].text)

    def choose_whom_to_chase(self, listing):
        for key in [row[0] for row in listing.buttons if row[0].copies][:3]:
            self.tap(listing, key.text)
            self.consultant.prompts.append((self.consultant.lead_in(key.copies), key.copies))

    def walk(self):
        for command in WALK:
            self.say(command)
        someone = list(self.consultant.leads)[len(self.consultant.leads) // 2]
        found = self.say(f"/find {someone}")
        if not found.button("More"):
            self.tap(found, found.buttons[0][0].text)
            found = self.unread.pop()
        self.tap(self.tap(self.tap(found, "More"), "Thread"), "Back")
        self.tap(self.tap(found, "More"), "Full text")


def live_a_week(week, app, consultant, reader, mailbox):
    monday = INSTALLED + timedelta(weeks=week - 1)
    if week == 4:
        consultant.add_to_skill(BOASTFUL)
    if week == 6:
        consultant.instructions.write_text(POSTS_AFTER)
    for weekday in range(7):
        morning = monday + timedelta(days=weekday, hours=-1)
        consultant.clock.now = morning
        if week > 0:
            read_the_mail(app, consultant, reader, mailbox)
        consultant.work(week, weekday)
    if week > 0:
        consultant.clock.now = morning + timedelta(hours=1)
        print(f"\nSunday {week}, {morning:%d %B}")
        reader.hear()
        reader.catch_up()


def read_the_mail(app, consultant, reader, mailbox):
    arrived = consultant.post_to(mailbox)
    sync(app)
    reader.hear()
    for sender, text in [] if mailbox else arrived:
        reader.forward(sender, text)
    reader.catch_up()


def install(app, consultant, mailbox):
    since = (app.now() - timedelta(days=30)).timestamp()
    transcripts = backfill.transcripts_since(app.home.user, since)
    backfill.store(app, backfill.search(app, transcripts, since, preview=False).turns)
    consultant.post_to(mailbox)
    consultant.is_installed = True
    sync(app)


def live(machine, telegram, seed, options):
    clock, maildir = Clock(), machine.project.with_name("Maildir")
    mailbox = None if "--no-mail" in options else Maildir(maildir)
    if mailbox:
        save_setting(machine.home, "mail_url", mailbox.url)
    consultant = Consultant(machine, clock, random.Random(seed))
    for week in range(1 - WEEKS_BEFORE, 1):
        live_a_week(week, None, consultant, None, None)
    clock.now = INSTALLED
    with closing(App.open(machine.home, now=clock)) as app:
        install(app, consultant, mailbox)
        reader = Reader(Phone(telegram, app).start_bot(), consultant, "--stubborn" not in options)
        try:
            return read_the_quarter(app, consultant, reader, mailbox, "--walk" in options)
        finally:
            reader.phone.stop_bot()


def read_the_quarter(app, consultant, reader, mailbox, walks):
    weeks = []
    for week in range(WEEKS + 1):
        print(f"\n===== Week {week}" if week else "===== The day of installing")
        if week:
            live_a_week(week, app, consultant, reader, mailbox)
        else:
            reader.hear()
            reader.catch_up()
        weeks.append(reader.counts)
        reader.counts = Counter()
    if walks:
        print("\n===== A look around")
        reader.walk()
    replies = sum(lead.answer in {"Positive", "Negative"} for lead in consultant.leads.values())
    print(f"\n{consultant.messages} messages. {replies} of {len(consultant.leads)} people replied.")
    return weeks


def main():
    seed = next((int(word) for word in sys.argv[1:] if word.isdigit()), 1)
    with scratch_machine(timezone="UTC") as machine, FakeTelegram() as telegram:
        weeks = live(machine, telegram, seed, sys.argv[1:])
        assert logged_errors(machine.home) == telegram.refusals == []
    for name in ("rings", "taps"):
        print(f"{name.capitalize()} on the first day and in each week:", *(w[name] for w in weeks))


if __name__ == "__main__":
    main()
