"""How often an edit is promoted or rolled back, by its true effect: the tables in docs/scoring.md.

    python -m benchmarks.chance [RUNS]

A skill has a record, and is then edited. Each week it writes a fixed number of messages. A win is
answered within the week, and the rest when their window of two weeks has passed. Each week the
product's own `trace` and `decide` judge it, with the default settings, and the decision is taken.
A run ends at a rollback or after 26 weeks. The dice are seeded, and no database is involved.

A compared cell has RUNS runs, or five times that for a quartering, where one result lies closer to
its target than 600 runs can tell. A counted cell has a third, and repeated edits half.
"""

import random
import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from core.decisions.model import Action, Execution, Record, replay
from core.decisions.rules import Case, EarlierText, Evidence, decide
from core.scoring.comparison import WinRate
from core.scoring.model import Counts
from core.skills.model import Artifact, Kind, Placement
from core.skills.texts import Text
from core.snapshots.fingerprint import Fingerprint
from core.thresholds import LabelRule, Thresholds
from core.versions.lineage import Answers, Lineage, trace

WEEKS, WINDOW_WEEKS, WEEKS_BETWEEN_EDITS = 26, 2, 4
START, FOLDER = datetime(2026, 1, 1, tzinfo=UTC), ".claude/skills/mail"
NEUTRAL, NEGATIVE = 0, -1
COUNT, COMPARE = Thresholds(label_rule=LabelRule.COUNT), Thresholds()


class Work(NamedTuple):
    base_rate: float
    a_week: int
    record: int  # The first version's results.


WORK = [Work(0.08, 15, 150), Work(0.35, 2, 25), Work(0.60, 4, 40)]


class Skill:
    """What the ledger would hold on one skill."""

    def __init__(self, work, limits, silence, dice):
        self.work, self.limits, self.silence, self.dice = work, limits, silence, dice
        self.odds = work.base_rate / (1 - work.base_rate)
        self.texts, self.records = [], []
        self.labels = defaultdict(list)  # By text: the week of the answer, and its value.
        self.results = defaultdict(WinRate)
        self.sent = defaultdict(list)  # By the week in which the window passes.
        self.edit(1)
        self.send(-WINDOW_WEEKS, work.record)
        self.ripen(0)

    @property
    def text(self):
        return self.texts[-1].fingerprint

    def edit(self, effect):
        number, parent = len(self.texts) + 1, self.text if self.texts else None
        self.texts.append(text_named(number, parent))
        self.odds *= effect

    def send(self, week, messages):
        wins = sum(self.dice.random() < self.odds / (1 + self.odds) for _ in range(messages))
        self.labels[self.text] += [(week, 1)] * wins
        self.sent[week + WINDOW_WEEKS].append((self.text, WinRate(wins, messages)))

    def ripen(self, week):
        for text, rate in self.sent.pop(week, ()):
            self.results[text] += rate
            self.labels[text] += [(week, self.silence)] * (rate.results - rate.wins)

    def look(self, week):
        history, now = replay(self.records), START + timedelta(weeks=week)
        answers = {text: Answers(rate) for text, rate in self.results.items()}
        versions = trace(self.texts, answers, history, self.limits.confidence)
        lineage = Lineage(versions, tuple(self.texts), self.text, history.promoted == self.text)
        revision, placement = (
            Fingerprint(self.text, self.text),
            Placement({FOLDER: self.text}, FOLDER),
        )
        case = Case(
            artifact=Artifact(1, 1, "acme", "mail", Kind.SKILL, revision, False, 1, placement),
            history=history,
            evidence=self.evidence(self.text, history),
            earlier=[self.earlier(text.fingerprint, history) for text in self.texts[-2::-1]],
            lineage=lineage,
        )
        decision = decide(case, self.limits, now)
        if decision.action is Action.INSTALL:
            self.records.append(applied(decision, week, now))
        return decision.action, lineage

    def evidence(self, text, history):
        since = history.promoted_at.get(text, -WEEKS)
        values = [value for week, value in self.labels[text] if week > since]
        return Evidence(count(values), recent_labels=count(values[-self.limits.label_window :]))

    def earlier(self, text, history):
        ever = count([value for _, value in self.labels[text]])
        return EarlierText(text, True, ever, self.evidence(text, history))


def text_named(number, parent):
    name = f"text-{number}"
    return Text(
        id=number,
        revision=Fingerprint(name, name),
        names=frozenset({name}),
        first_seen=None,
        seen=number,
        parent=parent,
        minor=False,
        announced=True,
        shared=True,
        kept_by=frozenset(),
    )


def applied(decision, week, now):
    return Record(
        artifact_id=1,
        key=str(week),
        batch="",
        action=decision.action,
        reason="",
        fingerprint=decision.fingerprint,
        at=now,
        written=week,
        decided_by="",
        checkout_id=1,
        execution=Execution.APPLIED,
    )


def count(values):
    return Counts(values.count(1), values.count(-1), values.count(0))


def run(skill, effect, weeks_between_edits):
    """What ever happened to it."""
    happened = set()
    for week in range(WEEKS):
        if week % weeks_between_edits == 0:
            skill.edit(effect)
        skill.send(week + 1, skill.work.a_week)
        skill.ripen(week + 1)
        action, lineage = skill.look(week + 1)
        happened.add(action)
        if action is Action.ROLLBACK or lineage.decline:
            return happened | {"stopped"}
    return happened


def shares(runs, work, effect, limits=COMPARE, silence=NEGATIVE, weeks_between_edits=WEEKS):
    dice = random.Random(f"{work} {effect}")
    skills = (Skill(work, limits, silence, dice) for _ in range(runs))
    seen = Counter(what for skill in skills for what in run(skill, effect, weeks_between_edits))
    return defaultdict(float, {what: 100 * times / runs for what, times in seen.items()})


def cell(found):
    return f"{found[Action.INSTALL]:.0f} / {found[Action.ROLLBACK]:.0f}"


def one_edit(runs):
    print("Promoted / rolled back, in %: counted (silence Neutral, Negative), then compared")
    wrong, caught = [], []
    for work in WORK:
        for effect in (0.25, 1, 2):
            counted = [shares(runs // 3, work, effect, COUNT, s) for s in (NEUTRAL, NEGATIVE)]
            compared = shares(runs * (5 if effect < 1 else 1), work, effect)
            print(*work, f"x{effect}", *map(cell, (*counted, compared)), sep=" | ", flush=True)
            if effect != 1:
                wrong.append(compared[Action.INSTALL if effect < 1 else Action.ROLLBACK])
            if effect < 1:
                caught.append(compared[Action.ROLLBACK])
    print(f"Moved the wrong way: at most {max(wrong):.1f}% (target 2%)")
    print(f"A quartering is rolled back: at least {min(caught):.1f}% (target 65%)")
    return max(wrong) <= 2 and min(caught) >= 65


def repeated_edits(runs):
    print(f"An edit every {WEEKS_BETWEEN_EDITS} weeks: rolled back / that or warned of, in %")
    for work in WORK:
        for effect in (0.7, 1):
            found = shares(runs, work, effect, weeks_between_edits=WEEKS_BETWEEN_EDITS)
            figures = f"{found[Action.ROLLBACK]:.0f} / {found['stopped']:.0f}"
            print(*work, f"x{effect} each", figures, sep=" | ", flush=True)


def main(runs=600):
    met = one_edit(runs)
    repeated_edits(runs // 2)
    return not met


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
