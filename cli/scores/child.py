"""Running the user's command, and learning how it ended."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from cli.output import warn
from core.scoring.evidence import CANCEL_SIGNALS, CANNOT_EXECUTE, NOT_FOUND

_STDERR = 2


def exit_code(command: Sequence[str], *, keep_stdout_free: bool = False) -> int:
    """The code that a shell would report. A cancel is one whatever the command makes of it."""
    output = _STDERR if keep_stdout_free else None
    try:
        child = subprocess.Popen(command, env=_environment(), stdout=output)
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


def _environment() -> dict[bytes, bytes]:
    """As we were given it. In the C locale, Python changes LC_CTYPE as it starts."""
    environment = dict(os.environb)
    with suppress(OSError):  # Only Linux keeps the original.
        given = Path("/proc/self/environ").read_bytes().split(b"\0")
        environment.pop(b"LC_CTYPE", None)
        variables = (one.partition(b"=") for one in given)
        environment |= {name: value for name, _, value in variables if name == b"LC_CTYPE"}
    return environment
