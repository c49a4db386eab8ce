import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from core import backups, integrity
from core.scoring import checks
from core.search import finding
from core.skills.publish import visit
from core.store import tables
from core.store.state import Name
from tests.support.files import write_skill
from tests.support.marks import on_both


@pytest.fixture
def make_history(outcome, project):
    def make_history():
        write_skill(project, "pitch")
        (project / ".codex").mkdir()
        outcome("add", "Grüße an Acme 🎉", "--skill", "pitch", "--at", "2026-01-05T09:00+09:00")
        outcome("label", 1, "positive")
        outcome("verify", "--skill", "pitch", "--", "true")
        outcome("reconcile", "--apply")
        outcome("windows", "post", 5)

    return make_history


def contents(app):
    with app.ledger.read() as db:
        rows = {
            table.name: db.execute(table.select().order_by(*table.primary_key)).all()
            for table in tables.metadata.sorted_tables
            if table is not tables.search_terms  # Postgres sorts the terms.
        }
    return rows | {"state": [row for row in rows["state"] if row.name != Name.RESTORED_AT]}


def summaries(outcome):
    return [entry["summary"] for entry in outcome("list", "--json").json]


def test_a_ledger_moves_to_postgres_and_back_unchanged(
    make_history, outcome, open_app, postgres, monkeypatch, tmp_path
):
    make_history()
    assert finding.find(open_app(), "Grüße", 1).total == 1
    original = contents(open_app())
    assert all(original[name] for name in ("reviews", "revisions", "runs", "decisions", "state"))

    for url in (postgres.create_database(), f"sqlite:///{tmp_path}/back.sqlite"):
        file = outcome("backup", "--json").json["file"]
        monkeypatch.setenv("OUTCOME_DATABASE_URL", url)
        assert outcome("restore", file, "--json").json["replaced"] is None
        assert contents(open_app()) == original
        assert finding.find(open_app(), "Grüße", 1).total == 1


def test_numbering_goes_on_after_a_restore(outcome, postgres, monkeypatch):
    outcome("add", "First")
    file = outcome("backup", "--json").json["file"]
    monkeypatch.setenv("OUTCOME_DATABASE_URL", postgres.create_database())
    outcome("restore", file)

    assert outcome("add", "Second", "--json").json["id"] == 2


@on_both
def test_a_backup_taken_while_signals_arrive_is_consistent(app, project, open_app, tmp_path):
    write_skill(project, "pitch")
    skill = checks.find_artifact(app, visit(app, project), "pitch")
    started, done = threading.Event(), threading.Event()

    def keep_writing():
        while not done.is_set():
            checks.record(app, skill, {}, source="verify", status="completed")
            started.set()

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(keep_writing)
        try:
            assert started.wait(30)
            saved = backups.save(app)
        finally:
            done.set()
        writer.result()

    assert backups.restore(app, saved.file, replace=True).rows["signals"] > 0
    assert integrity.examine(app) == integrity.Integrity()


@on_both
def test_a_ledger_in_use_is_replaced_only_when_asked_and_is_backed_up_first(database, outcome):
    outcome("add", "Old")
    file = outcome("backup", "--json").json["file"]
    outcome("add", "New")

    assert "--replace" in outcome("restore", file).err
    assert summaries(outcome) == ["Old", "New"]

    replaced = outcome("restore", file, "--replace", "--json").json["replaced"]
    assert summaries(outcome) == ["Old"]

    outcome("restore", replaced, "--replace")
    assert summaries(outcome) == ["Old", "New"]


def test_a_backup_is_one_private_file_and_overwrites_nothing(outcome, project):
    outcome("add", "The quote")

    assert "1 entry" in outcome("backup", "mine?.sqlite").out
    assert "exists already" in outcome("backup", "mine?.sqlite").err
    assert outcome("restore", "--replace", "mine?.sqlite").code == 0

    [file] = project.iterdir()
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_folder_gets_a_new_dated_file_each_time(open_app, tmp_path):
    app = open_app()

    assert [backups.save(app, tmp_path).file for _ in range(2)] == [
        tmp_path / "ledger-20260304T120000Z.sqlite",
        tmp_path / "ledger-20260304T120000Z-1.sqlite",
    ]


def cut_short(file):
    file.write_bytes(file.read_bytes()[:50_000])


def run_sql(statement):
    def change(file):
        with closing(sqlite3.connect(file)) as db:
            db.executescript(statement)

    return change


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (cut_short, "not a whole backup"),
        (lambda file: file.write_text("id,summary\n" * 99), "not a whole backup"),
        (lambda file: file.write_text(""), "not a whole backup"),
        (run_sql("DROP TABLE entries"), "is damaged"),
        (run_sql("DELETE FROM scopes"), "is damaged"),
        (run_sql("UPDATE alembic_version SET version_num = '9999'"), "newer"),
    ],
)
@on_both
def test_a_bad_backup_is_refused_and_changes_nothing(spoil, complaint, database, outcome):
    outcome("add", "Old")
    file = Path(outcome("backup", "--json").json["file"])
    outcome("add", "New")
    spoil(file)

    refused = outcome("restore", "--replace", file)

    assert (refused.code, refused.err.count("\n")) == (1, 1)
    assert complaint in refused.err
    assert summaries(outcome) == ["Old", "New"]


def test_a_folder_that_is_missing_does_not_become_a_file(outcome, tmp_path):
    assert "no folder" in outcome("backup", f"{tmp_path}/mounted/").err
    assert not (tmp_path / "mounted").exists()
