"""`verify`, `capture` and `record`."""

import os
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from cli import shell
from cli.output import json_option, print_json, say, warn
from cli.scores import check_wording
from core.app import utc_now
from core.errors import OutcomeError
from core.files import write_atomically
from core.home import Home
from core.projects.identity import find_project
from core.scoring import checks, relayed
from core.scoring.checks import CANCEL_SIGNALS, CANNOT_EXECUTE, NOT_FOUND, Run
from core.scoring.context import agent_variable, shell_context
from core.scoring.relayed import RelayedRun
from core.settings import load_settings
from hook import relay

_STATUSES = "; ".join(f"{source}: {', '.join(words)}" for source, words in checks.VALUES.items())

_STDERR = 2


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option(
    "--skill", "skills", multiple=True, metavar="NAME", help="A skill or memory file to credit."
)
@json_option
def verify(command: tuple[str, ...], skills: tuple[str, ...], as_json: bool) -> int:
    """Run a check, keep its receipt and exit with its code.

    The command runs without a shell. If it cannot start or is cancelled, the result is neutral.
    With --json, the command's own output goes to stderr.
    """
    execute = partial(exit_code, command, keep_stdout_free=as_json)
    try:
        app = shell.open_app()
        place = shell.here(app)
    except (OutcomeError, OSError):
        if not (session := relay.sandboxed_session(os.environ)):
            raise
        receipt = _verify_in_sandbox(session, command, skills, execute)
        return _report(receipt.run, receipt.skills, as_json, check_wording.RELAYED)
    credit = [checks.find_artifact(app, place, name) for name in dict.fromkeys(skills)]
    for artifact in map(place.as_here, credit):
        if artifact.unranked:
            warn(f"outcome: {artifact.name} is unranked, so this counts for none of its texts.")
    run = checks.start_run(app, place, command, shell.context(app), credit)
    run = checks.finish_run(app, run, execute(), credit)
    return _report(run, [artifact.name for artifact in credit], as_json)


def _verify_in_sandbox(
    session: tuple[str, str],
    command: Sequence[str],
    skills: Sequence[str],
    execute: Callable[[], int],
) -> RelayedRun:
    home, folder = Home.locate(), Path.cwd()
    settings = load_settings(home)
    tray = relay.open_tray(home, find_project(folder, home.user).root)
    texts = relayed.texts_at(home, folder, skills)
    context = shell_context(os.environ, settings.harness, settings.model)
    run = checks.new_run(command, context, utc_now())
    receipt = RelayedRun(
        harness=session[0],
        session=session[1],
        folder=str(folder),
        skills=tuple(dict.fromkeys(skills)),
        texts=texts,
        run=replace(run, exit_code=execute(), finished_at=utc_now()),
    )
    write_atomically(tray / f"{run.run_id}{relay.RUN}", relayed.to_json(receipt))
    return receipt


def _report(run: Run, names: Sequence[str], as_json: bool, remark: str = "") -> int:
    if as_json:
        print_json(check_wording.run_json(run, names))
    else:
        warn(f"{check_wording.verified(run, names)} {remark}".rstrip())
    return run.exit_code


@click.command()
@click.argument("name")
@click.option("--run-id", default="latest", show_default=True, help="A run's id, or its start.")
@json_option
def capture(name: str, run_id: str, as_json: bool) -> None:
    """Credit a verified run to a skill or memory file, once."""
    app = shell.open_app()
    run, is_new = checks.capture(app, shell.here(app), name, run_id)
    if as_json:
        print_json(check_wording.run_json(run, [name]) | {"already_credited": not is_new})
    else:
        say(check_wording.captured(run, name, is_new))


@click.command()
@click.argument("name")
@click.option("--source", default="", help=f"One of: {', '.join(checks.VALUES)}.")
@click.option("--status", default="", help=f"For {_STATUSES}.")
@click.option("--evidence", "proof", default="", help="A link or path. Each counts once.")
@json_option
def record(name: str, source: str, status: str, proof: str, as_json: bool) -> None:
    """Write a result directly.

    From an agent's shell it is kept as asserted: shown, and left out of the score.
    """
    app = shell.open_app()
    place = shell.here(app)
    artifact = place.as_here(checks.find_artifact(app, place, name))
    signal = checks.record(
        app,
        artifact,
        shell.context(app),
        source=source,
        status=status,
        evidence=proof,
        asserted=bool(agent_variable(os.environ)),
    )
    if as_json:
        print_json(check_wording.recorded_json(signal, artifact))
    else:
        say(check_wording.recorded(signal, artifact))


def exit_code(command: Sequence[str], *, keep_stdout_free: bool = False) -> int:
    """The code that a shell would report. A cancel is one whatever the command makes of it."""
    output = _STDERR if keep_stdout_free else None
    try:
        child = subprocess.Popen(command, stdout=output)
    except OSError as error:
        warn(f"outcome: {command[0]}: {error.strerror}.")
        return NOT_FOUND if isinstance(error, FileNotFoundError) else CANNOT_EXECUTE
    cancels: list[int] = []

    def cancel(number: int, _frame: object) -> None:
        # Ctrl-C reaches the child from the terminal, and a second one would cut its clean-up short.
        if number != signal.SIGINT or cancels:
            child.send_signal(number)
        cancels.append(number)

    with ExitStack() as restore:
        for number in CANCEL_SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
                restore.callback(signal.signal, number, signal.signal(number, cancel))
        code = child.wait()
    if cancels:
        return 128 + cancels[0]
    return 128 - code if code < 0 else code
