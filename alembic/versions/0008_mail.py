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
        sa.Column("mailbox", sa.Text()),
        sa.Column("news_since", UtcTime),
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_evidence_entry_id"),
        sa.PrimaryKeyConstraint("id", name="pk_evidence"),
        sa.UniqueConstraint("key", "entry_id", name="uq_evidence_key_entry_id"),
    )
    op.create_index("ix_evidence_entry_id", "evidence", ["entry_id"])
    op.create_index("ix_evidence_news_since", "evidence", ["news_since"])
    op.create_table(
        "mailboxes",
        sa.Column("machine_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("connected_at", UtcTime, nullable=False),
        sa.Column("read_at", UtcTime),
        sa.Column("is_midway", sa.Boolean(), nullable=False),
        sa.Column("failure", sa.Text()),
        sa.Column("bookmark", Json, nullable=False),
        sa.PrimaryKeyConstraint("machine_id", name="pk_mailboxes"),
    )
