"""Projects, their clones, and the skills and cards in them."""

import sqlalchemy as sa

from core.store.columns import Json, UtcTime
from core.store.tables.parts import link, metadata, not_null, row_id

# A project, one machine's home folder, or one machine's plugins.
scopes = sa.Table(
    "scopes",
    metadata,
    row_id(),
    not_null("kind"),
    not_null("name"),
    sa.Column("machine_id", sa.Text),  # Absent for a project, which a team shares.
)

scope_identities = sa.Table(
    "scope_identities",
    metadata,
    sa.Column("identity", sa.Text, primary_key=True),
    link("scope_id", "scopes"),
)

# One folder on one machine that holds a scope's files.
checkouts = sa.Table(
    "checkouts",
    metadata,
    row_id(),
    link("scope_id", "scopes"),
    not_null("machine_id"),
    not_null("machine_name"),
    not_null("root"),
    sa.UniqueConstraint("machine_id", "root", "scope_id"),
)

artifacts = sa.Table(
    "artifacts",
    metadata,
    row_id(),
    link("scope_id", "scopes"),
    not_null("name"),
    not_null("kind"),
    sa.Column("fingerprint", sa.Text),  # The current text, or the last one seen if it is missing.
    sa.Column("registry_fingerprint", sa.Text),
    not_null("missing", sa.Boolean),
    link("checkout_id", "checkouts", required=False),  # Who reported the above.
    not_null("placement", Json),
    not_null("clock", sa.BigInteger),  # See core.skills.clock.
    sa.Column("standing", Json),  # Follows from `decisions`. See core.skills.standing.
    sa.UniqueConstraint("scope_id", "name"),
)

revisions = sa.Table(
    "revisions",
    metadata,
    row_id(),
    link("artifact_id", "artifacts"),
    not_null("fingerprint"),
    not_null("registry_fingerprint"),
    not_null("seen", sa.BigInteger),  # The artifact's clock when it last became current.
    not_null("kept_by", Json),  # The machines that hold a snapshot.
    sa.Column("snapshot", sa.LargeBinary),  # Absent if it holds a secret.
    sa.Column("first_seen", UtcTime),
    sa.Column("paths", Json),  # Of its files. Absent until a snapshot of it has been examined.
    sa.Column("same_as", sa.Text),  # The text of which this fingerprint is only another name.
    sa.Column("parent", sa.Text),  # The text that it was edited from.
    sa.Column("minor", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("announced", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("is_past", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("is_partial", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.UniqueConstraint("artifact_id", "fingerprint"),
)

# What each clone last reported of an artifact.
holdings = sa.Table(
    "holdings",
    metadata,
    link("artifact_id", "artifacts"),
    link("checkout_id", "checkouts"),
    not_null("placement", Json),
    not_null("modified", sa.Double),  # When its files were written, as Unix time.
    sa.PrimaryKeyConstraint("artifact_id", "checkout_id"),
)
