"""Killing a process at a chosen step, with no chance to clean up."""

import multiprocessing
import os
import sys

_KILLED = 9
_CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.symlink", "os.chmod"}


def killed_at(step, work, *apps):
    """Run `work` in a fork that dies before its nth change to the disk. False if it got through."""
    for app in apps:
        app.ledger.engine.dispose()  # A connection must not cross a fork.
    child = multiprocessing.get_context("fork").Process(target=_run, args=(step, work))
    child.start()
    child.join()
    assert child.exitcode in {0, _KILLED}
    return child.exitcode == _KILLED


def _run(steps_left, work):
    def count_down(event, _):
        nonlocal steps_left
        if event in _CHANGES:
            steps_left -= 1
            if steps_left < 0:
                os._exit(_KILLED)

    sys.addaudithook(count_down)
    work()
