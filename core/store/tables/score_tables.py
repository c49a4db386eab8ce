"""Signals, their sums, and the decisions that follow from them."""

import sqlalchemy as sa

from core.store.columns import Json, UtcTime
from core.store.tables.parts import link, metadata, not_null, row_id

_IS_LABEL = sa.text("kind = 'label'")

# Append-only. `counts` is derived: it is off for a repeat and for a superseded or undone label.
signals = sa.Table(
    "signals",
    metadata,
    row_id(),
    link("artifact_id", "artifacts"),
    not_null("key"),
    not_null("kind"),
    not_null("value", sa.Integer),
    not_null("counts", sa.Boolean),
    sa.Column("fingerprint", sa.Text),
    sa.Column("capability", sa.Text),
    not_null("ts"),  # As its writer spelled it.
    sa.Column("unix_time", sa.Double),
    not_null("written", sa.BigInteger),  # The artifact's clock.
    not_null("source"),
    not_null("evidence_ref"),
    not_null("task_id"),
    sa.Column("evidence_key", sa.Text),
    sa.Column("supersedes", sa.Text),
    not_null("withdrawn", sa.Boolean),
    sa.Column("brief_hit_rate", sa.Double),
    sa.Column("context", Json),
    not_null("extra", Json),
    sa.UniqueConstraint("key", "artifact_id"),
    sa.Index(None, "evidence_key"),
    sa.Index(None, "artifact_id", "kind", "written"),
    # Leads from an entry that was answered early to its labels.
    sa.Index(
        "ix_signals_labels", "evidence_ref", sqlite_where=_IS_LABEL, postgresql_where=_IS_LABEL
    ),
    # Covers the recency sums for a half-life other than the usual one.
    sa.Index(
        "ix_signals_recency",
        *("artifact_id", "fingerprint", "capability", "value", "counts", "kind", "unix_time"),
    ),
)

# Sums over the signals that count. '' stands for no fingerprint or no capability.
tallies = sa.Table(
    "tallies",
    metadata,
    link("artifact_id", "artifacts"),
    not_null("fingerprint"),
    not_null("capability"),
    not_null("kind"),
    not_null("helped", sa.BigInteger),
    not_null("hurt", sa.BigInteger),
    not_null("neutral", sa.BigInteger),
    not_null("hit_sum", sa.Double),
    not_null("hit_count", sa.BigInteger),
    # For ranking with recency: see core.scoring.tallies.
    not_null("faded_helped", sa.Double),
    not_null("faded_hurt", sa.Double),
    not_null("faded_neutral", sa.Double),
    not_null("latest", sa.Double),
    sa.PrimaryKeyConstraint("artifact_id", "fingerprint", "capability", "kind"),
)

# The receipts of `outcome verify`.
runs = sa.Table(
    "runs",
    metadata,
    row_id(),
    not_null("run_id"),
    link("scope_id", "scopes"),
    not_null("command"),
    not_null("exit_code", sa.Integer),
    not_null("started_at", UtcTime),
    not_null("finished_at", UtcTime),
    not_null("context", Json),
    not_null("fingerprints", Json),
    sa.UniqueConstraint("run_id"),
    sa.Index(None, "scope_id", "started_at"),
)

# Append-only, but for `execution`, `detail` and `duties`, which say how it was carried out.
decisions = sa.Table(
    "decisions",
    metadata,
    row_id(),
    link("artifact_id", "artifacts"),
    not_null("key"),
    not_null("batch"),
    not_null("action"),
    sa.Column("fingerprint", sa.Text),
    sa.Column("restored", sa.Text),
    sa.Column("undoes", sa.Text),
    not_null("reason"),
    not_null("threshold"),
    not_null("changes", Json),
    not_null("audit", Json),
    not_null("at", UtcTime),
    not_null("written", sa.BigInteger),  # The artifact's clock.
    not_null("decided_by"),
    link("checkout_id", "checkouts", required=False),
    not_null("execution"),
    not_null("detail"),
    sa.Column("duties", Json),  # Each clone's part in it.
    sa.UniqueConstraint("artifact_id", "key"),
    sa.Index(None, "batch"),
    sa.Index(None, "execution"),
)
