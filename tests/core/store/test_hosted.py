"""Postgres as hosts offer it: behind a pooler, and beside a web API."""

import psycopg
import pytest
import sqlalchemy as sa
from pydantic import SecretStr

from core import backups
from core.entries import queries
from core.store import exposure
from core.store.leadership import Leadership
from tests.support.entries import add, outcomes
from tests.support.postgres import find_pooler, pooled


@pytest.fixture
def blank_url(postgres):
    url = postgres.create_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture
def pooled_url(blank_url):
    if not find_pooler():
        pytest.skip("there is no PgBouncer on this machine")
    with pooled(blank_url) as url:
        yield SecretStr(f"{url}?pgbouncer=true")


def test_a_ledger_behind_a_postgres_pooler_is_made_used_and_backed_up(pooled_url, open_app):
    app = open_app(database_url=pooled_url)
    for number in range(8):  # The driver would prepare a statement at its sixth use.
        add(app, f"Quote number {number}", outcome="positive")
        assert queries.look_up(app, number + 1).outcome == "positive"
    file = backups.save(app).file
    add(app)
    backups.restore(app, file, replace=True)
    assert outcomes(app) == ["positive"] * 8


def test_only_one_bot_leads_behind_a_postgres_pooler(pooled_url, open_app):
    first, second = (Leadership(open_app(database_url=pooled_url).ledger) for _ in range(2))
    assert [(first.hold(), second.hold()) for _ in range(8)] == [(True, False)] * 8
    first.release()
    assert (second.hold(), first.hold()) == (True, False)
    second.release()


def test_writers_take_turns_behind_a_postgres_pooler(pooled_url, open_app):
    ledger = open_app(database_url=pooled_url).ledger
    locks = sa.text("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'")
    with ledger.write() as writing, ledger.read() as other:
        assert writing.scalar(sa.text("SHOW lock_timeout")) == "1min"
        assert (other.scalar(locks), other.scalar(sa.text("SHOW lock_timeout"))) == (1, "0")
    with ledger.read() as db:
        assert db.scalar(locks) == 0


def test_the_public_key_of_a_postgres_host_reaches_no_table(blank_url, open_app):
    with psycopg.connect(blank_url, autocommit=True) as host:
        host.execute("CREATE ROLE anon")
        host.execute("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO anon")
        host.execute("CREATE TABLE someone_elses (id int)")
        app = open_app(database_url=SecretStr(blank_url))
        add(app)
        host.execute("SET ROLE anon")
        host.execute("SELECT * FROM someone_elses")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            host.execute("SELECT * FROM entries")

        host.execute("RESET ROLE; GRANT ALL ON ALL TABLES IN SCHEMA public TO anon; SET ROLE anon")
        assert host.execute("SELECT * FROM drafts").fetchall() == []

        host.execute("RESET ROLE; ALTER TABLE drafts DISABLE ROW LEVEL SECURITY")
        with app.ledger.read() as db:
            assert exposure.open_tables(db) == ["drafts"]
        host.execute("DROP OWNED BY anon; DROP ROLE anon")
