"""`demo`."""

import logging
import os
import signal
import sys
import time
import webbrowser

import click

from bot.logs import start_logging
from cli.demo import open_demo
from cli.output import say

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the page’s address.")
def demo(port: int, no_browser: bool) -> None:
    """Try it in the browser, on sample data and without Telegram."""
    os.environ["no_proxy"] = "*"  # All of the demo's traffic stays on loopback.
    start_logging(logging.WARNING)
    signalled = []  # Only noted, so that a second signal cannot cut the clean-up short.
    for ending in _ENDINGS:
        signal.signal(ending, lambda number, _: signalled.append(number))
    with open_demo(port) as url:
        say(
            f"The demo is at {url} (Ctrl-C ends it). Your own ledger and skills are not touched.",
            "For the real thing, get a token from @BotFather in Telegram and run: outcome init",
        )
        has_screen = sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
        if has_screen and not no_browser:  # Without one, a text browser would take the terminal.
            webbrowser.open(url)
        while not signalled:
            time.sleep(0.1)
