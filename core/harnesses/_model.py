"""What there is to know about a harness."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

SHARED_SHELF = ".agents/skills"  # The one that several harnesses have agreed on.


class Harness(NamedTuple):
    """Paths in the fields start from a project's root, or from the home folder."""

    key: str  # In commands and in the spool: the name of its module.
    name: str  # In the ledger.
    title: str
    folder: str  # Of its settings.
    moved_by: str  # The variable that moves the user's `folder`.
    shelves: tuple[str, ...]  # The folders that it loads skills from, its own first.
    shell_variables: tuple[str, ...]  # Set in the shell where it runs the model's commands.
    moves_home: bool = False  # `moved_by` stands for the whole home folder, not just `folder`.

    def config_folder(self, user: Path, environ: Mapping[str, str] = os.environ) -> Path:
        return self._of_user(self.folder, user, environ)

    def home_shelves(self, user: Path, environ: Mapping[str, str] = os.environ) -> list[Path]:
        return [self._of_user(shelf, user, environ) for shelf in self.shelves]

    def _of_user(self, path: str, user: Path, environ: Mapping[str, str]) -> Path:
        if not (value := environ.get(self.moved_by, "").strip()):
            return user / path
        moved = Path(os.path.abspath(os.path.expanduser(value)))
        if self.moves_home:
            return moved / path
        first, _, rest = path.partition("/")
        return moved / rest if first == self.folder else user / path
