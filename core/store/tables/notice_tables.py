"""What the bot has told each person unasked."""

import sqlalchemy as sa

from core.store.tables.parts import metadata, not_null

# So that nothing is said twice. A key is made of ids and figures, and never of anyone's words.
notices = sa.Table(
    "notices",
    metadata,
    not_null("chat_id", sa.BigInteger),
    not_null("key"),
    not_null("occasion"),  # The round or the digest that said it, and may be drawn again.
    sa.PrimaryKeyConstraint("chat_id", "key"),
)
