"""The projects that this machine has worked in, and the user's wishes for each.

This is a local file and not a table: it decides where the machine may write, and the hook reads it
without a database.
"""

import json
import os
from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from core.errors import OutcomeError
from core.files import locked, write_atomically
from core.harnesses import all_harnesses
from core.home import Home
from core.projects.identity import Project, project_at

_MOVED = "shelves"  # The key under which projects.json has always had the moved libraries.
_SECTIONS = ("roots", "exports", "preferences", _MOVED)


class Preferences(NamedTuple):
    capture: bool = True
    always: tuple[str, ...] = ()
    never: tuple[str, ...] = ()


def roots(home: Home) -> list[Path]:
    return [Path(root) for root in _load(home)["roots"]]


def register(home: Home, root: Path) -> None:
    if root not in roots(home):
        _put(home, "roots", str(root), {})


def moved_libraries(home: Home) -> dict[str, list[Path]]:
    """The skill folders of each harness that was ever moved by a variable, by its config folder.

    They are remembered because cron and the bot run without the variables of the agent's shell.
    """
    stored = _load(home)[_MOVED]
    for harness in all_harnesses():
        libraries = [str(library) for library in harness.home_skill_folders(home.user)]
        folder = harness.config_folder(home.user)
        if folder != home.user / harness.folder and stored.get(str(folder)) != libraries:
            stored[str(folder)] = libraries
            if home.is_writable:
                _put(home, _MOVED, str(folder), libraries)
    return {folder: list(map(Path, libraries)) for folder, libraries in stored.items()}


def export_mark(home: Home, root: Path) -> list[int] | None:
    """How the export under `root` last stood, or None if it was never asked for there."""
    mark: list[int] | None = _load(home)["exports"].get(str(root))
    return mark


def mark_exported(home: Home, root: Path, mark: list[int]) -> None:
    _put(home, "exports", str(root), mark)


def preferences(home: Home, project: Project) -> Preferences:
    """Clones of one remote share them, and each reaches down from a folder to those inside it.

    Phrases add up, and the home folder's hold in every project. The nearer choice wins a conflict.
    """
    stored = _load(home)["preferences"]
    above = [stored.get(str(folder), {}) for folder in project.clone.parents]
    levels = [_own(stored, project), *above]
    is_always = {
        phrase: kind == "always"
        for level in (stored.get(str(home.user), {}), *reversed(levels))
        for kind in ("always", "never")
        for phrase in level.get(kind, ())
    }
    return Preferences(
        next((level["capture"] for level in levels if "capture" in level), True),
        tuple(phrase for phrase in is_always if is_always[phrase]),
        tuple(phrase for phrase in is_always if not is_always[phrase]),
    )


def own_preferences(home: Home, project: Project) -> Preferences:
    """With only the phrases that were given for this very project."""
    own = _own(_load(home)["preferences"], project)
    phrases = (tuple(own.get(kind, ())) for kind in ("always", "never"))
    return Preferences(preferences(home, project).capture, *phrases)


def save_preferences(home: Home, project: Project, wishes: Preferences) -> None:
    """Only what changes is kept, so that adding a phrase does not defeat a later opt-out above."""
    before = own_preferences(home, project)._asdict()
    changes = {field: wish for field, wish in wishes._asdict().items() if wish != before[field]}
    own = {**_own(_load(home)["preferences"], project), **changes}
    for name in filter(None, (project.remote, str(project.clone))):
        _put(home, "preferences", name, own)


def respell_remotes(home: Home) -> None:
    """Hand the wishes that are kept under an SSH alias on to the remote's one name."""
    for name in _load(home)["preferences"]:
        project = project_at(Path(name)) if os.path.isabs(name) else None
        if project and project.remote:
            save_preferences(home, project, own_preferences(home, project))


def _own(stored: Mapping[str, Any], project: Project) -> Mapping[str, Any]:
    names = (project.remote, str(project.clone), *project.other_remotes)
    return ChainMap(*(stored[name] for name in names if name and name in stored))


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
    for paths in stored[_MOVED].values():
        if not (isinstance(paths, list) and paths and all(isinstance(p, str) for p in paths)):
            raise TypeError("a config folder's skill folders are not a list of paths")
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
