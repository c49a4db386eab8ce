"""Which thread a message joins, and that a thread has one answer and gives one result."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import pytest

from core.entries import queries
from core.entries.history import SIGNAL_VALUES, Act
from core.entries.model import Outcome
from core.errors import OutcomeError
from core.intake import crediting
from core.review import answers
from core.scoring import tallies
from core.store.tables import entries
from core.threads import joining, worth
from tests.support.entries import follow_up, outcomes, reword, threads, write_to
from tests.support.files import write_skill
from tests.support.marks import on_both


def say(app, entry_id, value, act=Act.LABEL):
    return answers.answer(app, answers.Answer(entry_id, act, value), "someone")


def results(app):
    """By skill and text."""
    with app.ledger.read() as db:
        found = tallies.load(db, [1, 2], app.now()).items()
    return {(skill, t.fingerprint): t.counts for skill, sums in found for t in sums}


@on_both
def test_each_skill_gets_one_result_under_the_text_of_its_first_message(app, project):
    write_skill(project, "cold-email", "First words.")
    write_to(app, "Ravi", days_ago=50, project=project, skills=["cold-email"])
    say(app, 1, "positive")
    first_text = results(app)
    say(app, 1, "", Act.UNDO)
    write_skill(project, "cold-email", "Other words.")
    write_skill(project, "nudge")
    for days_ago in (43, 36):
        follow_up(app, "Ravi", days_ago=days_ago, project=project, skills=["cold-email", "nudge"])

    say(app, 3, "positive")

    assert outcomes(app) == ["positive"] * 3
    assert first_text.items() < results(app).items()
    assert [counts.total for counts in results(app).values()] == [1, 1]
    say(app, 2, "", Act.UNDO)
    assert (outcomes(app), results(app)) == ([None] * 3, {})


@pytest.mark.parametrize(
    ("answer", "thread"),
    [(None, 1), ("neutral", 1), ("positive", 2), ("negative", 2), ("unknown", 2)],
)
def test_a_follow_up_joins_only_a_silence_and_reopens_it(app, answer, thread):
    write_to(app, "Ravi", days_ago=40, outcome=answer)
    assert follow_up(app, "Ravi", days_ago=1).thread == thread
    assert outcomes(app) == [None if thread == 1 else answer, None]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ({"days_ago": 62}, {"days_ago": 1}),
        ({"days_ago": 1}, {"days_ago": 9}),
        ({"owner": 7}, {"owner": 8}),
        ({"recipient": "Dana <dana@acme.example>"}, {"recipient": "Dana <dana@initech.example>"}),
        ({"recipient": "Dana Whitfield"}, {"recipient": "Dana Brooks"}),
        ({"recipient": "Herr Keller"}, {"recipient": "Frau Keller"}),
        ({"request": "Write to Dana at Acme."}, {"request": "Chase Dana at Initech."}),
        ({"request": "Schreib an Dana bei Acme."}, {"request": "Hak bei Dana von Initech nach."}),
    ],
)
def test_it_stays_apart_from_what_is_too_old_anothers_or_a_namesakes(app, earlier, later):
    app = app.for_errands()
    write_to(app, "Dana", **earlier)
    assert follow_up(app, "Dana", **later).thread == 2


@pytest.mark.parametrize(
    "asked",
    [
        "Chase Dana Reyes, CFO at Acme.",
        "Nothing from Dana (Acme) since Monday.",
        "Nudge Acme's Dana.",
        "AcmeのDanaにリマインドして。",
        "chase dana at acme",
    ],
)
def test_a_firm_is_known_however_the_request_puts_it(app, asked):
    write_to(app, "Dana", request="Write to Dana (Acme) and Lee (Initech).", batch="turn")
    write_to(app, "Dana at Initech")
    assert follow_up(app, "Dana", request=asked).thread == 1


def test_a_character_that_two_names_share_lends_neither_the_others_firm(app):
    write_to(app, "橋本様", request="高橋様 (Acme), 橋本様 (Initech)", batch="turn")
    assert follow_up(app, "橋本様", request="Acmeの橋本様にリマインドして。").thread == 2


def test_a_second_matter_has_the_firm_that_its_session_named(app):
    write_to(app, "Dana at Acme", "We cut picking errors at Acme.", session_id="one")
    write_to(app, "Dana", "Would you speak at our breakfast seminar?", session_id="one")
    assert follow_up(app, "Dana at Acme", "Can you speak at the breakfast seminar?").thread == 2


def test_an_answer_to_another_subject_is_another_matter_and_a_vague_one_is_not(app):
    write_to(app, "Dana", "Subject: A short pilot\n\nHi Dana,\n\nWe cut picking errors.")
    nudges = ("Re: Following up", "Re: Invoice 1042")
    texts = [f"Subject: {subject}\n\nHi Dana,\n\nAny news?" for subject in nudges]
    assert [follow_up(app, "Dana", text).thread for text in texts] == [1, 3]


def test_an_opening_message_starts_a_thread(app):
    assert [write_to(app, "Dana at Acme").thread for _ in range(2)] == [1, 2]


def test_what_was_answered_before_there_were_threads_stays_alone(app):
    write_to(app, "Dana", outcome="neutral")
    with app.ledger.write() as db:
        db.execute(entries.update().values(stays_alone=True))
    assert follow_up(app, "Dana").thread == 2


def test_of_namesakes_it_joins_the_one_at_its_firm_and_in_doubt_none(app):
    for firm in ("Acme", "Initech"):
        write_to(app, f"Dana at {firm}")
    assert [follow_up(app, whom).thread for whom in ("Dana at Acme", "Dana")] == [1, 4]


def test_a_follow_up_to_a_win_does_not_fall_to_a_namesake(app):
    write_to(app, "Dana at Acme", outcome="positive")
    write_to(app, "Dana")
    assert follow_up(app, "Dana at Acme").thread == 3


def test_of_two_matters_it_joins_the_one_that_it_speaks_of(app):
    write_to(app, "Dana", "Subject: A short pilot\n\nWe cut picking errors in warehouses.")
    write_to(app, "Dana", "Subject: June breakfast\n\nWould you speak at our breakfast seminar?")
    assert follow_up(app, "Dana", "Subject: Re: A short pilot\n\nAny thoughts?").thread == 1
    assert follow_up(app, "Dana", "Can you still speak at the breakfast seminar?").thread == 2


@pytest.mark.parametrize(("window", "last", "days"), [(30, 20, 5), (30, 1, 6), (2, 1, 1)])
def test_it_is_due_after_the_first_window_and_a_week_after_the_last(app, window, last, days):
    write_to(app, "Ravi", days_ago=25, window_days=window)
    follow_up(app, "Ravi", days_ago=last)
    assert {entry.due_at for entry in queries.every(app)} == {app.now() + timedelta(days=days)}


def test_a_reworded_follow_up_moves_the_date_and_a_new_one_outdates_the_card(app):
    opener = write_to(app, "Ravi", days_ago=50)
    nudge = follow_up(app, "Ravi", days_ago=20)
    assert not answers.answer(app, answers.Answer(1, Act.LABEL, "neutral", opener.revision), "me")
    assert reword(app, nudge, "Other words").due_at == app.now() + timedelta(days=7)


@on_both
def test_taking_out_a_wrong_follow_up_brings_back_the_neutral_that_it_cost(app):
    before = write_to(app, "Ravi", days_ago=40, outcome="neutral")
    follow_up(app, "Ravi", days_ago=1)
    joining.part(app, 2, "someone")
    assert outcomes(app) == ["neutral", None]
    assert queries.look_up(app, 1).due_at == before.due_at


def test_neutral_does_not_come_back_while_a_later_follow_up_awaits_its_reply(app):
    write_to(app, "Ravi", days_ago=40, outcome="neutral")
    for days_ago in (5, 1):
        follow_up(app, "Ravi", days_ago=days_ago)
    joining.drop(app, 2, "someone")
    assert outcomes(app) == [None] * 3


def test_a_follow_up_that_was_never_sent_leaves_the_first_message_its_answer(app):
    write_to(app, "Ravi", outcome="neutral")
    follow_up(app, "Ravi")
    joining.drop(app, 2, "someone")
    assert [entry.answer for entry in queries.every(app)] == ["neutral", "never_sent"]


def test_without_its_first_message_the_rest_stay_one_thread_and_a_worth_stays_single(app):
    write_to(app, "Ravi")
    for _ in range(2):
        follow_up(app, "Ravi")
    say(app, 1, "positive")
    worth.keep(app, 3, worth.read("€500"), "someone")
    joining.part(app, 1, "someone")
    assert (threads(app), outcomes(app)) == ([1, 2, 2], ["positive"] * 3)
    assert [bool(entry.worth) for entry in queries.every(app)] == [True, False, False]


def test_joining_by_hand_keeps_the_one_answer_and_refuses_two_or_two_owners(app):
    app = app.for_errands()
    for fields in ({}, {"outcome": "positive"}, {"outcome": "negative"}, {"owner": 7}):
        write_to(app, "Ravi", **fields)
    joining.join(app, 1, 2, "someone")
    for other, why in ((3, "different answers"), (4, "different owners")):
        with pytest.raises(OutcomeError, match=why):
            joining.join(app, other, 1, "someone")
    assert (threads(app), outcomes(app)) == (
        [1, 1, 3, 4],
        ["positive", "positive", "negative", None],
    )


@on_both
def test_a_backlog_is_marked_and_reopened_by_the_thread(app):
    write_to(app, "Ravi", days_ago=100)
    follow_up(app, "Ravi", days_ago=90)
    assert answers.mark_old_unknown(app, "someone", "old", app.now()) == 1
    assert outcomes(app) == ["unknown"] * 2
    assert answers.undo_marking(app, "someone", "old") == 1
    assert outcomes(app) == [None] * 2


@on_both
def test_whatever_is_done_a_skill_counts_each_answered_thread_once(app, project):
    chance, names = random.Random(19), ["cold-email", "nudge"]
    for name in names:
        write_skill(project, name)
    for _ in range(6):
        write_to(app, "Ravi", project=project, skills=chance.sample(names, chance.randint(1, 2)))
    skills = [choice.artifact_id for choice in crediting.choices(app, 1)]
    acts = [
        lambda one: say(app, one, chance.choice(list(Outcome))),
        lambda one: say(app, one, "", Act.UNDO),
        lambda one: joining.join(app, one, chance.randint(1, 6), "someone"),
        lambda one: joining.part(app, one, "someone"),
        lambda one: crediting.assign(app, one, chance.sample(skills, chance.randint(0, 2))),
    ]
    for _ in range(80):
        with suppress(OutcomeError):
            chance.choice(acts)(chance.randint(1, 6))
        stored = list(queries.every(app))
        assert len({(e.thread, e.answer, e.due_at, e.revision) for e in stored}) == len(
            {*threads(app)}
        )
        assert {e.thread: e.messages for e in stored} == Counter(threads(app))
        expected = {(e.thread, s) for e in stored if e.outcome in SIGNAL_VALUES for s in e.skills}
        assert sum(counts.total for counts in results(app).values()) == len(expected)
