"""Telling a skill that was read to be followed from one that was read to be edited or inspected."""

import os
import re

from core.transcripts.steps import LoadedSkill
from core.transcripts.turn import STUDYING_SKILL
from hook.reading.work import Stretch

_MOST_FOLLOWED = 3  # Whoever reads more at once is only looking through them.

# Stems in English, Spanish, Portuguese, French, German, Russian, Chinese and Japanese.
_A_SKILL = r"skill\b|habilidad|compétence|навык|скилл|技能|スキル"
_WORKING_ON = (
    r"\b(?:edit|improv|updat|chang|rewrit|renam|fix|tighten|review|inspect|audit|check|show|"
    r"print|explain|summari|compar|what|why|mejor|melhor|revis|muestr|mostr|expli|modifi|amélior|"
    r"montr|verbesser|bearbeit|änder|zeig|erklär|prüf|улучш|измен|отредакт|покаж|объясн|провер)"
    r"|修改|改进|编辑|查看|解释|編集|改善|修正|説明|見せ"
)
_WORKING_WITH = (
    r"\b(?:us(?:e|ing|a|ando)|follow(?:ing)?|apply(?:ing)?|with|via|per|according to|con|com|avec|"
    r"utili[sz]\w+|mit|nutze?|verwende|использу\w+|помощью)\b(?:\s++\S++){0,4}?\s++\S{0,200}?"
    rf"(?:{_A_SKILL})|[用按].{{0,30}}技能|スキル(?:を使|で)"
)


def followed(work: Stretch, request: str, cwd: str) -> list[LoadedSkill]:
    """Those of the skills that the turn opened as files which count as loaded."""
    skills = [_placed(skill, cwd) for skill in work.opened]
    if not skills or any(skill.name == STUDYING_SKILL for skill in (*skills, *work.loaded)):
        return [skill for skill in skills if skill.name == STUDYING_SKILL]
    is_briefed = any(call.name.endswith("__brief") for _, call in work.calls)
    is_browsing = len({skill.folder for skill in skills}) > _MOST_FOLLOWED
    if work.studied or is_briefed or is_browsing or _is_about_a_skill(request.lower()):
        return []
    changed = {os.path.realpath(os.path.join(cwd, change.path)) for _, change in work.changes}
    return [s for s in skills if os.path.realpath(f"{s.folder}/SKILL.md") not in changed]


def _is_about_a_skill(request: str) -> bool:
    names_one = re.search(_A_SKILL, request) and re.search(_WORKING_ON, request)
    return bool(names_one) and not re.search(_WORKING_WITH, request)


def _placed(skill: LoadedSkill, cwd: str) -> LoadedSkill:
    folder = os.path.normpath(os.path.join(cwd, skill.folder))
    return skill._replace(name=os.path.basename(folder), folder=folder)
