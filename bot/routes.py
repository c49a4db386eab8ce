"""Every command and button. Each subject's folder says which handler takes its own."""

from bot.finding import routes as finding
from bot.overview import routes as overview
from bot.review import routes as review
from bot.skills import routes as skills

COMMANDS = review.COMMANDS | finding.COMMANDS | skills.COMMANDS | overview.COMMANDS
TAPS = review.TAPS | finding.TAPS | skills.TAPS | overview.TAPS
