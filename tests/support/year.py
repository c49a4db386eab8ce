"""Weeks of use by three owners, with the clock driven and faults injected. The dice are seeded.

One works on the bot's machine. Two have accounts on a second machine, which is off on Sundays and
for some whole weeks. The agents, the hook's pipeline, the ledger and the bot are real. The model
of what should be true is kept here, from what the agents sent and what the phones were told.
"""

import random
import re
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from itertools import product

import sqlalchemy as sa

from cli.demo.fake_telegram import OWNER, Fault
from core import invitations
from core.decisions import approvals
from core.digest import audience
from core.entries import queries
from core.errors import LedgerUnavailableError
from core.home import Home
from core.reports.ranking import rank
from core.scoring import tallies
from core.scoring.score import Ordering
from core.store.tables import digests
from hook.delivery import sync
from tests.support.agent import CODING_REPLY, CODING_REQUEST, EMAIL, EMAIL_REQUEST, Agent
from tests.support.files import write_skill
from tests.support.workshop import PASS, Workshop

SKILLS = ("cold-email", "follow-up", "pricing")
PASSED_CHECKS = 4
LABELS = ("positive", "positive", "negative", "neutral", "unknown")
PASSING_FAULTS = (Fault(502), Fault(429, "Too Many Requests", retry_after=1))
LOST_ANSWER = Fault(after_delivery=True)


class Desk:
    """One owner's account, with a project and skills of its own."""

    def __init__(self, app, project, owner):
        self.app = replace(app, settings=app.settings.model_copy(update={"owner": owner}))
        self.project, self.owner, self.mark = project, owner, f"Desk {owner}"
        (project / ".codex").mkdir(parents=True)
        for name in SKILLS:
            write_skill(project, name)

    def elsewhere(self, owner):
        user = self.project.with_name(f"account-{owner}")
        home = Home(user / "outcome", user).create()
        return Desk(replace(self.app, home=home), user / f"project-{owner}", owner)


class Year:
    """`clock` starts on a Wednesday. With `postgres`, that server is also stopped now and then."""

    def __init__(self, app, phone, clock, project, seed, postgres=None, restarts=True):
        self.app, self.phone, self.clock = app, phone, clock
        self.dice, self.postgres, self.restarts = random.Random(seed), postgres, restarts
        first = Desk(app, project, OWNER)
        self.desks = [first, first.elsewhere(OWNER + 1), first.elsewhere(OWNER + 2)]
        self.drafts, self.acknowledged, self.waited = [], {}, []
        self.weeks, self.faults = 0, Counter()
        for desk in self.desks[1:]:
            audience.open_link(
                app, desk.owner, invitations.issue(desk.app.home, app.ledger, clock())
            )
            phone.telegram.open_chat(desk.owner)
            Workshop(desk.app, desk.project).verify(SKILLS[0], PASS, PASS)  # It earns a promotion.
        phone.app = first.app
        phone.start_bot()

    def live_a_week(self):
        self.weeks += 1
        start = self.clock.now
        at_work = self.desks[:1] if self._happens("second machine off", 0.15) else self.desks
        for day in range(7):
            self.clock.now = start + timedelta(days=day)
            if day == 4:
                self._sunday()
            else:
                self._workday(self.dice.choice(at_work))
        self.clock.now = start + timedelta(days=7)

    def check(self):
        for desk in self.desks:
            sync(desk.app)
        self.phone.bot.tick()
        entries = list(queries.every(self.app))
        assert sorted((entry.owner, entry.output) for entry in entries) == sorted(self.drafts)
        labels = {entry.id: entry.outcome for entry in entries if entry.outcome}
        assert labels == self.acknowledged
        self._check_scores(labels)
        self._check_chats()
        with self.app.ledger.read() as db:
            sent = Counter(db.execute(sa.select(digests.c.owner, digests.c.state)).all())
        assert list(sent.values()) == [self.weeks + 1] * 3
        assert {state for _, state in sent} == {"sent"}

    def _check_chats(self):
        telegram = self.phone.telegram
        for call, desk in product(telegram.calls, self.desks):
            if desk.mark in call.params.get("text", ""):
                assert call.params["chat_id"] == str(desk.owner)
        assert not approvals.any_awaited(self.app)
        assert all(telegram.current(message).text != message.text for message in self.waited)

    def _check_scores(self, labels):
        scores = rank(self.app, Ordering()).scores
        given = Counter(labels.values())
        assert sum(score.lifetime.helped for score in scores) == given["positive"] + PASSED_CHECKS
        assert sum(score.lifetime.hurt for score in scores) == given["negative"]
        with self.app.ledger.write() as db:
            assert tallies.match_signals(db)

    def _happens(self, fault, chance):
        happens = self.dice.random() < chance
        self.faults[fault] += happens
        return happens

    @contextmanager
    def _perhaps_without_the_ledger(self):
        if not (self.postgres and self._happens("database outage", 0.05)):
            yield
            return
        self.postgres.stop()
        try:
            yield
        finally:
            self.postgres.start()

    def _workday(self, desk):
        Agent(desk.app.home, desk.project).finish(self.clock(), CODING_REQUEST, CODING_REPLY)
        with self._perhaps_without_the_ledger():
            for _ in range(self.dice.choice((0, 1, 1, 2))):
                self._draft(desk)
            with suppress(LedgerUnavailableError):
                sync(desk.app)
        if self.dice.random() < 0.03:
            write_skill(desk.project, self.dice.choice(SKILLS), f"Edit of week {self.weeks}.")

    def _draft(self, desk):
        self.clock.advance(minutes=5)
        text = f"{EMAIL}\n{desk.mark}, our reference: {len(self.drafts)}"
        self.drafts.append((desk.owner, text))
        agent = Agent(desk.app.home, desk.project)
        payload = agent.finish(self.clock(), EMAIL_REQUEST, text, skill=self.dice.choice(SKILLS))
        if self._happens("hook fired twice", 0.2):
            agent.stop(payload, self.clock())

    def _sunday(self):
        telegram, seen = self.phone.telegram, len(self.phone.telegram.sent)
        if self.restarts and self._happens("bot down at the digest's time", 0.25):
            self.phone.stop_bot()
            self.clock.advance(hours=9)
            self.phone.start_bot()
        elif self._happens("digest not taken at once", 0.4):
            telegram.fail("sendMessage", self.dice.choice((*PASSING_FAULTS, LOST_ANSWER)))
        for _ in range(2):  # The second is the retry.
            self.phone.bot.tick()
            self.clock.advance(seconds=5)
        if self._happens("clock set back", 0.2):
            self.clock.advance(hours=-5)
            self.phone.bot.tick()
            self.clock.advance(hours=5)
        for desk in self.desks:
            digest = self._digests(seen, desk)[0]
            if self.dice.random() < 0.85:  # Otherwise they are away.
                self._review(digest)
        self._reconcile()
        self.clock.advance(hours=1)
        self.phone.bot.tick()
        for desk in self.desks:
            assert sum(not message.silent for message in self._digests(seen, desk)) <= 1

    def _digests(self, seen, desk):
        """What the owner has been sent, with any digest that asks something first."""
        theirs = [m for m in self.phone.telegram.sent[seen:] if m.chat_id == desk.owner]
        return sorted(theirs, key=lambda message: not message.button("positive"))

    def _reconcile(self):
        if (preview := self.phone.ask("/reconcile")).button("apply"):
            was_awaited = approvals.any_awaited(self.app)
            applied = self.phone.press(preview, "apply")
            if approvals.any_awaited(self.app) and not was_awaited:
                self.waited.append(applied)

    def _review(self, card):
        telegram = self.phone.telegram
        while (card := telegram.current(card)).button("positive"):
            if self._happens("edit not taken at once", 0.05):
                telegram.fail("editMessageText", self.dice.choice((Fault(502), LOST_ANSWER)))
            if self.restarts and self._happens("restart in mid-round", 0.05):
                self.phone.start_bot()
            if self.dice.random() < 0.1:
                self.phone.press(card, "later", "1 week", user=card.chat_id)
                continue
            self._tap(card, self.dice.choice(LABELS))
            if self._happens("tap on an outdated card", 0.15):
                self._tap(card, self.dice.choice(LABELS))
            if self.dice.random() < 0.1:
                self._tap(telegram.current(card), "undo")
        if card.button("next"):
            self.phone.press(card, "next", user=card.chat_id)
            self._review(self.phone.last)

    def _tap(self, card, button):
        saved = re.match(r"#(\d+):", self.phone.tap(card, button, user=card.chat_id))
        if saved and button == "undo":
            del self.acknowledged[int(saved[1])]
        elif saved:
            self.acknowledged[int(saved[1])] = button
