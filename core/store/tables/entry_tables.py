"""Entries, their drafts, and what people say about them."""

from typing import Any

import sqlalchemy as sa

from core.store.columns import Id, Json, UtcTime
from core.store.tables.parts import link, metadata, not_null, row_id

_STATE = ("outcome", "void", "due_at")
_FOLLOWS = sa.text("thread_id IS NOT NULL")


def _when_written(insert: Any) -> Any:
    return insert.get_current_parameters()["timestamp"]


# A thread's answers are the reviews of its first entry. What follows from them, and from the
# thread's messages, is copied to each of its entries: see core.threads.derived.
entries = sa.Table(
    "entries",
    metadata,
    row_id(),
    not_null("timestamp", UtcTime),
    not_null("surface"),
    not_null("summary"),
    sa.Column("prediction", sa.Text),
    not_null("expected_outcome_window_days", sa.Integer),
    sa.Column("outcome", sa.Text),  # This, the next, `void` and `due_at` follow from `reviews`.
    sa.Column("outcome_marked_at", UtcTime),
    sa.Column("classifier_metadata", Json),
    sa.Column("critic_verdict", Json),
    sa.Column("verdict", sa.Text),
    sa.Column("void", sa.Text),
    not_null("due_at", UtcTime),
    not_null("revision", sa.Integer),
    not_null("key"),
    not_null("ref"),
    not_null("ref_day"),
    not_null("ref_number", sa.Integer),
    not_null("origin"),
    link("scope_id", "scopes", required=False),
    sa.Column("session_id", sa.Text),
    not_null("stake_signals", Json),
    sa.Column("context", Json),
    not_null("extra", Json),
    not_null("request"),
    not_null("output"),  # Of its latest draft.
    sa.Column("recipient", sa.Text),
    sa.Column("batch", sa.Text),  # Shared by the entries of a turn that started several.
    sa.Column("probability", sa.Double),  # Of a win, as predicted.
    sa.Column("owner", sa.BigInteger),  # A Telegram user id.
    sa.Column("machine_id", sa.Text),  # The id of the one that wrote it.
    sa.Column("forgotten_at", UtcTime),  # When its words were erased.
    sa.Column("thread_id", Id),  # The first entry of its thread, unless it is that itself.
    sa.Column("messages", sa.Integer, nullable=False, server_default="1"),
    sa.Column("started_at", UtcTime, default=_when_written),
    sa.Column("last_message_at", UtcTime, default=_when_written),
    sa.Column("heard", sa.Text),  # What came back: "replied" or "bounced".
    # It was answered before there were threads.
    sa.Column("stays_alone", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("worth", sa.Text),  # Such as "2900.50 USD".
    sa.UniqueConstraint("key"),
    sa.UniqueConstraint("ref"),
    sa.Index(None, "ref_day", "ref_number"),
    sa.Index(None, "outcome", "timestamp"),
    sa.Index(None, "surface"),
    sa.Index(None, "origin", "timestamp"),
    sa.Index(None, "batch"),
    sa.Index("ix_entries_state", *_STATE, "owner", "surface", "thread_id", "machine_id"),
    sa.Index("ix_entries_owner_state", "owner", *_STATE, "thread_id", "machine_id"),
    sa.Index("ix_entries_last_message", "outcome", "void", "last_message_at"),
    # Partial, so that no planner takes "is a first entry" for a way to find a few.
    sa.Index(None, "thread_id", sqlite_where=_FOLLOWS, postgresql_where=_FOLLOWS),
)

# Append-only: what the agent wrote in one turn for one message.
drafts = sa.Table(
    "drafts",
    metadata,
    row_id(),
    link("entry_id", "entries"),
    not_null("turn"),
    not_null("position", sa.Integer),
    not_null("at", UtcTime),
    not_null("request"),
    not_null("output"),
    sa.Column("prediction", sa.Text),  # The agent's own, which a critic's may outrank.
    sa.Column("probability", sa.Double),
    sa.UniqueConstraint("turn", "position"),
    sa.Index(None, "entry_id"),
)

entry_skills = sa.Table(
    "entry_skills",
    metadata,
    row_id(),
    link("entry_id", "entries"),
    link("artifact_id", "artifacts"),
    sa.Column("fingerprint", sa.Text),
    # On for a skill's first message in a thread, which alone carries the thread's result.
    sa.Column("counts", sa.Boolean, nullable=False, server_default=sa.true()),
    sa.UniqueConstraint("entry_id", "artifact_id"),
    sa.Index(None, "artifact_id"),
)

rounds = sa.Table(
    "rounds",
    metadata,
    row_id(),
    not_null("started_at", UtcTime),
    not_null("entry_ids", Json),
    not_null("due_total", sa.Integer),
    sa.Column("owner", sa.BigInteger),  # Set if any of its entries has one.
    sa.Column("usual", Json),  # Wins and results by surface, when it began.
    sa.Column("chat_id", sa.BigInteger),  # With the next, where its summary stands.
    sa.Column("message_id", sa.BigInteger),
    sa.Index(None, "owner", "id"),
)

# Append-only: everything that a person has said about an entry.
reviews = sa.Table(
    "reviews",
    metadata,
    row_id(),
    link("entry_id", "entries"),
    not_null("revision", sa.Integer),  # The entry's revision once this was written.
    not_null("action"),
    not_null("value"),
    not_null("at", UtcTime),
    not_null("reviewer"),
    link("round_id", "rounds", required=False),
    sa.Column("batch", sa.Text),  # Names the message behind it, which Telegram may deliver twice.
    sa.Index(None, "entry_id"),
    sa.Index(None, "batch"),
    sa.Index(None, "action", "at"),
)
