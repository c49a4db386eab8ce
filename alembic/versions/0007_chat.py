"""Keep what the bot has asked, and the parts of what it was told."""

import sqlalchemy as sa
from alembic import op

from core.store.columns import UtcTime

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("chat_messages", sa.Column("user_id", sa.BigInteger()))
    op.add_column("chat_messages", sa.Column("topic", sa.BigInteger()))
    op.add_column("chat_messages", sa.Column("input_key", sa.Text()))
    op.execute("UPDATE chat_messages SET user_id = asked")
    op.create_table(
        "message_parts",
        sa.Column("chat_id", sa.BigInteger(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=False),
        sa.Column("sent_at", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("at", UtcTime, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("command", sa.Text()),
        sa.Column("answering", sa.Text()),
        sa.Column("sender", sa.Text()),
        sa.Column("album", sa.Text()),
        sa.PrimaryKeyConstraint("chat_id", "message_id", name="pk_message_parts"),
    )
