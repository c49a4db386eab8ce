"""Running the user's command, and learning how it ended."""

import signal
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack

from cli.output import warn
from core.scoring.evidence import CANCEL_SIGNALS, CANNOT_EXECUTE, NOT_FOUND

_STDERR = 2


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
