"""The projects that this machine has worked in, and the user's wishes for each.

This is a local file and not a table: it decides where the machine may write, and the hook reads it
without a database.
"""

import json
from collections import ChainMap
from pathlib import Path
from typing import Any, NamedTuple

from core.errors import OutcomeError
from core.files import locked, write_atomically
from core.harnesses import all_harnesses
from core.home import Home
from core.projects.identity import Project

_SECTIONS = ("roots", "exports", "preferences", "shelves")


class Preferences(NamedTuple):
    capture: bool = True
    always: tuple[str, ...] = ()
    never: tuple[str, ...] = ()


def roots(home: Home) -> list[Path]:
    return [Path(root) for root in _load(home)["roots"]]


def register(home: Home, root: Path) -> None:
    if root not in roots(home):
        _put(home, "roots", str(root), {})


def moved_shelves(home: Home) -> dict[str, list[Path]]:
    """The skill folders of each harness that was ever moved by a variable, by its config folder.

    They are remembered because cron and the bot run without the variables of the agent's shell.
    """
    stored = _load(home)["shelves"]
    for harness in all_harnesses():
        shelves = [str(shelf) for shelf in harness.home_shelves(home.user)]
        folder = harness.config_folder(home.user)
        if folder != home.user / harness.folder and stored.get(str(folder)) != shelves:
            stored[str(folder)] = shelves
            _put(home, "shelves", str(folder), shelves)
    return {folder: [Path(shelf) for shelf in shelves] for folder, shelves in stored.items()}


def export_mark(home: Home, root: Path) -> list[int] | None:
    """How the export under `root` last stood, or None if it was never asked for there."""
    mark: list[int] | None = _load(home)["exports"].get(str(root))
    return mark


def mark_exported(home: Home, root: Path, mark: list[int]) -> None:
    _put(home, "exports", str(root), mark)


def preferences(home: Home, project: Project) -> Preferences:
    """Clones of one remote share them, and each reaches down from a folder to those inside it."""
    stored = _load(home)["preferences"]
    names = [project.remote, *map(str, (project.clone, *project.clone.parents))]
    chosen = ChainMap(*(stored[name] for name in names if name in stored), Preferences()._asdict())
    return Preferences(chosen["capture"], tuple(chosen["always"]), tuple(chosen["never"]))


def save_preferences(home: Home, project: Project, wishes: Preferences) -> None:
    """Only what changes is kept, so that adding a phrase does not defeat a later opt-out above."""
    before = preferences(home, project)._asdict()
    changes = {field: wish for field, wish in wishes._asdict().items() if wish != before[field]}
    for name in filter(None, (project.remote, str(project.clone))):
        _put(home, "preferences", name, _load(home)["preferences"].get(name, {}) | changes)


def _load(home: Home) -> dict[str, dict[str, Any]]:
    empty: dict[str, dict[str, Any]] = {section: {} for section in _SECTIONS}
    if not home.projects.exists():
        return empty
    try:
        return _checked(empty | dict(json.loads(home.projects.read_bytes())))
    except (ValueError, TypeError) as error:
        raise OutcomeError(f"{home.projects} is damaged ({error}). Mend or delete it.") from error


def _checked(stored: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """People edit this file by hand."""
    if not all(isinstance(stored[section], dict) for section in _SECTIONS):
        raise TypeError("a section is not an object")
    for shelves in stored["shelves"].values():
        if not (isinstance(shelves, list) and shelves and all(isinstance(s, str) for s in shelves)):
            raise TypeError("a config folder's shelves are not a list of paths")
    for wishes in stored["preferences"].values():
        match isinstance(wishes, dict) and Preferences()._asdict() | wishes:
            case {"capture": bool(), "always": [*always], "never": [*never]} if all(
                isinstance(phrase, str) for phrase in always + never
            ):
                continue
        raise TypeError("a project's preferences have the wrong shape")
    return stored


def _put(home: Home, section: str, name: str, value: object) -> None:
    with locked(home.lock_file("projects")):
        stored = _load(home)
        stored[section][name] = value
        write_atomically(home.projects, json.dumps(stored, indent=2).encode())
