"""Storing entries and what is said about them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.entries import queries
from core.entries.history import SIGNAL_VALUES, Act
from core.entries.model import Outcome, Void
from core.intake import storing
from core.intake.composing import MAX_OUTPUT
from core.reports.ranking import rank
from core.review import answers as review
from core.review import windows
from core.scoring import tallies
from core.scoring.model import Counts
from core.scoring.score import Ordering
from core.search import finding
from core.surfaces import Surface, infer_surface
from tests.support.entries import add, add_many, draft, outcomes
from tests.support.files import write_skill
from tests.support.marks import on_both

answers = st.sampled_from(
    [
        *((Act.LABEL, outcome) for outcome in Outcome),
        (Act.VOID, Void.NEVER_SENT),
        (Act.LATER, "2030-01-01T00:00:00+02:00"),
        (Act.SKIP, ""),
        (Act.UNDO, ""),
    ]
)


@on_both
def test_one_key_is_one_entry_and_refs_count_up_by_day(app):
    drafts = [draft(app, summary="Quote", key=f"turn {n % 6}") for n in range(18)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda entry: storing.add(app, entry), drafts))
    assert sorted(e.ref for e in queries.every(app)) == [
        f"rfb-2026-02-12-00{n}" for n in range(1, 7)
    ]


@on_both
def test_text_is_cleaned_masked_and_cut_with_a_mark(app):
    entry = add(app, "a\0b \ud83d password = 'hunter2hunter2' " + "word " * MAX_OUTPUT)
    assert entry.output.startswith("ab \ufffd password")
    assert "hunter2" not in entry.output + entry.summary
    assert entry.output.endswith("…")
    assert len(entry.output) <= MAX_OUTPUT


@on_both
def test_a_skill_counts_just_the_label_that_stands(app, project):
    write_skill(project, "pricing")

    @given(st.lists(answers, max_size=6))
    def say_and_recount(said):
        entry = add(app, project=project, skills=["pricing"])
        for act, value in said:
            review.answer(app, review.Answer(entry.id, act, value), "someone")
        standing = [Counts.of(SIGNAL_VALUES[o]) for o in outcomes(app) if o in SIGNAL_VALUES]
        scored = [score.labels for score in rank(app, Ordering()).scores]
        assert sum(scored, Counts()) == sum(standing, Counts())

    say_and_recount()
    with app.ledger.write() as db:
        assert tallies.match_signals(db)


@on_both
def test_of_taps_that_race_for_one_revision_one_counts(app):
    add(app)
    taps = [review.Answer(1, Act.LABEL, outcome, revision=0) for outcome in Outcome]
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda tap: review.answer(app, tap, "someone"), taps)) == 1


@on_both
def test_undoing_a_bulk_marking_keeps_labels_given_since(app):
    add_many(app, 2, days_ago=100)
    assert review.mark_old_unknown(app, "someone", "batch", app.now()) == 2
    review.answer(app, review.Answer(1, Act.LABEL, Outcome.POSITIVE), "someone")
    assert review.undo_marking(app, "someone", "batch") == 1
    assert outcomes(app) == ["positive", None]


@on_both
def test_a_note_delivered_twice_is_kept_once_and_can_be_found(app):
    add(app)
    for _ in range(2):
        review.note(app, 1, "Signed in Lisbon", "someone", "message 7")
    [entry] = finding.find(app, "LISBON", 5).entries
    assert entry.notes == ("Signed in Lisbon",)


@on_both
def test_later_taps_propose_a_longer_window(app):
    for _ in range(windows.MIN_HINTS):
        assert windows.overview(app)[1] == []
        entry = add(app, days_ago=14)
        review.answer(app, review.Answer(entry.id, Act.LATER, "2026-03-18T12:00+00:00"), "someone")
    assert windows.overview(app)[1] == [windows.Proposal(Surface.PROPOSAL, 28, 14, 3)]


@on_both
def test_labels_given_when_asked_propose_nothing(app):
    for _ in range(5):
        add(app, days_ago=60, outcome="positive")
    assert windows.overview(app)[1] == []


@pytest.mark.parametrize(
    ("rules", "text", "surface"),
    [
        (["draft:email", "doc-type:public-output"], "", "post"),
        ([], "**1/N** A thread", "post"),
        (["money:amount", "external:counterparty"], "", "outreach"),
        (["money:amount"], "for the event", "proposal"),
        (["domain"], "Sponsorships first", "positioning"),
        (["domain"], "Prevent it eventually", "recommendation"),
        ([], "", "other"),
    ],
)
def test_the_first_matching_rule_gives_the_surface(rules, text, surface):
    assert infer_surface(rules, text) == surface
