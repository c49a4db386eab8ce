"""Say whose machine a home folder's skills and a plugin's are on."""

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
