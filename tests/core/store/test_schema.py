import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import DBAPIError

from core.app import App
from core.entries import queries
from core.store import fulltext, schema, tables
from tests.support.entries import add
from tests.support.marks import on_both

NEXT_MIGRATION = """
from alembic import op
revision, down_revision = "next", {head!r}
def upgrade():
    op.execute("CREATE TABLE added (id INTEGER)")
    op.execute({statement!r})
"""


@pytest.fixture(params=["sqlite", "postgres"])
def unmigrated(request, monkeypatch):
    if request.param == "postgres":
        url = request.getfixturevalue("postgres").create_database()
        monkeypatch.setenv("OUTCOME_DATABASE_URL", url)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Turns the program into a later release, with one more migration."""

    def release(statement):
        folder = tmp_path / "versions"
        folder.mkdir()
        (folder / "next.py").write_text(
            NEXT_MIGRATION.format(head=schema.HEAD, statement=statement)
        )
        shipped_config = schema.alembic_config

        def config_with_next(db):
            config = shipped_config(db)
            config.set_main_option("path_separator", "newline")
            config.set_main_option(
                "version_locations", f"{ScriptDirectory.from_config(config).versions}\n{folder}"
            )
            return config

        monkeypatch.setattr(schema, "alembic_config", config_with_next)
        monkeypatch.setattr(schema, "HEAD", "next")

    return release


@on_both
def test_the_migrations_build_what_the_models_describe(app):
    with app.ledger.write() as db:
        scripts = ScriptDirectory.from_config(schema.alembic_config(db))
        described = {"include_name": lambda name, *_: not str(name).startswith(fulltext.NAME_START)}
        context = MigrationContext.configure(db, opts=described)

        assert compare_metadata(context, tables.metadata) == []
        assert scripts.get_current_head() == schema.HEAD


def test_racing_first_opens_all_succeed(unmigrated, home):
    racers = 8
    start = threading.Barrier(racers)

    def open_ledger(_):
        start.wait()
        with closing(App.open(home)) as app, app.ledger.read() as db:
            return schema.version(db)

    with ThreadPoolExecutor(racers) as pool:
        assert list(pool.map(open_ledger, range(racers))) == [schema.HEAD] * racers


@on_both
def test_a_newer_ledger_is_refused_and_left_alone(app, outcome):
    with app.ledger.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    refused = outcome("list")

    assert refused.code == 1
    assert refused.err.count("\n") == 1
    assert "Upgrade the program" in refused.err
    with app.ledger.read() as db:
        assert schema.version(db) == "9999"


@on_both
def test_a_process_that_outlives_an_upgrade_stops_writing(app):
    with app.ledger.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(schema.NewerSchemaError, match="Restart it"):
        add(app)

    assert list(queries.every(app)) == []


@pytest.mark.parametrize("table", ["entries", "reviews", "signals", "decisions", "digests"])
@on_both
def test_a_release_that_never_checks_the_schema_cannot_add_history(app, table):
    plain = sa.create_engine(app.ledger.engine.url, poolclass=sa.NullPool)

    with pytest.raises(DBAPIError, match=r"(?i)restart"), plain.begin() as db:
        db.exec_driver_sql(f"INSERT INTO {table} (id) VALUES (1)")


def test_sqlite_is_backed_up_before_a_migration(outcome, home, release):
    outcome("add", "The quote for Acme")
    before = schema.HEAD
    release("UPDATE entries SET summary = 'rewritten'")

    assert outcome("list", "--json").json[0]["summary"] == "rewritten"

    kept = home.path / f"ledger.sqlite.schema-{before}.bak"
    assert kept.stat().st_mode & 0o777 == 0o600
    with closing(sqlite3.connect(kept)) as db:
        assert db.execute("SELECT summary FROM entries").fetchall() == [("The quote for Acme",)]


@on_both
def test_a_migration_that_fails_leaves_nothing_behind(app, outcome, release):
    before = schema.HEAD
    release("SELECT nonsense")

    assert outcome("list").code == 1

    with app.ledger.read() as db:
        assert schema.version(db) == before
        assert not sa.inspect(db).has_table("added")


def test_an_older_backup_is_migrated_on_its_way_in(outcome, release, tmp_path):
    file = tmp_path / "old.sqlite"
    outcome("add", "The quote for Acme")
    outcome("backup", file)
    as_written = file.read_bytes()
    release("UPDATE entries SET summary = upper(summary)")

    assert outcome("restore", "--replace", file).code == 0

    assert outcome("list", "--json").json[0]["summary"] == "THE QUOTE FOR ACME"
    assert file.read_bytes() == as_written


@on_both
def test_plain_sql_reads_the_entries_table_and_the_outcomes_view(app, outcome):
    when = ("--at", "2026-05-12T01:40+09:00", "--window", 30)
    outcome("add", "A counter-offer", "--surface", "proposal", "--prediction", "They sign", *when)
    outcome("label", 1, "positive")

    with app.ledger.read() as db:
        entry = db.exec_driver_sql(
            "SELECT id, surface, summary, prediction, expected_outcome_window_days, outcome,"
            " critic_verdict, classifier_metadata FROM entries"
            " WHERE timestamp < '2026-05-12' AND outcome_marked_at IS NOT NULL"
        ).one()
        row = db.exec_driver_sql("SELECT * FROM outcomes WHERE outcome_due <= '2026-06-10'").one()
        indexes = [index["column_names"] for index in sa.inspect(db).get_indexes("entries")]
        signals = db.exec_driver_sql("SELECT CAST(stake_signals AS TEXT) FROM outcomes").scalar()

    assert entry[:7] == (1, "proposal", "A counter-offer", "They sign", 30, "positive", None)
    assert (row.id, row.stake_class, row.outcome) == ("rfb-2026-05-11-001", "high", "positive")
    assert (row.predicted_surface, row.outcome_window_days) == ("They sign", 30)
    assert (str(row.outcome_due), row.session_id, row.critic_metadata) == ("2026-06-10", None, None)
    assert str(row.ts_created).startswith("2026-05-1")
    assert isinstance(json.loads(signals), list)
    assert ["outcome", "timestamp"] in indexes
    assert ["surface"] in indexes
