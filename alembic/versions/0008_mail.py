"""Keep what became of entries."""

import sqlalchemy as sa
from alembic import op

from core.store.columns import Id, Json, UtcTime

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "evidence",
        sa.Column("id", Id, nullable=False),
        sa.Column("entry_id", Id, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("witness", sa.Text(), nullable=False),
        sa.Column("at", UtcTime, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("message_ids", Json, nullable=False),
        sa.Column("is_guess", sa.Boolean(), nullable=False),
        sa.Column("is_news", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_evidence_entry_id"),
        sa.PrimaryKeyConstraint("id", name="pk_evidence"),
        sa.UniqueConstraint("entry_id", "key", name="uq_evidence_entry_id_key"),
    )
    op.create_index("ix_evidence_is_news", "evidence", ["is_news"])
    op.create_table(
        "mailboxes",
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("owner", sa.BigInteger()),
        sa.Column("connected_at", UtcTime, nullable=False),
        sa.Column("read_at", UtcTime),
        sa.Column("failure", sa.Text()),
        sa.Column("last_draft", Id, nullable=False),
        sa.Column("bookmark", Json, nullable=False),
        sa.PrimaryKeyConstraint("machine", name="pk_mailboxes"),
    )
