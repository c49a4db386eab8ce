"""Versions, their results, and what reconcile makes of them."""

from dataclasses import replace

import pytest

from core.app import Viewer
from core.decisions import direct
from core.entries.history import Act
from core.errors import OutcomeError
from core.intake import crediting
from core.review import answers
from core.scoring.comparison import WinRate
from core.thresholds import LabelRule, Thresholds
from core.versions import minor, queries, wording
from tests.support.marks import on_both
from tests.support.workshop import CLAUDE, CODEX, FAIL, PASS

INSTALL, ROLLBACK = {"mail": "install"}, {"mail": "rollback"}


@pytest.fixture
def edits(me, results):
    """One version for each pair of wins and results, with the texts "Text 1." and so on."""

    def edits(*rates, **how):
        for number, (wins, of) in enumerate(rates, len(list(ids)) + 1):
            me.write("mail", f"Text {number}.")
            ids.append(results(wins, of, **how))
        return ids[-1]

    ids = []
    return edits


def verdict(me):
    return me.explain("mail").verdict


def summary(me):
    return [(v.rate.wins, v.rate.results, v.verdict) for v in verdict(me).lineage.versions]


def caveats(me):
    found = verdict(me)
    return " ".join(wording.caveats(found.lineage, found.outlook))


@pytest.mark.parametrize("silence", ["neutral", "negative"])
@on_both
def test_an_edit_that_is_worse_is_rolled_back_to_a_baseline_never_promoted(me, edits, silence):
    edits((8, 10), (0, 10), rest=silence)
    assert verdict(me).decision.reason == "v2 wins 0 of 10 (0%), v1 won 8 of 10 (80%): worse"
    assert me.apply() == ROLLBACK
    assert (me.text("mail"), me.apply()) == ("Text 1.", {})


def test_an_edit_that_is_better_is_promoted_and_stays_so_though_most_answers_are_negative(
    me, edits
):
    edits((0, 20), (8, 18), rest="negative")
    assert (me.apply(), me.apply()) == (INSTALL, {})


def test_a_restored_baseline_is_not_rolled_back_for_its_usual_misses(me, edits, results):
    edits((8, 18), (0, 20), rest="negative")
    assert me.apply() == ROLLBACK
    results(0, 3, "negative")
    assert me.preview() == {}


def test_a_first_version_that_counting_demoted_is_still_the_baseline(me, edits, results):
    edits((8, 8))
    assert me.apply() == INSTALL
    results(0, 2, "negative")
    assert (me.apply(), me.text("mail")) == (ROLLBACK, "Text 1.")
    edits((0, 8))
    assert (me.apply(), me.text("mail")) == (ROLLBACK, "Text 1.")


def test_an_unclear_edit_is_held_with_a_forecast_unless_labels_are_counted(me, edits):
    edits((8, 20), (3, 3))
    assert me.preview() == {}
    assert "leaning better; a clear answer takes about 1 week" in verdict(me).decision.reason
    assert me.preview(thresholds=Thresholds(label_rule=LabelRule.COUNT)) == INSTALL


@pytest.mark.parametrize(
    ("settings", "rule"),
    [
        ({}, "compare"),
        ({"bad_label_margin": 2}, "count"),
        ({"label_window": 10}, "count"),
        ({"label_window": 10, "label_rule": "compare"}, "compare"),
    ],
)
def test_whoever_tuned_the_count_rule_keeps_it(database, open_app, settings, rule):
    assert open_app(**settings).settings.thresholds.label_rule == rule


@on_both
def test_an_early_answer_counts_for_the_score_at_once_and_as_a_result_later(me, edits, clock):
    edits((1, 12))
    edits((10, 10), days_ago=1)
    assert (summary(me)[1], me.score("mail").current.helped) == ((0, 0, "unclear"), 10)
    assert "10 early answers" in caveats(me)
    clock.advance(days=13)
    assert (summary(me)[1], me.preview()) == ((10, 10, "better"), INSTALL)


@pytest.mark.parametrize("correction", ["relabel", "void", "credit"])
def test_a_corrected_label_changes_the_verdict_at_once(me, edits, correction):
    ids = edits((8, 10), (0, 6))
    assert me.preview() == ROLLBACK
    for entry in ids[:4]:
        if correction == "credit":
            crediting.assign(me.app, entry, [])
        else:
            act = (Act.LABEL, "positive") if correction == "relabel" else (Act.VOID, "never_sent")
            answers.answer(me.app, answers.Answer(entry, *act), "test")
    assert (summary(me)[1][2], me.preview()) == ("unclear", {})


def test_the_baseline_is_the_best_proven_version_that_was_not_rolled_back(me, edits):
    edits((5, 10), (9, 9), (8, 10))
    me.apply(thresholds=Thresholds(label_rule=LabelRule.COUNT))
    edits((0, 0))
    assert verdict(me).lineage.current.baseline.number == 3
    me.write("mail", "Text 3.")
    me.verify("mail", FAIL)
    assert me.apply() == ROLLBACK
    me.write("mail", "Text 4.")
    assert verdict(me).lineage.current.baseline.number == 1


def test_passing_checks_promote_an_unclear_version_and_never_a_worse_one(me, edits, results):
    edits((8, 10), (0, 1))
    me.verify("mail", PASS, PASS)
    assert me.preview() == INSTALL
    results(0, 8)
    assert me.preview() == ROLLBACK


def test_a_failed_check_does_not_restore_a_version_that_is_worse(me, edits):
    edits((9, 10), (2, 14), (0, 0))
    me.verify("mail", FAIL)
    assert (me.apply(), me.text("mail")) == (ROLLBACK, "Text 1.")


@pytest.mark.parametrize("trouble", ["labels", "check"])
def test_a_text_whose_own_results_have_gone_bad_is_not_restored(me, results, trouble):
    me.promote("mail", "Sound.")
    me.promote("mail", "Went bad.")
    late = results(0, 2, rest=None)
    if trouble == "check":
        me.verify("mail", FAIL)
    me.write("mail", "Broken.")
    for entry in late if trouble == "labels" else ():
        me.answer(entry, "negative")
    me.verify("mail", FAIL)
    assert (me.apply(), me.text("mail")) == (ROLLBACK, "Sound.")


def test_edits_that_are_worse_only_together_are_warned_of_and_not_acted_on(me, edits):
    edits((8, 10), (0, 2), (0, 2), (0, 2))
    lineage = verdict(me).lineage
    assert (me.preview(), lineage.keeps_losing) == ({}, True)
    assert wording.decline(lineage.decline) == (
        "The 3 versions since v1 together win 0 of 6 (0%), v1 won 8 of 10 (80%): worse."
    )


def test_an_edit_that_was_rolled_back_is_not_held_against_the_next(me, edits):
    edits((8, 10), (0, 10))
    me.apply()
    edits((0, 0))
    lineage = verdict(me).lineage
    assert (lineage.decline, lineage.current.edited_from, lineage.last_record.number) == (
        None,
        1,
        1,
    )


@on_both
def test_missing_answers_and_a_change_of_model_are_named(me, edits, results):
    edits((5, 10), context=CLAUDE)
    edits((1, 2), context=CODEX)
    results(0, 1, rest=None)
    assert caveats(me) == "The model changed too: claude-sonnet wrote for v1, and gpt-5 for v2."
    results(0, 1, rest="unknown")
    assert "Over a third of v2's due entries have no answer (2 of 4)" in caveats(me)


def test_white_space_and_added_files_keep_the_labels_but_not_the_checks(me, edits):
    edits((2, 3))
    me.verify("mail", PASS)
    extra = me.write("mail", "Text\n1.  ").with_name("examples.md")
    me.artifact("mail")
    extra.write_text("One.")
    [score] = me.rank(half_life_days=45)
    assert (summary(me), score.labels.helped, score.checks.helped) == ([(2, 3, None)], 2, 0)
    assert score.sorting_score == pytest.approx(score.current.score)
    extra.write_text("Two.")
    assert len(summary(me)) == 2


@on_both
def test_a_minor_edit_carries_the_status_that_labels_earned_and_can_be_unmarked(me, edits):
    edits((2, 2))
    assert me.apply() == INSTALL
    edits((1, 1))
    artifact = me.artifact("mail")
    assert [minor.mark_latest(me.app, artifact).changed for _ in range(2)] == [True, False]
    assert (summary(me), verdict(me).status) == ([(3, 3, None)], "promoted")
    me.write("mail", "Text  2.")
    minor.mark_latest(me.app, me.artifact("mail"), minor=False)
    assert (summary(me), verdict(me).status) == ([(2, 2, None), (1, 1, None)], "candidate")


def test_a_minor_edit_of_a_promoted_text_reaches_the_other_copies(me, edits):
    edits((2, 2))
    me.apply()
    me.write("mail", "Text  1.")
    assert (me.apply(), me.text("mail", ".codex"), me.apply()) == (INSTALL, "Text  1.", {})


def test_status_that_checks_earned_is_earned_again_after_a_minor_edit(me):
    me.promote("mail", "Text 1.")
    me.write("mail", "Text  1.")
    assert (verdict(me).status, me.preview()) == ("candidate", {})


def test_a_minor_edit_joins_the_version_that_it_was_made_to(me, edits):
    edits((1, 1), (0, 1))
    direct.revert(me.app, me.artifact("mail"), "v1", "test")
    edits((1, 1))
    minor.mark_latest(me.app, me.artifact("mail"))
    assert summary(me) == [(2, 2, None), (0, 1, None)]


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


def test_a_revert_is_not_overruled_until_a_new_signal_and_can_be_undone(me, edits, results):
    edits((8, 10), (0, 10), (0, 0))
    direct.revert(me.app, me.artifact("mail"), 2, "test")
    assert (me.text("mail"), me.preview()) == ("Text 2.", {})
    results(0, 1, "negative")
    assert me.preview() == ROLLBACK
    me.undo("mail")
    assert me.text("mail") == "Text 3."


def test_the_entries_behind_a_version_are_those_that_the_viewer_may_see(me, edits, results):
    edits((1, 1))
    mine, theirs = edits((1, 1), owner=7), results(1, 1, owner=8)
    app, artifact = replace(me.app, viewer=Viewer(7)), me.artifact("mail")
    version = queries.of(app, artifact.id).current
    shown = queries.entries_behind(app, artifact.id, version)
    assert ([entry.id for entry in shown.entries], shown.total) == (mine, 1)
    assert version.rate == WinRate(2, len(mine + theirs))
