"""Getting word out of an agent's sandbox: the result of `outcome verify`, or that a turn ended.

The command leaves a receipt in the temporary folder, which is never part of a project. Whatever
runs in the sandbox could write one there, so a receipt counts only if the transcript, which is out
of the sandbox's reach, shows the model calling `verify` for those skills earlier in that turn.
Likewise a hook inside a sandbox only names its session, and the transcript gives the turn.
"""

import json
import os
import re
import stat
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from core.errors import OutcomeError
from core.files import locked, write_atomically
from core.harnesses import all_harnesses, harness_keys, harness_named
from core.home import Home
from core.transcripts.jsonl import open_regular, parse_object
from core.transcripts.steps import ModelCall, text_in
from hook.errorlog import log_error
from hook.foreground import tray_name

RUN = ".run"  # The suffix of a receipt, also in the spool.
_MAX_BYTES = 1 << 20
_PATIENCE_SECONDS = 60  # For the transcript to catch up with a receipt.
_REFUSED = "A sandboxed check was not recorded: the agent did not call `outcome verify` itself."

_Claim = tuple[ModelCall, str]  # A call bears out one receipt for a skill, for each `verify` in it.


def sandboxed_session(environ: Mapping[str, str]) -> tuple[str, str] | None:
    """The harness and session of this shell, if it is of a harness that has a sandbox."""
    for harness in all_harnesses():
        if harness.sandbox and (session := environ.get(harness.sandbox.session_variable)):
            return harness.key, session
    return None


def open_tray(home: Home, project: Path) -> Path:
    """A folder for receipts that the sandbox lets us write to."""
    for tray in _trays(home):
        with suppress(OSError):
            if not tray.resolve().is_relative_to(project):
                tray.mkdir(mode=0o700, exist_ok=True)
                if _is_private(tray) and os.access(tray, os.W_OK):
                    return tray
    raise OutcomeError(
        "The agent's sandbox allows no writing to the ledger or to a temporary folder, so the"
        " check was not run. Run it without `outcome verify`, or outside the sandbox."
    )


def collect_turns(home: Home) -> None:
    """Spool the turns of which a sandboxed hook has left word."""
    for tray in filter(_is_private, _trays(home)):
        for file in tray.glob("[!.]*.turn"):
            with suppress(OSError), open_regular(file) as opened:
                word = parse_object(opened.read(_MAX_BYTES)) or {}
                if payload := _payload_for(file.name, text_in(word, "session_id")):
                    payload["cwd"] = text_in(word, "cwd")
                    write_atomically(home.spool / file.name, json.dumps(payload).encode())
                    home.last_fired.touch()
                file.unlink()


def _payload_for(name: str, session: str) -> dict[str, str] | None:
    named = re.fullmatch(rf"\d{{19}}-\d+\.({'|'.join(harness_keys())})\.turn", name)
    harness = named and harness_named(named[1])
    transcript = harness and harness.sandboxed_folder and harness.find_transcript(session)
    return {"session_id": session, "transcript_path": str(transcript)} if transcript else None


def collect(home: Home) -> bool:
    """Move the receipts that a transcript bears out into the spool. True if there were any."""
    if not any(_receipts(home)):
        return False
    used: Counter[_Claim] = Counter()
    with locked(home.lock_file("relay")):
        # Newest first: the real receipt is written after anything that the checked command wrote.
        for written_at, file in sorted(_receipts(home), reverse=True):
            with suppress(OSError):
                _collect(home, file, written_at, used)
    return bool(used)


def _collect(home: Home, file: Path, written_at: float, used: Counter[_Claim]) -> None:
    with open_regular(file) as opened:
        data = opened.read(_MAX_BYTES)
    calls, skills = _calls_for(data, written_at)
    if not calls and time.time() - written_at < _PATIENCE_SECONDS:
        return
    for key, text in calls:
        claims = [((key, text), skill) for skill in skills or [""]]
        if all(used[claim] < text.count("verify") for claim in claims):
            write_atomically(home.spool / file.name, data)
            used.update(claims)
            break
    else:
        log_error(home, "verify", _REFUSED)
    file.unlink()


def _calls_for(receipt: bytes, written_at: float) -> tuple[list[ModelCall], list[str]]:
    """The model's calls that can have left this receipt, and the skills that it credits."""
    match parse_object(receipt):
        case {"harness": str(key), "session": str(session), "skills": list(skills)} if (
            key in harness_keys()
        ):
            harness, names = harness_named(key), [str(skill) for skill in skills]
        case _:
            return [], []
    transcript = harness.find_transcript(session)
    if not transcript or not harness.sandbox:
        return [], []
    calls = harness.sandbox.calls_before(transcript, written_at + 0.1)  # Two clocks, both coarse.
    return [(call, text) for call, text in calls if _verifies(text, names)], names


def _verifies(text: str, skills: list[str]) -> bool:
    named = (rf"(?<![\w-]){re.escape(skill)}(?![\w-])" for skill in skills)
    return all(re.search(pattern, text) for pattern in (r"outcome\S* +verify\b", *named))


def _receipts(home: Home) -> Iterator[tuple[float, Path]]:
    """Each with its change time, which unlike its modification time cannot be set."""
    for tray in filter(_is_private, _trays(home)):
        for file in tray.glob(f"[!.]*{RUN}"):
            with suppress(FileNotFoundError):
                yield file.lstat().st_ctime, file


def _trays(home: Home) -> list[Path]:
    name = tray_name(str(home.path))
    roots = dict.fromkeys((os.environ.get("TMPDIR", ""), "/tmp"))
    return [Path(root, name) for root in roots if os.path.isabs(root)]


def _is_private(folder: Path) -> bool:
    try:
        found = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o77
