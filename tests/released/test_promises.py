"""What was written against a release, or stored by one, goes on working.

`0001/` was made by commit da05b98: a ledger, its answers and a spooled turn.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command

from core.store import schema
from core.store.ledger import Ledger, database_url
from tests.support.marks import on_both

RELEASE = Path(__file__).parent / "0001"
WORDING = {"reason", "threshold", "warnings", "outcome_version"}
# Where the release ran, and what it found there.
USER, PROJECT = "/home/user/home", "/home/user/acme"
COPIES = {".claude": "Lead with our product.\n", ".codex": "Lead with their problem.\n"}


@pytest.fixture
def released_file(tmp_path, home, project, monkeypatch):
    """The release's ledger, moved to this test's folders."""
    monkeypatch.setenv("OUTCOME_COOLDOWN_SECONDS", "0")
    for harness, text in COPIES.items():
        (project / harness / "skills/pitch").mkdir(parents=True)
        (project / harness / "skills/pitch/SKILL.md").write_text(text)
    file = shutil.copy(RELEASE / "ledger.sqlite", tmp_path)
    with closing(sqlite3.connect(file)) as db, db:
        [machine] = db.execute("SELECT machine_id FROM checkouts").fetchone()
        for move in ((USER, str(home.user)), (PROJECT, str(project))):
            db.execute("UPDATE checkouts SET root = replace(root, ?, ?)", move)
            db.execute("UPDATE scope_identities SET identity = replace(identity, ?, ?)", move)
    (home.path / "machine-id").write_text(machine)
    return file


@pytest.fixture(params=["sqlite", "postgres"])
def released(request, released_file, home, monkeypatch):
    if request.param == "sqlite":
        shutil.copy(released_file, home.ledger)
        return
    url = request.getfixturevalue("postgres").create_database()
    monkeypatch.setenv("OUTCOME_DATABASE_URL", url)
    with closing(Ledger(database_url(url, None))) as ledger, ledger.write() as db:
        command.upgrade(schema.alembic_config(db), RELEASE.name)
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


def assert_same_answers(outcome, project):
    answers = (RELEASE / "answers.json").read_text().replace(PROJECT, str(project))
    for question, old in json.loads(answers).items():
        old = without_capability(old)
        assert as_released(outcome(*question.split(), "--json").json, old) == old, question


def without_capability(answer):
    """That part of an answer depends on the Python and the platform that ask."""
    if isinstance(answer, dict):
        return {k: without_capability(v) for k, v in answer.items() if "capability" not in k}
    return [*map(without_capability, answer)] if isinstance(answer, list) else answer


def test_a_released_ledger_gives_the_same_answers(released, outcome, project):
    assert_same_answers(outcome, project)
    assert [entry["drafts"] for entry in outcome("list", "--json").json] == [1, 1, 1, 1]


@on_both
def test_a_released_backup_gives_the_same_answers(database, released_file, outcome, project):
    assert outcome("restore", released_file).code == 0
    assert_same_answers(outcome, project)


def test_a_released_ledger_rolls_back_from_its_own_snapshot(released, outcome, project):
    shutil.rmtree(project / ".codex")
    assert outcome("reconcile", "--apply").code == 0
    assert (project / ".claude/skills/pitch/SKILL.md").read_text() == COPIES[".codex"]


def test_a_turn_spooled_by_the_release_gets_the_next_number(released, outcome, home, project):
    [turn] = RELEASE.glob("*.entry")
    (home.spool / turn.name).write_text(turn.read_text().replace(PROJECT, str(project)))

    assert outcome("sync").code == 0

    entry = outcome("list", "--json").json[-1]
    assert (entry["id"], entry["skills"], "Northwind" in entry["output"]) == (5, ["pitch"], True)
