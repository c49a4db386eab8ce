"""The `outcome` command. A subcommand's module is imported only when it is used."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from cli.output import warn
from core import __version__
from core.errors import OutcomeError

# Each section of the help, with the module that holds each of its commands.
SECTIONS = {
    "Set up and run": {
        "init": "setup.init",
        "hook": "setup.hook",
        "backfill": "setup.backfill",
        "mail": "mail.commands",
        "project": "setup.project",
        "serve": "setup.serve",
        "join": "setup.people",
        "owners": "setup.people",
        "demo": "demo.command",
    },
    "Entries": dict.fromkeys(
        ["add", "list", "label", "thread", "quiet", "credit", "windows"], "entries"
    ),
    "Checks and scores": {
        **dict.fromkeys(["verify", "capture", "record"], "scores.checks"),
        **dict.fromkeys(["rank", "explain"], "scores.commands"),
    },
    "Edits": dict.fromkeys(
        ["diff", "revert", "minor", "reconcile", "fork", "undo"], "edits.commands"
    ),
    "Improving a skill": {
        **dict.fromkeys(["brief", "skill", "report"], "improving.commands"),
        "mcp": "improving.mcp",
    },
    "Data": {
        "import": "data.exchange",
        "export": "data.exchange",
        "forget": "data.forget",
        "classify": "data.classifier",
        "train": "data.classifier",
    },
    "Upkeep": {
        "status": "upkeep.status",
        "sync": "upkeep.status",
        "doctor": "doctor.command",
        "health": "upkeep.health",
        "backup": "upkeep.backup",
        "restore": "upkeep.backup",
        "snapshots": "upkeep.backup",
    },
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
_INTERRUPTED = 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _MODULES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, _load(name).get_short_help_str(70)) for name in names])


def _load(name: str) -> click.Command:
    members = vars(import_module(f"cli.{_MODULES[name]}")).values()
    return next(one for one in members if isinstance(one, click.Command) and one.name == name)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(version)s")
def outcome() -> None:
    """Learn which of your agent's skills work, from one tap a week in Telegram."""


def run(arguments: list[str] | None = None) -> int:
    """The exit code. Whatever the user can mend is reported in one line on stderr."""
    try:
        code = outcome.main(arguments, "outcome", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as bare:
        click.echo(bare.format_message())
        return 0
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except click.Abort:
        return _INTERRUPTED
    except OutcomeError as error:
        return _fail(str(error))
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}.")
    return code or 0


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Latin-1 terminal has no "≥" and no emoji.
        sys.stdout.reconfigure(errors="replace")
    # Searching the libraries' objects for cycles, on import and at exit, is a fifth of a short run.
    gc.set_threshold(50_000, 0, 0)  # Rare but thorough, so that a long run does not grow.
    code = run()
    gc.freeze()
    sys.exit(code)


def _fail(message: str, code: int = 1) -> int:
    warn("outcome: " + " ".join(message.split()))
    return code
