"""The shipped classifier on labelled turns from sources that it has never seen.

Run it with `python -m benchmarks.classifier FILE.jsonl…`. The figures are true of new text only
while no row of these files, and no other row of their sources, has had a part in any choice. To
choose among designs, use `python -m scripts.build_classifier --evaluate` on the training files.
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import quantiles

from scipy.stats import binomtest

from core.classifier.classify import Assessment, classify
from core.classifier.examples import SourcedExample, read_examples, tally
from core.classifier.model import load_model

RESAMPLES = 2000

Result = tuple[SourcedExample, Assessment]


def f1_line(results: Sequence[Result]) -> str:
    """With a 95% bootstrap interval over the rows."""
    figures, dice = tally(results), random.Random(0)
    resampled = [tally(dice.choices(results, k=len(results))).f1 for _ in range(RESAMPLES)]
    low, *_, high = quantiles(resampled, n=40)
    return (
        f"F1 {figures.f1:.2f} ({low:.2f} to {high:.2f}) on {figures.total} rows:"
        f" {figures.caught} caught, {figures.missed} missed, {figures.false_alarms} false alarms,"
        f" {figures.surfaces_right} of {figures.surfaces_judged} surfaces right"
    )


def alarm_line(results: Sequence[Result]) -> str:
    """With an exact 95% binomial interval."""
    alarms = tally(results).false_alarms
    low, high = binomtest(alarms, len(results)).proportion_ci()
    return f"{alarms} of {len(results)} flagged ({low:.2%} to {high:.2%})"


def main(files: Sequence[Path]) -> None:
    model, _ = load_model()
    rows = [row for file in files for row in read_examples(file)]
    results = [(row, classify(row.request, row.reply, model)) for row in rows]
    texts = [(row, got) for row, got in results if not row.coding]
    parts = {
        "English": [(row, got) for row, got in texts if row.language == "en"],
        "Other languages": [(row, got) for row, got in texts if row.language != "en"],
    }
    for language in sorted({row.language for row, _ in texts if row.high} - {"en"}):
        parts[f"  {language}"] = [(row, got) for row, got in texts if row.language == language]
    for name, part in parts.items():
        if part:
            print(f"{name}: {f1_line(part)}")
    if coding := [(row, got) for row, got in results if row.coding]:
        print(f"Coding turns: {alarm_line(coding)}")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
