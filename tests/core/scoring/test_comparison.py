import math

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
    step, effect, drift = 0.1, 0.8, 0.5
    likelihoods = [
        math.exp(step * gap * new.wins)
        / sum(w * math.exp(step * gap * k) for k, w in enumerate(ways))
        for gap in range(-100, 100)
    ]
    # The effect is (e + ½) steps and the drift (d - ½), so the gap is e + d.
    masses = {
        e: sum(
            math.exp(-((step * (e + 0.5) / effect) ** 2 + (step * (d - 0.5) / drift) ** 2) / 2)
            * likelihoods[100 + e + d]
            for d in range(-34, 36)
        )
        for e in range(-55, 55)
    }
    return sum(mass for e, mass in masses.items() if e >= 0) / sum(masses.values())


@pytest.mark.parametrize(
    ("new", "baseline", "chance", "verdict", "advice"),
    [
        ((3, 3), (6, 12), 0.773, "unclear", "keep"),
        ((0, 22), (4, 42), 0.208, "unclear", "go-back"),
        ((3, 100), (18, 150), 0.074, "unclear", "go-back"),
        ((2, 20), (12, 20), 0.031, "worse", "go-back"),
        ((30, 100), (12, 150), 0.980, "better", "keep"),
        ((300, 5_000), (400, 5_000), 0.303, "unclear", None),
    ],
)
def test_the_known_chances(new, baseline, chance, verdict, advice):
    found = Comparison(WinRate(*new), WinRate(*baseline), 0.95)
    assert found.chance == pytest.approx(chance, abs=0.0006)
    assert (found.verdict, found.advice) == (verdict, advice)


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


def test_the_confidence_decides_between_advice_and_a_verdict():
    rates = WinRate(2, 20), WinRate(8, 20)
    assert Comparison(*rates, 0.95).words == "not clear yet"
    assert Comparison(*rates, 0.8).words == "worse"


def test_a_faster_pace_brings_the_answer_sooner_but_a_short_baseline_may_never_give_one():
    wide = Comparison(WinRate(1, 20), WinRate(45, 150), 0.95)
    assert wide.weeks_until_clear(60) < wide.weeks_until_clear(5) < 26
    assert Comparison(WinRate(1, 20), WinRate(1, 2), 0.95).weeks_until_clear(50) == math.inf


def test_no_number_of_results_tells_a_doubling_from_drift():
    doubled = Comparison(WinRate(14_800, MANY), WinRate(8_000, MANY), 0.95)
    assert (doubled.verdict, doubled.is_within_drift) == ("unclear", True)
    assert doubled.weeks_until_clear(1_000) == math.inf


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
