"""What a skill writes into its own folder is not its text."""

import pytest

from core.skills.edits import data_files
from core.versions import diffs, queries
from tests.support.files import put, tree
from tests.support.workshop import FAIL, PASS


@pytest.mark.parametrize(
    ("order", "path", "old", "new", "is_data"),
    [
        ("", "sent.csv", "who\n", "who\ndana\n", True),
        ("", "out/people.jsonl", "", "{}\n", True),
        ("", "people.json", '[\n "a"\n]\n', '[\n "a",\n "b"\n]\n', True),
        ("", "history.md", "# Mails\n", "# Mails\n- Dana\n", True),
        ("", "crm.sqlite", "a", "b", True),
        ("Keep going. Update `deals.csv` after a reply.", "deals.csv", "a,open", "a,won", True),
        ("Append what you learn to notes.md.", "notes.md", "One.\n", "One.\nTwo.\n", True),
        ("Quote from prices.csv. Save the quote.", "prices.csv", "a,10\nb,5", "a,11\nb,5", False),
        ("", "prices.csv", "a,10\n", "a,100\n", False),
        ("Follow tone.md.", "tone.md", "Be warm.\n", "Be warm.\nBe brief.\n", False),
        ("", "send.py", "a()\n", "a()\nb()\n", False),
    ],
)
def test_it_takes_two_signs_to_make_a_change_data(order, path, old, new, is_data):
    before, after = ({"SKILL.md": order.encode(), path: one.encode()} for one in (old, new))
    assert data_files(after, before) == ({path} if is_data else set())


@pytest.fixture
def logs(me):
    """The file that each of a promoted skill's two copies has written to since."""
    put(me.write("mail", "One.").parent, "sent.csv", "who\n")
    me.promote("mail", "One.")
    return [
        put(me.root / agent / "skills/mail", "sent.csv", f"who\n{name}\n")
        for agent, name in ((".claude", "Dana"), (".codex", "Lee"))
    ]


def rows(logs):
    return [log.read_text().split()[1:] for log in logs]


def test_a_new_row_starts_no_version_and_keeps_the_promotion(me, logs):
    artifact = me.artifact("mail")
    assert len(queries.of(me.app, artifact.id).texts) == 1
    assert (artifact.placement.differing, me.score("mail").current.helped) == ([], 2)


def test_rows_outlast_promotions_a_rollback_and_its_undo(me, logs):
    for text in ("Two.", "Three."):
        me.promote("mail", text)
    assert [file.path for file in diffs.diff(me.app, me.artifact("mail").id, 1).files] == [
        "SKILL.md"
    ]
    me.verify("mail", FAIL)
    logs[0].write_text("who\nDana\nMei\n")
    me.apply()
    assert (me.text("mail"), me.text("mail", ".codex")) == ("Two.", "Two.")
    me.undo("mail")
    assert (me.text("mail"), rows(logs)) == ("Three.", [["Dana", "Mei"], ["Lee"]])


def test_a_copy_that_is_taken_away_leaves_its_rows(me, logs):
    me.undo("mail")
    assert (list(tree(logs[1].parent)), rows(logs)) == (["sent.csv"], [["Dana"], ["Lee"]])


def test_a_table_that_was_edited_is_rolled_back(me):
    prices = put(me.write("quote").parent, "prices.csv", "seat,10\ndesk,20\n")
    me.verify("quote", PASS, PASS)
    me.apply()
    prices.write_text("seat,1\ndesk,20\n")
    me.verify("quote", FAIL)
    me.apply()
    assert prices.read_text() == "seat,10\ndesk,20\n"
