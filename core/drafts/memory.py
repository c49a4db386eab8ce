"""What this machine remembers of an agent's session, so that a turn is read without the ledger.

A session has a file only once it has a draft, or work that leads to one. The only words in it are
those of drafts and their requests, masked.
"""

import json
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zlib import adler32, crc32

from core.drafts.model import MAX_DRAFTS, DraftId, Earlier, Message, Place
from core.files import locked, write_atomically
from core.home import Home
from core.surfaces import Surface

KEPT_DAYS = 30  # After the session's last draft.
MAX_MESSAGES = 2 * MAX_DRAFTS
_MAX_TURNS = 200
_IDLE_TURNS = 2  # After these, a bare "shorter" is no longer about the last draft.


class Prelude(NamedTuple):
    """Work that has begun and has no draft yet."""

    asked: str  # A checksum of the prompt that began it. Its words stay in the transcript.
    surfaces: tuple[Surface, ...]  # What it is expected to give. Empty if that is not known.
    credits: str  # As `hook.capture.credit` packs them.
    turns: int = 1


class Memory(NamedTuple):
    messages: tuple[Earlier, ...] = ()  # The latest is last.
    turns: tuple[tuple[str, int], ...] = ()  # Each turn that had drafts, and how many.
    prelude: Prelude | None = None
    idle: int = 0  # Turns since the last draft.
    is_studying: bool = False  # The last turn ran `improve-skill`.
    offer: str = ""  # The question that ended the last turn, if a draft was at hand.

    def drafts_of(self, turn: str) -> int:
        return dict(self.turns).get(turn, 0)

    def with_drafts(
        self, turn: str, count: int, messages: list[Earlier], gone: set[DraftId]
    ) -> "Memory":
        """`gone` are the earlier drafts that `messages` replace."""
        is_resumed = bool(self.drafts_of(turn))
        older = [m._replace(is_recent=m.is_recent and is_resumed) for m in self.messages]
        kept = [message for message in older if message.id not in gone] + messages
        turns = dict(self.turns) | {turn: self.drafts_of(turn) + count}
        return Memory(tuple(kept[-MAX_MESSAGES:]), tuple(turns.items())[-_MAX_TURNS:])

    def without_turns(self, abandoned: Collection[str]) -> "Memory":
        """After a rewind, the agent no longer knows what it began or loaded in them."""
        return Memory(tuple(m for m in self.messages if m.begun_in not in abandoned), self.turns)

    def without_drafts(self, prelude: Prelude | None, *, changed_code: bool = False) -> "Memory":
        idle = _IDLE_TURNS if changed_code else self.idle + (prelude is None)
        if not self.messages or idle < _IDLE_TURNS:
            return Memory(self.messages, self.turns, prelude, idle if self.messages else 0)
        messages = tuple(message._replace(is_recent=False) for message in self.messages)
        return Memory(messages, self.turns, prelude, _IDLE_TURNS)


def recall(home: Home, harness: str, session_id: str) -> Memory:
    """A damaged file costs a spare card at most, so it counts as none."""
    owner, memory = _read(_file(home, harness, session_id))
    return memory if owner == session_id else Memory()


def remember(home: Home, harness: str, session_id: str, memory: Memory) -> None:
    _write(_file(home, harness, session_id), session_id, memory)


def remembered(home: Home) -> Iterator[Earlier]:
    """The messages of every session."""
    for file in home.sessions.glob("*.json"):
        yield from _read(file)[1].messages


def erase(home: Home, drafts: Collection[tuple[str, int]]) -> None:
    """Forget these messages. Others of their session lose their request, which may name them."""
    with locked(home.lock_file("triage")):
        for file in home.sessions.glob("*.json"):
            session_id, memory = _read(file)
            kept = [one._replace(request="") for one in memory.messages if one.id not in drafts]
            if len(kept) < len(memory.messages):
                _write(file, session_id, Memory(tuple(kept), memory.turns))


def forget_old(home: Home) -> None:
    for file in home.sessions.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - file.stat().st_mtime > KEPT_DAYS * 86_400:
                file.unlink()


def _file(home: Home, harness: str, session_id: str) -> Path:
    """The id comes from outside, so it is no part of the name. `hashlib` is slow to load."""
    name = session_id.encode(errors="replace")
    return home.sessions / f"{harness}-{crc32(name):08x}{adler32(name):08x}.json"


def _read(file: Path) -> tuple[str, Memory]:
    try:
        stored = json.loads(file.read_bytes())
        return stored["session"], _parsed(stored["memory"])
    except FileNotFoundError:
        return "", Memory()
    except (ValueError, TypeError, LookupError):
        file.unlink(missing_ok=True)
        return "", Memory()


def _write(file: Path, session_id: str, memory: Memory) -> None:
    if memory == Memory():
        file.unlink(missing_ok=True)
    else:
        write_atomically(file, json.dumps({"session": session_id, "memory": memory}).encode())


def _parsed(stored: Any) -> Memory:
    """JSON has made lists of the tuples, and strings of the enums."""
    memory = Memory(*stored)
    prelude = memory.prelude and Prelude(*memory.prelude)
    return memory._replace(
        messages=tuple(_earlier(Earlier(*one)) for one in memory.messages),
        turns=tuple((turn, count) for turn, count in memory.turns),
        prelude=prelude and prelude._replace(surfaces=tuple(map(Surface, prelude.surfaces))),
    )


def _earlier(stored: Earlier) -> Earlier:
    message = Message(*stored.message)
    return stored._replace(
        id=DraftId(*stored.id),
        message=message._replace(place=Place(message.place)),
        surface=Surface(stored.surface),
    )
