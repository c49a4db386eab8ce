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
    tag = "window"
    surface: Surface
    days: Days


class ChooseWindow(Button):
    """Without a surface, the list of them all."""

    tag = "windows"
    surface: Surface | None = None


class SendReport(Button):
    tag = "report"


class Cancel(Button):
    tag = "cancel"
