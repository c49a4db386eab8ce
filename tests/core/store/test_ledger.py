from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
import sqlalchemy as sa
from pydantic import SecretStr
from sqlalchemy.exc import DBAPIError

from core.errors import LedgerUnavailableError, OutcomeError
from core.store import state
from core.store.ledger import Ledger, database_url
from core.store.state import Name
from core.store.tables import rounds
from tests.support.marks import on_both, on_postgres


@on_both
def test_writers_take_turns(app):
    def count_up(_):
        with app.ledger.write() as db:
            state.put(db, Name.PAIRED_USER, state.get(db, Name.PAIRED_USER, 0) + 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, range(40)))

    with app.ledger.read() as db:
        assert state.get(db, Name.PAIRED_USER) == 40


@on_both
def test_a_faulty_statement_undoes_the_write_and_is_not_taken_for_an_outage(app):
    def write_then_fail():
        with app.ledger.write() as db:
            state.put(db, Name.PAIRED_USER, 7)
            db.execute(sa.text("SELECT nonsense, :draft"), {"draft": "Dear Acme"})

    with pytest.raises(DBAPIError) as raised:
        write_then_fail()

    assert "Dear Acme" not in str(raised.value)
    with app.ledger.read() as db:
        assert state.get(db, Name.PAIRED_USER) is None


@on_both
def test_a_snapshot_neither_sees_nor_stops_a_later_write(app):
    with app.ledger.snapshot() as earlier:
        assert state.get(earlier, Name.PAIRED_USER) is None
        with app.ledger.write() as db:
            state.put(db, Name.PAIRED_USER, 7)
        assert state.get(earlier, Name.PAIRED_USER) is None


@on_both
def test_a_time_keeps_its_instant_whatever_its_offset(app):
    tokyo = datetime(2026, 3, 1, 9, tzinfo=timezone(timedelta(hours=9)))
    with app.ledger.write() as db:
        db.execute(rounds.insert().values(started_at=tokyo, entry_ids=[], due_total=0))
        stored = db.scalar(sa.select(rounds.c.started_at))

    assert (stored, stored.tzinfo) == (tokyo, UTC)


@on_postgres
def test_postgres_can_go_away_and_come_back(app, postgres):
    postgres.stop()
    try:
        with pytest.raises(LedgerUnavailableError), app.ledger.read():
            pass
    finally:
        postgres.start()

    with app.ledger.read() as db:
        assert db.scalar(sa.select(1)) == 1


def test_a_full_disk_is_an_outage(app):
    def overfill():
        with app.ledger.write() as db:
            db.exec_driver_sql("PRAGMA max_page_count = 1")  # It stops at the present size.
            state.put(db, Name.WINDOWS, "x" * 1_000_000)

    with pytest.raises(LedgerUnavailableError, match="full"):
        overfill()


@pytest.mark.parametrize("is_in_use", [True, False])
def test_a_sandbox_reads_the_ledger_and_changes_no_file(app, is_in_use):
    with app.ledger.write() as db:
        state.put(db, Name.PAIRED_USER, 7)
    if not is_in_use:
        app.close()
    files = sorted(app.home.path.iterdir())

    with closing(Ledger.open(app.ledger.engine.url, read_only=True)) as ledger:
        with ledger.read() as db:
            assert state.get(db, Name.PAIRED_USER) == 7
        with pytest.raises(LedgerUnavailableError, match="read-only"), ledger.write():
            pass
        assert sorted(app.home.path.iterdir()) == files


def test_a_new_sqlite_ledger_is_private(outcome, home):
    outcome("list")

    assert home.ledger.stat().st_mode & 0o777 == 0o600


def test_a_file_that_is_not_a_database_is_named_and_kept(outcome, home):
    home.ledger.write_text("my notes\n" * 100)

    refused = outcome("list")

    assert refused.code == 1
    assert str(home.ledger) in refused.err
    assert home.ledger.read_text() == "my notes\n" * 100


def test_a_missing_database_is_reported_without_the_password(outcome, postgres, monkeypatch):
    url = f"postgres://tests:hunter2@127.0.0.1:{postgres.port}/absent"
    monkeypatch.setenv("OUTCOME_DATABASE_URL", url)

    refused = outcome("list")

    assert (refused.code, refused.err.count("\n")) == (1, 1)
    assert "OUTCOME_DATABASE_URL" in refused.err
    assert "hunter2" not in refused.err


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2"])
def test_every_spelling_of_postgres_gets_the_installed_driver(scheme):
    url = database_url(f"{scheme}://me:50%25%40off@db/ledger", None)

    assert (url.drivername, url.password) == ("postgresql+psycopg", "50%@off")


@pytest.mark.parametrize(
    ("address", "read"),
    [
        ("me:a/b#c?@db/l?ssl=true", {"password": "a/b#c?", "sslmode": "require", "dbname": "l"}),
        ("me@one:5432,two:5433/l", {"host": "one,two", "port": "5432,5433", "user": "me"}),
        ("me@[::1]/l?pgbouncer=true", {"host": "::1"}),
        ("/l?host=/run/postgresql", {"host": "/run/postgresql"}),
        ("db/l?options=endpoint%3Dcalm-sea", {"options": "endpoint=calm-sea"}),
    ],
)
def test_a_hosts_address_is_read_as_libpq_reads_it(address, read):
    assert read.items() <= handed_to_the_driver(f"postgres://{address}").items()


def test_the_systems_certificates_are_a_file_that_exists():
    handed = handed_to_the_driver("postgres://me@db/ledger?sslrootcert=system")

    assert handed["sslmode"] == "verify-full"
    assert "BEGIN CERTIFICATE" in Path(handed["sslrootcert"]).read_text()


def handed_to_the_driver(address):
    engine = Ledger(database_url(address, None)).engine
    return engine.dialect.create_connect_args(engine.url)[1]


def test_a_postgres_address_may_name_several_servers(postgres, open_app):
    here = f"127.0.0.1:{postgres.port}"
    url = postgres.create_database().replace(here, f"{here},{here}")

    with open_app(database_url=SecretStr(url)).ledger.read() as db:
        assert db.scalar(sa.select(1)) == 1


def test_a_sqlite_that_is_too_old_is_named(outcome, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr("sqlite3.sqlite_version", "3.34.1")

    assert "has SQLite 3.34.1, and the ledger needs 3.35" in outcome("list").err


def test_a_sqlite_path_may_start_with_a_tilde(home):
    assert database_url("sqlite:///~/a.sqlite", None).database.endswith(
        f"{home.user.name}/a.sqlite"
    )


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "mysql://me:hunter2@db/ledger",
        "postgres://me:x@hunter2@db/ledger",
        "postgres://me:hunter2@db:port/ledger",
        "postgres://me@db/ledger?password=hunter2&nonsense=1",
        "sqlite:///relative.sqlite",
        "sqlite://",
    ],
)
def test_an_unusable_url_is_refused_without_being_shown(url):
    with pytest.raises(OutcomeError, match="OUTCOME_DATABASE_URL") as raised:
        Ledger(database_url(url, None))

    assert "hunter2" not in str(raised.value)
