"""Let entries be private and be forgotten."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _machines()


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
