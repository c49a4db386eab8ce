"""`verify`, `capture` and `record`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from cli import shell
from cli.output import json_option, print_json, say, warn
from cli.scores import check_wording, child
from core.app import utc_now
from core.errors import OutcomeError
from core.files import write_atomically
from core.home import Home
from core.projects.identity import find_project
from core.scoring import evidence, receipts
from core.scoring.context import agent_variable, shell_context
from core.scoring.evidence import Run
from core.scoring.receipts import RelayedRun
from core.settings import load_settings
from hook import relay

_STATUSES = "; ".join(f"{source}: {', '.join(words)}" for source, words in evidence.VALUES.items())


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
    execute = partial(child.exit_code, command, keep_stdout_free=as_json)
    try:
        app = shell.open_app()
        place = shell.here(app)
    except (OutcomeError, OSError):
        if not (session := relay.sandboxed_session(os.environ)):
            raise
        receipt = _verify_in_sandbox(session, command, skills, execute)
        return _report(receipt.run, receipt.skills, as_json, check_wording.RELAYED)
    credit = [evidence.find_artifact(app, place, name) for name in dict.fromkeys(skills)]
    for artifact in map(place.as_here, credit):
        if artifact.unranked:
            warn(f"outcome: {artifact.name} is unranked, so this counts for none of its texts.")
    run = evidence.start_run(app, place, command, shell.context(app), credit)
    run = evidence.finish_run(app, run, execute(), credit)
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
    texts = receipts.texts_at(home, folder, skills)
    context = shell_context(os.environ, settings.harness, settings.model)
    run = evidence.new_run(command, context, utc_now())
    receipt = RelayedRun(
        harness=session[0],
        session=session[1],
        folder=str(folder),
        skills=tuple(dict.fromkeys(skills)),
        texts=texts,
        run=replace(run, exit_code=execute(), finished_at=utc_now()),
    )
    write_atomically(tray / f"{run.run_id}{relay.RUN}", receipts.to_json(receipt))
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
    run, is_new = evidence.capture(app, shell.here(app), name, run_id)
    if as_json:
        print_json(check_wording.run_json(run, [name]) | {"already_credited": not is_new})
    else:
        say(check_wording.captured(run, name, is_new))


@click.command()
@click.argument("name")
@click.option("--source", default="", help=f"One of: {', '.join(evidence.VALUES)}.")
@click.option("--status", default="", help=f"For {_STATUSES}.")
@click.option("--evidence", "proof", default="", help="A link or path. Each counts once.")
@json_option
def record(name: str, source: str, status: str, proof: str, as_json: bool) -> None:
    """Write a result directly.

    From an agent's shell it is kept as asserted: shown, and left out of the score.
    """
    app = shell.open_app()
    place = shell.here(app)
    artifact = place.as_here(evidence.find_artifact(app, place, name))
    signal = evidence.record(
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
