"""Whether an edit helped, as the chat tells it: verdicts, diffs, minor edits and the ways back."""

import pytest

from cli.demo.fake_telegram import OWNER
from core.entries import queries
from core.entries.history import Act
from core.intake import storing
from core.review import answers
from core.skills.publish import visit
from tests.support.entries import add, draft
from tests.support.files import write_skill
from tests.support.marks import on_both
from tests.support.phone import keys
from tests.support.workshop import FAIL, Workshop

NEWS, PRODUCT = "Open with their news.", "Open with our product."


@pytest.fixture
def version(app, project):
    """Edits the skill `mail`, and gives the new text its results. Returns the skill's file."""

    def version(text, wins=0, of=0, name="mail", **fields):
        file = write_skill(project, name, text)
        place = visit(app, project)
        for number in range(of):
            entry = storing.add(
                app, draft(app, summary=f"Email {number}.", **fields), place, [name]
            )
            outcome = "positive" if number < wins else "neutral"
            answers.answer(app, answers.Answer(entry.id, Act.LABEL, outcome), "someone")
        return file

    return version


@pytest.fixture
def hurt(version):
    version(NEWS, 8, 10)
    return version(PRODUCT, 1, 10)


@on_both
def test_explain_leads_with_the_answer_and_each_draft_is_a_tap_away(phone, hurt):
    story = phone.start_bot().ask("/explain mail")
    assert story.text.startswith(
        "mail · acme\n🔴 v2 wins 1 of 10 (10%), v1 won 8 of 10 (80%): worse"
    )
    assert "improve-skill on mail" in story.text
    assert "😐 #20 Email 9." in story.text

    phone.file()  # The chart, which is drawn in the background.
    phone.tap(story, "#20")
    assert "#20" in phone.last.text
    assert "👍 #11 Email 0." in phone.press(story, "all drafts", "older").text
    assert "#10 Email 9." in phone.press(story, "versions", "v1 drafts").text
    assert phone.press(story, "back").text == story.text


@on_both
def test_explain_counts_everyones_results_and_lists_only_the_viewers_drafts(app, phone, version):
    version(NEWS, 2, 2, owner=OWNER + 1)
    version(NEWS, 0, 1, owner=OWNER)
    story = phone.start_bot().ask("/explain mail")
    assert "v1 wins 2 of 3" in story.text
    assert [key for key in keys(story) if key.startswith("#")] == ["#3"]

    details = phone.press(story, "details").text
    assert "Signals (3)" in details
    assert [entry.id for entry in queries.every(app) if f"#{entry.id}" in details] == [3]


def test_a_skill_that_was_just_edited_keeps_its_record_in_the_ranking(phone, version):
    version(NEWS, 1, 4)
    version(PRODUCT)
    ranking = phone.start_bot().ask("/rank").text
    assert "mail · acme\nv2 has no results yet, v1 won 1 of 4 (25%)." in ranking


@on_both
def test_a_round_ends_with_the_new_verdict_and_the_button_that_acts(app, phone, project, version):
    version(NEWS, 7, 10)
    skill = version(PRODUCT, 0, 2)
    for name in "ABCDEFGHIJKLMN":
        add(app, f"To {name}", project=project, skills=["mail"], recipient=name, batch="merge")
    phone.start_bot()
    summary = phone.press(phone.last, "neutral")
    assert "The verdict is in.\n🔴 v2 wins 0 of 16" in summary.text
    assert len([key for key in keys(summary) if key.startswith("#")]) == 12

    phone.tap(summary, "roll back to v1")
    preview = phone.last
    assert "Roll back mail · acme · v2 → v1" in preview.text
    assert f"-{PRODUCT}\n+{NEWS}" in preview.text
    assert "It restores v1" in phone.press(preview, "apply").text
    assert NEWS in skill.read_text()


@on_both
def test_a_verdict_that_early_answers_moved_is_told_once_by_the_next_round(
    app, phone, clock, version
):
    version(NEWS, 8, 10)
    version(PRODUCT, 1, 10, days_ago=13)
    phone.start_bot()
    summaries = []
    for _ in range(3):
        add(app)
        summaries.append(phone.press(phone.ask("/review"), "neutral").text)
        clock.advance(days=2)
    assert ["The verdict is in.\n🔴" in text for text in summaries] == [False, True, False]


def test_a_version_that_was_rolled_back_keeps_its_verdict_wherever_it_is_offered(phone, hurt):
    phone.press(phone.start_bot().ask("/reconcile"), "apply")
    story = phone.ask("/explain mail")
    phone.tap(versions := phone.press(story, "versions"), "restore v2")
    for message in (versions, phone.last):
        assert "against v1: worse" in message.text.lower()


def test_an_undone_rollback_can_be_made_again(phone, hurt):
    undone = phone.press(phone.start_bot().ask("/reconcile"), "apply", "undo")
    assert PRODUCT in hurt.read_text()
    assert "🔁 Redo what you took back" in keys(phone.ask("/reconcile"))

    phone.tap(undone, "redo")
    phone.press(phone.last, "apply")
    assert NEWS in hurt.read_text()


@on_both
def test_explain_undoes_the_latest_decision_once(phone, hurt):
    phone.press(phone.start_bot().ask("/reconcile"), "apply")
    story = phone.ask("/explain mail")
    for _ in range(2):
        phone.tap(story, "undo the rollback")
        assert PRODUCT in hurt.read_text()
    assert "🔁 Redo the rollback" in keys(phone.ask("/explain mail"))


def test_an_old_preview_shows_the_fresh_one_and_claims_nothing(phone, hurt):
    first, second = phone.start_bot().ask("/reconcile"), phone.ask("/reconcile")
    phone.press(first, "apply", "undo")
    fresh = phone.press(second, "apply")
    assert fresh.text.startswith("That preview was out of date, so nothing was changed.")
    assert "Applied" not in fresh.text
    assert PRODUCT in hurt.read_text()


@on_both
def test_any_version_is_restored_by_choice_and_extra_files_are_named(phone, project, version):
    version(NEWS, 1, 2)
    skill = version(PRODUCT)
    (skill.parent / "leads.csv").write_text("Acme")
    version(PRODUCT, 1, 1)
    phone.press(phone.start_bot().ask("/diff mail"), "restore v1")
    preview = phone.last
    assert "leaves in place" in preview.text
    assert "leads.csv" in preview.text
    assert PRODUCT in skill.read_text()

    phone.press(preview, "apply")
    assert NEWS in skill.read_text()
    phone.press(preview, "undo", "redo")
    assert PRODUCT in skill.read_text()
    assert "Restore mail" in phone.last.text


def test_a_rollback_that_restores_nothing_says_that_the_text_stays(app, phone, project, version):
    version(NEWS, 2, 2)
    phone.press(phone.start_bot().ask("/reconcile"), "apply")
    Workshop(app, project).verify("mail", FAIL)
    assert "The failing text stays" in phone.ask("/reconcile").text


def test_edits_that_are_worse_together_get_a_warning_and_the_way_back(phone, version):
    version(NEWS, 7, 10)
    for number in range(5):
        skill = version(f"Attempt {number}.", 0, 2)
    story = phone.start_bot().ask("/explain mail")
    assert "The 5 versions since v1 together win 0 of 10 (0%)" in story.text
    assert "Restore v1" in keys(story)
    phone.tap(phone.ask("/reconcile"), "restore v1")
    phone.press(phone.last, "apply")
    assert NEWS in skill.read_text()


@on_both
def test_a_new_edit_is_shown_once_silently_and_can_be_called_minor(phone, version):
    version("Never appologise.", 2, 3)
    version("Never apologise.", 1, 1)
    phone.start_bot().start_bot().bot.tick()
    [notice] = [message for message in phone.telegram.sent if "was edited" in message.text]
    assert notice.silent
    assert "-Never appologise.\n+Never apologise." in notice.text

    assert "part of v1 and shares its record: 3 of 4" in phone.press(notice, "minor edit").text
    assert "a version of its own, v2: 1 of 1" in phone.press(notice, "undo").text


def test_diff_takes_what_people_type_and_always_offers_a_way_on(phone, version):
    for text in ("One.", "Two.", "Three."):
        version(text, 1, 1, name="My mail")
    phone.start_bot()
    for typed, expected in {
        "/diff My mail 1": "v1 → v3",
        "/diff “My mail” v3 v1": "v3 → v1",
        "/diff My mail 9": "There is no version '9'. Choose from v1, v2, v3.",
        "/diff My meal": "Did you mean My mail?",
        "/diff": "Which skill?",
    }.items():
        reply = phone.ask(typed)
        assert expected in reply.text
        assert keys(reply)


def test_a_long_diff_is_summarised_and_comes_whole_as_a_file(phone, version):
    version(NEWS)
    version("\n".join(f"<b>😀😀😀😀😀😀😀😀 & rule {number}" for number in range(900)))
    assert "more lines" in phone.start_bot().ask("/diff mail").text
    assert "& rule 899\n" in phone.file().file.decode()


def test_a_full_preview_shows_every_action_that_apply_takes(phone, version):
    names = [f"{number}-{'long-name-' * 9}" for number in range(6)]
    for name in names:
        version("Short.", 10, 10, name=name)
        version("\n".join(f"A long rule, number {n}." for n in range(200)), 0, 4, name=name)
    preview = phone.start_bot().ask("/reconcile")
    assert preview.text.count("Roll back") == preview.text.count("It restores v1") == 6
    assert len([key for key in keys(preview) if "Diff of" in key]) == 6


def test_diff_never_shows_other_versions_than_those_typed(app, phone, version, tmp_path):
    for text in ("One.", "Two."):
        version(text)
    write_skill(tmp_path / "other", "mail")
    visit(app, tmp_path / "other")
    assert "There is no version '9'" in phone.start_bot().ask("/diff mail 9").text
    assert "v2 → v1" in phone.ask("/diff mail 2 1").text
