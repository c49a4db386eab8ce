"""How many planted habits become a lesson by their fifth time, and how many lessons are spurious.

Run it with `python -m benchmarks.lessons [FILE.toml…]`. Each seeded history is twelve emails in one
language, put together from the file's model-written parts. Two habits come five times each, in
other words each time. Around them are requests and hand edits that happen once, corrected names,
a signature and broken lines. A lesson is a habit's if most of its corrections are.

The rules were mended with the two `lessons_tuned` files in view, and without `lessons_unseen`.
"""

import random
import sys
import textwrap
import tomllib
from collections import Counter
from pathlib import Path

from core.lessons.corrections import Rewording, asked, by_hand
from core.lessons.recurring import lessons_in

HISTORIES, ENTRIES, HABITS, TIMES = 100, 12, 2, 5


def history(parts, dice):
    """Its corrections, and for each habit the words that were planted in each entry."""
    habits = dice.sample(parts["habit"], HABITS)
    planted = [
        dict(zip(dice.sample(range(ENTRIES), TIMES), dice.sample(h["ways"], TIMES), strict=True))
        for h in habits
    ]
    once = {name: dice.sample(parts[name], ENTRIES) for name in ("requests", "additions", "people")}
    signature, corrections = dice.choice(parts["signatures"]), []
    for entry in range(ENTRIES):
        name, firm = once["people"][entry]
        by_kind = {"asked": [], "removed": [], "added": []}
        for habit, places in zip(habits, planted, strict=True):
            if entry in places:
                places[entry] = places[entry].format(name=name, firm=firm)
                by_kind[habit["kind"]].append(places[entry])
        for kind, pool, share in (("asked", "requests", 0.5), ("added", "additions", 0.3)):
            if dice.random() < share:
                by_kind[kind].append(once[pool][entry].format(name=name, firm=firm))
        corrections += corrections_of(entry, (name, firm), by_kind, signature, parts, dice)
    return corrections, planted


def corrections_of(entry, person, by_kind, signature, parts, dice):
    name, firm = person
    body = [one.format(name=name, firm=firm) for one in dice.sample(parts["sentences"], 4)]
    greeting, closing = dice.choice(parts["greetings"]), dice.choice(parts["closings"])
    draft = letter(greeting, name, [*by_kind["removed"], *body], closing)
    for request in by_kind["asked"]:
        yield from asked(entry, name, Rewording(str(entry), request, f"{body[0]}\n{draft}", draft))
    kept = body[1:] if dice.random() < 0.15 else body
    called = dice.choice(parts["people"])[0] if dice.random() < 0.3 else name
    sentences = [one.replace(name, called) for one in kept] + by_kind["added"]
    sent = f"{letter(greeting, called, sentences, closing)}\n{signature}"
    if dice.random() < 0.5:
        sent = "\n".join(
            textwrap.fill(line, 72, break_long_words=False) for line in sent.split("\n")
        )
    yield from by_hand(entry, name, draft, sent)


def letter(greeting, name, sentences, closing):
    return f"{greeting.format(name=name)}\n\n{' '.join(sentences)}\n\n{closing}"


def habit_of(lesson, planted):
    def is_of(places, correction):
        return correction.text.casefold() in places.get(correction.entry_id, "").casefold()

    for number, places in enumerate(planted):
        if 2 * sum(is_of(places, one) for one in lesson.corrections) > len(lesson.corrections):
            return number
    return None


def measure(parts):
    counts = Counter()
    for seed in range(HISTORIES):
        corrections, planted = history(parts, random.Random(seed))
        habits = [habit_of(lesson, planted) for lesson in lessons_in(corrections)]
        found = len(set(habits) - {None})
        counts.update(planted=HABITS, found=found, lessons=len(habits), spurious=habits.count(None))
    return counts


def report(title, counts):
    print(
        f"{title}: {counts['found'] / counts['planted']:.1%} of {counts['planted']} habits found,"
        f" {counts['spurious']} of {counts['lessons']} lessons spurious"
    )


def main(files):
    for file in files:
        total = Counter()
        for parts in tomllib.loads(file.read_text("utf-8"))["language"]:
            report(f"{file.stem}, {parts['name']}", counts := measure(parts))
            total += counts
        report(f"{file.stem}, all", total)


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])] or sorted(Path(__file__).parent.glob("lessons_*.toml")))
