"""The skills that a turn loaded, as they were then."""

import json
from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter

from core.errors import OutcomeError
from core.home import Home
from core.intake.model import Credit
from core.projects.identity import Project
from core.secrets import mask
from core.skills.given import is_given
from core.skills.usage import record_use
from core.snapshots.fingerprint import SKILL_FILE
from core.text import clean
from hook import spool
from hook.errorlog import log_error
from hook.reading.turn import LoadedSkill, Turn


def credits_of(home: Home, project: Project, turn: Turn, earlier: str = "") -> list[Credit]:
    """After those packed in `earlier`. A skill that cannot be read loses its credit."""
    found = TypeAdapter(list[Credit]).validate_python(json.loads(earlier)) if earlier else []
    for skill in turn.skills:
        try:
            found.append(_credit(home, project, Path(turn.cwd, skill.folder), skill))
        except (OutcomeError, OSError, ValueError) as error:
            if spool.is_out_of_space(error):
                raise
            problem = f"The skill in {skill.folder} gets no credit: {error}"
            log_error(home, "fingerprint", mask(problem))
    return list({(one.skill.scope, one.skill.name): one for one in found}.values())


def packed(loaded: Iterable[Credit]) -> str:
    return json.dumps(TypeAdapter(list[Credit]).dump_python(list(loaded)), default=str)


def _credit(home: Home, project: Project, folder: Path, skill: LoadedSkill) -> Credit:
    use = record_use(home, project, skill.name, folder)
    if skill.text is None:
        return Credit(use)
    present = (folder / SKILL_FILE).read_text("utf-8", "replace")
    return Credit(use, None if is_given(present, skill.text) else mask(clean(skill.text)))
