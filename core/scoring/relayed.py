"""A verified run as it is carried out of an agent's sandbox, where the ledger cannot be opened."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from core.app import App
from core.errors import OutcomeError
from core.home import Home
from core.projects.identity import find_project
from core.scoring import checks
from core.scoring.checks import Run
from core.skills.publish import visit
from core.skills.scan import scan_folder


@dataclass(frozen=True, kw_only=True)
class RelayedRun:
    harness: str
    session: str
    folder: str
    skills: tuple[str, ...]
    texts: Mapping[str, tuple[str, ...]]  # By name, the fingerprints of all copies at the start.
    run: Run  # Without what only the ledger knows: its scope and fingerprints.


_RECEIPT = TypeAdapter(RelayedRun)


def texts_at(home: Home, folder: Path, wanted: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Read from the files alone. A plugin's skill, which has a colon in its name, is not found."""
    texts: dict[str, tuple[str, ...]] = {}
    for root in dict.fromkeys((find_project(folder, home.user).root, home.user)):
        found = scan_folder(root, lambda _: None, is_home=root == home.user, home=home)
        for name, sighting in found.items():
            copies = () if sighting.unranked else sighting.copies.values()
            texts[name] = (*texts.get(name, ()), *(copy.fingerprint for copy in copies))
    known = {name.casefold() for name in texts}
    for name in wanted:
        if name.casefold() not in known and ":" not in name:
            raise OutcomeError(f"There is no skill named {name[:80]!r}.")
    return texts


def to_json(receipt: RelayedRun) -> bytes:
    return json.dumps(_RECEIPT.dump_python(receipt), default=str).encode()


def store(app: App, data: bytes) -> None:
    """As `verify` would have, had it reached the ledger. Storing it again changes nothing."""
    receipt = _RECEIPT.validate_python(json.loads(data))
    place = visit(app, Path(receipt.folder))
    credit = [checks.find_artifact(app, place, name) for name in receipt.skills]
    fingerprints = {}
    for artifact in checks.creditable(app, place, credit):
        then = receipt.texts.get(artifact.name)
        is_edited = then and artifact.fingerprint not in then
        fingerprints[str(artifact.id)] = then[0] if then and is_edited else artifact.stamp
    run = replace(receipt.run, scope_id=place.checkout.scope_id, fingerprints=fingerprints)
    checks.keep_run(app, run, credit)
