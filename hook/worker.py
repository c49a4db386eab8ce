"""The detached process that does the hook's work after the agent has moved on."""

import os
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NoReturn

from core.files import locked
from core.home import Home
from hook import errorlog, relay, spool
from hook.capture.triage import triage_spool

SYNC_EVERY_SECONDS = 600


def main() -> NoReturn:
    path, *env_file = map(Path, sys.argv[1:])
    home = Home(path, env_file=next(iter(env_file), None))
    os.nice(10)
    try:
        work(home.create())
    except Exception as error:  # noqa: BLE001 - The hook never fails aloud.
        errorlog.log_error(home, "deliver", error)
    os._exit(0)  # Every file is closed, and a tidy exit would add a tenth to a coding turn.


def work(home: Home) -> None:
    errorlog.rotate(home)
    home.last_fired.touch()
    relay.collect_turns(home)
    triage_spool(home)
    spool.drain(home, lambda: _with_ledger(home, everything=False))
    if relay.collect(home) or _claim_sync(home):
        _with_ledger(home, everything=True)


def _with_ledger(home: Home, *, everything: bool) -> None:
    from core.app import App
    from core.upgrade.repairs import repair_once
    from hook.delivery import SyncReport, deliver, sync

    with closing(App.open(home)) as app:
        repair_once(app)
        if everything:
            sync(app)
        else:
            deliver(app, SyncReport())


def _claim_sync(home: Home) -> bool:
    with locked(home.lock_file("last-sync")):
        with suppress(FileNotFoundError, ValueError):
            if abs(time.time() - float(home.last_sync.read_text())) < SYNC_EVERY_SECONDS:
                return False
        home.last_sync.write_text(str(time.time()))
    return True
