"""Fingerprints and snapshots that took in more than the text."""

import base64
import json

import pytest

from core.exchange.workspace import texts as lineage
from core.scoring import signals
from core.scoring.model import Signal, SignalKind
from core.skills import aliases, texts
from core.snapshots import archive
from core.snapshots.bundle import Bundle, File, read_bundle
from core.store.tables import revisions
from core.upgrade import scrubbing
from tests.support.files import put, tree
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
    put(me.root, ".gitignore", "out/\n")
    artifact = me.artifact("deploy")
    for commit in ("a", "b"):
        others = {".env": KEY, ".git/HEAD": commit, "out/quote.md": commit}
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
    assert len(scrubbing.scrub(me.app)) == 2
    assert scrubbing.find(me.app) == []
    stored = b"".join(file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    assert base64.b64encode(KEY.encode()) not in stored
    me.verify("deploy", FAIL)
    me.apply()
    assert (me.text("deploy"), me.score("deploy").current.helped) == ("One.", 2)


def test_a_server_can_scrub_before_the_machine_with_the_files_has_looked(me, skill, home):
    registered = home.projects.read_bytes()
    home.projects.unlink()
    scrubbing.scrub(me.app)
    home.projects.write_bytes(registered)
    (skill / "SKILL.md").write_text("One.")
    assert me.score("deploy").current.helped == 2


def test_an_old_snapshot_with_a_secret_file_is_never_handed_to_the_ledger(me, skill, home):
    old = [found.fingerprint for found in scrubbing.find(me.app)]
    assert [archive.shareable(home, fingerprint) for fingerprint in old] == [None, None]


def test_ignoring_a_skills_outputs_keeps_its_record(me):
    put(me.write("deploy").parent, "out/quote.md")
    me.verify("deploy", PASS, PASS)
    me.apply()
    put(me.root, ".gitignore", "out/\n")
    verdict = me.explain("deploy").status
    assert (verdict.score.current.helped, verdict.status) == (2, "promoted")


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
