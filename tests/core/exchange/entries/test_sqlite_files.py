import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from core.entries.model import Outcome
from core.errors import OutcomeError
from core.exchange.entries.reader import read_entries
from core.surfaces import Surface

ENTRIES = """
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, timestamp TEXT, surface TEXT, summary TEXT, prediction TEXT,
    expected_outcome_window_days INT, outcome TEXT, outcome_marked_at TEXT,
    classifier_metadata TEXT, critic_verdict TEXT);
INSERT INTO entries VALUES (
    7, '2026-05-11 05:40:00', 'proposal', 'Quote', 'They sign', 14, 'positive',
    '2026-05-30T10:00:00+02:00', '{"matched_rules": ["deal:quote"]}', '{"verdict": "SHIP"}');
"""
OUTCOMES = """
CREATE TABLE outcomes (
    id TEXT PRIMARY KEY, ts_created TEXT, session_id TEXT, stake_class TEXT, stake_signals JSON,
    predicted_surface TEXT, outcome_window_days INT, outcome_due DATE, outcome TEXT,
    critic_metadata JSON);
INSERT INTO outcomes VALUES
    ('rfb-2026-05-11-002', '2026-05-11T05:40:00+00:00', 's1', 'high', '["draft:email"]',
     'They reply', 30, '2026-06-10', 'neutral', '{"score": 7.5}'),
    ('rfb-2026-05-11-001', '2026-05-11T05:00:00+00:00', 's1', 'high', '[]',
     NULL, 14, NULL, NULL, NULL);
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "reality #1?.db"


@pytest.fixture
def database(path):
    with closing(sqlite3.connect(path)) as connection:
        yield connection


def read(path):
    return list(read_entries(path, zone=ZoneInfo("Asia/Tokyo")))


def test_the_entries_schema_comes_with_label_and_verdict(database, path):
    database.executescript(ENTRIES)
    [row] = read(path)
    entry = row.entry
    assert entry.timestamp == datetime(2026, 5, 11, 5, 40, tzinfo=UTC)
    assert (entry.surface, entry.summary, entry.prediction) == ("proposal", "Quote", "They sign")
    assert (entry.window_days, entry.stake_signals) == (14, ("deal:quote",))
    assert entry.classifier_metadata == {"matched_rules": ["deal:quote"]}
    assert entry.critic_verdict == {"verdict": "SHIP"}
    assert (row.ref, row.outcome, entry.extra) == (None, Outcome.POSITIVE, {"id": 7})
    assert row.outcome_marked_at == datetime(2026, 5, 30, 8, tzinfo=UTC)


def test_the_outcomes_schema_gets_a_summary_and_a_surface(database, path):
    database.executescript(OUTCOMES)
    row, bare = read(path)
    entry = row.entry
    assert (row.ref, row.outcome) == ("rfb-2026-05-11-002", Outcome.NEUTRAL)
    assert (entry.summary, entry.prediction) == ("They reply", "They reply")
    assert (entry.surface, entry.window_days, entry.session_id) == (Surface.OUTREACH, 30, "s1")
    assert entry.critic_verdict == {"score": 7.5}
    assert entry.extra == {"stake_class": "high", "outcome_due": "2026-06-10"}
    assert bare.entry.summary == "High-stakes output rfb-2026-05-11-001"


def test_entries_wins_where_both_exist(database, path):
    database.executescript(OUTCOMES + ENTRIES)
    assert [row.entry.summary for row in read(path)] == ["Quote"]


def test_rows_still_in_the_log_are_read_and_the_file_is_untouched(database, path):
    database.executescript("PRAGMA journal_mode = WAL;" + ENTRIES)
    before = path.read_bytes()
    assert b"Quote" not in before
    assert [row.entry.summary for row in read(path)] == ["Quote"]
    assert path.read_bytes() == before


def test_damaged_cells_cost_at_most_their_row(database, path):
    database.executescript(
        ENTRIES + "INSERT INTO entries (timestamp, summary, critic_verdict) VALUES "
        "('soon', 'A', NULL), ('2026-05-12', CAST(x'41ff' AS TEXT), '{cut');"
    )
    _, bad, kept = read(path)
    assert (bad.line, "'soon'" in bad.cause) == (2, True)
    assert (kept.entry.summary, kept.entry.extra["critic_verdict"]) == ("A\\xff", "{cut")


@pytest.mark.parametrize(
    ("table", "cause"), [("people", "no table named entries"), ("entries", "needs timestamp")]
)
def test_another_schema_is_refused(database, path, table, cause):
    database.executescript(f"CREATE TABLE {table} (name TEXT)")
    with pytest.raises(OutcomeError, match=cause):
        read(path)


def test_a_cut_off_database_is_refused(database, path):
    database.executescript(ENTRIES)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(OutcomeError, match="intact copy"):
        read(path)
