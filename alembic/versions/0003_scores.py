"""Count Neutral in every score, and leave early answers out of it."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    is_label = sa.text("kind = 'label'")
    op.create_index(
        "ix_signals_labels",
        "signals",
        ["evidence_ref"],
        sqlite_where=is_label,
        postgresql_where=is_label,
    )
    op.drop_table("tallies")
    _create_tallies()
    _recount()


def _create_tallies() -> None:
    """No sum has a default, so an older process that leaves one out is refused."""
    kinds = {
        **dict.fromkeys(("fingerprint", "capability", "kind"), sa.Text),
        **dict.fromkeys(("helped", "hurt", "neutral"), sa.BigInteger),
        "hit_sum": sa.Double,
        "hit_count": sa.BigInteger,
        **dict.fromkeys(("faded_helped", "faded_hurt", "faded_neutral", "latest"), sa.Double),
    }
    op.create_table(
        "tallies",
        sa.Column(
            "artifact_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False
        ),
        *(sa.Column(name, kind(), nullable=False) for name, kind in kinds.items()),
        sa.ForeignKeyConstraint(["artifact_id"], ["artifacts.id"], name="fk_tallies_artifact_id"),
        sa.PrimaryKeyConstraint(
            "artifact_id", "fingerprint", "capability", "kind", name="pk_tallies"
        ),
    )


def _recount() -> None:
    signs = ("value > 0", "value < 0", "value = 0")
    op.execute(
        "INSERT INTO tallies"
        " SELECT artifact_id, coalesce(fingerprint, ''), coalesce(capability, ''), kind, "
        + "".join(f"count(*) FILTER (WHERE {sign}), " for sign in signs)
        + "coalesce(sum(brief_hit_rate), 0), count(brief_hit_rate), "
        + "".join(f"coalesce(sum(power(2, halvings)) FILTER (WHERE {sign}), 0), " for sign in signs)
        + "max(CASE WHEN halvings IS NULL THEN 1e18 ELSE unix_time END)"
        " FROM (SELECT *, CASE WHEN abs(unix_time - 1767225600) < 900 * 3888000.0"
        " THEN (unix_time - 1767225600) / 3888000.0 END AS halvings"
        " FROM signals WHERE counts) AS counted"
        " GROUP BY 1, 2, 3, 4"
    )
