import math

import pytest

from core.errors import OutcomeError
from core.reports import ranking
from core.scoring.comparison import wilson_lower, wilson_upper
from core.scoring.context import capability_label, shell_context
from core.scoring.model import Counts
from core.scoring.score import Ordering
from tests.support.marks import on_both
from tests.support.workshop import CODEX, FAIL, PASS


def names(scores):
    return [score.artifact.name for score in scores]


@pytest.mark.parametrize(("helped", "total"), [(1, 1), (2, 2), (10, 20), (3, 400)])
def test_wilsons_bounds_are_the_rates_that_lie_z_deviations_from_the_observed(helped, total):
    for bound in (wilson_lower(helped, total), wilson_upper(helped, total)):
        variance = bound * (1 - bound) / total
        assert (helped / total - bound) ** 2 == pytest.approx(1.96**2 * variance)


@on_both
def test_a_long_record_outranks_two_passes_which_are_marked_thin(me):
    for name, results in {"new": [PASS] * 2, "vetted": [PASS] * 8 + [FAIL]}.items():
        me.write(name)
        me.verify(name, *results)
    assert [(s.artifact.name, s.is_thin) for s in me.rank()] == [("vetted", False), ("new", True)]


@on_both
def test_an_edit_starts_from_nothing_and_reverting_it_brings_the_score_back(me):
    me.write("deploy", "One.")
    me.verify("deploy", PASS, PASS)
    first = me.artifact("deploy").fingerprint
    me.write("deploy", "Two.")
    [score] = me.rank()
    assert (score.current, score.lifetime, score.stale) == (Counts(), Counts(2), {first: 2})
    me.write("deploy", "One.")
    assert me.rank()[0].current == Counts(2)


def test_labels_and_checks_feed_one_score_and_are_told_apart(me):
    me.write("pitch")
    me.verify("pitch", PASS, PASS, PASS)
    me.label("pitch", "negative", "neutral", "unknown")
    assert not me.score("pitch").checks_pass_but_outcomes_fail
    me.label("pitch", "negative")
    score = me.score("pitch")
    assert (score.checks, score.labels) == (Counts(3), Counts(0, 2, 1))
    assert score.value == wilson_lower(3, 6)
    assert score.checks_pass_but_outcomes_fail


@pytest.mark.parametrize(
    "ordering", [{}, {"by_capability": True}, {"half_life_days": 45}, {"half_life_days": 7}]
)
@on_both
def test_neutral_is_a_miss_and_an_early_win_waits_in_every_ordering(me, ordering):
    for name, wins, rest in (("silent", 1, "neutral"), ("refused", 2, "negative")):
        me.write(name)
        me.results(name, wins, 6, rest)
    me.results("silent", 3, 3, days_ago=1)
    me.verify("silent", 127)
    refused, silent = me.rank(**ordering)
    assert (silent.artifact.name, silent.is_thin, silent.early.helped) == ("silent", False, 3)
    assert (silent.sorting_score, silent.capability_score) == pytest.approx(
        (wilson_lower(1, 6), 1 / 6)
    )
    assert (silent.current.helped, refused.value) == (4, wilson_lower(2, 6))


def test_by_capability_prefers_what_worked_in_this_harness(me):
    for name, (claude, codex) in {"a": (PASS, FAIL), "b": (FAIL, PASS)}.items():
        me.write(name)
        me.verify(name, claude, claude)
        me.verify(name, codex, codex, context=CODEX)
    assert names(me.rank(by_capability=True)) == ["a", "b"]
    best, _ = me.rank(CODEX, by_capability=True)
    assert (best.artifact.name, best.capability_score) == ("b", (2 + 4 * 0.5) / (2 + 4))


@on_both
def test_recency_halves_a_signals_weight_each_half_life(me, clock):
    me.write("old")
    me.write("new")
    me.verify("old", PASS, PASS, PASS)
    clock.advance(days=90)
    me.verify("new", PASS)
    assert names(me.rank()) == ["old", "new"]
    new, old = me.rank(half_life_days=45)
    assert (new.sorting_score, old.sorting_score) == pytest.approx(
        (wilson_lower(1, 1), wilson_lower(0.75, 0.75))
    )
    assert old.current == Counts(3)


@pytest.mark.parametrize("days", [0.001, 0.1, 0.3])
@on_both
def test_a_signal_that_has_faded_to_nothing_scores_zero(me, clock, days):
    me.write("old")
    me.verify("old", PASS)
    clock.advance(days=99.9)
    assert me.rank(half_life_days=days)[0].sorting_score == pytest.approx(0)


@pytest.mark.parametrize("days", [-1, math.nan, math.inf])
def test_a_half_life_that_means_nothing_is_refused(days):
    with pytest.raises(OutcomeError, match="half-life"):
        ranking.choose_ordering(False, True, days)


def test_without_a_shell_the_capability_is_the_one_last_seen_at_work(me):
    me.write("deploy")
    me.verify("deploy", PASS, context=CODEX)
    assert ranking.rank(me.app, Ordering(by_capability=True)).context == CODEX


@pytest.mark.parametrize(
    ("environ", "harness", "model", "label"),
    [
        ({}, None, "Unknown", "unknown/unknown"),
        ({"CLAUDECODE": "1"}, None, "Opus", "claude-code/claude"),
        ({"CLAUDECODE": "1"}, "My Tool!", "llama", "my-tool/other"),
        ({"AI_AGENT": "Amp", "BRIGADE_CONTEXT_MODEL": "gpt-5"}, None, None, "amp/openai"),
    ],
)
def test_a_shells_capability_comes_from_settings_then_variables(environ, harness, model, label):
    assert capability_label(shell_context(environ, harness, model)) == label
