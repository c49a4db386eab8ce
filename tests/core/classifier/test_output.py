import pytest

from core.classifier import reasons
from core.classifier.model import load_model
from core.classifier.output import assess_turn, with_shown_draft
from core.surfaces import Surface

MODEL, _ = load_model()
REQUEST = "Draft an email to the owner of Coho Winery about a trial"
EMAIL = "Subject: A trial at Coho\n\nHi Marta,\n\nCould we run a trial in May?\n\nBest,\nSam"
SAVED = "I saved it for you."


def test_without_files_the_reply_is_the_output():
    assessment, output = assess_turn(REQUEST, EMAIL, [], MODEL)
    assert (assessment.high, output) == (True, EMAIL)


@pytest.mark.parametrize(
    "path", ["drafts/coho.md", "Coho.TXT", "coho.tex", "docs/coho.md", "/srv/docs/a/b/out/coho.eml"]
)
def test_a_draft_in_a_prose_file_is_the_output(path):
    assessment, output = assess_turn(REQUEST, SAVED, [("app.py", "x = 1"), (path, EMAIL)], MODEL)
    assert (assessment.high, assessment.surface, output) == (True, Surface.OUTREACH, EMAIL)
    assert reasons.WRITTEN_TO_FILE in assessment.reasons


@pytest.mark.parametrize(
    "path",
    [
        "mailer.py",
        "README.md",
        "README.de.md",
        "CHANGELOG.md",
        "CLAUDE.md",
        "release-notes.md",
        "tests/fixtures/welcome.eml",
        ".claude/plans/quiet-otter.md",
        "skills/cold-email/references/good.md",
    ],
)
def test_a_projects_own_files_are_not_drafts(path):
    assessment, output = assess_turn(REQUEST, SAVED, [(path, EMAIL)], MODEL)
    assert (assessment.high, output) == (False, SAVED)


def test_the_last_version_of_a_file_counts():
    revised = EMAIL.replace("May", "June")
    assert assess_turn(REQUEST, SAVED, [("a.md", EMAIL), ("a.md", revised)], MODEL)[1] == revised


def test_several_drafts_make_one_output():
    second = EMAIL.replace("Marta", "Omar")
    _, output = assess_turn(REQUEST, SAVED, [("a.md", EMAIL), ("b.md", second)], MODEL)
    assert output == f"{EMAIL}\n\n{second}"


def test_a_side_note_does_not_displace_a_draft_in_the_reply():
    written = [("contacts.txt", "Marta, owner")]
    assert assess_turn(REQUEST, EMAIL, written, MODEL, always=["coho"])[1] == EMAIL


@pytest.mark.parametrize("phrase", ["saved it", "in may"])
def test_a_never_phrase_in_the_reply_or_the_file_wins(phrase):
    assessment, _ = assess_turn(REQUEST, SAVED, [("a.md", EMAIL)], MODEL, never=[phrase])
    assert not assessment.high


def test_a_page_of_the_manual_is_no_draft_even_if_it_quotes_one():
    request = "Document the mailer's output format"
    assert assess_turn(request, SAVED, [("docs/mail.md", EMAIL)], MODEL, ["marta"])[1] == SAVED


def test_a_draft_shown_before_the_closing_remark_joins_it():
    said = ["I will now tick this off the list.", EMAIL, EMAIL.replace("May", "April")]
    assert with_shown_draft(REQUEST, "Anything else?", said) == f"{EMAIL}\n\nAnything else?"


@pytest.mark.parametrize(
    ("asked", "reply", "said"),
    [
        (REQUEST, EMAIL, EMAIL.replace("May", "April")),
        (REQUEST, "Which month?", "I will read the notes on Coho Winery and then draft the email."),
        ("Fix the mailer's encoding", "Fixed.", EMAIL),
    ],
)
def test_other_talk_within_the_turn_stays_out(asked, reply, said):
    assert with_shown_draft(asked, reply, [said]) == reply
