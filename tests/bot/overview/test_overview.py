"""/stats, /report, /windows and /pause."""

import pytest

from cli.demo.fake_telegram import Fault
from cli.demo.fake_telegram.limits import photo_size
from core.entries.history import Act
from core.review import answers, statistics, windows
from tests.support.entries import add, add_many, outcomes
from tests.support.files import write_skill
from tests.support.marks import on_both


def test_stats_agree_after_an_early_label_and_come_with_a_chart(app, phone, project):
    write_skill(project, "$pri$cing")
    ship = {"critic_verdict": {"verdict": "SHIP"}}
    add(app, outcome="positive", project=project, skills=["$pri$cing"], **ship)
    add(app, outcome="negative", days_ago=1, **ship)
    add(app, outcome="positive", owner=77, **ship)
    answers.answer(app, answers.Answer(add(app).id, Act.VOID, "never_sent"), "someone")
    add_many(app, 3)

    stats = phone.start_bot().ask("/stats")

    assert "Labelled 40%: 2 of 5 due or answered early.\n1 👍 · 1 👎 · 0 😐" in stats.text
    assert "1 set aside" in stats.text
    assert "Under half" in stats.text
    assert "SHIP came true 1 of 2 times" in stats.text
    assert photo_size(phone.file().file)[0] > 1000


@on_both
def test_predictions_are_set_against_results_and_the_base_rate(app):
    for probability, outcome in ((0.8, "positive"), (0.2, "neutral"), (0.2, "negative")):
        add(app, outcome=outcome, probability=probability)
    add(app, outcome="positive", probability=0.9, days_ago=1)
    add(app, outcome="unknown", probability=0.9)

    found = statistics.gather(app).calibration

    assert (found.error, found.base_rate_error) == pytest.approx((0.04, 2 / 9))
    assert [(band.predicted, str(band.rate)) for band in found.bands] == [
        (0.2, "0 of 2 (0%)"),
        (0.8, "1 of 1 (100%)"),
    ]


def test_stats_say_when_predictions_do_not_beat_a_guess(app, phone):
    for n in range(20):
        add(app, outcome="positive" if n < 2 else "neutral", probability=0.6)

    text = phone.start_bot().ask("/stats").text

    assert "expected 60% to win, and 2 of 20 (10%) did" in text
    assert "Error 0.34, against 0.09 for always guessing 10%: they do not beat" in text


def test_a_report_comes_as_a_file_with_only_the_askers_drafts(app, phone):
    add(app, "Quote for Contoso")
    add(app, "Runway is 14 months", owner=77)

    phone.start_bot().ask("/report")

    assert [word in phone.file().file for word in (b"Contoso", b"Runway")] == [True, False]


def test_a_tap_does_not_wait_for_a_chart(app, phone):
    add(app, outcome="positive")
    add(app)
    card = phone.start_bot().last
    phone.telegram.fail("sendPhoto", Fault(hangs=True))
    phone.ask("/stats")
    phone.press(card, "neutral")
    assert outcomes(app) == ["positive", "neutral"]
    assert not any(message.file for message in phone.telegram.sent)


@on_both
def test_a_window_learned_from_early_labels_is_accepted_by_one_tap(app, phone):
    for _ in range(3):
        add(app, days_ago=4, outcome="positive", surface="positioning")
    offer = phone.start_bot().ask("/windows")
    assert "about 4 days, not 14" in offer.text
    assert "Positioning went from 14 to 4 days" in phone.press(offer, "use 4 days").text
    assert "Post went from 2 to 5 days" in phone.ask("/windows Post 5 days").text
    days, proposals = windows.overview(app)
    assert (days["positioning"], days["post"], proposals) == (4, 5, [])
    assert "as in" in phone.ask("/windows letter 5").text


def test_a_window_is_changed_and_changed_back_by_taps(app, phone):
    shown = phone.start_bot().ask("/windows")
    assert "outreach: 21 days" in phone.press(shown, "outreach", "21 days").text
    assert "outreach: 30 days" in phone.press(shown, "undo").text
    assert "30 days already" in phone.ask("/windows outreach 30").text


def test_a_weeks_pause_from_one_digest_skips_the_next(phone, clock):
    clock.advance(days=4)
    assert "Next digest: Sunday 22 Mar" in phone.start_bot().ask("/pause 1 week").text


@on_both
def test_a_pause_until_a_sunday_holds_that_sundays_digest(app, phone, clock):
    add(app)
    reply = phone.start_bot().ask("/pause 8 March")
    assert "Next digest: Sunday 15 Mar at 09:00." in reply.text
    for days, newest in ((4, "Paused"), (7, "Contoso")):
        clock.advance(days=days)
        phone.bot.tick()
        assert newest in phone.last.text


def test_a_pause_is_set_and_ended_by_buttons(phone):
    offer = phone.start_bot().ask("/pause")
    assert "Paused through 18 Mar" in phone.press(offer, "2 weeks").text
    assert "Paused through 18 Mar" in phone.ask("/status").text
    assert phone.press(offer, "resume").text == (
        "Resumed. The pause was to last through 18 Mar.\n\nNext digest: Sunday 8 Mar at 09:00."
    )
    assert "was not paused" in phone.ask("/pause off").text
    assert "either number" in phone.ask("/pause 4/5").text


def test_a_pause_says_which_it_replaces_and_ends_from_the_status_or_by_a_command(phone):
    phone.start_bot().ask("/pause 1 month")
    assert "whole days" in phone.ask("/pause 2 hours").text
    assert "replaces the pause through 4 Apr" in phone.ask("2 days").text
    assert "Resumed" in phone.press(phone.ask("/status"), "resume").text
    phone.ask("/pause until the 20th")
    assert "was to last through 20 Mar" in phone.ask("/resume").text
