import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.scoring.comparison import Comparison, WinRate, chance_better

MANY = 100_000


def rates(most):
    return st.integers(0, most).flatmap(
        lambda results: st.builds(WinRate, st.integers(0, results), st.just(results))
    )


def by_the_definition(new, old):
    wins = new.wins + old.wins
    ways = [math.comb(new.results, k) * math.comb(old.results, wins - k) for k in range(wins + 1)]
    masses = {
        effect: math.exp(effect * new.wins - effect**2 / (2 * 0.8**2))
        / sum(way * math.exp(effect * k) for k, way in enumerate(ways))
        for effect in ((step + 0.5) / 50 for step in range(-350, 350))
    }
    return sum(mass for effect, mass in masses.items() if effect > 0) / sum(masses.values())


@pytest.mark.parametrize(
    ("new", "baseline", "chance", "words"),
    [
        ((3, 3), (6, 12), 0.797, "not clear yet"),
        ((0, 2), (2, 25), 0.449, "not clear yet"),
        ((3, 100), (18, 150), 0.012, "worse"),
        ((30, 100), (12, 150), 1.000, "better"),
        ((9, 100), (12, 150), 0.589, "not clear yet"),
        ((2, 20), (12, 20), 0.005, "worse"),
        ((300, 5_000), (400, 5_000), 0.000, "worse"),
    ],
)
def test_the_known_chances(new, baseline, chance, words):
    comparison = Comparison(WinRate(*new), WinRate(*baseline), 0.95)
    assert (comparison.chance, comparison.words) == (pytest.approx(chance, abs=0.0006), words)


@settings(max_examples=40)
@given(rates(25), rates(25))
def test_the_short_sum_agrees_with_the_definition(new, old):
    assert chance_better(new, old) == pytest.approx(by_the_definition(new, old), abs=0.001)


@settings(max_examples=40)
@given(rates(MANY), rates(MANY))
def test_swapping_the_two_gives_the_opposite_chance(new, old):
    assert chance_better(new, old) + chance_better(old, new) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("new", "baseline", "chance"),
    [
        ((0, 0), (5, 10), 0.5),
        ((0, MANY), (0, MANY), 0.5),
        ((MANY, MANY), (10, 10), 0.5),
        ((0, MANY), (MANY, MANY), 0),
        ((MANY, MANY), (0, MANY), 1),
        ((MANY // 2, MANY), (MANY // 2, MANY), 0.5),
        ((1, 1), (0, MANY), 0.788),  # One win multiplies the prior by the odds ratio.
    ],
)
def test_extremes_have_finite_answers(new, baseline, chance):
    assert chance_better(WinRate(*new), WinRate(*baseline)) == pytest.approx(chance, abs=0.001)


def test_the_confidence_decides_between_leaning_and_a_verdict():
    rates = WinRate(4, 20), WinRate(8, 20)
    assert Comparison(*rates, 0.95).words == "not clear yet, leaning worse"
    assert Comparison(*rates, 0.8).words == "worse"


def test_a_faster_pace_brings_the_answer_sooner_but_a_short_baseline_may_never_give_one():
    level = Comparison(WinRate(9, 100), WinRate(12, 150), 0.95)
    assert level.weeks_until_clear(60) < level.weeks_until_clear(15) < 26
    assert Comparison(WinRate(0, 2), WinRate(2, 25), 0.95).weeks_until_clear(2) == math.inf


@pytest.mark.parametrize(
    ("rate", "words"),
    [
        ((12, 150), "12 of 150 (8%)"),
        ((0, 10), "0 of 10 (0%)"),
        ((1, 1_000), "1 of 1,000 (under 1%)"),
        ((999, 1_000), "999 of 1,000 (over 99%)"),
        ((0, 0), "no results yet"),
    ],
)
def test_a_rate_in_words(rate, words):
    assert str(WinRate(*rate)) == words


def test_ranking_loads_no_numerical_library():
    program = "import sys, cli.scores.commands; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
