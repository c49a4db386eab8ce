"""How often an edit gets a verdict or advice, by its true effect, when seasons and lists differ.

    python -m benchmarks.chance [RUNS]

A skill has some weeks of results, and is then edited. Each week it is used a few times, each time
for a list of people. The odds of a win shift with the season, which wanders from week to week, and
with each list. A win is answered at once, and the rest when their window of four weeks has passed.
Each week the product's own `trace` and `decide` judge the edit, with the default settings. A run
ends at its first promotion or rollback, or after 26 weeks. The dice are seeded, and no database is
involved.
"""

import math
import random
import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import NamedTuple

from core.decisions.model import Action, History
from core.decisions.rules import Case, EarlierText, decide
from core.scoring.comparison import Advice
from core.scoring.model import Counts, SignalKind, Tally
from core.scoring.score import Score
from core.skills.model import Artifact, Kind, Placement
from core.skills.texts import Text
from core.snapshots.fingerprint import Fingerprint
from core.thresholds import Thresholds
from core.versions.lineage import trace

WEEKS, WINDOW_WEEKS, ADVICE_WEEK, WEEKS_BETWEEN_EDITS = 26, 4, 12, 4
SEASON_SPREAD, SEASON_CORRELATION, LIST_SPREAD = 0.4, 0.9, 0.5  # Spreads are in log odds.
NOW, FOLDER, LIMITS = datetime(2026, 1, 1, tzinfo=UTC), ".claude/skills/mail", Thresholds()
WARNED = "warned"


class World(NamedTuple):
    base_rate: float
    uses: int  # A week.
    messages: int  # A use.
    weeks_before: int  # For which the first version is in use.

    def __str__(self):
        return f"{self.base_rate:.0%}, {self.uses} x {self.messages}, {self.weeks_before} weeks"


WORLDS = [
    World(0.08, 5, 3, 10),
    World(0.08, 2, 25, 10),
    World(0.35, 2, 1, 16),
    World(0.10, 10, 1, 13),
    World(0.60, 4, 1, 10),
]


class Skill:
    """What the ledger would hold on one skill."""

    def __init__(self, world, dice):
        self.world, self.dice = world, dice
        self.log_odds = math.log(world.base_rate / (1 - world.base_rate))
        self.season = dice.gauss(0, SEASON_SPREAD)
        self.texts, self.waiting = [], []  # Each week's text, wins and misses, until they are due.
        self.results = defaultdict(Counts)
        self.edit(1)
        for _ in range(world.weeks_before):
            self.work()

    @property
    def text(self):
        return self.texts[-1].fingerprint

    def edit(self, effect):
        self.texts.append(text_named(len(self.texts) + 1, self.text if self.texts else None))
        self.log_odds += math.log(effect)

    def work(self):
        """One week passes."""
        fresh = self.dice.gauss(0, SEASON_SPREAD * math.sqrt(1 - SEASON_CORRELATION**2))
        self.season = SEASON_CORRELATION * self.season + fresh
        wins = sum(self.use() for _ in range(self.world.uses))
        self.waiting.append((self.text, wins, self.world.uses * self.world.messages - wins))
        if len(self.waiting) > WINDOW_WEEKS:
            text, wins, misses = self.waiting.pop(0)
            self.results[text] += Counts(helped=wins, neutral=misses)

    def use(self):
        odds = math.exp(self.log_odds + self.season + self.dice.gauss(0, LIST_SPREAD))
        return sum(self.dice.random() < odds / (1 + odds) for _ in range(self.world.messages))

    def case(self):
        tallies = [self.tally(text.fingerprint) for text in self.texts]
        hashes, placement = self.texts[-1].hashes, Placement({FOLDER: self.text}, FOLDER)
        artifact = Artifact(1, 1, "acme", "mail", Kind.SKILL, hashes, False, 1, placement)
        return Case(
            score=Score(artifact, tallies),
            lineage=trace(self.texts, self.text, tallies, (), LIMITS.confidence),
            history=History(),
            labels=tallies[-1].results,
            earlier=[EarlierText(t.fingerprint, True, t.results) for t in tallies[-2::-1]],
        )

    def tally(self, name):
        early = Counts(helped=sum(wins for text, wins, _ in self.waiting if text == name))
        return Tally(name, "", SignalKind.LABEL, self.results[name] + early, early)


def text_named(number, parent):
    name = f"text-{number}"
    return Text(
        id=number,
        hashes=Fingerprint(name, name),
        names=frozenset({name}),
        first_seen=None,
        seen=number,
        parent=parent,
        minor=False,
        announced=True,
        shared=True,
        kept_by=frozenset(),
    )


def run(skill, effect, weeks_between_edits):
    """The first decision, the advice of week 12 whatever was decided, and any pooled warning."""
    happened, action = set(), Action.HOLD
    for week in range(1, WEEKS + 1):
        if (week - 1) % weeks_between_edits == 0:
            skill.edit(effect)
        skill.work()
        case = skill.case()
        if action is Action.HOLD:
            action = decide(case, LIMITS, NOW).action
        if week == ADVICE_WEEK:
            happened.add(case.lineage.current.advice)
        if case.lineage.decline or action is Action.ROLLBACK:
            happened.add(WARNED)
        if action is not Action.HOLD and week >= ADVICE_WEEK:
            break
    return happened | {action}


def shares(runs, world, effect, weeks_between_edits=WEEKS):
    """In %."""
    dice = random.Random(f"{world} {effect}")
    skills = (Skill(world, dice) for _ in range(runs))
    seen = Counter(what for skill in skills for what in run(skill, effect, weeks_between_edits))
    return defaultdict(float, {what: 100 * times / runs for what, times in seen.items()})


def one_edit(runs):
    print("World | effect on the odds | better / worse | advice in week 12: keep / go back, in %")
    harmless, wrong, misadvised = [], [], []
    for world in WORLDS:
        for effect in (0.25, 1, 2):
            found = shares(runs, world, effect)
            verdicts = found[Action.INSTALL], found[Action.ROLLBACK]
            advice = found[Advice.KEEP], found[Advice.GO_BACK]
            cells = (f"{up:.1f} / {down:.1f}" for up, down in (verdicts, advice))
            print(world, f"x{effect}", *cells, sep=" | ", flush=True)
            if effect == 1:
                harmless.append(sum(verdicts))
            else:
                wrong.append(verdicts[effect > 1])
                misadvised.append(advice[effect > 1])
    targets = {
        "A harmless edit gets a verdict": (max(harmless), 10),
        "A real edit gets the wrong verdict": (max(wrong), 1),
        "Advice on a real edit points the wrong way": (max(misadvised), 3),
    }
    for name, (worst, target) in targets.items():
        print(f"{name}: at most {worst:.1f}% (target {target}%)")
    return all(worst <= target for worst, target in targets.values())


def repeated_edits(runs):
    print(f"An edit every {WEEKS_BETWEEN_EDITS} weeks: rolled back / that or warned of, in %")
    for world in WORLDS:
        for effect in (0.7, 1):
            found = shares(runs, world, effect, WEEKS_BETWEEN_EDITS)
            figures = f"{found[Action.ROLLBACK]:.0f} / {found[WARNED]:.0f}"
            print(world, f"x{effect} each", figures, sep=" | ", flush=True)


def main(runs=2_000):
    met = one_edit(runs)
    repeated_edits(runs // 10)
    return not met


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
