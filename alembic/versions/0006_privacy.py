"""Give machines owners, and stop the earlier releases from writing."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_HISTORY = ("entries", "reviews", "signals", "decisions", "digests")
# 25006 is "read only", which those releases wait out with a tap still unconfirmed.
_REFUSAL = """
    CREATE OR REPLACE FUNCTION restart_after_upgrading() RETURNS trigger
    LANGUAGE plpgsql AS $$ BEGIN
        IF current_setting('outcome.restart_after_upgrading', true) IS DISTINCT FROM 'yes' THEN
            RAISE 'a newer Outcome Review has upgraded it. Restart this one.'
                USING ERRCODE = '25006';
        END IF;
        RETURN NULL;
    END $$
"""


def upgrade() -> None:
    _machines()
    _stop_earlier_releases()


def _stop_earlier_releases() -> None:
    """A bot of theirs may still be running, and never looks at the schema again."""
    if op.get_bind().dialect.name == "sqlite":
        refusal = "BEGIN SELECT restart_after_upgrading(); END"
    else:
        op.execute(_REFUSAL)
        refusal = "EXECUTE FUNCTION restart_after_upgrading()"
    for table in _HISTORY:
        op.execute(f"CREATE TRIGGER outdated_{table} BEFORE INSERT ON {table} {refusal}")


def _machines() -> None:
    op.create_table(
        "machines",
        sa.Column("machine_id", sa.Text(), nullable=False),
        sa.Column("owner", sa.BigInteger()),
        sa.Column("runs_bot", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("first_user", sa.BigInteger()),
        sa.PrimaryKeyConstraint("machine_id", name="pk_machines"),
    )
    op.add_column("invitations", sa.Column("machine_id", sa.Text()))
    # An earlier entry was written where its project is, if that is on one machine only.
    op.execute(
        "UPDATE entries SET machine_id = (SELECT min(checkouts.machine_id) FROM checkouts"
        " WHERE checkouts.scope_id = entries.scope_id GROUP BY checkouts.scope_id"
        " HAVING count(DISTINCT checkouts.machine_id) = 1) WHERE owner IS NULL"
    )
