"""The agents that the hook runs in.

Each has a module here that describes it, as its `HARNESS`, and one in `core.transcripts` that reads
its transcripts.
"""

from importlib import import_module
from pathlib import Path

from core.errors import OutcomeError
from core.harnesses.model import Harness


def harness_keys() -> tuple[str, ...]:
    """What `--harness` takes. Nothing is imported for this, as a worker needs only its own."""
    return ("claude", "codex", "gemini")


def harness_named(key: str) -> Harness:
    if key not in harness_keys():
        raise OutcomeError(f"Unknown harness {key!r}. Use one of: {', '.join(harness_keys())}.")
    harness: Harness = import_module(f"{__name__}.{key}").HARNESS
    return harness


def all_harnesses() -> list[Harness]:
    return [harness_named(key) for key in harness_keys()]


def harnesses_in_use(user: Path) -> list[Harness]:
    """Those that have a folder of this user's, or else the first."""
    known = all_harnesses()
    return [harness for harness in known if harness.config_folder(user).is_dir()] or known[:1]
