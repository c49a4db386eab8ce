"""The ledger's tables. Any change here needs a migration in `alembic/versions/`."""

from typing import Any

import sqlalchemy as sa

from core.store.columns import Id, Json, UtcTime
from core.store.fulltext import Terms

metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def _id() -> sa.Column[int]:
    return sa.Column("id", Id, primary_key=True)


def _required(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _link(name: str, table: str, *, required: bool = True) -> sa.Column[int]:
    return sa.Column(name, Id, sa.ForeignKey(f"{table}.id"), nullable=not required)


# A project, one machine's home folder, or one machine's plugins.
scopes = sa.Table("scopes", metadata, _id(), _required("kind"), _required("name"))

scope_identities = sa.Table(
    "scope_identities",
    metadata,
    sa.Column("identity", sa.Text, primary_key=True),
    _link("scope_id", "scopes"),
)

# One folder on one machine that holds a scope's files.
checkouts = sa.Table(
    "checkouts",
    metadata,
    _id(),
    _link("scope_id", "scopes"),
    _required("machine_id"),
    _required("machine_name"),
    _required("root"),
    sa.UniqueConstraint("machine_id", "root", "scope_id"),
)

artifacts = sa.Table(
    "artifacts",
    metadata,
    _id(),
    _link("scope_id", "scopes"),
    _required("name"),
    _required("kind"),
    sa.Column("fingerprint", sa.Text),  # The current text, or the last one seen if it is missing.
    sa.Column("registry_fingerprint", sa.Text),
    _required("missing", sa.Boolean),
    _link("checkout_id", "checkouts", required=False),  # Who reported the above.
    _required("placement", Json),
    _required("clock", sa.BigInteger),  # See core.artifacts.clock.
    sa.Column("standing", Json),  # Follows from `decisions`. See core.artifacts.standing.
    sa.UniqueConstraint("scope_id", "name"),
)

revisions = sa.Table(
    "revisions",
    metadata,
    _id(),
    _link("artifact_id", "artifacts"),
    _required("fingerprint"),
    _required("registry_fingerprint"),
    _required("seen", sa.BigInteger),  # The artifact's clock when it last became current.
    _required("kept_by", Json),  # The machines that hold a snapshot.
    sa.Column("snapshot", sa.LargeBinary),  # Absent if it holds a secret.
    sa.Column("first_seen", UtcTime),
    sa.Column("paths", Json),  # Of its files. Absent until a snapshot of it has been examined.
    sa.Column("same_as", sa.Text),  # The text of which this fingerprint is only another name.
    sa.Column("parent", sa.Text),  # The text that it was edited from.
    sa.Column("minor", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("announced", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.UniqueConstraint("artifact_id", "fingerprint"),
)

# What each clone last reported of an artifact.
holdings = sa.Table(
    "holdings",
    metadata,
    _link("artifact_id", "artifacts"),
    _link("checkout_id", "checkouts"),
    _required("placement", Json),
    _required("modified", sa.Double),  # When its files were written, as Unix time.
    sa.PrimaryKeyConstraint("artifact_id", "checkout_id"),
)

entries = sa.Table(
    "entries",
    metadata,
    _id(),
    _required("timestamp", UtcTime),
    _required("surface"),
    _required("summary"),
    sa.Column("prediction", sa.Text),
    _required("expected_outcome_window_days", sa.Integer),
    sa.Column("outcome", sa.Text),  # This, the next, `void` and `due_at` follow from `reviews`.
    sa.Column("outcome_marked_at", UtcTime),
    sa.Column("classifier_metadata", Json),
    sa.Column("critic_verdict", Json),
    sa.Column("verdict", sa.Text),
    sa.Column("void", sa.Text),
    _required("due_at", UtcTime),
    _required("revision", sa.Integer),
    _required("key"),
    _required("ref"),
    _required("ref_day"),
    _required("ref_number", sa.Integer),
    _required("origin"),
    _link("scope_id", "scopes", required=False),
    sa.Column("session_id", sa.Text),
    _required("stake_signals", Json),
    sa.Column("context", Json),
    _required("extra", Json),
    _required("request"),
    _required("output"),  # Of its latest draft.
    sa.Column("recipient", sa.Text),
    sa.Column(
        "batch", sa.Text
    ),  # Shared by the entries that one turn started, if it started several.
    sa.Column("probability", sa.Double),  # Of a win, as predicted.
    sa.Column("owner", sa.BigInteger),  # A Telegram user id.
    sa.UniqueConstraint("key"),
    sa.UniqueConstraint("ref"),
    sa.Index(None, "ref_day", "ref_number"),
    sa.Index(None, "outcome", "timestamp"),
    sa.Index(None, "surface"),
    sa.Index(None, "origin", "timestamp"),
    sa.Index(None, "outcome", "void", "due_at", "owner", "surface"),
    sa.Index(None, "batch"),
    sa.Index(None, "owner", "outcome", "void", "due_at"),
)

# Append-only: what the agent wrote in one turn for one message.
drafts = sa.Table(
    "drafts",
    metadata,
    _id(),
    _link("entry_id", "entries"),
    _required("turn"),
    _required("position", sa.Integer),
    _required("at", UtcTime),
    _required("request"),
    _required("output"),
    sa.Column("prediction", sa.Text),  # The agent's own, which a critic's may outrank.
    sa.Column("probability", sa.Double),
    sa.UniqueConstraint("turn", "position"),
    sa.Index(None, "entry_id"),
)

entry_skills = sa.Table(
    "entry_skills",
    metadata,
    _id(),
    _link("entry_id", "entries"),
    _link("artifact_id", "artifacts"),
    sa.Column("fingerprint", sa.Text),
    sa.UniqueConstraint("entry_id", "artifact_id"),
    sa.Index(None, "artifact_id"),
)

rounds = sa.Table(
    "rounds",
    metadata,
    _id(),
    _required("started_at", UtcTime),
    _required("entry_ids", Json),
    _required("due_total", sa.Integer),
    sa.Column("owner", sa.BigInteger),  # Set if any of its entries has one.
    sa.Column("usual", Json),  # Wins and results by surface, when it began.
    sa.Column("chat_id", sa.BigInteger),  # With the next, where its summary stands.
    sa.Column("message_id", sa.BigInteger),
    sa.Index(None, "owner", "id"),
)

# Texts that people sent the bot, kept for the buttons that refer to them.
inbox = sa.Table(
    "inbox",
    metadata,
    _id(),
    _required("key"),
    sa.Column("owner", sa.BigInteger),
    _required("at", UtcTime),
    _required("sender"),
    _required("text"),
    sa.UniqueConstraint("key"),
)

# The search index, derived from the entries. See core.store.fulltext.
search_terms = sa.Table(
    "search_terms",
    metadata,
    sa.Column("entry_id", Id, sa.ForeignKey("entries.id"), primary_key=True, autoincrement=False),
    _required("terms", Terms),
)

# Each word of the index. A misspelt word is looked up by its first or its last letters.
search_words = sa.Table(
    "search_words",
    metadata,
    sa.Column("word", sa.Text, primary_key=True),
    _required("entries", sa.BigInteger),
    _required("head"),
    _required("tail"),
    sa.Index(None, "head"),
    sa.Index(None, "tail"),
)

# Append-only: everything that a person has said about an entry.
reviews = sa.Table(
    "reviews",
    metadata,
    _id(),
    _link("entry_id", "entries"),
    _required("revision", sa.Integer),  # The entry's revision once this was written.
    _required("action"),
    _required("value"),
    _required("at", UtcTime),
    _required("reviewer"),
    _link("round_id", "rounds", required=False),
    sa.Column("batch", sa.Text),  # Names the message behind it, which Telegram may deliver twice.
    sa.Index(None, "entry_id"),
    sa.Index(None, "batch"),
    sa.Index(None, "action", "at"),
)

# Append-only. `counts` is derived: it is off for a repeat and for a superseded or undone label.
signals = sa.Table(
    "signals",
    metadata,
    _id(),
    _link("artifact_id", "artifacts"),
    _required("key"),
    _required("kind"),
    _required("value", sa.Integer),
    _required("counts", sa.Boolean),
    sa.Column("fingerprint", sa.Text),
    sa.Column("capability", sa.Text),
    _required("ts"),  # As its writer spelled it.
    sa.Column("unix_time", sa.Double),
    _required("written", sa.BigInteger),  # The artifact's clock.
    _required("source"),
    _required("evidence_ref"),
    _required("task_id"),
    sa.Column("evidence_key", sa.Text),
    sa.Column("supersedes", sa.Text),
    _required("withdrawn", sa.Boolean),
    sa.Column("brief_hit_rate", sa.Double),
    sa.Column("context", Json),
    _required("extra", Json),
    sa.UniqueConstraint("key", "artifact_id"),
    sa.Index(None, "evidence_key"),
    sa.Index(None, "artifact_id", "kind", "written"),
    # Covers the recency sums for a half-life other than the usual one.
    sa.Index(
        "ix_signals_recency",
        *("artifact_id", "fingerprint", "capability", "value", "counts", "kind", "unix_time"),
    ),
)

# Sums over the signals that count. '' stands for no fingerprint or no capability.
tallies = sa.Table(
    "tallies",
    metadata,
    _link("artifact_id", "artifacts"),
    _required("fingerprint"),
    _required("capability"),
    _required("kind"),
    _required("helped", sa.BigInteger),
    _required("hurt", sa.BigInteger),
    _required("neutral", sa.BigInteger),
    _required("hit_sum", sa.Double),
    _required("hit_count", sa.BigInteger),
    # For ranking with recency: see core.scoring.recency.
    sa.Column("faded_helped", sa.Double),
    sa.Column("faded_hurt", sa.Double),
    sa.Column("latest", sa.Double),
    sa.PrimaryKeyConstraint("artifact_id", "fingerprint", "capability", "kind"),
)

# The receipts of `outcome verify`.
runs = sa.Table(
    "runs",
    metadata,
    _id(),
    _required("run_id"),
    _link("scope_id", "scopes"),
    _required("command"),
    _required("exit_code", sa.Integer),
    _required("started_at", UtcTime),
    _required("finished_at", UtcTime),
    _required("context", Json),
    _required("fingerprints", Json),
    sa.UniqueConstraint("run_id"),
    sa.Index(None, "scope_id", "started_at"),
)

# Append-only, but for `execution`, `detail` and `duties`, which say how it was carried out.
decisions = sa.Table(
    "decisions",
    metadata,
    _id(),
    _link("artifact_id", "artifacts"),
    _required("key"),
    _required("batch"),
    _required("action"),
    sa.Column("fingerprint", sa.Text),
    sa.Column("restored", sa.Text),
    sa.Column("undoes", sa.Text),
    _required("reason"),
    _required("threshold"),
    _required("changes", Json),
    _required("audit", Json),
    _required("at", UtcTime),
    _required("written", sa.BigInteger),  # The artifact's clock.
    _required("decided_by"),
    _link("checkout_id", "checkouts", required=False),
    _required("execution"),
    _required("detail"),
    sa.Column("duties", Json),  # Each clone's part in it.
    sa.UniqueConstraint("artifact_id", "key"),
    sa.Index(None, "batch"),
    sa.Index(None, "execution"),
)

digests = sa.Table(
    "digests",
    metadata,
    _id(),
    _required("slot", UtcTime),
    _required("at", UtcTime),
    _required("state"),
    _required("attempts", sa.Integer),
    _required("unconfirmed", sa.Integer),  # The attempts that may have arrived.
    sa.Column("retry_at", UtcTime),
    _link("round_id", "rounds", required=False),
    _required("detail"),
    sa.Column("owner", sa.BigInteger),  # Absent for the digest of the shared chat.
    sa.Index(None, "at"),
)

# Whoever has joined, been removed or paused a digest of their own.
owners = sa.Table(
    "owners",
    metadata,
    sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("name", sa.Text),
    sa.Column("joined_at", UtcTime),
    sa.Column("removed_at", UtcTime),
    sa.Column("paused_until", UtcTime),
)

# The links of `outcome join`, by the hash of their code.
invitations = sa.Table(
    "invitations",
    metadata,
    sa.Column("code_hash", sa.Text, primary_key=True),
    _required("expires_at", UtcTime),
    sa.Column("used_by", sa.BigInteger),
)

# The bot's messages as they were last drawn. It holds none of their text.
chat_messages = sa.Table(
    "chat_messages",
    metadata,
    _required("chat_id", sa.BigInteger),
    _required("message_id", sa.BigInteger),
    _required("at", UtcTime),
    _required("buttons", Json),
    sa.Column("on_reply", sa.Text),  # What a reply to it means, in the form of a button's data.
    sa.Column("asked", sa.BigInteger),  # The user whose next text answers it.
    sa.PrimaryKeyConstraint("chat_id", "message_id"),
    sa.Index(None, "chat_id", "at"),
)

# Single values: the pause, the windows, who paired.
state = sa.Table(
    "state", metadata, sa.Column("name", sa.Text, primary_key=True), _required("value", Json)
)
