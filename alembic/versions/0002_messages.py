"""Let entries follow messages, skills have versions, and drafts have owners."""

import sqlalchemy as sa
from alembic import op

from core.store.columns import Id, Json, UtcTime
from core.store.fulltext import Terms

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _messages()
    _people()
    _reviews()
    _search()
    _recency()
    _texts()
    _standings()


def _messages() -> None:
    op.add_column("entries", sa.Column("recipient", sa.Text()))
    op.add_column("entries", sa.Column("batch", sa.Text()))
    op.add_column("entries", sa.Column("probability", sa.Double()))
    op.add_column("entries", sa.Column("owner", sa.BigInteger()))
    op.create_index("ix_entries_batch", "entries", ["batch"])
    op.create_table(
        "drafts",
        sa.Column("id", Id, nullable=False),
        sa.Column("entry_id", Id, nullable=False),
        sa.Column("turn", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("at", UtcTime, nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("output", sa.Text(), nullable=False),
        sa.Column("prediction", sa.Text()),
        sa.Column("probability", sa.Double()),
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_drafts_entry_id"),
        sa.PrimaryKeyConstraint("id", name="pk_drafts"),
        sa.UniqueConstraint("turn", "position", name="uq_drafts_turn_position"),
    )
    op.create_index("ix_drafts_entry_id", "drafts", ["entry_id"])
    op.execute(
        "INSERT INTO drafts (entry_id, turn, position, at, request, output)"
        " SELECT id, key, 0, timestamp, request, output FROM entries ORDER BY id"
    )


def _people() -> None:
    by_owner = ["owner", "outcome", "void", "due_at"]
    op.create_index("ix_entries_owner_outcome_void_due_at", "entries", by_owner)
    op.add_column("digests", sa.Column("owner", sa.BigInteger()))
    op.create_table(
        "owners",
        sa.Column("user_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("name", sa.Text()),
        sa.Column("joined_at", UtcTime),
        sa.Column("removed_at", UtcTime),
        sa.Column("paused_until", UtcTime),
        sa.PrimaryKeyConstraint("user_id", name="pk_owners"),
    )
    op.create_table(
        "invitations",
        sa.Column("code_hash", sa.Text(), nullable=False),
        sa.Column("expires_at", UtcTime, nullable=False),
        sa.Column("used_by", sa.BigInteger()),
        sa.PrimaryKeyConstraint("code_hash", name="pk_invitations"),
    )
    op.create_table(
        "chat_messages",
        sa.Column("chat_id", sa.BigInteger(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=False),
        sa.Column("at", UtcTime, nullable=False),
        sa.Column("buttons", Json, nullable=False),
        sa.Column("on_reply", sa.Text()),
        sa.Column("asked", sa.BigInteger()),
        sa.PrimaryKeyConstraint("chat_id", "message_id", name="pk_chat_messages"),
    )
    op.create_index("ix_chat_messages_chat_id_at", "chat_messages", ["chat_id", "at"])


def _reviews() -> None:
    op.drop_index("ix_entries_outcome_void_due_at", "entries")
    by_state = ["outcome", "void", "due_at", "owner", "surface"]
    op.create_index("ix_entries_outcome_void_due_at_owner_surface", "entries", by_state)
    op.add_column("rounds", sa.Column("owner", sa.BigInteger()))
    op.add_column("rounds", sa.Column("usual", Json))
    op.add_column("rounds", sa.Column("chat_id", sa.BigInteger()))
    op.add_column("rounds", sa.Column("message_id", sa.BigInteger()))
    op.create_index("ix_rounds_owner_id", "rounds", ["owner", "id"])
    op.create_table(
        "inbox",
        sa.Column("id", Id, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("owner", sa.BigInteger()),
        sa.Column("at", UtcTime, nullable=False),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_inbox"),
        sa.UniqueConstraint("key", name="uq_inbox_key"),
    )


def _search() -> None:
    """The index starts empty, and the first search fills it."""
    op.create_table(
        "search_terms",
        sa.Column("entry_id", Id, nullable=False, autoincrement=False),
        sa.Column("terms", Terms, nullable=False),
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_search_terms_entry_id"),
        sa.PrimaryKeyConstraint("entry_id", name="pk_search_terms"),
    )
    op.create_table(
        "search_words",
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("entries", sa.BigInteger(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("tail", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("word", name="pk_search_words"),
    )
    op.create_index("ix_search_words_head", "search_words", ["head"])
    op.create_index("ix_search_words_tail", "search_words", ["tail"])
    for statement in _FTS5 if op.get_bind().dialect.name == "sqlite" else _GIN:
        op.execute(statement)


_FTS5 = (
    """CREATE VIRTUAL TABLE fulltext USING fts5(
        terms, content=search_terms, content_rowid=entry_id,
        tokenize=ascii, detail=none, columnsize=0
    )""",
    """CREATE TRIGGER fulltext_insert AFTER INSERT ON search_terms BEGIN
        INSERT INTO fulltext (rowid, terms) VALUES (new.entry_id, new.terms);
    END""",
    """CREATE TRIGGER fulltext_delete AFTER DELETE ON search_terms BEGIN
        INSERT INTO fulltext (fulltext, rowid, terms) VALUES ('delete', old.entry_id, old.terms);
    END""",
)
# Every search reads the whole list of pending rows, so that is kept short.
_GIN = (
    "CREATE INDEX fulltext ON search_terms USING gin (terms) WITH (gin_pending_list_limit=512)",
)


def _recency() -> None:
    for name in ("faded_helped", "faded_hurt", "latest"):
        op.add_column("tallies", sa.Column(name, sa.Double()))
    op.execute("DELETE FROM tallies")
    op.execute(
        "INSERT INTO tallies (artifact_id, fingerprint, capability, kind, helped, hurt, neutral,"
        " hit_sum, hit_count, faded_helped, faded_hurt, latest)"
        " SELECT artifact_id, coalesce(fingerprint, ''), coalesce(capability, ''), kind,"
        " count(*) FILTER (WHERE value > 0), count(*) FILTER (WHERE value < 0),"
        " count(*) FILTER (WHERE value = 0), coalesce(sum(brief_hit_rate), 0),"
        " count(brief_hit_rate), coalesce(sum(power(2, halvings)) FILTER (WHERE value > 0), 0),"
        " coalesce(sum(power(2, halvings)) FILTER (WHERE value < 0), 0),"
        " max(CASE WHEN halvings IS NULL THEN 1e18 ELSE unix_time END)"
        " FROM (SELECT *, CASE WHEN abs(unix_time - 1767225600) < 900 * 3888000.0"
        " THEN (unix_time - 1767225600) / 3888000.0 END AS halvings"
        " FROM signals WHERE counts) AS counted"
        " GROUP BY 1, 2, 3, 4"
    )


def _texts() -> None:
    op.add_column("revisions", sa.Column("first_seen", UtcTime))
    op.add_column("revisions", sa.Column("paths", Json))
    for name in ("same_as", "parent"):
        op.add_column("revisions", sa.Column(name, sa.Text()))
    for name in ("minor", "announced"):
        flag: sa.Column[bool] = sa.Column(
            name, sa.Boolean(), nullable=False, server_default=sa.false()
        )
        op.add_column("revisions", flag)
    op.execute("UPDATE revisions SET announced = true")
    op.add_column("artifacts", sa.Column("standing", Json))
    op.add_column("decisions", sa.Column("duties", Json))
    op.create_table(
        "holdings",
        sa.Column("artifact_id", Id, nullable=False),
        sa.Column("checkout_id", Id, nullable=False),
        sa.Column("placement", Json, nullable=False),
        sa.Column("modified", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["artifact_id"], ["artifacts.id"], name="fk_holdings_artifact_id"),
        sa.ForeignKeyConstraint(["checkout_id"], ["checkouts.id"], name="fk_holdings_checkout_id"),
        sa.PrimaryKeyConstraint("artifact_id", "checkout_id", name="pk_holdings"),
    )


def _standings() -> None:
    """What the decisions in force have promoted, and written where."""
    in_force = sa.text(
        "SELECT * FROM decisions AS made WHERE execution = 'applied' AND action != 'undo'"
        " AND NOT EXISTS (SELECT 1 FROM decisions WHERE execution = 'applied'"
        " AND artifact_id = made.artifact_id AND undoes = made.key) ORDER BY written"
    )
    db = op.get_bind()
    promoted: dict[int, str | None] = {}
    written: dict[int, dict[int, dict[str, str | None]]] = {}
    for row in db.execute(in_force.columns(changes=Json)):
        promoted[row.artifact_id] = row.fingerprint if row.action == "install" else row.restored
        if row.checkout_id and row.batch != "import":
            folders = written.setdefault(row.artifact_id, {}).setdefault(row.checkout_id, {})
            folders.update((folder, after) for folder, _, after in row.changes)
    artifacts = sa.table("artifacts", sa.column("id"), sa.column("standing", Json))
    for artifact, text in promoted.items():
        standing = {"promoted": text, "written": written.get(artifact, {}), "withdrawn": {}}
        db.execute(artifacts.update().filter_by(id=artifact).values(standing=standing))
