"""What a week ends with: at most three things to do, and nothing said twice."""

from core.review import answers
from core.skills.publish import visit
from tests.support.corrections import shortened
from tests.support.entries import add, follow_up, write_to
from tests.support.files import write_skill
from tests.support.mail_desk import Desk, Maildir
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


def test_a_skills_lessons_come_together_with_one_prompt(app, phone, project, clock):
    write_skill(project, "pitch", "Be brief.")
    shortened(app, project, "pitch", THREE)
    shortened(app, project, "pitch", ["Ravi", "Noor", "Ola"], "no emojis")

    first = phone.start_bot().last

    assert ("“shorter” on 3 of 6" in first.text, "“no emojis” on 3 of 6" in first.text) == (
        True,
        True,
    )
    assert keys(first).count("📋 Copy the prompt") == 1
    assert "You asked" not in next_digest(phone, clock).text


def test_a_skill_is_offered_for_explaining_once(app, phone, project):
    write_skill(project, "pitch", "Be brief.")
    shortened(app, project, "pitch", THREE)
    write_skill(project, "pitch", "Keep to sixty words.")
    for name in ("Ravi", "Noor", "Ola", "Pia"):
        write_to(app, name, project=project, skills=["pitch"], days_ago=0)
    add(app, project=project, skills=["pitch"])

    summary = phone.press(phone.start_bot().last, "positive")

    assert ("+1 👍" in summary.text, "since your edit" in summary.text) == (True, True)
    assert [key for key in keys(summary) if "pitch" in key] == ["🔍 Explain pitch"]


def test_a_skill_whose_version_in_use_gained_nothing_is_left_out(app, phone, project):
    write_skill(project, "pricing", "Old words.")
    add(app, project=project, skills=["pricing"])
    write_skill(project, "pricing", "New words.")

    summary = phone.press(phone.start_bot().last, "positive")

    assert ("1 👍" in summary.text, "pricing" in summary.text) == (True, False)


def test_taking_a_shorter_window_leaves_the_other_things_to_do(app, phone):
    for name in (*THREE, "Ravi", "Ola"):
        replied = write_to(app, name, days_ago=1)
        answers.answer(app, answers.Answer(replied.id, answers.Act.LABEL, "positive"), "someone")
    write_to(app, "Noor", days_ago=8)
    summary = phone.start_bot().last

    assert phone.press(summary, "Ask after") == summary
    assert "Outreach went from 30" in phone.last.text


def test_the_summary_has_no_keys_for_what_the_mailbox_settled(app, phone, tmp_path):
    desk = Desk(app, Maildir(tmp_path / "Maildir"))
    desk.write(days_ago=40)
    desk.sync()
    add(app)

    phone.tap(phone.start_bot(desk.app).last, "Confirm")
    summary = phone.press(phone.last, "positive")

    assert "Round done · 1 👍 1 😐" in summary.text
    assert [key for key in keys(summary) if key.startswith("#")] == ["#2 👍"]


def test_nobody_is_told_to_keep_the_version_that_they_have_just_restored(
    app, phone, project, clock
):
    write_skill(project, "quote", "Be vague.")
    for _ in range(10):
        add(app, project=project, skills=["quote"], outcome="neutral")
    edit_that_looks_worse(app, project)
    phone.tap(phone.start_bot().last, "Restore v2")
    assert "Applied" in phone.press(phone.last, "Apply").text

    assert "I would" not in next_digest(phone, clock).text
