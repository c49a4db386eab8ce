"""What a card shows, and what can be corrected on it."""

from core.entries import queries
from core.reports.ranking import rank
from core.review import answers
from core.review.answers import MAX_NOTE
from core.scoring.score import Ordering
from core.search import finding
from tests.support.entries import add, outcomes, reword
from tests.support.files import write_skill
from tests.support.marks import on_both
from tests.support.phone import keys


def notes(app):
    return queries.look_up(app, 1).notes


@on_both
def test_a_card_shows_the_prediction_or_else_the_usual_rate_or_nothing(app, phone):
    add(app, "Plain")
    add(app, "Foreseen", prediction="Dana signs", probability=0.2)
    assert "Usual" not in phone.start_bot().last.text
    assert "Predicted" not in phone.last.text
    for outcome in ["positive"] * 3 + ["neutral"] * 8 + ["negative", "unknown"]:
        add(app, outcome=outcome)
    add(app, outcome="positive", days_ago=1)

    assert "Usual for proposal: 3 of 12 (25%) won" in phone.ask("/find plain").text
    assert "Predicted: Dana signs (20%)\n" in phone.ask("/find foreseen").text
    phone.press(phone.ask("/review"), "more", "skip", "more", "skip")
    assert "3 of 12 (25%)" in phone.ask("/review").text


@on_both
def test_full_text_shows_the_earlier_drafts(app, phone):
    reword(app, reword(app, add(app, "Long <words>"), "Short words"), "Warm words")
    card = phone.start_bot().ask("/find warm")
    assert "3 drafts" in card.text
    assert "Long" not in card.text
    text = phone.press(card, "more", "full text").text
    assert text.index("Warm") < text.index("Draft 2 of 3") < text.index("Long <words>")


@on_both
def test_a_card_cannot_label_words_that_it_has_not_shown(app, phone):
    entry = add(app, "Old words")
    in_round = phone.start_bot().last
    alone = phone.ask("/find old")
    reword(app, entry, "New words")

    for card in (in_round, alone):
        assert "reworded #1 since that card. It is due again on 18 Mar" in phone.tap(
            card, "positive"
        )
    assert outcomes(app) == [None]
    assert "New words" in phone.press(alone, "positive").text
    assert outcomes(app) == ["positive"]


def test_rewording_overrides_an_earlier_later(app, phone):
    entry = add(app)
    phone.press(phone.start_bot().last, "later", "1 month")
    entry = reword(app, entry, "New words")
    assert (entry.due_at - app.now()).days == entry.window_days


@on_both
def test_the_skill_is_corrected_inside_a_round(app, phone, project):
    for name in ("pricing", "follow-up"):
        write_skill(project, name)
    add(app, project=project, skills=["pricing"])
    card = phone.press(phone.start_bot().last, "more", "adjust", "skill", "follow-up")
    assert queries.look_up(app, 1).skills == ("follow-up",)
    assert {"✓ pricing", "✓ follow-up"} < set(keys(phone.press(card, "as well")))

    assert "Round done" in phone.press(card, "no skill", "follow-up", "open", "positive").text

    assert [s.artifact.name for s in rank(app, Ordering()).scores if s.labels.helped] == [
        "follow-up"
    ]
    assert finding.find(app, "follow-up", 5).total == 1


def test_a_round_goes_on_past_an_entry_whose_window_was_lengthened(app, phone):
    add(app, "First")
    add(app, "Second")
    card = phone.press(phone.start_bot().last, "more", "adjust", "60 days", "open", "go on")
    assert "Second" in card.text


@on_both
def test_a_surface_keeps_a_window_that_was_chosen(app, phone):
    card = phone.start_bot().ask("/track Asked the landlord for a lower rent")
    assert "✓ 2 days" in keys(phone.press(card, "post"))
    assert "✓ 2 days" in keys(phone.press(card, "✓ 2 days", "outreach"))
    add(app, "Given", window_days=21)
    assert "✓ 21 days" in keys(phone.press(phone.ask("/find given"), "more", "adjust", "post"))


@on_both
def test_a_window_chosen_after_later_sets_the_date(app, phone):
    add(app, days_ago=0)
    card = phone.press(phone.start_bot().ask("/find contoso"), "later", "1 month")
    assert "Due for review on 11 Mar" in phone.press(card, "more", "adjust", "7 days").text
    phone.press(card, "open", "positive", "undo")
    assert f"{queries.look_up(app, 1).due_at:%d %b}" == "11 Mar"


@on_both
def test_a_summary_follows_an_answer_that_is_changed_later(app, phone):
    add(app)
    summary = phone.press(phone.start_bot().last, "positive")
    phone.press(phone.ask("/find contoso"), "negative")
    assert phone.telegram.current(summary).button("#1 👎")


@on_both
def test_a_note_is_read_whole_and_removed(app, phone):
    add(app)
    card = phone.start_bot().last
    phone.tell("First", reply_to=card)
    phone.tell("word " * 500 + "The end.", reply_to=card)
    assert "The end." in phone.press(card, "more", "full text").text
    assert "The end." in phone.press(card, "more", "notes (2)").text

    assert "First" in phone.press(card, "remove").text

    assert notes(app) == ("First",)
    assert "word" not in phone.ask("/explain 1").text
    assert "no notes" in phone.press(card, "remove").text


def test_a_note_past_the_limit_is_cut_and_can_be_read_whole(app, phone):
    add(app)
    answers.note(app, 1, "word " * 4010, "someone", "message 1")
    assert len(notes(app)[0]) == MAX_NOTE
    phone.press(phone.start_bot().last, "more", "notes", "full text")
    assert notes(app)[0] in phone.file().file.decode()


def test_each_undo_names_what_it_takes_back_and_takes_nothing_else(app, phone):
    add(app, days_ago=1)
    card = phone.press(phone.start_bot().ask("/find contoso"), "negative")
    phone.press(phone.ask("Wrong entry", reply_to=card), "Undo the note")
    assert (notes(app), outcomes(app)) == ((), ["negative"])

    phone.tell("They went elsewhere", reply_to=card)
    assert phone.tap(card, "Undo 👎") == "#1: answer taken back."
    phone.tap(card, "undo")  # As Telegram may deliver it twice.
    assert (notes(app), outcomes(app)) == (("They went elsewhere",), [None])
    assert not phone.telegram.current(card).button("undo")


def test_full_text_is_as_it_was_written(app, phone):
    add(app, text := r"Read __init__.py on \\server\docs, **today**")
    assert text in phone.press(phone.start_bot().last, "more", "full text").text


def test_later_on_the_card_of_a_reply_shows_the_new_date(app, phone):
    add(app, "Quote for Contoso", recipient="Dana")
    card = phone.start_bot().ask("We at Contoso need another week. Dana")
    assert "Due for review on 11 Mar" in phone.press(card, "later", "1 week").text


def test_a_note_goes_to_the_entry_that_the_message_shows_now(app, phone):
    add(app, "First")
    add(app, "How did it go? #1")
    card = phone.press(phone.start_bot().last, "positive")
    assert "Noted on #2" in phone.ask("They signed", reply_to=card).text


def test_a_long_or_older_note_points_to_the_rest(app, phone):
    add(app)
    answers.note(app, 1, "Short", "someone", "message 1")
    assert "has the rest" not in phone.start_bot().last.text
    answers.note(app, 1, "word " * 50, "someone", "message 2")
    assert "More › Notes has the rest" in phone.ask("/review").text
