"""`serve`."""

import logging
from contextlib import closing
from pathlib import Path

import click

from bot.logs import start_logging
from bot.running import run_until_signalled
from bot.service import Service
from cli import shell
from core.app import App
from hook.delivery import sync


@click.command()
@click.option("--verbose", is_flag=True, help="Also log each call to Telegram.")
@click.option(
    "--log-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Log to this file and rotate it, instead of to stderr.",
)
def serve(verbose: bool, log_file: Path | None) -> None:
    """Run the Telegram bot until it is stopped."""
    app = shell.open_app()
    service = Service(app, _sync_as_now_owned)
    level = logging.DEBUG if verbose else logging.INFO
    start_logging(level, app.settings.telegram_token, app.settings.webhook_secret, file=log_file)
    run_until_signalled(service)


def _sync_as_now_owned(app: App) -> None:
    """`outcome join` may have given this machine an owner since the bot started."""
    with closing(App.open(app.home)) as fresh:
        sync(fresh)
