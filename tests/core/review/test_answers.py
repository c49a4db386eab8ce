"""What is said about an entry."""

from concurrent.futures import ThreadPoolExecutor

from hypothesis import given
from hypothesis import strategies as st

from core.entries import queries
from core.entries.history import SIGNAL_VALUES, Act
from core.entries.model import Outcome, Void
from core.reports.ranking import rank
from core.review import answers
from core.scoring import tallies
from core.scoring.model import Counts
from core.scoring.score import Ordering
from core.search import finding
from tests.support.entries import add, add_many, outcomes
from tests.support.files import write_skill
from tests.support.marks import on_both

SAID = st.sampled_from(
    [
        *((Act.LABEL, outcome) for outcome in Outcome),
        (Act.VOID, Void.NEVER_SENT),
        (Act.LATER, "2030-01-01T00:00:00+02:00"),
        (Act.SKIP, ""),
        (Act.UNDO, ""),
    ]
)


@on_both
def test_a_skill_counts_just_the_label_that_stands(app, project):
    write_skill(project, "pricing")

    @given(st.lists(SAID, max_size=6))
    def say_and_recount(said):
        entry = add(app, project=project, skills=["pricing"])
        for act, value in said:
            answers.answer(app, answers.Answer(entry.id, act, value), "someone")
        standing = [Counts.of(SIGNAL_VALUES[o]) for o in outcomes(app) if o in SIGNAL_VALUES]
        scored = [score.labels for score in rank(app, Ordering()).scores]
        assert sum(scored, Counts()) == sum(standing, Counts())

    say_and_recount()
    with app.ledger.write() as db:
        assert tallies.match_signals(db)


@on_both
def test_of_taps_that_race_for_one_revision_one_counts(app):
    add(app)
    taps = [answers.Answer(1, Act.LABEL, outcome, revision=0) for outcome in Outcome]
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda tap: answers.answer(app, tap, "someone"), taps)) == 1


@on_both
def test_undoing_a_bulk_marking_keeps_labels_given_since(app):
    add_many(app, 2, days_ago=100)
    assert answers.mark_old_unknown(app, "someone", "batch", app.now()) == 2
    answers.answer(app, answers.Answer(1, Act.LABEL, Outcome.POSITIVE), "someone")
    assert answers.undo_marking(app, "someone", "batch") == 1
    assert outcomes(app) == ["positive", None]


@on_both
def test_a_note_delivered_twice_is_kept_once_and_can_be_found(app):
    add(app)
    for _ in range(2):
        answers.note(app, 1, "Signed in Lisbon", "someone", "message 7")
    [entry] = finding.find(app, "LISBON", 5).entries
    assert entry.notes == ("Signed in Lisbon",)


def test_an_edited_message_replaces_its_note(app):
    add(app)
    for text in ("Sined", "Signed"):
        answers.note(app, 1, text, "someone", "message 7")
    assert queries.look_up(app, 1).notes == ("Signed",)


@on_both
def test_a_step_is_undone_only_where_it_is_still_the_last_answer(app):
    add_many(app, 2)
    both = [answers.Answer(1, Act.LABEL, "neutral"), answers.Answer(2, Act.VOID, "bounced")]
    with app.ledger.write() as db:
        assert answers.apply_all(db, both, "step", "someone", app.now()) == 2
        answers.apply(db, answers.Answer(1, Act.LABEL, "positive"), "someone", app.now())
        assert [answers.undo_step(db, "step", "someone", app.now()) for _ in range(2)] == [1, 0]
    assert [entry.answer for entry in queries.every(app)] == ["positive", None]
