"""What became of entries, and how far each mailbox has been read."""

import sqlalchemy as sa

from core.store.columns import Json, UtcTime
from core.store.tables.parts import link, metadata, not_null, row_id

evidence = sa.Table(
    "evidence",
    metadata,
    row_id(),
    link("entry_id", "entries"),
    not_null("key"),
    not_null("kind"),
    not_null("witness"),
    not_null("at", UtcTime),
    not_null("text"),
    not_null("person"),
    not_null("subject"),
    not_null("message_ids", Json),
    not_null("is_guess", sa.Boolean),
    sa.Column("mailbox", sa.Text),  # The key of the one in which it was last seen.
    sa.Column("news_since", UtcTime),  # Set on a reply until its card has been sent.
    sa.UniqueConstraint("key", "entry_id"),
    sa.Index(None, "entry_id"),
    sa.Index(None, "news_since"),
)

# One for each machine that reads mail. Addresses and folder names are kept only as digests.
mailboxes = sa.Table(
    "mailboxes",
    metadata,
    sa.Column("machine_id", sa.Text, primary_key=True),
    not_null("key"),
    not_null("connected_at", UtcTime),
    sa.Column("read_at", UtcTime),  # Up to when every folder has been read.
    not_null("is_midway", sa.Boolean),  # A later sync has read only some of them.
    sa.Column("failure", sa.Text),  # Of the latest sync.
    not_null("bookmark", Json),
)
