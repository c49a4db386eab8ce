"""The skills that a turn loaded, or else its instruction file, as they were then."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from core.errors import OutcomeError
from core.harnesses import all_harnesses
from core.home import Home
from core.intake.model import Credit
from core.projects.identity import Project
from core.secrets import mask
from core.skills import usage
from core.skills.given import earlier_text, is_given
from core.skills.model import Kind
from core.snapshots import archive
from core.snapshots.bundle import skill_file
from core.text import clean
from core.transcripts.steps import LoadedSkill
from core.transcripts.turn import Turn
from hook import spool
from hook.errorlog import log_error

_CREDITS = TypeAdapter(list[Credit])


def credits_of(
    home: Home, project: Project, turn: Turn, earlier: str = "", *, is_past: bool = False
) -> list[Credit]:
    """After those packed in `earlier`. A skill that cannot be read loses its credit.

    For a turn that `is_past`, a text that its folder no longer holds is looked for.
    """
    found = _CREDITS.validate_python(json.loads(earlier)) if earlier else []
    for skill in turn.skills:
        folder = Path(turn.cwd, skill.folder)
        with _or_no_credit(home, f"The skill in {skill.folder}"):
            found.append(
                _past_credit(home, project, folder, skill, turn.started_at or 0)
                if is_past
                else _credit(home, project, folder, skill)
            )
    if not (found or turn.skills):
        [harness] = (one for one in all_harnesses() if one.name == turn.harness)
        with _or_no_credit(home, "The instruction file"):
            if use := usage.record_instructions(home, project, harness, turn.instructions()):
                found.append(Credit(use))
    return list({(one.skill.scope, one.skill.name): one for one in found}.values())


def packed(loaded: Iterable[Credit]) -> str:
    """The skills among them, for a later turn. That has its own instructions."""
    skills = [credit for credit in loaded if credit.skill.kind is not Kind.INSTRUCTIONS]
    return json.dumps(_CREDITS.dump_python(skills), default=str)


def _credit(home: Home, project: Project, folder: Path, skill: LoadedSkill) -> Credit:
    use = usage.record_use(home, project, skill.name, folder)
    if skill.text is None or is_given(skill_file(folder).read_text("utf-8", "replace"), skill.text):
        return Credit(use)
    return Credit(use, mask(clean(skill.text)))


def _past_credit(
    home: Home, project: Project, folder: Path, skill: LoadedSkill, at: float
) -> Credit:
    given = skill.text and mask(clean(skill.text))
    if os.path.isfile(file := skill_file(folder)):
        credit = _credit(home, project, folder, skill)
        if credit.given is None and (given or file.stat().st_mtime <= at):
            return credit
        use = credit.skill
    else:
        use = usage.use_of_deleted(home, project, skill.name, folder)
    bundle, is_partial = earlier_text(folder, skill.text, at)
    if bundle:
        archive.keep(home, bundle)
    hashes = bundle.hashes if bundle else None
    return Credit(replace(use, hashes=hashes, is_outdated=True, is_partial=is_partial), given)


@contextmanager
def _or_no_credit(home: Home, what: str) -> Iterator[None]:
    try:
        yield
    except (OutcomeError, OSError, ValueError) as error:
        if spool.is_out_of_space(error):
            raise
        log_error(home, "fingerprint", mask(f"{what} gets no credit: {error}"))
