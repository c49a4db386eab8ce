"""Each database's own text index, made to give the same answers.

Neither parses any text: both are handed finished terms, which hold no space and no ASCII
punctuation. SQLite keeps them in an FTS5 table that triggers fill, and Postgres in a GIN index.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.types import UserDefinedType

PREFIX = "*"  # After a term, it stands for any ending.
# Migrations make these by hand, as no table's description can hold them.
NAME_START = "fulltext"

_FTS = sa.table("fulltext", sa.column("rowid"), sa.column("fulltext"))

Query = Sequence[Collection[str]]  # Matches a row that has a term of each group.


class _Lexemes(UserDefinedType[str]):
    cache_ok = True

    def get_col_spec(self, **_: object) -> str:
        return "TSVECTOR"

    def result_processor(self, dialect: sa.Dialect, coltype: object) -> Callable[[Any], str]:
        return lambda quoted: quoted.replace("'", "")


Terms = sa.Text().with_variant(_Lexemes(), "postgresql")  # With spaces between them.


def last_matches(
    db: sa.Connection, table: sa.Table, query: Query, limit: int, *, are_few: bool
) -> sa.Select[Any]:
    """The highest values of `entry_id` among the rows whose `terms` match.

    Many matches are best read from the end until there are enough, and a few all at once. Postgres
    overrates rare terms and would read the whole table for them, so it has to be told.
    """
    found = _in_sqlite(query) if db.dialect.name == "sqlite" else _in_postgres(table, query)
    hits = found.cte().prefix_with("MATERIALIZED") if are_few else found.subquery()
    return sa.select(hits.c.entry_id).order_by(hits.c.entry_id.desc()).limit(limit)


def compact(db: sa.Connection) -> None:
    """FTS5 only marks a term as deleted, until its index is merged. GIN's goes with its table."""
    if db.dialect.name == "sqlite" and sa.inspect(db).has_table(_FTS.name):
        db.execute(_FTS.insert().values(fulltext="optimize"))


def _in_sqlite(query: Query) -> sa.Select[Any]:
    wanted = _spell(query, " AND ", " OR ", '"{}"', "*")
    return sa.select(_FTS.c.rowid.label("entry_id")).where(_FTS.c.fulltext.match(wanted))


def _in_postgres(table: sa.Table, query: Query) -> sa.Select[Any]:
    spelled = _spell(query, " & ", " | ", "'{}'", ":*")
    wanted = sa.text("CAST(:query AS tsquery)").bindparams(query=spelled)
    return sa.select(table.c.entry_id).where(table.c.terms.bool_op("@@")(wanted))


def _spell(query: Query, both: str, either: str, quoted: str, any_ending: str) -> str:
    def spell(term: str) -> str:
        stem = term.removesuffix(PREFIX)
        return quoted.format(stem) + (any_ending if stem != term else "")

    return both.join(f"({either.join(map(spell, group))})" for group in query)
