"""Bringing a ledger to this release's schema."""

import glob
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from core.errors import LedgerUnavailableError
from core.store.engines import copy_sqlite

if TYPE_CHECKING:
    from alembic.config import Config

# The newest migration. Naming it here spares every command the import of Alembic.
HEAD = "0009"


class NewerSchemaError(LedgerUnavailableError):
    """A later release has migrated the ledger. This one could damage it, so its work waits."""


def version(db: sa.Connection) -> str | None:
    if not sa.inspect(db).has_table("alembic_version"):
        return None
    found: str | None = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return found


def check_unchanged(db: sa.Connection) -> None:
    """A process may outlive an upgrade, as the bot does."""
    if db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() != HEAD:
        raise NewerSchemaError(
            "A newer Outcome Review has upgraded the ledger, so this one has stopped writing."
            " Restart it, after upgrading this machine if need be."
        )


def copies(file: Path) -> list[Path]:
    """What a SQLite ledger was before each migration."""
    return sorted(file.parent.glob(f"{glob.escape(file.name)}.schema-*.bak"))


def upgrade(db: sa.Connection, file: Path | None) -> None:
    """Migrate inside the caller's write transaction, so that it happens once and whole."""
    from alembic import command
    from alembic.script import ScriptDirectory

    config, found = alembic_config(db), version(db)
    scripts = ScriptDirectory.from_config(config)
    if found == scripts.get_current_head():
        return
    if found and found not in {script.revision for script in scripts.walk_revisions()}:
        raise NewerSchemaError(
            f"The ledger has schema {found}, from a newer Outcome Review; this one knows up to"
            f" {HEAD}. Upgrade the program. Until then captured turns wait in the spool."
        )
    if found and file:
        copy_sqlite(file, file.with_name(f"{file.name}.schema-{found}.bak"))
    command.upgrade(config, "head")


def alembic_config(db: sa.Connection) -> "Config":
    from alembic.config import Config

    package = Path(__file__).parent.parent
    installed, in_checkout = package / "migrations", package.parent / "alembic"
    config = Config(attributes={"connection": db})
    location = installed if installed.is_dir() else in_checkout
    config.set_main_option("script_location", str(location).replace("%", "%%"))
    return config
