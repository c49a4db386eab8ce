"""`init`."""

import os
import sys

import click

from bot.transport import probe
from cli.output import say, warn
from core.errors import OutcomeError
from core.harnesses import harnesses_in_use
from core.harnesses.model import Harness
from core.home import Home
from core.settings import create_env_file, load_settings, save_setting, variable
from hook import installer
from hook.dry_turn import prove_hook

_HOW_TO_GET_A_TOKEN = (
    "In Telegram, open https://t.me/BotFather, send /newbot and answer its two questions.",
    "It replies with a token, which looks like 123456:ABC-def.",
    "",
)


@click.command()
@click.option("--hook/--no-hook", default=None, help="Install the hook, or not, without asking.")
def init(hook: bool | None) -> None:
    """Connect your Telegram bot and install the hook.

    It asks for the token, or reads it from a pipe. It can be run again: other settings are kept.
    """
    home = Home.from_environment()
    create_env_file(home)
    _connect_bot(home)
    _offer_hooks(home, hook)
    say("", "Next, run `outcome serve`. On its first start it prints a link that opens your chat.")


def _connect_bot(home: Home) -> None:
    token = _read_token()
    settings = load_settings(home, telegram_token=token) if token else load_settings(home)
    if not settings.telegram_token:
        raise OutcomeError("No token was given. Get one from @BotFather, and run this again.")
    try:
        name = probe.bot_name(settings)
    except probe.TokenRefusedError as error:
        raise OutcomeError(f"{error} Copy it again from @BotFather. Nothing was saved.") from None
    except probe.NoAnswerError as error:
        raise OutcomeError(f"{error} Check the network. Nothing was saved.") from None
    save_setting(home, "telegram_token", settings.telegram_token.get_secret_value())
    say(f"The token works: your bot is @{name}. It is saved in {home.env_file}")
    if token and (os.environ.get(variable("telegram_token")) or token) != token:
        warn(f"{variable('telegram_token')} in this shell is another token, and wins. Unset it.")


def _read_token() -> str:
    """Never from an argument, which the shell's history and `ps` would show."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    say(*_HOW_TO_GET_A_TOKEN)
    question = "Token (hidden; Enter keeps the one that is set)"
    typed: str = click.prompt(question, default="", show_default=False, hide_input=True)
    return typed.strip()


def _offer_hooks(home: Home, wanted: bool | None) -> None:
    offered = harnesses_in_use(home.user)
    chosen = [harness for harness in offered if _is_wanted(harness, wanted)]
    if chosen:
        prove_hook(chosen[0].key)
    for harness in offered:
        if harness in chosen:
            file = installer.install(harness.key, home.user, home.path, home.chosen_env_file)
            say(f"The hook is in {file}", harness.setup.advice)
        else:
            command = f"outcome hook install --harness {harness.key}"
            say(f"To capture {harness.title}'s drafts, run: {command}")


def _is_wanted(harness: Harness, wanted: bool | None) -> bool:
    if wanted is None and sys.stdin.isatty():
        return click.confirm(f"Install the hook for {harness.title}?", default=True)
    return bool(wanted)
