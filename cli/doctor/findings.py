"""What a check can find. The words for each are in `cli.doctor.wording`."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Grade(StrEnum):
    OK = "ok"
    WARNING = "warning"  # Worth a look, and it may be meant.
    FAILED = "failed"  # Turns, digests or taps are not getting through.


class Seen(Enum):
    """The first word of a name is the check that finds it."""

    SETTINGS_READ = auto()
    SETTINGS_WRONG = auto()
    SETTINGS_UNKNOWN = auto()
    SETTINGS_EXPOSED = auto()
    SETTINGS_OPEN_WEBHOOK = auto()
    DATABASE_CURRENT = auto()
    DATABASE_AWAY = auto()
    DATABASE_NEWER = auto()
    DATABASE_UNUSABLE = auto()
    DATABASE_EXPOSED = auto()
    TOKEN_WORKS = auto()
    TOKEN_ELSEWHERE = auto()
    TOKEN_MISSING = auto()
    TOKEN_REFUSED = auto()
    TOKEN_UNCHECKED = auto()
    CHAT_FOUND = auto()
    CHAT_UNPAIRED = auto()
    CHAT_REFUSED = auto()
    CHAT_UNCHECKED = auto()
    CHAT_UNREACHED = auto()
    BOT_RUNNING = auto()
    BOT_ELSEWHERE = auto()
    BOT_DEAF = auto()
    BOT_STOPPED = auto()
    HOOK_INSTALLED = auto()
    HOOK_IN_PLUGIN = auto()
    HOOK_UNTRUSTED = auto()
    HOOK_MISSING = auto()
    HOOK_UNREADABLE = auto()
    HOOK_BROKEN = auto()
    HOOK_OTHER_HOME = auto()
    HOOK_OTHER_SETTINGS = auto()
    HOOK_DISABLED = auto()
    HOOK_UNSAVED_DATABASE = auto()
    HOOK_PROJECTS_DAMAGED = auto()
    HOOK_FIRED = auto()
    HOOK_NEVER_FIRED = auto()
    HOOK_QUIET = auto()
    HOOK_ERRORS = auto()
    SPOOL_FLOWING = auto()
    SPOOL_STUCK = auto()
    SPOOL_REJECTED = auto()
    SKILLS_ALIKE = auto()
    SKILLS_DIFFER = auto()
    SKILLS_UNREADABLE = auto()
    SKILLS_UNRANKED = auto()
    SNAPSHOTS_SECRET = auto()
    CLASSIFIER_INVALID = auto()
    LEDGER_SOUND = auto()
    LEDGER_DAMAGED = auto()
    LEDGER_MISCOUNTED = auto()


@dataclass(frozen=True)
class Finding:
    grade: Grade
    seen: Seen
    facts: Mapping[str, object]

    @property
    def check(self) -> str:
        return self.seen.name.partition("_")[0].lower()


def ok(seen: Seen, **facts: object) -> Finding:
    return Finding(Grade.OK, seen, facts)


def warning(seen: Seen, **facts: object) -> Finding:
    return Finding(Grade.WARNING, seen, facts)


def failed(seen: Seen, **facts: object) -> Finding:
    return Finding(Grade.FAILED, seen, facts)
