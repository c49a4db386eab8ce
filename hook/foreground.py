"""The only part that an agent waits for: spool the payload, start a worker, exit 0.

It is run as `python -I -S foreground.py HARNESS HOME [ENV_FILE]`, so it can import nothing of ours.
"""

import errno
import os
import sys
import time

MAX_PAYLOAD_BYTES = 8 << 20
MAX_SPOOLED = 10_000
_INHERITED_FILES = 256
# Searching modules for cycles as they load is a fifth of storing a draft, so that is put off first.
_WORKER = "import gc; gc.set_threshold(200_000, 0, 0); import hook.worker; hook.worker.main()"


def main(harness: str, home: str, *env_file: str) -> None:
    fired_at = time.time_ns()
    os.umask(0o077)
    try:
        try:
            spool(home, harness, _read_payload(), fired_at)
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


def spool(home: str, harness: str, payload: bytes, fired_at_ns: int) -> None:
    try:
        _write_turn(f"{home}/spool", harness, payload, fired_at_ns)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        _leave_word(home, harness, payload, fired_at_ns)


def _write_turn(folder: str, harness: str, payload: bytes, fired_at_ns: int) -> None:
    os.makedirs(folder, exist_ok=True)
    if len(os.listdir(folder)) >= MAX_SPOOLED:
        raise ValueError("The spool is full, so a turn was dropped. Run: outcome doctor")
    name = f"{fired_at_ns}-{os.getpid()}.{harness}.turn"
    draft = f"{folder}/.{name}.part"
    try:
        with open(draft, "wb") as file:
            file.write(payload)
    except OSError:
        if os.path.exists(draft):  # Half a payload is of no use, and it has not been masked.
            os.unlink(draft)
        raise
    os.rename(draft, f"{folder}/{name}")


def tray_name(home: str) -> str:
    """Of the temporary folder through which a sandbox is heard. See `hook.relay`."""
    from zlib import crc32

    return f"outcome-review-{crc32(os.fsencode(home)):08x}"


def _leave_word(home: str, harness: str, payload: bytes, fired_at_ns: int) -> None:
    """From a sandbox: only that the session stopped. Its transcript has the rest."""
    import json

    fields = json.loads(payload)
    tray = f"{os.environ.get('TMPDIR') or '/tmp'}/{tray_name(home)}"
    word = {name: fields.get(name) for name in ("session_id", "cwd")}
    _write_turn(tray, harness, json.dumps(word).encode(), fired_at_ns)


def worker_command(*arguments: str, program: str = _WORKER) -> list[str]:
    """As `-I`, but with the user's own packages, among which `pip install --user` puts ours."""
    return [sys.executable, "-E", "-P", "-c", program, *arguments]


def _detach_worker(*arguments: str) -> None:
    """A harness waits until its pipes are all closed, and may then kill the hook's group."""
    os.chdir("/")
    os.closerange(3, _INHERITED_FILES)
    command = worker_command(*arguments)
    silence = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 1, 2)]
    try:
        os.posix_spawn(sys.executable, command, os.environ, file_actions=silence, setsid=True)
    except NotImplementedError:  # A Python built for old C libraries cannot ask for a session.
        os.posix_spawn(sys.executable, command, os.environ, file_actions=silence, setpgroup=0)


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
