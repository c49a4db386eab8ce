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
    sa.Column("user_id", sa.BigInteger),  # Whose tap or message it answers.
    sa.Column("topic", sa.BigInteger),
    sa.Column("input_key", sa.Text),  # Which message of theirs.
    sa.PrimaryKeyConstraint("chat_id", "message_id"),
    sa.Index(None, "chat_id", "at"),
)

# People's messages to the bot, for a day: a later part or an edit needs the earlier ones.
message_parts = sa.Table(
    "message_parts",
    metadata,
    not_null("chat_id", sa.BigInteger),
    not_null("message_id", sa.BigInteger),
    not_null("sent_at", sa.BigInteger),  # By Telegram's clock, in seconds.
    not_null("key"),  # Shared by those that arrived together.
    not_null("at", UtcTime),
    not_null("text"),
    sa.Column("command", sa.Text),
    sa.Column("answering", sa.Text),  # The `on_reply` of what it answers.
    sa.Column("sender", sa.Text),  # Who first wrote it, if it is a forward.
    sa.Column("album", sa.Text),
    sa.PrimaryKeyConstraint("chat_id", "message_id"),
)

# Single values: the pause, the windows, who paired.
state = sa.Table(
    "state", metadata, sa.Column("name", sa.Text, primary_key=True), not_null("value", Json)
)

# So that nothing is said twice. A key is made of ids and figures, and never of anyone's words.
notices = sa.Table(
    "notices",
    metadata,
    not_null("chat_id", sa.BigInteger),
    not_null("key"),
    not_null("occasion"),  # The round or the digest that said it, and may be drawn again.
    sa.PrimaryKeyConstraint("chat_id", "key"),
)
