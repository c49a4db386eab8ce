"""The people of a ledger."""

import sqlalchemy as sa

from core.store.columns import UtcTime
from core.store.tables.parts import metadata, not_null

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

# The machines that have an owner, or have run the bot. See core.team.
machines = sa.Table(
    "machines",
    metadata,
    sa.Column("machine_id", sa.Text, primary_key=True),
    sa.Column("owner", sa.BigInteger),
    sa.Column("runs_bot", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("first_user", sa.BigInteger),  # Of the bot that it runs.
)

# The links of `outcome join`, by the hash of their code.
invitations = sa.Table(
    "invitations",
    metadata,
    sa.Column("code_hash", sa.Text, primary_key=True),
    not_null("expires_at", UtcTime),
    sa.Column("used_by", sa.BigInteger),
    sa.Column("machine_id", sa.Text),  # Which printed it.
)
