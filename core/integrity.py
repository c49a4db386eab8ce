"""Whether the ledger agrees with itself."""

from dataclasses import dataclass

from core.app import App
from core.scoring import tallies
from core.store.damage import find_damage
from core.store.ledger import LedgerDamagedError


@dataclass(frozen=True)
class Integrity:
    damage: str | None = None
    tallies_match: bool = True


def examine(app: App) -> Integrity:
    try:
        with app.ledger.snapshot() as db:
            if damage := find_damage(db):
                return Integrity(damage)
            return Integrity(tallies_match=tallies.match_signals(db))
    except LedgerDamagedError:
        return Integrity("part of it cannot be read")


def recount(app: App) -> None:
    with app.ledger.write() as db:
        tallies.rebuild(db)
