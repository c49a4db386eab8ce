"""The only part that an agent waits for: spool the payload, start a worker, exit 0.

It is run as `python -I -S foreground.py HARNESS HOME [ENV_FILE]`, so it can import nothing of ours.
"""

import os
import sys
import time

MAX_PAYLOAD_BYTES = 8 << 20
MAX_SPOOLED = 10_000
_START_WORKER = "import hook.worker; hook.worker.main()"


def main(harness: str, home: str, *env_file: str) -> None:
    fired_at = time.time_ns()
    os.umask(0o077)
    try:
        try:
            _spool(home, f"{fired_at}-{os.getpid()}.{harness}.turn", _read_payload())
        finally:
            _detach_worker(home, *env_file)  # Also when the spool is full: a worker empties it.
    except (OSError, ValueError) as error:
        _log(home, str(error))


def _read_payload() -> bytes:
    payload = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    if len(payload) > MAX_PAYLOAD_BYTES:
        while sys.stdin.buffer.read(1 << 20):  # A harness may fail on a pipe that closes early.
            pass
        raise ValueError(f"The hook's input is over {MAX_PAYLOAD_BYTES >> 20} MB. It was dropped.")
    return payload


def _spool(home: str, name: str, payload: bytes) -> None:
    os.makedirs(f"{home}/spool", exist_ok=True)
    if len(os.listdir(f"{home}/spool")) >= MAX_SPOOLED:
        raise ValueError(f"The spool holds {MAX_SPOOLED:,} turns. Run: outcome doctor")
    draft = f"{home}/spool/.{name}.part"
    with open(draft, "wb") as file:
        file.write(payload)
    os.rename(draft, f"{home}/spool/{name}")


def _detach_worker(*arguments: str) -> None:
    """The worker gets none of our pipes, as a harness waits until they are all closed."""
    os.chdir("/")
    os.posix_spawn(
        sys.executable,
        [sys.executable, "-I", "-c", _START_WORKER, *arguments],
        os.environ,
        file_actions=[(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 1, 2)],
        setpgroup=0,
    )


def _log(home: str, message: str) -> None:
    import json

    now = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime())
    with open(f"{home}/errors.jsonl", "a") as log:
        log.write(json.dumps({"ts": now, "stage": "spool", "error": message}) + "\n")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    finally:
        os._exit(0)  # Whatever happened, and without the time that a tidy exit takes.
