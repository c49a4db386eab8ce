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


def matching(db: sa.Connection, table: sa.Table, query: Query) -> sa.Subquery:
    """The `entry_id` of each row whose `terms` match. Either database reads them in order."""
    if db.dialect.name == "sqlite":
        spelled = _spell(query, " AND ", " OR ", '"{}"', "*")
        return (
            sa.select(_FTS.c.rowid.label("entry_id"))
            .where(_FTS.c.fulltext.match(spelled))
            .subquery()
        )
    wanted = sa.text("CAST(:query AS tsquery)").bindparams(
        query=_spell(query, " & ", " | ", "'{}'", ":*")
    )
    return sa.select(table.c.entry_id).where(table.c.terms.bool_op("@@")(wanted)).subquery()


def _spell(query: Query, both: str, either: str, quoted: str, any_ending: str) -> str:
    def spell(term: str) -> str:
        stem = term.removesuffix(PREFIX)
        return quoted.format(stem) + (any_ending if stem != term else "")

    return both.join(f"({either.join(map(spell, group))})" for group in query)
