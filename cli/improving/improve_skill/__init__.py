"""Putting `improve-skill`, the skill that we ship, where an agent loads it."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from core.errors import OutcomeError
from core.files import real_path, write_atomically
from core.snapshots.fingerprint import SKILL_FILE, sha256

NAME = "improve-skill"

_SEAL_START = "\n<!-- Written by `outcome skill install`: "


def install(folders: Sequence[Path]) -> Path:
    """`folders` are all that one agent reads, its own first. It must not see the skill twice."""
    places = [folder / NAME / SKILL_FILE for folder in folders]
    file = next((place for place in places if place.exists()), places[0])
    if file.exists() and not _is_untouched(file.read_text("utf-8", "replace")):
        raise OutcomeError(f"{file} has your own edits. Move it away, and run this again.")
    text = Template(files(__name__).joinpath("SKILL.md.txt").read_text("utf-8"))
    file.parent.mkdir(parents=True, exist_ok=True)
    sealed = _sealed(text.substitute(command=_command()))
    write_atomically(real_path(file), sealed.encode(errors="surrogateescape"), 0o644)
    return file


def _command() -> str:
    """As an agent's shell must spell it, in order to reach this program and this ledger."""
    ours = real_path(Path(sys.argv[0]))
    on_path = shutil.which("outcome")
    is_in_venv = Path(on_path or "").parent == Path(sys.prefix, "bin")  # Perhaps only activated.
    is_plain = on_path and real_path(Path(on_path)) == ours and not is_in_venv
    places = {name: os.environ.get(name) for name in ("OUTCOME_HOME", "OUTCOME_ENV_FILE")}
    settings = [f"{name}={shlex.quote(path)}" for name, path in places.items() if path]
    return " ".join([*settings, "outcome" if is_plain else shlex.quote(str(ours))])


def _sealed(text: str) -> str:
    return f"{text}{_SEAL_START}{sha256(text)[:12]} -->\n"


def _is_untouched(found: str) -> bool:
    return found == _sealed(found.rpartition(_SEAL_START)[0])
