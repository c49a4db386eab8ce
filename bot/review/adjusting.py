"""Correcting a thread's surface and window, and an entry's skills."""

from collections.abc import Sequence

from bot.review import card
from bot.review.buttons import GiveCredit, Tune, View
from bot.review.card import Card
from bot.screens import words
from bot.screens.screen import Key, Row, Screen, in_rows, label, page_count, pager
from core.entries.model import Origin
from core.intake.crediting import SkillChoice
from core.surfaces import Surface
from core.text import counted

SKILLS_ON_A_PAGE = 6

_WINDOWS = (2, 7, 14, 30, 60)


def tuning(shown: Card) -> Screen:
    entry, where = shown.thread.first, shown.where
    surfaces = [
        Key(_ticked(s.capitalize(), s is entry.surface), Tune(**where, surface=s)) for s in Surface
    ]
    windows = [
        Key(_ticked(counted(days, "day"), days == entry.window_days), Tune(**where, days=days))
        for days in sorted({*_WINDOWS, entry.window_days})
    ]
    return shown.screen(
        card.excerpt(entry),
        "Choose where it went, and how long its result takes to show.",
        card.state(shown) or "It is due for review now.",
        keys=[
            *in_rows(surfaces, 2),
            *in_rows(windows, 3),
            [shown.key_to(View.SKILL, "🧩 Skill"), shown.key_to(View.CARD, "Open the card")],
        ],
        title=_title(shown),
    )


def skills(shown: Card, choices: Sequence[SkillChoice], page: int) -> Screen:
    start, is_credited = page * SKILLS_ON_A_PAGE, any(choice.credited for choice in choices)
    none = GiveCredit(**shown.where, skill=None)

    def row(choice: SkillChoice) -> Row:
        name = _ticked(label(choice.name, words.NAME_LENGTH), choice.credited)
        alone = none.model_copy(update={"skill": choice.artifact_id})
        too = Key("＋ as well", alone.model_copy(update={"beside": True}))
        return [Key(name, alone), too if is_credited and not choice.credited else None]

    pages = page_count(len(choices), SKILLS_ON_A_PAGE)
    return shown.screen(
        card.excerpt(shown.entry),
        "Which skill wrote it? Your answer counts for each one that is ticked."
        if choices
        else "I know of no skill yet. A project’s skills appear after its first draft.",
        keys=[
            *map(row, choices[start : start + SKILLS_ON_A_PAGE]),
            [Key(_ticked("No skill", not is_credited), none) if choices else None],
            pager(shown.show(View.SKILL), page, pages, "Previous", "Next"),
            [shown.key_to(View.TUNE, "‹ Back"), shown.key_to(View.CARD, "Open the card")],
        ],
        title=_title(shown),
    )


def _title(shown: Card) -> str:
    return "Tracking" if shown.entry.origin is Origin.MANUAL and not shown.at else "Adjust"


def _ticked(text: str, is_chosen: bool) -> str:
    return f"✓ {text}" if is_chosen else text
