"""`diff`, `revert`, `minor`, `reconcile`, `fork` and `undo`."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import click

from cli import shell
from cli.edits import decisions, versions
from cli.output import json_option, print_json, say, warn
from core.app import App
from core.decisions import reconcile as deciding
from core.decisions.execution import carry_out
from core.decisions.model import Execution
from core.decisions.reconcile import Plan, Query, Receipt
from core.errors import OutcomeError
from core.scoring.checks import find_artifact
from core.skills.publish import publish_known
from core.text import counted
from core.thresholds import check_confidence
from core.versions import caveats, diffs, queries
from core.versions import minor as minor_edits
from core.versions.caveats import Caveats

_POSITIVE = click.IntRange(1, 10**9)

_apply_option = click.option("--apply", is_flag=True, help="Carry the decisions out.")
_all_option = click.option("--all", "everywhere", is_flag=True, help="Every project.")
_redo_option = click.option("--redo", is_flag=True, help="Propose again what you have undone.")


@click.command()
@_apply_option
@_all_option
@_redo_option
@json_option
def reconcile(apply: bool, everywhere: bool, redo: bool, as_json: bool) -> None:
    """Promote what has helped and roll back what has hurt.

    Without --apply it only shows what it would do. It is safe to run from cron.
    """
    app = shell.open_app()
    query = Query(_scopes(app, everywhere), redo=redo)
    plan, receipts = _decide(app, query, apply)
    notes = _caveats(app, plan)
    if as_json:
        print_json(decisions.plan_json(plan, receipts, notes))
    else:
        say(*decisions.plan_lines(plan, receipts, notes))
    _fail_if_refused(receipts or ())


@click.command()
@click.option("--install-min-helped", type=_POSITIVE, metavar="N", help="Good results to promote.")
@click.option("--install-margin", type=_POSITIVE, metavar="N", help="Their lead over bad ones.")
@click.option("--revert-min-hurt", type=_POSITIVE, metavar="N", help="Failures to roll back.")
@click.option("--cooldown-seconds", type=click.IntRange(0, 10**9), help="Between two installs.")
@click.option(
    "--confidence", type=check_confidence, metavar="P", help="The chance that makes a verdict."
)
@_apply_option
@_all_option
@_redo_option
@json_option
def fork(apply: bool, everywhere: bool, redo: bool, as_json: bool, **given: object) -> None:
    """Show what other thresholds would decide, or apply it.

    Your settings stay as they are. What is applied is undone like a reconcile.
    """
    app = shell.open_app()
    changed = {name: value for name, value in given.items() if value is not None}
    limits = app.settings.model_copy(update=changed).thresholds
    query = Query(_scopes(app, everywhere), redo=redo)
    usual = deciding.preview(app, query)
    plan, receipts = _decide(app, replace(query, thresholds=limits), apply)
    notes = _caveats(app, plan)
    if as_json:
        print_json({"config": asdict(limits), **decisions.plan_json(plan, receipts, notes)})
    else:
        say(*decisions.differences(plan, usual), *decisions.plan_lines(plan, receipts, notes))
    _fail_if_refused(receipts or ())


@click.command()
@click.argument("name")
@json_option
def undo(name: str, as_json: bool) -> None:
    """Take back a skill's last promotion, rollback or revert.

    Repeat it to go further back.
    """
    app = shell.open_app()
    artifact = find_artifact(app, shell.here(app), name)
    _finish_earlier_work(app)
    [receipt] = deciding.undo(app, shell.user(), artifact.id)
    _report(receipt, as_json=as_json)


def _report(receipt: Receipt, *, as_json: bool) -> None:
    if as_json:
        print_json({"decisions": [decisions.receipt_json(receipt)]})
    else:
        say(*decisions.receipt(receipt, receipt.artifact.name))
    _fail_if_refused([receipt])


def _scopes(app: App, everywhere: bool) -> list[int] | None:
    """Files are judged as they are now, so they are published first."""
    if everywhere:
        publish_known(app)
        return None
    return shell.here(app).scope_ids


def _decide(app: App, query: Query, apply: bool) -> tuple[Plan, list[Receipt] | None]:
    if not apply:
        return deciding.preview(app, query), None
    _finish_earlier_work(app)
    return deciding.apply(app, query, shell.user())


def _caveats(app: App, plan: Plan) -> dict[int, Caveats]:
    return caveats.of(app, {status.artifact.id: status.lineage for status in plan.statuses})


def _finish_earlier_work(app: App) -> None:
    """What was approved in the chat, or cut off by a crash."""
    if finished := carry_out(app):
        warn(f"Dealt with {counted(finished, 'decision')} approved earlier. See `outcome explain`.")


def _fail_if_refused(receipts: Sequence[Receipt]) -> None:
    refused = [r for r in receipts if r.record.execution is Execution.REFUSED]
    if refused:
        raise OutcomeError(" ".join(f"{r.artifact.name}: {r.record.detail}" for r in refused))


@click.command()
@click.argument("name")
@click.argument("old", metavar="[A", required=False)
@click.argument("new", metavar="[B]]", required=False)
@click.option("--full", is_flag=True, help="The whole diff, however long.")
@json_option
def diff(name: str, old: str | None, new: str | None, full: bool, as_json: bool) -> None:
    """Show what changed between two versions of a skill.

    A and B are version numbers. By default: the version before, and the current one.
    """
    app = shell.open_app()
    found = diffs.diff(app, find_artifact(app, shell.here(app), name).id, old, new)
    if as_json:
        print_json(versions.diff_json(found))
    else:
        say(*versions.diff_lines(found, full=full))


@click.command()
@click.argument("name")
@click.argument("version")
@json_option
def revert(name: str, version: str, as_json: bool) -> None:
    """Go back to any version of a skill.

    What it replaces is kept, and `outcome undo` brings that back.
    """
    app = shell.open_app()
    artifact = find_artifact(app, shell.here(app), name)
    _finish_earlier_work(app)
    query = Query(
        artifact_id=artifact.id, restore=queries.of(app, artifact.id).numbered(version).id
    )
    plan, receipts = deciding.apply(app, query, shell.user())
    if not receipts:
        raise OutcomeError(f"{artifact.name} stays as it is: {plan.holds[0].decision.reason}.")
    _report(receipts[0], as_json=as_json)


@click.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Make it a version of its own again.")
@json_option
def minor(name: str, undo: bool, as_json: bool) -> None:
    """Mark a skill's last edit as minor, so that its record carries over."""
    app = shell.open_app()
    artifact = find_artifact(app, shell.here(app), name)
    marked = minor_edits.mark_latest(app, artifact, minor=not undo)
    if as_json:
        print_json(versions.marked_json(marked))
    else:
        say(*versions.marked_lines(marked))
