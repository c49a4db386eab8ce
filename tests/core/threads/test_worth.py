"""Amounts as people type them and as drafts give them, and their totals."""

import pytest

from core.entries import queries
from core.entries.history import Act
from core.errors import OutcomeError
from core.review import answers, statistics
from core.threads import worth
from tests.support.entries import add, follow_up, write_to
from tests.support.marks import on_both


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("€40,000", "40000 EUR"),
        ("40.000 €", "40000 EUR"),
        ("40k", "40000 CAD"),
        ("USD 2,900.50", "2900.5 USD"),
        ("2.900,50 eur", "2900.5 EUR"),
        ("about €1,5k", "1500 EUR"),
        ("£1.250m", "1250000 GBP"),
        ("40 thousand euros", "40000 EUR"),
        ("$500", "500 CAD"),
        ("$500 AUD", "500 AUD"),
        ("CHF 12’500", "12500 CHF"),
        ("40 000 zł", "40000 PLN"),
        ("R$ 5.000,00", "5000 BRL"),
        ("300万円", "3000000 JPY"),
    ],
)
def test_an_amount_is_read(typed, stored):
    assert worth.read(typed, "CAD").stored == stored


@pytest.mark.parametrize(
    "typed",
    ["a lot", "", "0 €", "-€500", "€5 or 6", "€40 grand", "1e9 €", "€" + "9" * 13, "€1.2.3"],
)
def test_what_is_not_one_amount_is_refused(typed):
    with pytest.raises(OutcomeError, match="could not read"):
        worth.read(typed, "EUR")


@pytest.mark.parametrize(("typed", "likely"), [("40k", None), ("500 kr", "EUR"), ("40 men", "EUR")])
def test_a_currency_is_never_guessed(typed, likely):
    with pytest.raises(OutcomeError, match="which currency"):
        worth.read(typed, likely)


def test_the_latest_and_largest_amounts_of_a_thread_come_first(app):
    write_to(app, "Lee", "For 2026 €900 a day, 40.000 € in all, over 6 weeks. Our CEO 5 times.")
    follow_up(app, "Lee", "We could do €38.5k, still at €900 a day.")
    thread = queries.thread_of(app, 1)
    assert [str(one) for one in worth.amounts_in(thread)] == ["€38,500", "€900", "€40,000"]
    assert worth.currency_of(thread) == "EUR"


def test_a_worth_goes_with_the_win_and_comes_back_with_it(app):
    add(app, outcome="positive")
    worth.keep(app, 1, worth.read("€500"), "someone")
    answers.answer(app, answers.Answer(1, Act.LABEL, "negative"), "someone")
    assert queries.look_up(app, 1).worth is None
    with pytest.raises(OutcomeError, match="only a win"):
        worth.keep(app, 1, worth.read("€600"), "someone")
    answers.answer(app, answers.Answer(1, Act.UNDO), "someone")
    assert str(queries.look_up(app, 1).worth) == "€500"


@on_both
def test_people_and_wins_are_counted_by_the_thread(app):
    for name, amount in (("Lee", "€40,000"), ("Mei", "€14,000.50"), ("Noor", "$900")):
        write_to(app, name)
        nudge = follow_up(app, name)
        answers.answer(app, answers.Answer(nudge.id, Act.LABEL, "positive"), "someone")
        worth.keep(app, nudge.id, worth.read(amount), "someone")
    for outcome in ("negative", "neutral", "neutral", "unknown", None):
        write_to(app, "Ravi", outcome=outcome)
    returns = statistics.gather(app).returns
    assert (returns.replied, returns.people) == (4, 7)
    assert [str(total) for total in returns.won] == ["€54,000.50", "$900"]
