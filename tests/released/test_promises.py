"""What a release stored goes on working.

Each folder is named for its schema, and holds a ledger, its answers and a spooled turn. Commit
da05b98 made `0001/`, and 7c59879 made `0002/`.
"""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command

from core import integrity
from core.snapshots import archive
from core.snapshots.bundle import Bundle, File
from core.store import fulltext, schema
from core.store.ledger import Ledger, database_url
from tests.support.marks import on_both

DRAFTS = {"0001": [1, 1, 1, 1], "0002": [2, 1, 1, 1]}  # Of each entry.
WORDING = {"reason", "threshold", "warnings", "outcome_version"}
# Where the release ran, and what it found there.
USER, PROJECT = "/home/user/home", "/home/user/acme"
COPIES = {".claude": "Lead with our product.\n", ".codex": "Lead with their problem.\n"}


@pytest.fixture(params=DRAFTS)
def release(request):
    return Path(__file__).parent / request.param


@pytest.fixture
def released_file(release, tmp_path, home, project, monkeypatch):
    """The release's ledger, moved to this test's folders."""
    monkeypatch.setenv("OUTCOME_COOLDOWN_SECONDS", "0")
    for harness, text in COPIES.items():
        (project / harness / "skills/pitch").mkdir(parents=True)
        (project / harness / "skills/pitch/SKILL.md").write_text(text)
    file = shutil.copy(release / "ledger.sqlite", tmp_path)
    with closing(sqlite3.connect(file)) as db, db:
        [machine] = db.execute("SELECT machine_id FROM checkouts").fetchone()
        for move in ((USER, str(home.user)), (PROJECT, str(project))):
            db.execute("UPDATE checkouts SET root = replace(root, ?, ?)", move)
            db.execute("UPDATE scope_identities SET identity = replace(identity, ?, ?)", move)
    (home.path / "machine-id").write_text(machine)
    return file


@pytest.fixture(params=["sqlite", "postgres"])
def released(request, release, released_file, home, monkeypatch):
    if request.param == "sqlite":
        shutil.copy(released_file, home.ledger)
        return
    url = request.getfixturevalue("postgres").create_database()
    monkeypatch.setenv("OUTCOME_DATABASE_URL", url)
    with closing(Ledger(database_url(url, None))) as ledger, ledger.turn() as db:
        command.upgrade(schema.alembic_config(db), release.name)
        copy_rows(released_file, db)


def copy_rows(file, db):
    found = sa.MetaData()
    found.reflect(db)
    source = sa.create_engine(f"sqlite:///{file}", poolclass=sa.NullPool)
    with source.connect() as old:
        for table in (one for one in found.sorted_tables if one.name != "alembic_version"):
            rows = old.execute(sa.Table(table.name, sa.MetaData(), autoload_with=old).select())
            for row in rows.mappings():
                db.execute(table.insert().values({k: v for k, v in row.items() if v is not None}))
            if "id" in table.c:
                sequence = sa.func.pg_get_serial_sequence(table.name, "id")
                db.execute(sa.select(sa.func.setval(sequence, sa.func.max(table.c.id))))


def as_released(new, old):
    """`new` without the keys that were added since, and with the old wording."""
    if isinstance(old, dict):
        return {k: old[k] if k in WORDING else as_released(new[k], old[k]) for k in old}
    if isinstance(old, list):
        return [as_released(*pair) for pair in zip(new, old, strict=True)]
    return new


def assert_same_answers(release, outcome, project):
    answers = (release / "answers.json").read_text().replace(PROJECT, str(project))
    for question, old in json.loads(answers).items():
        old = without_capability(old)
        assert as_released(outcome(*question.split(), "--json").json, old) == old, question


def without_capability(answer):
    """That part of an answer depends on the Python and the platform that ask."""
    if isinstance(answer, dict):
        return {k: without_capability(v) for k, v in answer.items() if "capability" not in k}
    return [*map(without_capability, answer)] if isinstance(answer, list) else answer


def test_a_released_ledger_gives_the_same_answers(release, released, outcome, project):
    assert_same_answers(release, outcome, project)
    assert [entry["drafts"] for entry in outcome("list", "--json").json] == DRAFTS[release.name]


@on_both
def test_a_released_backup_gives_the_same_answers(
    database, release, released_file, outcome, project
):
    assert outcome("restore", released_file).code == 0
    assert_same_answers(release, outcome, project)


def test_a_released_ledger_rolls_back_from_its_own_snapshot(released, outcome, project):
    shutil.rmtree(project / ".codex")
    assert outcome("reconcile", "--apply").code == 0
    assert (project / ".claude/skills/pitch/SKILL.md").read_text() == COPIES[".codex"]


def test_a_turn_spooled_by_the_release_gets_the_next_number(
    release, released, outcome, home, project
):
    [turn] = release.glob("*.entry")
    (home.spool / turn.name).write_text(turn.read_text().replace(PROJECT, str(project)))

    assert outcome("sync").code == 0

    entry = outcome("list", "--json").json[-1]
    assert (entry["id"], entry["skills"], "Northwind" in entry["output"]) == (5, ["pitch"], True)


def test_an_upgraded_ledger_takes_answers_and_is_backed_up_whole(released, outcome, open_app):
    assert outcome("label", 4, "negative").code == 0
    rows = outcome("backup", "--json").json["rows"]

    app = open_app()
    assert integrity.examine(app) == integrity.Integrity()
    with app.ledger.read() as db:
        stored = set(sa.inspect(db).get_table_names()) - {"alembic_version"}
    assert {name for name in stored if not name.startswith(fulltext.NAME_START)} == set(rows)


def test_an_earlier_text_that_had_a_folder_of_outputs_is_known_when_it_comes_back(
    released_file, home, project, outcome
):
    files = {"SKILL.md": b"The first text.\n", "logs/monday.md": b"Sent."}
    old = Bundle({path: File(data) for path, data in files.items()})
    with closing(sqlite3.connect(released_file)) as db, db:
        db.execute(
            "INSERT INTO revisions"
            " (artifact_id, fingerprint, registry_fingerprint, seen, kept_by, snapshot)"
            " SELECT id, ?, ?, 1, '[]', ? FROM artifacts WHERE name = 'pitch'",
            (*old.hashes.names, archive.pack(old)),
        )
        with suppress(sqlite3.OperationalError):  # The first release noted no paths.
            noted = (json.dumps(sorted(files)), old.fingerprint)
            db.execute("UPDATE revisions SET paths = ? WHERE fingerprint = ?", noted)
    shutil.copy(released_file, home.ledger)
    before = len(outcome("explain", "pitch", "--json").json["versions"])
    (project / ".claude/skills/pitch/SKILL.md").write_bytes(files["SKILL.md"])
    assert len(outcome("explain", "pitch", "--json").json["versions"]) == before
