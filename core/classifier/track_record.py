"""The skills whose drafts the person keeps, in a file that a worker reads without the ledger."""

import json
from collections.abc import Collection
from pathlib import Path

from core.files import write_atomically
from core.home import Home

_FEWEST_KEPT = 2
_KEPT_PER_DISMISSED = 3


def proves(kept: int, dismissed: int) -> bool:
    """Of a skill's entries, `kept` got an answer and `dismissed` were marked Not high-stakes."""
    return kept >= max(_FEWEST_KEPT, _KEPT_PER_DISMISSED * dismissed)


def is_proven(home: Home, skill_names: Collection[str]) -> bool:
    """Whether any of them is."""
    proven = _load(home)
    return any(name in proven for name in skill_names)


def save(home: Home, names: Collection[str]) -> None:
    if sorted(names) != _load(home):
        write_atomically(_file(home), json.dumps(sorted(names)).encode())


def _load(home: Home) -> list[str]:
    """The file is only a copy of what the ledger knows, so a damaged one is as good as none."""
    try:
        names = json.loads(_file(home).read_bytes())
    except (OSError, ValueError):
        return []
    return names if isinstance(names, list) else []


def _file(home: Home) -> Path:
    return home.path / "proven-skills.json"
