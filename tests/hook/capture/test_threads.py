"""Which of the messages that the hook catches are one thread, and which one entry."""

import pytest

from tests.support.agent import Agent
from tests.support.drafts import ASK, BRIEF, LAUNCH, MARTA, NUDGE, OMAR, mail, pitch
from tests.support.marks import on_both

AGAIN = mail("Marta", "Litware halved its errors in a month. May I send you their figures?", "News")
INVOICE = mail("Marta", "Our invoice 114 was due last month. When may we expect payment?", "114")
BARE = "One more figure: Litware halved its errors in a month. Worth a look?"
LAST = "I will stop here. If errors become a worry, you know where I am."


def threads(entries):
    return [entry.thread for entry in sorted(entries, key=lambda entry: entry.id)]


@pytest.mark.parametrize(
    "asked",
    [
        "Check in with Marta by email.",
        "Write to Marta again.",
        "Marta no ha contestado, escribe un correo.",
        "Escreva um e-mail de acompanhamento para a Marta.",
        "Écris une relance pour Marta.",
        "Schreib Marta nochmal eine Mail.",
        "Напиши повторное письмо для Marta.",
        "给 Marta 写一封跟进邮件。",
        "Marta にフォローアップのメールを書いて。",
        "Marta에게 후속 메일을 써 줘.",
    ],
)
def test_a_later_session_follows_up_in_any_language(play, later, synced, asked):
    play((ASK, MARTA))
    play((asked, AGAIN), by=later)

    assert threads(synced()) == [1, 1]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([("Write Marta an email.", NUDGE)], [1, 1]),
        (
            [("Write a follow-up email to Marta.", "What is new?"), ("We won Litware.", AGAIN)],
            [1, 1],
        ),
        ([("Write Marta an email about invoice 114.", INVOICE)], [1, 2]),
        ([(f"{ASK} Add a follow-up.", f"{BRIEF}\n\n---\n\n{NUDGE}")], [1, 2, 2]),
    ],
    ids=["by its subject", "after a question", "another matter", "a new sequence"],
)
def test_only_a_follow_up_joins_an_earlier_thread(play, later, synced, turns, expected):
    play((ASK, MARTA))
    play(*turns, by=later)

    assert threads(synced()) == expected


SEQUENCES = {
    "letters": ([MARTA, AGAIN, NUDGE], "Email {n}", [1, 1, 1]),
    "bare steps": ([MARTA, BARE, LAST], "Day {n}", [1, 1, 1]),
    "two people": ([MARTA, BARE, OMAR, LAST], "Email {n}", [1, 1, 3, 3]),
    "namesakes": ([MARTA, pitch("Marta", "Litware")], "Email {n}", [1, 2]),
    "an audience": (
        [one.replace("Marta", "[Name]") for one in (MARTA, AGAIN)],
        "Email {n}",
        [1, 1],
    ),
}


@pytest.mark.parametrize("case", SEQUENCES)
def test_the_steps_of_a_sequence_are_one_thread(play, synced, case):
    steps, label, expected = SEQUENCES[case]
    reply = "\n\n".join(f"## {label.format(n=n)}\n\n{step}" for n, step in enumerate(steps, 1))
    play(("Write a cold email sequence for my leads, Coho and Litware first.", reply))

    entries = sorted(synced(), key=lambda entry: entry.id)

    assert ([entry.output for entry in entries], threads(entries)) == (steps, expected)
    assert all(entry.recipient == entries[entry.thread - 1].recipient for entry in entries)


def test_a_weeks_posts_are_no_thread(play, synced):
    reply = f"**Day 1**\n\n{LAUNCH}\n\n**Day 2**\n\nOur freezer test is on video now. #warehousing"
    play(("Write a sequence of LinkedIn posts.", reply))

    assert threads(synced()) == [1, 2]


def test_the_same_follow_up_for_a_namesake_is_another_message(play, later, synced):
    play((ASK, MARTA), (ASK.replace("Coho", "Litware"), pitch("Marta", "Litware")))
    play(*[(f"Follow up with Marta at {firm}.", NUDGE) for firm in ("Coho", "Litware")], by=later)

    assert threads(synced()) == [1, 2, 1, 2]


@on_both
@pytest.mark.parametrize(
    "asked",
    ["Less salesy:\n\n{}", "{}\n\nLess salesy", "Less salesy: {}", "Less salesy\n```\n{}\n```"],
)
def test_a_draft_pasted_into_a_later_session_is_the_same_entry(
    play, later, synced, asked_of, asked
):
    play((ASK, MARTA, {"skill": "pitch"}), ("Same for Omar at Tailspin.", OMAR))
    play(
        (asked.format(MARTA), BRIEF), ("Say Friday.", BRIEF.replace("Tuesday", "Friday")), by=later
    )

    [marta] = (entry for entry in synced() if entry.recipient == "Marta")

    assert (marta.skills, asked_of(marta)) == (("pitch",), [ASK, "Less salesy", "Say Friday."])


@pytest.mark.parametrize(
    ("asked", "reply"),
    [("Write one like this for Omar at Tailspin:", OMAR), ("Write a follow-up to this:", AGAIN)],
)
def test_a_paste_that_is_only_a_model_rewords_nothing(play, later, synced, asked, reply):
    play((ASK, MARTA))
    play((f"{asked}\n\n{MARTA}", reply), by=later)

    assert {entry.output for entry in synced()} == {MARTA, reply}


@pytest.fixture
def later(home, project):
    return Agent(home, project)


@pytest.mark.parametrize(
    ("opened", "expected"), [({"skill": "pitch"}, None), ({}, "CLAUDE.md:outreach")]
)
def test_the_instruction_file_has_no_share_in_a_skills_thread(
    play, later, synced, project, opened, expected
):
    (project / "CLAUDE.md").write_text("Be brief.")
    play((ASK, MARTA, opened))
    play(("Write a follow-up email to Marta.", NUDGE), by=later)
    assert [entry.instructions for entry in synced()] == [expected, expected]

    play(("Offer her April instead.", NUDGE.replace("this month", "in April")), by=later)
    assert [(one.drafts, one.instructions) for one in synced()] == [(1, expected), (2, expected)]


def test_a_sequence_for_a_named_person_needs_no_word_that_the_classifier_knows(play, synced):
    reply = (
        "**Giorno 1**\n\nOggetto: Fatture\n\nBuongiorno Paolo,\n\nAiutiamo le aziende a incassare"
        " prima. Le va una demo?\n\nCordiali saluti,\nRobin\n\n"
        "**Giorno 4**\n\nLe riporto il messaggio in cima alla posta. È ancora una priorità?"
    )
    play(("Scrivi una sequenza di due email a freddo per Paolo di Galrix.", reply))

    assert threads(synced()) == [1, 1]


def test_a_new_sequences_step_is_not_a_namesakes_follow_up_in_the_same_words(play, later, synced):
    play((ASK, MARTA))
    steps = f"**Email 1**\n\n{pitch('Marta', 'Tailspin')}\n\n**Email 2**\n\n{NUDGE}"
    play(
        ("Write a follow-up email to Marta at Coho.", NUDGE),
        ("Write a sequence of two emails for Marta at Tailspin.", steps, {"skill": "pitch"}),
        by=later,
    )

    assert threads(synced()) == [1, 1, 3, 3]


def test_a_step_has_the_skill_of_the_step_before_it(play, synced):
    steps = f"**Email 1**\n\n{OMAR}\n\n**Email 2**\n\n{NUDGE.replace('Marta', 'Omar')}"
    play(
        (ASK, MARTA, {"skill": "pitch"}),
        ("Write a follow-up email to Marta.", NUDGE, {"skill": "nudge"}),
        ("Write a sequence of two emails for Omar at Tailspin.", steps),
    )

    assert [one.skills for one in synced() if one.recipient == "Omar"] == [("pitch",)] * 2


def test_a_mail_that_comes_after_a_question_is_no_rewording_of_a_namesakes(play, synced):
    nudge = mail("Marta", "Our scanners have halved picking errors. Could we talk?", "A thought")
    play(
        ("Write a follow-up email to Marta at Coho.", nudge),
        ("Write a cold email to Marta at Tailspin.", "What is her role, and which day suits you?"),
        ("She runs the depot, and Tuesday is best for me.", pitch("Marta", "Tailspin")),
    )

    assert [entry.drafts for entry in synced()] == [1, 1]
