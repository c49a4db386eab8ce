"""`make run`: the bot if a token is set, and the demo if not."""

import sys

from cli.main import run
from core.errors import OutcomeError
from core.home import Home
from core.settings import load_settings


def command() -> str:
    try:
        return "serve" if load_settings(Home.locate()).telegram_token else "demo"
    except (OutcomeError, OSError):
        return "serve"  # It names the wrong setting, which the demo would hide.


if __name__ == "__main__":
    sys.exit(run([command()]))
