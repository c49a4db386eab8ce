"""The buttons of the welcome, /stats, /pause and /windows."""

from bot.buttons import Button, Days
from core.entries.model import Outcome
from core.surfaces import Surface


class Practice(Button):
    tag = "practice"
    outcome: Outcome | None = None


class Pause(Button):
    """0 days resumes."""

    tag = "pause"
    days: Days


class Window(Button):
    """With `is_apart` it answers in a message of its own, as its own has more to do."""

    tag = "window"
    surface: Surface
    days: Days
    is_apart: bool = False


class ChooseWindow(Button):
    """Without a surface, the list of them all."""

    tag = "windows"
    surface: Surface | None = None


class SendReport(Button):
    tag = "report"


class Cancel(Button):
    tag = "cancel"
