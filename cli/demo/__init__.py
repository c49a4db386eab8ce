"""The demo: the real bot, scheduler and hook on a scratch machine, with a page for a phone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bot.running import in_background
from bot.service import Service
from cli.demo.fake_telegram import OWNER, FakeTelegram
from cli.demo.guide import Showing
from cli.demo.page import DemoPage
from cli.demo.studio import FastClock, Studio
from cli.demo.tour import GuidedTour
from core.app import App
from core.home import Home
from core.settings import PREFIX, save_setting
from hook.delivery import sync


@contextmanager
def open_demo(port: int = 0) -> Iterator[str]:
    """The page's address. Everything is gone again afterwards."""
    for name in [name for name in os.environ if name.upper().startswith(PREFIX)]:
        del os.environ[name]  # They may name the visitor's own ledger, bot or mailbox.
    with DemoPage(stage, port) as page:
        yield page.url


@contextmanager
def stage() -> Iterator[Showing]:
    with ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="outcome-demo-", ignore_cleanup_errors=True)
        user = Path(stack.enter_context(scratch)).resolve()
        telegram = stack.enter_context(FakeTelegram())
        clock, maildir = FastClock(), user / "Maildir"
        home = Home(user / "outcome", user).create()
        settings = {
            "telegram_token": telegram.token,
            "telegram_api_url": telegram.url,
            "allowed_users": str(OWNER),
            "mail_url": str(maildir),
        }
        for name, value in settings.items():
            save_setting(home, name, value)
        app = stack.enter_context(closing(App.open(home, now=clock)))
        studio = Studio(app, clock, maildir)
        studio.furnish()
        bot = stack.enter_context(in_background(Service(app, sync)))
        bot.tick()
        yield Showing(telegram, GuidedTour(studio, telegram, bot.tick))
