"""`verify`, `capture` and `record`."""

import os

import click

from cli import child, shell
from cli.output import json_option, print_json, say, warn
from cli.views import evidence as view
from core.scoring import evidence
from core.scoring.context import agent_variable

_STATUSES = "; ".join(f"{source}: {', '.join(words)}" for source, words in evidence.VALUES.items())


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--skill", "skills", multiple=True, metavar="NAME", help="A skill or card to credit.")
@json_option
def verify(command: tuple[str, ...], skills: tuple[str, ...], as_json: bool) -> int:
    """Run a check, keep its receipt and exit with its code.

    The command runs without a shell. If it cannot start or is cancelled, the result is neutral.
    With --json, the command's own output goes to stderr.
    """
    app = shell.open_app()
    place = shell.here(app)
    credit = [evidence.find_artifact(app, place, name) for name in dict.fromkeys(skills)]
    run = evidence.start_run(app, place, command, shell.context(app), credit)
    run = evidence.finish_run(app, run, child.exit_code(command, keep_stdout_free=as_json), credit)
    names = [artifact.name for artifact in credit]
    if as_json:
        print_json(view.run_json(run, names))
    else:
        warn(view.verified(run, names))
    return run.exit_code


@click.command()
@click.argument("name")
@click.option("--run-id", default="latest", show_default=True, help="A run's id, or its start.")
@json_option
def capture(name: str, run_id: str, as_json: bool) -> None:
    """Credit a verified run to a skill or card, once."""
    app = shell.open_app()
    run, is_new = evidence.capture(app, shell.here(app), name, run_id)
    if as_json:
        print_json(view.run_json(run, [name]) | {"already_credited": not is_new})
    else:
        say(view.captured(run, name, is_new))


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
    artifact = evidence.find_artifact(app, shell.here(app), name)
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
        print_json(view.recorded_json(signal, artifact))
    else:
        say(view.recorded(signal, artifact))
