"""Brigade may answer a check from an earlier run. Both receipts are then the same evidence."""

import json
from contextlib import suppress
from pathlib import Path, PurePosixPath

_RUNS = ".brigade/work/verify-runs"
_RECEIPT = "receipt.json"


def originals(root: Path) -> dict[str, str]:
    """From each reused receipt's evidence ref to that of the run that did the work."""
    folders, sources = {}, {}
    for file in root.glob(f"{_RUNS}/*/{_RECEIPT}"):
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
            receipt = json.loads(file.read_bytes())
            folders[file.parent.name] = PurePosixPath(receipt["path"])
            if isinstance(source := receipt["reused_from"], str) and source.strip():
                sources[file.parent.name] = source.strip()
    found = {}
    for run in sources:
        first = _first_run(run, sources)
        # Brigade archives old receipts, and then names the original by where it used to be.
        folder = folders.get(first, folders[run].parent / first)
        found[str(folders[run] / _RECEIPT)] = str(folder / _RECEIPT)
    return found


def _first_run(run: str, sources: dict[str, str]) -> str:
    seen = set()
    while run in sources and sources[run] not in seen:
        run = sources[run]
        seen.add(run)
    return run
