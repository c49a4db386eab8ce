"""A chat page on loopback that shows the stand-in in place of a phone."""

from bot.demo.page import DemoPage
from bot.demo.tour import SUNDAY, Guide, Showing, Step, Tour

__all__ = ["SUNDAY", "DemoPage", "Guide", "Showing", "Step", "Tour"]
