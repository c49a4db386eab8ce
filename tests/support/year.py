"""Weeks of use, with the clock driven and faults injected. The dice are seeded.

The agent, the hook's pipeline, the ledger and the bot are real. The model of what should be true
is kept here, from what the agent sent and what the phone was told.
"""

import random
import re
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import timedelta

import sqlalchemy as sa

from bot.standin import Fault
from core.entries import queries
from core.errors import LedgerUnavailableError
from core.reports.ranking import rank
from core.scoring import tallies
from core.scoring.score import Ordering
from core.store.tables import digests
from hook.delivery import sync
from tests.support.agent import CODING_REPLY, CODING_REQUEST, EMAIL, EMAIL_REQUEST, Agent
from tests.support.files import write_skill

SKILLS = ("cold-email", "follow-up", "pricing")
LABELS = ("positive", "positive", "negative", "neutral", "unknown")
PASSING_FAULTS = (Fault(502), Fault(429, "Too Many Requests", retry_after=1))
LOST_ANSWER = Fault(after_delivery=True)


class Year:
    """`clock` starts on a Wednesday. With `postgres`, that server is also stopped now and then."""

    def __init__(self, app, phone, clock, project, seed, postgres=None, restarts=True):
        self.app, self.phone, self.clock, self.project = app, phone, clock, project
        self.dice, self.postgres, self.restarts = random.Random(seed), postgres, restarts
        self.agent = Agent(app.home, project)
        self.drafts, self.acknowledged = [], {}
        self.weeks, self.faults = 0, Counter()
        (project / ".codex").mkdir()
        for name in SKILLS:
            write_skill(project, name)
        phone.start_bot()

    def live_a_week(self):
        self.weeks += 1
        start = self.clock.now
        for day in range(7):
            self.clock.now = start + timedelta(days=day)
            if day == 4:
                self._sunday()
            else:
                self._workday()
        self.clock.now = start + timedelta(days=7)

    def check(self):
        sync(self.app)
        entries = list(queries.every(self.app))
        assert sorted(entry.output for entry in entries) == sorted(self.drafts)
        labels = {entry.id: entry.outcome for entry in entries if entry.outcome}
        assert labels == self.acknowledged
        scores = rank(self.app, Ordering()).scores
        given = Counter(labels.values())
        assert sum(score.lifetime.helped for score in scores) == given["positive"]
        assert sum(score.lifetime.hurt for score in scores) == given["negative"]
        with self.app.ledger.write() as db:
            assert tallies.match_signals(db)
            assert db.scalars(sa.select(digests.c.state)).all() == ["sent"] * (self.weeks + 1)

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

    def _workday(self):
        self.agent.finish(self.clock(), CODING_REQUEST, CODING_REPLY)
        with self._perhaps_without_the_ledger():
            for _ in range(self.dice.choice((0, 1, 1, 2))):
                self._draft()
            with suppress(LedgerUnavailableError):
                sync(self.app)
        if self.dice.random() < 0.03:
            write_skill(self.project, self.dice.choice(SKILLS), f"Edit of week {self.weeks}.")

    def _draft(self):
        self.clock.advance(minutes=5)
        self.drafts.append(f"{EMAIL}\nOur reference: {len(self.drafts)}")
        skill = self.dice.choice(SKILLS)
        payload = self.agent.finish(self.clock(), EMAIL_REQUEST, self.drafts[-1], skill=skill)
        if self._happens("hook fired twice", 0.2):
            self.agent.stop(payload, self.clock())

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
        if self.dice.random() < 0.85:  # Otherwise the user is away.
            self._review(telegram.sent[seen])
        self.clock.advance(hours=1)
        self.phone.bot.tick()
        assert sum(not message.silent for message in telegram.sent[seen:]) <= 1

    def _review(self, card):
        telegram = self.phone.telegram
        while (card := telegram.current(card)).button("positive"):
            if self._happens("edit not taken at once", 0.05):
                telegram.fail("editMessageText", self.dice.choice((Fault(502), LOST_ANSWER)))
            if self.restarts and self._happens("restart in mid-round", 0.05):
                self.phone.start_bot()
            if self.dice.random() < 0.1:
                self.phone.press(card, "later", "1 week")
                continue
            self._tap(card, self.dice.choice(LABELS))
            if self._happens("tap on an outdated card", 0.15):
                self._tap(card, self.dice.choice(LABELS))
            if self.dice.random() < 0.1:
                self._tap(telegram.current(card), "undo")
        if card.button("reconcile"):
            self.phone.press(card, "reconcile")
            self.phone.press(self.phone.last, "apply")
        if card.button("next"):
            self.phone.press(card, "next")
            self._review(self.phone.last)

    def _tap(self, card, button):
        saved = re.match(r"#(\d+):", self.phone.tap(card, button))
        if saved and button == "undo":
            del self.acknowledged[int(saved[1])]
        elif saved:
            self.acknowledged[int(saved[1])] = button
