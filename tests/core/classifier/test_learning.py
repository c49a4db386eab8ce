from dataclasses import replace
from pathlib import Path

import pytest

from core.classifier.classify import classify
from core.classifier.examples import Example, Figures, measure, read_examples
from core.classifier.learning import Challenge, Contest, challenge
from core.classifier.model import load_model, model_text
from core.surfaces import Surface

SHIPPED, _ = load_model()


def email(number):
    return Example(
        f"Draft an email to buyer {number} about a trial",
        f"Subject: Trial {number}\n\nHi Marta,\n\nCould we run a trial in May?\n\nBest,\nSam",
        high=True,
        surface=Surface.OUTREACH,
    )


def rota_note(number):
    """It looks like outreach, but this user does not want to be asked about it."""
    return Example(
        f"Write the kitchen rota email for week {number}",
        f"Subject: Kitchen rota {number}\n\nHi all,\n\nDishwasher and fridge duty falls to the"
        " second floor this week, so please label your leftovers.\n\nThanks,\nSam",
        high=False,
    )


LEDGER = [*map(email, range(12)), *map(rota_note, range(6))]


@pytest.fixture(scope="module")
def won():
    return challenge(LEDGER, SHIPPED)


def test_too_little_data_says_how_much_more_is_needed():
    result = challenge([*map(email, range(7)), rota_note(0)], SHIPPED)
    assert result == Challenge(more_high_needed=3, more_not_high_needed=5)


def test_a_repeated_text_counts_once_with_its_newest_label():
    result = challenge([email(0)] * 20 + [replace(email(0), high=False)], SHIPPED)
    assert (result.more_high_needed, result.more_not_high_needed) == (10, 5)


def test_it_learns_what_the_user_calls_not_high_stakes(won):
    assert (won.later.current.false_alarms, won.later.challenger.false_alarms) == (3, 0)
    assert (won.learned_from, won.later.challenger.total) == (10, 8)
    assert not classify(rota_note(99).request, rota_note(99).reply, won.winner).high
    assert classify(email(99).request, email(99).reply, won.winner).high


def test_the_winner_keeps_what_the_shipped_model_knew(won):
    assert won.winner.stakes.weights.keys() > {"r:kitchen", "r:patient"}
    assert measure(won.winner, read_examples(Path(__file__).with_name("unseen.jsonl"))).f1 >= 0.9


def test_the_winner_survives_saving(won, tmp_path):
    path = tmp_path / "model.json"
    path.write_text(model_text(won.winner))
    assert load_model(path) == (won.winner, None)


def test_training_again_on_the_same_ledger_changes_nothing(won):
    again = challenge(LEDGER, won.winner)
    assert again.winner is None
    assert again.later.current == again.later.challenger


def test_entries_that_the_current_model_learned_from_cannot_test_it(won):
    # These arrive with old dates, so the newest entries are ones that the winner has seen.
    backdated = [*map(email, range(50, 60)), *map(rota_note, range(50, 56))]
    result = challenge([*backdated, *map(email, range(7)), *map(rota_note, range(3))], won.winner)
    assert result == Challenge(more_high_needed=5, more_not_high_needed=3)


def test_tracked_entries_need_no_request_or_surface():
    tracked = [Example("", f"Gave the harbour board tender number {n}", True) for n in range(12)]
    result = challenge([*tracked, *map(rota_note, range(6))], SHIPPED)
    assert result.later.challenger.caught == 5
    assert result.later.challenger.surfaces_judged == 0


def test_a_win_that_breaks_the_shipped_examples_is_refused():
    post = next(one for one in read_examples() if one.surface is Surface.POST)
    contrary = [Example(post.request, f"{post.reply} {n}", high=False) for n in range(30)]
    result = challenge([*map(email, range(12)), *contrary], SHIPPED)
    assert result.later.challenger_wins
    assert not result.shipped.challenger_no_worse
    assert result.winner is None


def test_better_surfaces_break_a_tie():
    figures = Figures(8, caught=5, missed=0, false_alarms=0, surfaces_judged=5, surfaces_right=3)
    assert Contest(figures, replace(figures, surfaces_right=4)).challenger_wins
    assert not Contest(figures, figures).challenger_wins
