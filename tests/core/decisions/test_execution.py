import errno
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.decisions import reconcile
from core.decisions.execution import carry_out
from core.home import Home
from core.snapshots import moves
from core.store.tables import decisions, revisions
from tests.support.marks import on_both, on_postgres
from tests.support.workshop import FAIL, PASS, Workshop


@pytest.fixture
def earned(me):
    me.write("deploy", "One.")
    me.verify("deploy", PASS, PASS)


@pytest.fixture
def server(open_app, tmp_path):
    """Another machine on the same ledger."""
    (tmp_path / "server").mkdir()
    return open_app(Home(tmp_path / "server/outcome", tmp_path / "server").create())


def outcome_of(me, batch):
    [receipt] = reconcile.receipts(me.app, batch)
    return receipt.record.execution, receipt.record.detail


@on_both
def test_reconciles_that_run_at_once_decide_once(me, earned, open_app):
    rivals = [Workshop(open_app(), me.root) for _ in range(4)]
    start = threading.Barrier(len(rivals))

    def apply(rival):
        start.wait()
        return rival.apply()

    with ThreadPoolExecutor(len(rivals)) as pool:
        assert [plan for plan in pool.map(apply, rivals) if plan] == [{"deploy": "install"}]
    assert [r.execution for r in me.explain("deploy").status.history.records] == ["applied"]
    assert me.text("deploy", ".codex") == "One."


def test_a_disk_that_fills_half_way_leaves_every_copy_as_it_was(me, earned, monkeypatch):
    me.write("deploy", "Old.", ".codex")
    (me.root / ".gemini").mkdir()
    write = moves.write_new

    def filling_up(path, *content):
        if ".gemini" in path.parts:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, *content)

    monkeypatch.setattr(moves, "write_new", filling_up)
    me.apply(batch="batch")
    assert outcome_of(me, "batch")[0] == "refused"
    assert (me.text("deploy", ".codex"), me.text("deploy", ".gemini")) == ("Old.", None)


def test_a_swap_keeps_sidecars_and_modes_and_drops_the_old_helpers(me):
    source, target = (me.write("deploy", "Old.", h).parent for h in (".claude", ".codex"))
    for file in (source / "old.sh", target / "old.sh", target / "skill.json"):
        file.write_text("{}")
    me.artifact("deploy")
    (source / "old.sh").unlink()
    (source / "run.sh").touch(mode=0o755)
    me.promote("deploy", "One.")
    assert sorted(os.listdir(target)) == ["SKILL.md", "run.sh", "skill.json"]
    assert os.access(target / "run.sh", os.X_OK)


@on_postgres
def test_a_decision_made_on_a_server_waits_for_the_machine_with_the_files(me, earned, server):
    reconcile.approve(server, reconcile.Query(), "chat:tap", "test")
    assert carry_out(server) == 0
    assert (outcome_of(me, "chat:tap")[0], me.text("deploy", ".codex")) == ("pending", None)
    assert reconcile.preview(server, reconcile.Query()).actions == []
    carry_out(me.app)
    assert (outcome_of(me, "chat:tap")[0], me.text("deploy", ".codex")) == ("applied", "One.")
    reconcile.undo(server, "test", seal="tap")
    carry_out(me.app)
    assert me.text("deploy", ".codex") is None


@pytest.mark.parametrize("harness", [".claude", ".codex"])
def test_a_copy_edited_after_the_approval_is_left_alone(me, earned, harness):
    me.approve("batch")
    me.write("deploy", "Edited since.", harness)
    carry_out(me.app)
    execution, detail = outcome_of(me, "batch")
    assert (execution, me.text("deploy", harness)) == ("refused", "Edited since.")
    assert "changed since it was judged" in detail


@pytest.mark.parametrize("folder", ["../.x/skills/deploy", "src/deploy", ".codex/skills/other"])
def test_a_decision_that_names_some_other_folder_is_refused(me, earned, folder):
    me.approve("batch")
    change = [folder, None, me.artifact("deploy").fingerprint]
    with me.app.ledger.write() as db:
        db.execute(decisions.update().values(changes=[change]))
    carry_out(me.app)
    assert outcome_of(me, "batch")[0] == "refused"
    assert not (me.root / folder).exists()


def test_a_machine_writes_only_in_projects_that_it_registered(me, earned, home):
    me.approve("batch")
    home.projects.unlink()
    carry_out(me.app)
    assert (outcome_of(me, "batch")[0], me.text("deploy", ".codex")) == ("refused", None)


@pytest.mark.parametrize(("damage", "text"), [({}, "One."), ({"snapshot": b"{}"}, "Broken.")])
def test_a_rollback_takes_the_ledgers_snapshot_only_if_it_is_sound(me, home, damage, text):
    me.promote("deploy", "One.")
    me.promote("deploy", "Broken.")
    me.verify("deploy", FAIL)
    for snapshot in home.snapshots.iterdir():
        snapshot.unlink()
    if damage:
        with me.app.ledger.write() as db:
            db.execute(revisions.update().values(damage))
    me.apply()
    assert me.text("deploy") == text


@pytest.mark.skipif(sys.platform == "darwin", reason="its file names are always UTF-8")
@on_both
def test_a_file_name_that_is_not_utf8_is_left_or_refused_like_any_other(me):
    me.promote("deploy", "One.")
    file = me.write("deploy", "Two.").with_name(os.fsdecode(b"caf\xe9.md"))
    file.write_text("Mine.")
    me.verify("deploy", FAIL)
    me.apply()
    assert (me.text("deploy"), file.read_text()) == ("One.", "Mine.")
    me.promote("deploy", "Three.")
    file.write_text("Edited.")
    (me.root / ".codex/skills/deploy" / file.name).chmod(0o444)
    me.verify("deploy", PASS, PASS)
    me.apply(batch="batch")
    assert "read-only" in outcome_of(me, "batch")[1]
