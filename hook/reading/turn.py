"""Moved to `core.transcripts.turn`."""

from core.transcripts.steps import LoadedSkill
from core.transcripts.turn import STUDYING_SKILL, Turn

__all__ = ["STUDYING_SKILL", "LoadedSkill", "Turn"]
