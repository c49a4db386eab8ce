"""Versions, their results, and what reconcile makes of them."""

from dataclasses import replace

import pytest

from core.entries.history import Act
from core.errors import OutcomeError
from core.intake import crediting
from core.review import answers
from core.scoring.comparison import WinRate
from core.team import Viewer
from core.versions import minor, queries, wording
from tests.support.marks import on_both
from tests.support.workshop import CLAUDE, CODEX, FAIL, PASS

INSTALL, ROLLBACK = {"mail": "install"}, {"mail": "rollback"}


@pytest.fixture
def edits(me):
    """One version for each pair of wins and results, with the texts "Text 1." and so on."""

    def edits(*rates, **how):
        for number, (wins, of) in enumerate(rates, len(list(ids)) + 1):
            me.write("mail", f"Text {number}.")
            ids.append(me.results("mail", wins, of, **how))
        return ids[-1]

    ids = []
    return edits


def status(me):
    return me.explain("mail").status


def summary(me):
    return [(v.rate.wins, v.rate.results, v.verdict) for v in status(me).lineage.versions]


def caveats(me):
    found = me.explain("mail")
    return " ".join(wording.caveats(found.status.lineage, found.caveats))


def prospect(me):
    found = me.explain("mail")
    return wording.prospect(found.status.lineage, found.caveats)


@pytest.mark.parametrize("silence", ["neutral", "negative"])
@on_both
def test_an_edit_that_is_worse_is_rolled_back_to_a_baseline_never_promoted(me, edits, silence):
    edits((8, 10), (0, 10), rest=silence)
    assert status(me).decision.reason == "v2 wins 0 of 10 (0%), v1 won 8 of 10 (80%): worse"
    assert me.apply() == ROLLBACK
    assert (me.text("mail"), me.apply()) == ("Text 1.", {})


def test_an_edit_that_is_better_is_promoted_and_stays_so_though_most_answers_are_negative(
    me, edits
):
    edits((0, 20), (8, 18), rest="negative")
    assert (me.apply(), me.apply()) == (INSTALL, {})


def test_a_restored_baseline_is_not_rolled_back_for_its_usual_misses(me, edits):
    edits((8, 18), (0, 20), rest="negative")
    assert me.apply() == ROLLBACK
    me.results("mail", 0, 3, "negative")
    assert me.preview() == {}


@on_both
def test_with_no_baseline_results_are_counted_and_an_early_win_waits(me, edits, clock):
    edits((2, 2), days_ago=1)
    assert (me.preview(), status(me).decision.still_needed) == ({}, 2)
    clock.advance(days=13)
    assert (me.preview(), status(me).decision.is_thin) == (INSTALL, True)


@on_both
def test_an_early_win_since_a_rollback_waits_too(me, clock):
    me.promote("mail", "Text 1.")
    me.verify("mail", FAIL)
    assert me.apply() == ROLLBACK
    me.results("mail", 2, 2, days_ago=1)
    assert me.preview() == {}
    clock.advance(days=13)
    assert me.preview() == INSTALL


@pytest.mark.parametrize("edit", [(0, 2), (3, 3)])
def test_a_short_record_is_a_baseline_too_so_a_few_answers_move_nothing(me, edits, edit):
    edits((2, 2), (1, 3), edit, rest="negative")
    assert (status(me).lineage.current.baseline.number, me.preview()) == (2, {})


@pytest.mark.parametrize(
    ("edit", "advice", "words"),
    [
        ((0, 4), "go-back", "I would go back to v1. That is a judgement, not a verdict."),
        ((2, 4), None, None),
        ((5, 5), "keep", "I would keep it. That is a judgement, not a verdict."),
    ],
)
def test_advice_comes_before_a_verdict_and_is_never_acted_on(me, edits, edit, advice, words):
    edits((5, 10), edit)
    current = status(me).lineage.current
    assert (current.verdict, current.advice, wording.advice(current)) == ("unclear", advice, words)
    assert me.preview() == {}


@pytest.mark.parametrize(
    ("edit", "says", "is_being_judged"),
    [
        ((0, 3), "too early to tell", True),
        ((3, 10), "will not show", False),
        ((2, 10), "v1 has too few results", False),
        ((0, 10), "If these rates hold, a clear answer takes about", True),
    ],
)
def test_weeks_are_promised_only_where_a_verdict_can_come(me, edits, edit, says, is_being_judged):
    edits((6, 12), edit)
    assert says in prospect(me)
    assert status(me).lineage.current.is_being_judged == is_being_judged


def test_a_chance_just_short_of_a_verdict_is_not_rounded_to_it(me, edits):
    edits((7, 10), (0, 8))
    current = status(me).lineage.current
    assert (current.verdict, round(current.comparison.chance, 2)) == ("unclear", 0.05)
    assert wording.certainty(current).endswith(" is 6%.")


@on_both
def test_an_early_answer_is_shown_apart_and_becomes_a_result_later(me, edits, clock):
    edits((1, 12))
    edits((10, 10), days_ago=1)
    assert (summary(me)[1], me.score("mail").current.helped) == ((0, 0, "unclear"), 10)
    assert (me.score("mail").value, "10 early answers" in caveats(me)) == (0, True)
    assert wording.answer(status(me).lineage).startswith("v2 has 10 early wins and no results yet")
    clock.advance(days=13)
    assert (summary(me)[1], me.preview()) == ((10, 10, "better"), INSTALL)


@pytest.mark.parametrize("correction", ["relabel", "void", "credit"])
def test_a_corrected_label_changes_the_verdict_at_once(me, edits, correction):
    ids = edits((8, 10), (0, 8))
    assert me.preview() == ROLLBACK
    for entry in ids[:5]:
        if correction == "credit":
            crediting.assign(me.app, entry, [])
        else:
            act = (Act.LABEL, "positive") if correction == "relabel" else (Act.VOID, "never_sent")
            answers.answer(me.app, answers.Answer(entry, *act), "test")
    assert (summary(me)[1][2], me.preview()) == ("unclear", {})


def test_the_baseline_is_the_best_proven_version_that_was_not_rolled_back(me, edits):
    edits((5, 10), (9, 9), (8, 10))
    me.verify("mail", PASS, PASS)
    me.apply()
    edits((0, 0))
    assert status(me).lineage.current.baseline.number == 3
    me.write("mail", "Text 3.")
    me.verify("mail", FAIL)
    assert me.apply() == ROLLBACK
    me.write("mail", "Text 4.")
    assert status(me).lineage.current.baseline.number == 1


def test_passing_checks_promote_an_unclear_version_and_never_a_worse_one(me, edits):
    edits((8, 10), (0, 1))
    me.verify("mail", PASS, PASS)
    assert me.preview() == INSTALL
    me.results("mail", 0, 8)
    assert me.preview() == ROLLBACK


def test_a_failed_check_does_not_restore_a_version_that_is_worse(me, edits):
    edits((9, 10), (2, 14), (0, 0))
    me.verify("mail", FAIL)
    assert (me.apply(), me.text("mail")) == (ROLLBACK, "Text 1.")


def test_a_text_whose_own_check_has_failed_is_not_restored(me):
    me.promote("mail", "Sound.")
    me.promote("mail", "Went bad.")
    me.verify("mail", FAIL)
    me.write("mail", "Broken.")
    me.verify("mail", FAIL)
    assert (me.apply(), me.text("mail")) == (ROLLBACK, "Sound.")


def test_a_version_is_rolled_back_until_that_is_undone_or_it_is_restored(me, edits):
    def rolled_back():
        return [version.rolled_back for version in status(me).lineage.versions]

    edits((8, 10), (0, 10))
    me.apply()
    assert rolled_back() == [False, True]
    me.revert("mail", 2)
    assert rolled_back() == [False, False]
    me.undo("mail")
    assert rolled_back() == [False, True]


def test_edits_that_are_worse_only_together_are_warned_of_and_not_acted_on(me, edits):
    edits((8, 10), (0, 3), (0, 3), (0, 3))
    lineage = status(me).lineage
    assert (me.preview(), status(me).way_back.number) == ({}, 1)
    assert wording.decline(lineage.decline) == (
        "The 3 versions since v1 together win 0 of 9 (0%), v1 won 8 of 10 (80%): worse."
    )


def test_an_edit_that_was_rolled_back_is_not_held_against_the_next(me, edits):
    edits((8, 10), (0, 10))
    me.apply()
    edits((0, 0))
    lineage = status(me).lineage
    assert (lineage.decline, lineage.current.edited_from, lineage.last_record.number) == (
        None,
        1,
        1,
    )


@on_both
def test_missing_answers_and_a_change_of_model_are_named(me, edits):
    edits((5, 10), context=CLAUDE)
    edits((1, 2), context=CODEX)
    me.results("mail", 0, 1, rest=None)
    assert caveats(me) == "The model changed too: claude-sonnet wrote for v1, and gpt-5 for v2."
    me.results("mail", 0, 1, rest="unknown")
    assert "Over a third of v2's due entries have no answer (2 of 4)" in caveats(me)


def test_white_space_and_added_files_keep_the_labels_but_not_the_checks(me, edits):
    edits((2, 3))
    me.verify("mail", PASS)
    extra = me.write("mail", "Text\n1.  ").with_name("examples.md")
    me.artifact("mail")
    extra.write_text("One.")
    [score] = me.rank(half_life_days=45)
    assert (summary(me), score.labels.helped, score.checks.helped) == ([(2, 3, None)], 2, 0)
    assert score.sorting_score == pytest.approx(score.value)
    extra.write_text("Two.")
    assert len(summary(me)) == 2


@on_both
def test_a_minor_edit_carries_the_status_that_labels_earned_and_can_be_unmarked(me, edits):
    edits((2, 2))
    assert me.apply() == INSTALL
    edits((1, 1))
    artifact = me.artifact("mail")
    assert [minor.mark_latest(me.app, artifact).changed for _ in range(2)] == [True, False]
    assert (summary(me), status(me).status) == ([(3, 3, None)], "promoted")
    me.write("mail", "Text  2.")
    minor.mark_latest(me.app, me.artifact("mail"), minor=False)
    assert (summary(me), status(me).status) == ([(2, 2, None), (1, 1, "unclear")], "candidate")


def test_a_minor_edit_of_a_promoted_text_reaches_the_other_copies(me, edits):
    edits((2, 2))
    me.apply()
    me.write("mail", "Text  1.")
    assert (me.apply(), me.text("mail", ".codex"), me.apply()) == (INSTALL, "Text  1.", {})


def test_status_that_checks_earned_is_earned_again_after_a_minor_edit(me):
    me.promote("mail", "Text 1.")
    me.write("mail", "Text  1.")
    assert (status(me).status, me.preview()) == ("candidate", {})


def test_a_minor_edit_joins_the_version_that_it_was_made_to(me, edits):
    edits((1, 1), (0, 1))
    me.revert("mail", "v1")
    edits((1, 1))
    minor.mark_latest(me.app, me.artifact("mail"))
    assert summary(me) == [(2, 2, None), (0, 1, "unclear")]


def test_the_first_version_has_none_to_join(me, edits):
    edits((0, 0))
    with pytest.raises(OutcomeError, match="first version"):
        minor.mark_latest(me.app, me.artifact("mail"))


@on_both
def test_each_edit_is_announced_once_and_white_space_never(me):
    for text in ("One.", "Two.", "Two.  ", "One."):
        me.write("mail", text)
        me.artifact("mail")
    [edit] = minor.unannounced(me.app, 5)
    assert (edit.diff.title, "+Two." in edit.diff.whole) == ("v1 → v2", True)
    minor.note_announced(me.app, edit)
    assert minor.unannounced(me.app, 5) == []


def test_a_revert_is_not_overruled_until_a_new_signal_and_can_be_undone(me, edits):
    edits((8, 10), (0, 10), (0, 0))
    me.revert("mail", 2)
    assert (me.text("mail"), me.preview()) == ("Text 2.", {})
    me.results("mail", 0, 1, "negative")
    assert me.preview() == ROLLBACK
    me.undo("mail")
    assert me.text("mail") == "Text 3."


def test_the_entries_behind_a_version_are_those_that_the_viewer_may_see(me, edits):
    edits((1, 1))
    mine, theirs = edits((1, 1), owner=7), me.results("mail", 1, 1, owner=8)
    app, artifact = replace(me.app, viewer=Viewer(7)), me.artifact("mail")
    version = queries.of(app, artifact.id).current
    shown = queries.entries_behind(app, artifact.id, version, 10)
    assert ([entry.id for entry in shown.entries], shown.total) == (mine, 1)
    assert version.rate == WinRate(2, len(mine + theirs))
