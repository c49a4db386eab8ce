"""The search index, and the texts that people sent the bot to be looked up in it."""

import sqlalchemy as sa

from core.store.columns import Id, UtcTime
from core.store.fulltext import Terms
from core.store.tables.parts import metadata, not_null, row_id

# Texts that people sent the bot, kept for the buttons that refer to them.
inbox = sa.Table(
    "inbox",
    metadata,
    row_id(),
    not_null("key"),
    sa.Column("owner", sa.BigInteger),
    not_null("at", UtcTime),
    not_null("sender"),
    not_null("text"),
    sa.UniqueConstraint("key"),
)

# The search index, derived from the entries. See core.store.fulltext.
search_terms = sa.Table(
    "search_terms",
    metadata,
    sa.Column("entry_id", Id, sa.ForeignKey("entries.id"), primary_key=True, autoincrement=False),
    not_null("terms", Terms),
)

# Each word of the index. A misspelt word is looked up by its first or its last letters.
search_words = sa.Table(
    "search_words",
    metadata,
    sa.Column("word", sa.Text, primary_key=True),
    not_null("entries", sa.BigInteger),
    not_null("head"),
    not_null("tail"),
    sa.Index(None, "head"),
    sa.Index(None, "tail"),
)
