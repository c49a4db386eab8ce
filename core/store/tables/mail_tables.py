"""What became of entries, and how far each mailbox has been read."""

import sqlalchemy as sa

from core.store.columns import Id, Json, UtcTime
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
    not_null("is_news", sa.Boolean),  # A reply whose card has yet to be sent.
    sa.UniqueConstraint("entry_id", "key"),
    sa.Index(None, "is_news"),
)

# One for each machine that reads mail. It holds no address, folder name or credential.
mailboxes = sa.Table(
    "mailboxes",
    metadata,
    sa.Column("machine", sa.Text, primary_key=True),
    sa.Column("owner", sa.BigInteger),
    not_null("connected_at", UtcTime),
    sa.Column("read_at", UtcTime),  # When the last sync began that read every folder.
    sa.Column("failure", sa.Text),  # Why the latest did not.
    not_null("last_draft", Id),  # The drafts up to this id have been looked for.
    not_null("bookmark", Json),
)
