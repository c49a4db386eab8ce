"""Let entries form threads, have a worth, name their machine and be forgotten."""

import sqlalchemy as sa
from alembic import op

from core.store.columns import Id, UtcTime

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _columns()
    op.execute(
        "UPDATE entries SET started_at = timestamp, last_message_at = timestamp,"
        " stays_alone = (outcome IS NOT NULL OR void IS NOT NULL)"
    )
    op.execute(
        "UPDATE entries SET heard = 'replied' WHERE id IN"
        " (SELECT entry_id FROM reviews WHERE action = 'note' AND batch LIKE 'reply:%')"
    )
    _indexes()


def _columns() -> None:
    for column in (
        sa.Column("machine_id", sa.Text()),
        sa.Column("forgotten_at", UtcTime),
        sa.Column("thread_id", Id),
        sa.Column("messages", sa.Integer(), nullable=False, server_default="1"),
        sa.Column("started_at", UtcTime),
        sa.Column("last_message_at", UtcTime),
        sa.Column("heard", sa.Text()),
        sa.Column("stays_alone", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("worth", sa.Text()),
    ):
        op.add_column("entries", column)
    op.add_column(
        "entry_skills", sa.Column("counts", sa.Boolean(), nullable=False, server_default=sa.true())
    )


def _indexes() -> None:
    op.drop_index("ix_entries_outcome_void_due_at_owner_surface", "entries")
    op.drop_index("ix_entries_owner_outcome_void_due_at", "entries")
    state, rest = ["outcome", "void", "due_at"], ["thread_id", "machine_id"]
    op.create_index("ix_entries_state", "entries", [*state, "owner", "surface", *rest])
    op.create_index("ix_entries_owner_state", "entries", ["owner", *state, *rest])
    op.create_index("ix_entries_last_message", "entries", ["outcome", "void", "last_message_at"])
    follows = sa.text("thread_id IS NOT NULL")
    op.create_index(
        "ix_entries_thread_id",
        "entries",
        ["thread_id"],
        sqlite_where=follows,
        postgresql_where=follows,
    )
