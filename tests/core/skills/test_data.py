"""What a skill writes into its own folder is not its text."""

import pytest

from core.decisions import reconcile
from core.skills import retrieval
from core.snapshots import archive
from core.snapshots.data import data_files
from core.store.tables import revisions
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
        ("", "prices.csv", "a,10\n", "a,10\nb,5\n", False),
        ("", "examples.jsonl", "{}\n", "{}\n{}\n", False),
        ("", "tax-by-state.csv", "ny,4\n", "ny,5\n", False),
        ("", "state.json", '{"last": 1}', '{"last": 2}', True),
        ("", "price-history.csv", "a,4\n", "a,4\na,5\n", True),
        ("", "state-taxes.csv", "ny,4\n", "ny,5\n", False),
        ("Save the quote with the figures in list.csv.", "list.csv", "a,10", "a,11", False),
        ("Update the mail from `list.csv`.", "list.csv", "a,10", "a,11", False),
        ("Log it in metadata.csv.", "data.csv", "a,10", "a,11", False),
        ("Save it in the style of tone.md.", "tone.md", "Warm.\n", "Warm.\nBrief.\n", False),
        ("Add each quote\nto `data/prices.csv`.", "data/prices.csv", "a,1\n", "a,1\nb,5\n", True),
        ("", "sent.csv", "dana,open\nlee,open\n", "lee,won\n", True),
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
    [verdict] = reconcile.preview(me.app, reconcile.Query()).actions
    assert ".claude/skills/mail/sent.csv" in verdict.decision.stays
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


def test_a_price_that_was_added_by_hand_is_a_version_and_reaches_the_other_copies(me):
    prices = put(me.write("quote", "One.").parent, "prices.csv", "seat,10\n")
    me.promote("quote", "One.")
    prices.write_text("seat,10\ndesk,20\n")
    me.promote("quote", "One.")
    assert "+desk,20" in diffs.diff(me.app, me.artifact("quote").id).whole
    assert "desk" in (me.root / ".codex/skills/quote/prices.csv").read_text()


def test_a_log_that_appears_or_is_deleted_is_no_edit(me):
    put(folder := me.write("mail").parent, "run.log")
    me.artifact("mail")
    put(folder, "sent.csv", "Dana\n")
    me.artifact("mail")
    (folder / "run.log").unlink()
    assert len(queries.of(me.app, me.artifact("mail").id).texts) == 1


def test_a_copy_with_no_rows_of_its_own_is_taken_away_whole(me):
    put(me.write("mail", "One.").parent, "sent.csv", "Dana\n")
    me.promote("mail", "One.")
    me.undo("mail")
    assert not (me.root / ".codex/skills/mail").exists()


@pytest.mark.parametrize(("name", "first"), [("sent.csv", "Dana\n"), ("kunden.csv", "who\n")])
def test_rows_enter_no_shared_snapshot_and_no_diff_and_a_rollback_needs_none(
    me, home, tmp_path, name, first
):
    rows = put(me.write("mail", "One.").parent, name, first)
    me.promote("mail", "One.")
    rows.write_text(f"{first}Dana\n")
    me.artifact("mail")
    for text in ("Two.", "Three."):
        me.promote("mail", text)
    with me.app.ledger.read() as db:
        shared = [row for row in db.execute(revisions.select()) if row.snapshot]
    texts = [archive.unpack(row.snapshot, row.fingerprint) for row in shared]
    assert {text.contents[name] for text in texts} <= {b"", b"who\n"}
    skill = me.artifact("mail")
    for file in home.snapshots.iterdir():  # As on a colleague's machine.
        file.unlink()
    assert retrieval.save(me.app, skill, skill.fingerprint, tmp_path / "saved") == ["SKILL.md"]
    assert [file.path for file in diffs.diff(me.app, skill.id, 1).files] == ["SKILL.md"]
    me.revert("mail", 2)
    assert (me.text("mail"), rows.read_text()) == ("Two.", f"{first}Dana\n")
