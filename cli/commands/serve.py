"""`serve`."""

import logging

import click

from bot.logs import log_to_stderr
from bot.running import run_until_signalled
from bot.service import Service
from cli import shell
from hook.delivery import sync


@click.command()
@click.option("--verbose", is_flag=True, help="Also log each call to Telegram.")
def serve(verbose: bool) -> None:
    """Run the Telegram bot until it is stopped."""
    app = shell.open_app()
    service = Service(app, sync)
    level = logging.DEBUG if verbose else logging.INFO
    log_to_stderr(level, app.settings.telegram_token, app.settings.webhook_secret)
    run_until_signalled(service)
