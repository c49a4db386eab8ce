"""Proving that the hook works on this machine, before an agent is made to depend on it."""

import json
import os
import site
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from core.errors import OutcomeError
from core.files import locked
from core.home import Home
from core.projects import registry
from core.projects.identity import project_at
from core.transcripts.jsonl import rows_backwards
from core.transcripts.steps import text_in
from hook import foreground, spool
from hook.installer import hook_command
from hook.reading import NO_TRANSCRIPT

_PHRASE = "dry turn"  # It makes the draft count, whatever the classifier would say.
_DRAFT = f"Hello,\n\nThis {_PHRASE} shows that a draft reaches the ledger.\n\nOutcome Review"
_PATIENCE_SECONDS = 120
_WITHOUT_PYTHONPATH = (
    " It runs without PYTHONPATH: install Outcome Review with pipx, uv or in a virtual environment."
)


def prove_hook(harness: str) -> None:
    """Send a draft through the very command that gets installed, into a ledger of its own."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Home(Path(scratch, "outcome"), user=Path(scratch)).create()
        (project := home.user / "project").mkdir()
        wishes = registry.Preferences(always=(_PHRASE,))
        registry.save_preferences(home, project_at(project), wishes)
        home.last_sync.write_text(str(time.time()))
        _run(foreground.worker_command(program="import hook.worker"), home)
        payload = {"session_id": "dry", "cwd": str(project), "last_assistant_message": _DRAFT}
        _run(["sh", "-c", hook_command(harness, home.path)], home, json.dumps(payload))
        _await_worker(home)
        if not _has_entry(home):
            raise _failure(_last_error(home) or "its draft did not reach the ledger")


def _run(command: list[str], home: Home, given: str = "") -> None:
    """With none of the user's settings or skills, and with the packages that a worker would see."""
    environment = {key: text for key, text in os.environ.items() if not key.startswith("OUTCOME_")}
    environment |= {"HOME": str(home.user), "PYTHONUSERBASE": site.getuserbase()}
    environment |= {"OUTCOME_TIMEZONE": "UTC"}
    done = subprocess.run(command, input=given, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise _failure(done.stderr.strip().rpartition("\n")[2])


def _await_worker(home: Home) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while spool.waiting(home, spool.TURN) or spool.waiting(home, spool.ENTRY):
        if time.monotonic() > deadline or _last_error(home, "deliver"):
            return
        time.sleep(0.05)
    with locked(home.lock_file("delivery")):  # The worker holds it until it has finished.
        return


def _has_entry(home: Home) -> bool:
    with suppress(sqlite3.Error), closing(sqlite3.connect(home.ledger)) as ledger:
        return ledger.execute("SELECT 1 FROM entries").fetchone() is not None
    return False


def _last_error(home: Home, stage: str | None = None) -> str | None:
    rows = rows_backwards(home.errors) if home.errors.exists() else ()
    errors = (text_in(row, "error") for row in rows if stage in (None, row.get("stage")))
    return next((error for error in errors if error != NO_TRANSCRIPT), None)


def _failure(cause: str) -> OutcomeError:
    advice = _WITHOUT_PYTHONPATH if "ModuleNotFoundError" in cause else ""
    return OutcomeError(
        f"The hook failed a dry turn, so it was not installed: {cause.rstrip('.')}.{advice}"
    )
