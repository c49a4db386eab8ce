"""Let entries follow messages, skills have versions, and drafts have owners."""

import sqlalchemy as sa
from alembic import op

from core.store.columns import Id, UtcTime

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _messages()


def _messages() -> None:
    op.add_column("entries", sa.Column("recipient", sa.Text()))
    op.add_column("entries", sa.Column("batch", sa.Text()))
    op.add_column("entries", sa.Column("probability", sa.Double()))
    op.add_column("entries", sa.Column("owner", sa.BigInteger()))
    op.create_index("ix_entries_session_id", "entries", ["session_id"])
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
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_drafts_entry_id"),
        sa.PrimaryKeyConstraint("id", name="pk_drafts"),
        sa.UniqueConstraint("turn", "position", name="uq_drafts_turn_position"),
    )
    op.create_index("ix_drafts_entry_id", "drafts", ["entry_id"])
    op.execute(
        "INSERT INTO drafts (entry_id, turn, position, at, request, output)"
        " SELECT id, key, 0, timestamp, request, output FROM entries ORDER BY id"
    )
