"""Keep what became of entries."""

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    pass
