"""What earlier releases left behind, such as snapshots that took in more than the text."""

import base64
import json
import os

import pytest

from core.exchange.workspace import lineage
from core.projects import registry
from core.projects.identity import project_at
from core.scoring import signals
from core.scoring.model import Signal, SignalKind
from core.skills import aliases, catalog, texts
from core.skills.model import Kind
from core.snapshots import archive
from core.snapshots.bundle import Bundle, File, read_bundle
from core.store.tables import revisions
from core.upgrade import repairs, scrubbing
from tests.support.files import make_clone, put, tree
from tests.support.marks import on_both
from tests.support.workshop import FAIL, PASS, Workshop

KEY = "CRM=0a1b2c3d4e5f60718293a4b5c6d7e8f9"


def as_released(me, artifact, files):
    """A snapshot of a whole folder, and a check that it passed."""
    hashes = Bundle({path: File(text.encode()) for path, text in files.items()}).hashes
    packed = {
        path: {"data": base64.b64encode(text.encode()).decode(), "executable": False}
        for path, text in files.items()
    }
    snapshot = json.dumps({"version": 1, "files": packed}).encode()
    (me.app.home.snapshots / f"{hashes.fingerprint}.json").write_bytes(snapshot)
    with me.app.ledger.write() as db:
        texts.insert(db, artifact.id, hashes, snapshot=snapshot, announced=True)
        passed(me, db, artifact, hashes)


def passed(me, db, artifact, hashes):
    check = {"kind": SignalKind.CHECK, "value": 1, "source": "verify", "ts": ""}
    signal = Signal(artifact_id=artifact.id, fingerprint=hashes.fingerprint, **check)
    signals.append(db, [signal], me.app.now())


@pytest.fixture
def skill(me):
    """Its first text was seen twice, with two states of its .git. A second text is failing."""
    file = me.write("deploy", "Two.")
    put(me.root, ".gitignore", "res/\n")
    artifact = me.artifact("deploy")
    for commit in ("a", "b"):
        others = {".env": KEY, ".git/HEAD": commit, "res/quote.md": commit}
        as_released(me, artifact, {"SKILL.md": "One.", **others})
    put(file.parent, ".env", "rotated")
    return file.parent


@on_both
def test_old_fingerprints_are_one_text_whose_rollback_restores_nothing_else(me, skill):
    me.verify("deploy", FAIL)
    assert me.apply() == {"deploy": "rollback"}
    assert {path: data for path, (_, data) in tree(skill).items()} == {
        "SKILL.md": b"One.",
        ".env": b"rotated",
    }
    assert me.score("deploy").current.helped == 2
    with me.app.ledger.read() as db:
        assert len(texts.of_artifact(db, 1)) == 2


@on_both
def test_scrubbing_removes_the_secret_files_and_keeps_the_signals_and_the_way_back(me, skill, home):
    assert [found.files for found in scrubbing.find(me.app)] == [(".env",)] * 2
    repairs.repair_once(me.app)
    assert (len(repairs.lately_scrubbed(me.app)), scrubbing.find(me.app)) == (2, [])
    stored = b"".join(file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    assert base64.b64encode(KEY.encode()) not in stored
    me.verify("deploy", FAIL)
    me.apply()
    assert (me.text("deploy"), me.score("deploy").current.helped) == ("One.", 2)


def test_a_server_can_scrub_before_the_machine_with_the_files_has_looked(me, skill, home):
    registered = home.projects.read_bytes()
    home.projects.unlink()
    repairs.repair_once(me.app)
    home.projects.write_bytes(registered)
    (skill / "SKILL.md").write_text("One.")
    assert me.score("deploy").current.helped == 2


def test_an_old_snapshot_with_a_secret_file_is_never_handed_to_the_ledger(me, skill, home):
    old = [found.fingerprint for found in scrubbing.find(me.app)]
    assert [archive.shareable(home, fingerprint, {}) for fingerprint in old] == [None, None]


def test_ignoring_a_skills_outputs_keeps_its_record(me):
    put(me.write("deploy").parent, "res/quote.md")
    me.verify("deploy", PASS, PASS)
    me.apply()
    put(me.root, ".gitignore", "res/\n")
    verdict = me.explain("deploy").status
    assert (verdict.score.current.helped, verdict.status) == (2, "promoted")


def test_a_file_that_git_comes_to_ignore_leaves_the_ledger(me):
    put(me.write("deploy").parent, "leads.md", "Dana")
    me.artifact("deploy")
    put(me.root, ".gitignore", "leads.md\n")
    me.artifact("deploy")
    with me.app.ledger.read() as db:
        kept = [archive.unpack(r.snapshot, r.fingerprint) for r in db.execute(revisions.select())]
    assert [text.contents.get("leads.md") for text in kept] == [b"", None]


def test_a_file_that_was_closed_to_others_keeps_the_snapshot_off_the_ledger(me):
    put(me.write("deploy").parent, "prices.md", mode=0o600).with_name("SKILL.md").chmod(0o644)
    me.artifact("deploy")
    with me.app.ledger.read() as db:
        assert [row.snapshot for row in db.execute(revisions.select())] == [None]


@on_both
def test_an_adopted_lineage_puts_the_folders_text_after_the_older_ones(me, tmp_path):
    other = Workshop(me.app, tmp_path / "other")
    for clone, text in [(me, "One."), (me, "Two."), (other, "Two.")]:
        clone.write("deploy", text)
        last = clone.artifact("deploy")
    first = me.artifact("deploy")
    with me.app.ledger.write() as db:
        exported = lineage.lineage_of(db, [first.id])[first.id]
        for _ in range(2):
            lineage.adopt(db, last.id, exported)
        assert lineage.lineage_of(db, [last.id])[last.id] == exported


def test_imported_signals_that_name_the_whole_folder_count_for_its_text(me):
    folder = put(me.write("deploy").parent, ".env", KEY).parent
    artifact, checkout = me.artifact("deploy"), me.place.checkout
    with me.app.ledger.write() as db:
        passed(me, db, artifact, read_bundle(folder, whole=True).hashes)
        aliases.recognise_imported(db, checkout)
    assert (me.score("deploy").current.helped, scrubbing.find(me.app)) == (1, [])


@on_both
def test_a_linked_skill_that_had_a_second_score_as_a_plugin_has_one(me):
    me.write("deploy")
    text = me.artifact("deploy").hashes
    plugin_scope = me.place.plugin_scope
    with me.app.ledger.write() as db:
        plugin = catalog.find_or_create(db, plugin_scope, "deploy", Kind.PLUGIN)
        texts.insert(db, plugin.id, text)
        passed(me, db, plugin, text)
    me.verify("deploy", PASS)
    repairs.repair_once(me.app)
    assert [(score.artifact.kind, score.current.helped) for score in me.rank()] == [("skill", 2)]


def test_a_skill_that_a_killed_swap_left_standing_aside_comes_back(me):
    library = me.write("deploy", "One.").parents[1]
    me.artifact("deploy")
    staging = put(library, ".outcome-staging/deploy.new/SKILL.md").parents[1]
    (library / "deploy").rename(staging / "deploy.old")
    repairs.repair_once(me.app)
    assert (os.listdir(library), me.text("deploy")) == (["deploy"], "One.")


def test_an_opt_out_that_was_made_under_an_ssh_alias_reaches_the_other_clones(me, home, tmp_path):
    aliased = project_at(make_clone(me.root, "git@work:acme/site"))
    registry.save_preferences(home, aliased, registry.Preferences(capture=False))
    put(home.user, ".ssh/config", "Host work\nHostName github.com\n")
    repairs.repair_once(me.app)
    other = project_at(make_clone(tmp_path / "other", "https://github.com/acme/site"))
    assert not registry.preferences(home, other).capture


def test_the_rows_that_a_release_shared_leave_the_ledger(me):
    me.write("mail")
    as_released(me, me.artifact("mail"), {"SKILL.md": "One.", "sent.csv": "Dana"})
    repairs.repair_once(me.app)
    with me.app.ledger.read() as db:
        *_, row = db.execute(revisions.select().order_by(revisions.c.id))
    kept = archive.unpack(row.snapshot, row.fingerprint)
    assert kept.contents == {"SKILL.md": b"One.", "sent.csv": b""}
