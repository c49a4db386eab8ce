"""How often labels alone move a skill: the table in docs/scoring.md.

python -m tests.benchmarks.chance
"""

from core.ratchet.chance import by_chance
from core.thresholds import Thresholds

SKILLS = 20_000
LABELS = (5, 10, 30)
RATES = (0.3, 0.5, 0.7, 0.9)
MARGINS = (2, 4)


def main():
    for margin in MARGINS:
        limits = Thresholds(install_margin=margin, bad_label_margin=margin)
        print(f"margins of {margin}: promoted / rolled back within {LABELS} labels")
        for rate in RATES:
            shares = (by_chance(limits, rate, labels, SKILLS) for labels in LABELS)
            cells = "  ".join(f"{up:4.0%} /{down:4.0%}" for up, down in shares)
            print(f"  {rate:.0%} positive  {cells}")


if __name__ == "__main__":
    main()
