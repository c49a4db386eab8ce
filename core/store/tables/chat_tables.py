"""What the bot has sent, and the settings that all machines share."""

import sqlalchemy as sa

from core.store.columns import Json, UtcTime
from core.store.tables.parts import link, metadata, not_null, row_id

digests = sa.Table(
    "digests",
    metadata,
    row_id(),
    not_null("slot", UtcTime),
    not_null("at", UtcTime),
    not_null("state"),
    not_null("attempts", sa.Integer),
    not_null("unconfirmed", sa.Integer),  # The attempts that may have arrived.
    sa.Column("retry_at", UtcTime),
    link("round_id", "rounds", required=False),
    not_null("detail"),
    sa.Column("owner", sa.BigInteger),  # Absent for the digest of the shared chat.
    sa.Index(None, "at"),
)


# The bot's messages as they were last drawn. It holds none of their text.
chat_messages = sa.Table(
    "chat_messages",
    metadata,
    not_null("chat_id", sa.BigInteger),
    not_null("message_id", sa.BigInteger),
    not_null("at", UtcTime),
    not_null("buttons", Json),
    sa.Column("on_reply", sa.Text),  # What a reply to it means, in the form of a button's data.
    sa.Column("asked", sa.BigInteger),  # The user whose next text answers it.
    sa.PrimaryKeyConstraint("chat_id", "message_id"),
    sa.Index(None, "chat_id", "at"),
)

# Single values: the pause, the windows, who paired.
state = sa.Table(
    "state", metadata, sa.Column("name", sa.Text, primary_key=True), not_null("value", Json)
)
