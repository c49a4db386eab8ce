"""Create the ledger."""

import sqlalchemy as sa
from alembic import op

from core.store.columns import Id, Json, UtcTime

revision = "0001"
down_revision = None

_DUE_DATE = {
    "sqlite": "date(timestamp, '+' || expected_outcome_window_days || ' days')",
    "postgresql": "(timestamp AT TIME ZONE 'UTC')::date + expected_outcome_window_days",
}


def upgrade() -> None:
    op.create_table(
        "rounds",
        sa.Column("id", Id, nullable=False),
        sa.Column("started_at", UtcTime, nullable=False),
        sa.Column("entry_ids", Json, nullable=False),
        sa.Column("due_total", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_rounds"),
    )
    op.create_table(
        "scopes",
        sa.Column("id", Id, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_scopes"),
    )
    op.create_table(
        "state",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", Json, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_state"),
    )
    op.create_table(
        "checkouts",
        sa.Column("id", Id, nullable=False),
        sa.Column("scope_id", Id, nullable=False),
        sa.Column("machine_id", sa.Text(), nullable=False),
        sa.Column("machine_name", sa.Text(), nullable=False),
        sa.Column("root", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["scope_id"], ["scopes.id"], name="fk_checkouts_scope_id"),
        sa.PrimaryKeyConstraint("id", name="pk_checkouts"),
        sa.UniqueConstraint(
            "machine_id", "root", "scope_id", name="uq_checkouts_machine_id_root_scope_id"
        ),
    )
    op.create_table(
        "digests",
        sa.Column("id", Id, nullable=False),
        sa.Column("slot", UtcTime, nullable=False),
        sa.Column("at", UtcTime, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("unconfirmed", sa.Integer(), nullable=False),
        sa.Column("retry_at", UtcTime),
        sa.Column("round_id", Id),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], name="fk_digests_round_id"),
        sa.PrimaryKeyConstraint("id", name="pk_digests"),
    )
    op.create_index("ix_digests_at", "digests", ["at"])
    op.create_table(
        "entries",
        sa.Column("id", Id, nullable=False),
        sa.Column("timestamp", UtcTime, nullable=False),
        sa.Column("surface", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("prediction", sa.Text()),
        sa.Column("expected_outcome_window_days", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.Column("outcome_marked_at", UtcTime),
        sa.Column("classifier_metadata", Json),
        sa.Column("critic_verdict", Json),
        sa.Column("verdict", sa.Text()),
        sa.Column("void", sa.Text()),
        sa.Column("due_at", UtcTime, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("ref_day", sa.Text(), nullable=False),
        sa.Column("ref_number", sa.Integer(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("scope_id", Id),
        sa.Column("session_id", sa.Text()),
        sa.Column("stake_signals", Json, nullable=False),
        sa.Column("context", Json),
        sa.Column("extra", Json, nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("output", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["scope_id"], ["scopes.id"], name="fk_entries_scope_id"),
        sa.PrimaryKeyConstraint("id", name="pk_entries"),
        sa.UniqueConstraint("key", name="uq_entries_key"),
        sa.UniqueConstraint("ref", name="uq_entries_ref"),
    )
    op.create_index("ix_entries_origin_timestamp", "entries", ["origin", "timestamp"])
    op.create_index("ix_entries_outcome_timestamp", "entries", ["outcome", "timestamp"])
    op.create_index("ix_entries_outcome_void_due_at", "entries", ["outcome", "void", "due_at"])
    op.create_index("ix_entries_ref_day_ref_number", "entries", ["ref_day", "ref_number"])
    op.create_index("ix_entries_surface", "entries", ["surface"])
    op.create_table(
        "runs",
        sa.Column("id", Id, nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("scope_id", Id, nullable=False),
        sa.Column("command", sa.Text(), nullable=False),
        sa.Column("exit_code", sa.Integer(), nullable=False),
        sa.Column("started_at", UtcTime, nullable=False),
        sa.Column("finished_at", UtcTime, nullable=False),
        sa.Column("context", Json, nullable=False),
        sa.Column("fingerprints", Json, nullable=False),
        sa.ForeignKeyConstraint(["scope_id"], ["scopes.id"], name="fk_runs_scope_id"),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
        sa.UniqueConstraint("run_id", name="uq_runs_run_id"),
    )
    op.create_index("ix_runs_scope_id_started_at", "runs", ["scope_id", "started_at"])
    op.create_table(
        "scope_identities",
        sa.Column("identity", sa.Text(), nullable=False),
        sa.Column("scope_id", Id, nullable=False),
        sa.ForeignKeyConstraint(["scope_id"], ["scopes.id"], name="fk_scope_identities_scope_id"),
        sa.PrimaryKeyConstraint("identity", name="pk_scope_identities"),
    )
    op.create_table(
        "artifacts",
        sa.Column("id", Id, nullable=False),
        sa.Column("scope_id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text()),
        sa.Column("registry_fingerprint", sa.Text()),
        sa.Column("missing", sa.Boolean(), nullable=False),
        sa.Column("checkout_id", Id),
        sa.Column("placement", Json, nullable=False),
        sa.Column("clock", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["checkout_id"], ["checkouts.id"], name="fk_artifacts_checkout_id"),
        sa.ForeignKeyConstraint(["scope_id"], ["scopes.id"], name="fk_artifacts_scope_id"),
        sa.PrimaryKeyConstraint("id", name="pk_artifacts"),
        sa.UniqueConstraint("scope_id", "name", name="uq_artifacts_scope_id_name"),
    )
    op.create_table(
        "reviews",
        sa.Column("id", Id, nullable=False),
        sa.Column("entry_id", Id, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("at", UtcTime, nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("round_id", Id),
        sa.Column("batch", sa.Text()),
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_reviews_entry_id"),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], name="fk_reviews_round_id"),
        sa.PrimaryKeyConstraint("id", name="pk_reviews"),
    )
    op.create_index("ix_reviews_action_at", "reviews", ["action", "at"])
    op.create_index("ix_reviews_batch", "reviews", ["batch"])
    op.create_index("ix_reviews_entry_id", "reviews", ["entry_id"])
    op.create_table(
        "decisions",
        sa.Column("id", Id, nullable=False),
        sa.Column("artifact_id", Id, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("batch", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text()),
        sa.Column("restored", sa.Text()),
        sa.Column("undoes", sa.Text()),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("threshold", sa.Text(), nullable=False),
        sa.Column("changes", Json, nullable=False),
        sa.Column("audit", Json, nullable=False),
        sa.Column("at", UtcTime, nullable=False),
        sa.Column("written", sa.BigInteger(), nullable=False),
        sa.Column("decided_by", sa.Text(), nullable=False),
        sa.Column("checkout_id", Id),
        sa.Column("execution", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["artifact_id"], ["artifacts.id"], name="fk_decisions_artifact_id"),
        sa.ForeignKeyConstraint(["checkout_id"], ["checkouts.id"], name="fk_decisions_checkout_id"),
        sa.PrimaryKeyConstraint("id", name="pk_decisions"),
        sa.UniqueConstraint("artifact_id", "key", name="uq_decisions_artifact_id_key"),
    )
    op.create_index("ix_decisions_batch", "decisions", ["batch"])
    op.create_index("ix_decisions_execution", "decisions", ["execution"])
    op.create_table(
        "entry_skills",
        sa.Column("id", Id, nullable=False),
        sa.Column("entry_id", Id, nullable=False),
        sa.Column("artifact_id", Id, nullable=False),
        sa.Column("fingerprint", sa.Text()),
        sa.ForeignKeyConstraint(
            ["artifact_id"], ["artifacts.id"], name="fk_entry_skills_artifact_id"
        ),
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_entry_skills_entry_id"),
        sa.PrimaryKeyConstraint("id", name="pk_entry_skills"),
        sa.UniqueConstraint("entry_id", "artifact_id", name="uq_entry_skills_entry_id_artifact_id"),
    )
    op.create_index("ix_entry_skills_artifact_id", "entry_skills", ["artifact_id"])
    op.create_table(
        "revisions",
        sa.Column("id", Id, nullable=False),
        sa.Column("artifact_id", Id, nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("registry_fingerprint", sa.Text(), nullable=False),
        sa.Column("seen", sa.BigInteger(), nullable=False),
        sa.Column("kept_by", Json, nullable=False),
        sa.Column("snapshot", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["artifact_id"], ["artifacts.id"], name="fk_revisions_artifact_id"),
        sa.PrimaryKeyConstraint("id", name="pk_revisions"),
        sa.UniqueConstraint(
            "artifact_id", "fingerprint", name="uq_revisions_artifact_id_fingerprint"
        ),
    )
    op.create_table(
        "signals",
        sa.Column("id", Id, nullable=False),
        sa.Column("artifact_id", Id, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("value", sa.Integer(), nullable=False),
        sa.Column("counts", sa.Boolean(), nullable=False),
        sa.Column("fingerprint", sa.Text()),
        sa.Column("capability", sa.Text()),
        sa.Column("ts", sa.Text(), nullable=False),
        sa.Column("unix_time", sa.Double()),
        sa.Column("written", sa.BigInteger(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("evidence_ref", sa.Text(), nullable=False),
        sa.Column("task_id", sa.Text(), nullable=False),
        sa.Column("evidence_key", sa.Text()),
        sa.Column("supersedes", sa.Text()),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("brief_hit_rate", sa.Double()),
        sa.Column("context", Json),
        sa.Column("extra", Json, nullable=False),
        sa.ForeignKeyConstraint(["artifact_id"], ["artifacts.id"], name="fk_signals_artifact_id"),
        sa.PrimaryKeyConstraint("id", name="pk_signals"),
        sa.UniqueConstraint("key", "artifact_id", name="uq_signals_key_artifact_id"),
    )
    op.create_index(
        "ix_signals_artifact_id_kind_written", "signals", ["artifact_id", "kind", "written"]
    )
    op.create_index("ix_signals_evidence_key", "signals", ["evidence_key"])
    op.create_index(
        "ix_signals_recency",
        "signals",
        ["artifact_id", "fingerprint", "capability", "value", "counts", "kind", "unix_time"],
    )
    op.create_table(
        "tallies",
        sa.Column("artifact_id", Id, nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("capability", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("helped", sa.BigInteger(), nullable=False),
        sa.Column("hurt", sa.BigInteger(), nullable=False),
        sa.Column("neutral", sa.BigInteger(), nullable=False),
        sa.Column("hit_sum", sa.Double(), nullable=False),
        sa.Column("hit_count", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["artifact_id"], ["artifacts.id"], name="fk_tallies_artifact_id"),
        sa.PrimaryKeyConstraint(
            "artifact_id", "fingerprint", "capability", "kind", name="pk_tallies"
        ),
    )
    op.execute(f"""
        CREATE VIEW outcomes AS SELECT
            ref AS id,
            timestamp AS ts_created,
            session_id,
            CAST('high' AS TEXT) AS stake_class,
            stake_signals,
            prediction AS predicted_surface,
            expected_outcome_window_days AS outcome_window_days,
            {_DUE_DATE[op.get_bind().dialect.name]} AS outcome_due,
            outcome,
            critic_verdict AS critic_metadata
        FROM entries
    """)
