"""Say whose machine a home skill is on, and which texts came to light late."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("scopes", sa.Column("machine_id", sa.Text()))
    op.execute(  # Such a scope's one identity is KIND:MACHINE.
        "UPDATE scopes SET machine_id = (SELECT min(substr(identity, length(scopes.kind) + 2))"
        " FROM scope_identities WHERE scope_id = scopes.id) WHERE kind != 'project'"
    )
    for name in ("is_past", "is_partial"):
        op.add_column(
            "revisions", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    # Fewer files count as text now, so each snapshot of several files is to be examined again.
    op.execute("UPDATE revisions SET paths = NULL WHERE CAST(paths AS TEXT) LIKE '%,%'")
