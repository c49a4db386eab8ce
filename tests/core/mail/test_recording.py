"""Evidence from an agent, from the person and from a saved file."""

import os
from dataclasses import replace

import pytest

from core.entries.evidence import MailState
from core.errors import OutcomeError
from core.mail import recording, saved, silence
from core.team import Viewer
from tests.support.entries import reword
from tests.support.mail_desk import TEMPLATE


def test_an_agents_word_is_evidence_once_and_no_answer(desk):
    entry = desk.draft(days_ago=40)
    for _ in range(2):
        entry = recording.suggest(desk.app, entry.id, MailState.REPLIED, "Yes.\n\n> Thursday?")
    [told] = entry.mail.evidence
    assert (told.witness, told.text, entry.outcome) == ("agent", "Yes.", None)


@pytest.mark.parametrize("state", MailState)
def test_an_agents_word_never_feeds_confirm(desk, state):
    desk.send("Omar", "Coho")
    recording.suggest(desk.app, desk.draft(days_ago=40).id, state)
    desk.sync()
    assert not silence.offered(desk.app)


def test_a_reply_that_only_the_agent_saw_keeps_a_thread_out_of_confirm(desk):
    desk.write(days_ago=40)
    desk.sync()
    recording.suggest(desk.app, 1, MailState.REPLIED, "Yes, on LinkedIn.")
    assert not silence.offered(desk.app)


def test_nobody_adds_evidence_to_anothers_entry(desk):
    entry = desk.draft(owner=2)
    with pytest.raises(OutcomeError, match="no entry"):
        recording.suggest(replace(desk.app, viewer=Viewer(1)), entry.id, MailState.SENT)


def test_what_the_person_says_they_sent_outranks_the_mailbox_and_can_be_replaced(desk):
    desk.write()
    desk.sync()
    for text in ("One.", "Two.", "Subject: Pilot\n\nOne."):
        entry = recording.what_i_sent(desk.app, 1, text)
    assert (entry.mail.sent_text, len(entry.mail.evidence)) == ("One.", 2)


def letter(name, firm, old="", new=""):
    return TEMPLATE.format(name=name, firm=firm).replace(old, new)


@pytest.fixture
def save(desk, tmp_path):
    """Two drafts in one file. It returns their final texts after the file has been written."""
    file = tmp_path / "emails.md"
    for person in (("Dana", "Acme"), ("Lee", "Globex")):
        desk.draft(*person, 3, extra={"saved_to": str(file)}, machine_id=desk.app.home.machine_id)

    def save(*letters, days_ago=1):
        file.write_text("\n\n---\n\n".join(f"Subject: A short pilot\n\n{one}" for one in letters))
        os.utime(file, (desk.ago(days_ago).timestamp(),) * 2)
        saved.note_edits(desk.app)
        return [entry.mail.final_text for entry in sorted(desk.entries(), key=lambda one: one.id)]

    return save


def test_an_edit_of_a_saved_file_is_a_correction_and_no_sending(desk, save):
    edited = letter("Lee", "Globex", "We cut picking errors by a third. ", "")
    assert save(letter("Dana", "Acme"), edited) == [None, edited]
    assert desk.entries()[1].mail.state is None


def test_a_file_that_is_used_for_somebody_else_corrects_nothing(save):
    assert (
        save(letter("Mei", "Initech"), "Hi Lee,\n\nYour invoice is attached.\n\nAlex") == [None] * 2
    )


def test_an_edit_goes_when_the_agent_writes_the_draft_anew(desk, save):
    assert save(letter("Dana", "Acme", "Thursday", "Monday"))[0]
    reword(desk.app, desk.entries()[0], anew := letter("Dana", "Acme", "20", "15"))
    assert save(anew, days_ago=0) == [None, None]
