"""The demo: the real bot, scheduler and hook on a scratch machine, with a page for a phone."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pydantic import SecretStr

from bot.running import in_background
from bot.service import Service
from cli.demo.fake_telegram import OWNER, FakeTelegram
from cli.demo.guide import Showing
from cli.demo.page import DemoPage
from cli.demo.studio import FastClock, Studio
from cli.demo.tour import GuidedTour
from core.app import App
from core.home import Home
from core.settings import Settings
from hook.delivery import sync


@contextmanager
def open_demo(port: int = 0) -> Iterator[str]:
    """The page's address. Everything is gone again afterwards."""
    with DemoPage(_stage, port) as page:
        yield page.url


@contextmanager
def _stage() -> Iterator[Showing]:
    with ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="outcome-demo-", ignore_cleanup_errors=True)
        user = Path(stack.enter_context(scratch)).resolve()
        telegram = stack.enter_context(FakeTelegram())
        # Built without reading the environment, which may name the visitor's own ledger.
        settings = Settings.model_construct(
            telegram_token=SecretStr(telegram.token),
            telegram_api_url=telegram.url,
            allowed_users=(OWNER,),
        )
        clock = FastClock()
        home = Home(user / "outcome", user).create()
        app = stack.enter_context(closing(App.open(home, settings, clock)))
        studio = Studio(app, clock)
        studio.furnish()
        bot = stack.enter_context(in_background(Service(app, sync)))
        bot.tick()
        yield Showing(telegram, GuidedTour(studio, telegram, bot.tick))
