"""What a week ends with: at most three things to do, and nothing said twice."""

from core.review import answers
from core.skills.publish import visit
from tests.support.corrections import shortened
from tests.support.entries import add, follow_up, write_to
from tests.support.files import write_skill
from tests.support.marks import on_both
from tests.support.phone import keys

LESSON = "You asked for “shorter” on 3 of 3 drafts."
THREE = ["Dana", "Lee", "Mei"]


def next_digest(phone, clock):
    clock.advance(days=7)
    phone.bot.tick()
    return phone.last


def edit_that_looks_worse(app, project):
    for text, wins, of in (("Be brief.", 4, 10), ("List my prizes.", 0, 10)):
        write_skill(project, "quote", text)
        visit(app, project)
        for n in range(of):
            answer = "positive" if n < wins else "neutral"
            add(app, project=project, skills=["quote"], outcome=answer)


@on_both
def test_a_lesson_rings_once_however_it_grows(app, phone, project, clock):
    write_skill(project, "pitch", "Be brief.")
    shortened(app, project, "pitch", THREE)

    first = phone.start_bot().last
    shortened(app, project, "pitch", ["Ravi"], "way too long")

    assert (LESSON in first.text, first.silent) == (True, False)
    assert first.button("Copy the prompt").copies == "Use improve-skill on pitch."
    assert "You asked" not in next_digest(phone, clock).text


def test_the_edit_after_a_lesson_is_shown_to_have_worked(app, phone, project):
    write_skill(project, "pitch", "Be brief.")
    shortened(app, project, "pitch", THREE)
    write_skill(project, "pitch", "Keep to sixty words.")
    for name in ("Ravi", "Noor", "Ola", "Pia", "Quinn"):
        write_to(app, name, project=project, skills=["pitch"], days_ago=0)

    assert "Corrected: v2 0 of 5, v1 3 of 3." in phone.start_bot().last.text


def test_someone_quiet_is_named_again_only_after_another_message(app, phone, clock):
    write_to(app, "Noor", days_ago=8)
    assert "Quiet for a week or more: Noor." in phone.start_bot().last.text

    unchanged = next_digest(phone, clock)
    follow_up(app, "Noor", days_ago=0)

    assert ("Noor" in unchanged.text, unchanged.silent) == (False, True)
    assert "Noor" in next_digest(phone, clock).text


def test_the_fourth_thing_waits_for_the_next_week(app, phone, project, clock):
    edit_that_looks_worse(app, project)
    for skill in ("pitch", "invite"):
        write_skill(project, skill, "Be brief.")
        shortened(app, project, skill, THREE)
    write_to(app, "Noor", days_ago=8)

    first = phone.start_bot().last

    places = [first.text.index(words) for words in ("Noor", LESSON, "I would go back to v1")]
    assert (places == sorted(places), first.text.count(LESSON)) == (True, 1)
    assert {"🔔 Chase", "📋 Copy the prompt", "Restore v1"} <= set(keys(first))
    second = next_digest(phone, clock)
    assert (second.text.count(LESSON), "I would" in second.text) == (1, False)


def test_a_summary_keeps_its_news_through_an_undo_and_takes_none_up_the_chat(app, phone, project):
    write_skill(project, "pitch", "Be brief.")
    shortened(app, project, "pitch", THREE)
    add(app)

    summary = phone.press(phone.start_bot().last, "positive", "undo", "neutral")
    write_to(app, "Noor", days_ago=8)
    phone.tap(summary, "#4")
    phone.press(phone.last, "negative")

    redrawn = phone.telegram.current(summary).text
    assert (LESSON in redrawn, "1 👎" in redrawn, "Noor" in redrawn) == (True, True, False)
    assert "Noor" in phone.ask("/review").text


def test_replies_and_winnings_are_told_when_they_have_changed(app, phone, clock):
    won = write_to(app, "Dana", outcome="positive")
    write_to(app, "Lee", outcome="neutral")
    answers.answer(app, answers.Answer(won.id, answers.Act.WORTH, "40000 EUR"), "someone")

    assert "1 of 2 people replied, and you won €40,000." in phone.start_bot().last.text
    assert "replied" not in next_digest(phone, clock).text
