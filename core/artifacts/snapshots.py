"""Copies of each skill text seen, so that an edit can be rolled back."""

import base64
import json
from pathlib import Path

from core.artifacts.bundle import Bundle, File
from core.artifacts.fingerprint import short
from core.errors import OutcomeError
from core.files import write_atomically
from core.home import Home
from core.secrets import holds_secret


def keep(home: Home, bundle: Bundle) -> None:
    """Store the bundle on this machine. One that holds a secret is marked never to leave it."""
    fingerprint = bundle.revision.fingerprint
    if is_kept(home, fingerprint):
        return
    shared, private = _files(home, fingerprint)
    secret = any(holds_secret(file.data.decode(errors="replace")) for file in bundle.files.values())
    write_atomically(private if secret else shared, pack(bundle))


def is_kept(home: Home, fingerprint: str) -> bool:
    return any(file.exists() for file in _files(home, fingerprint))


def shareable(home: Home, fingerprint: str) -> bytes | None:
    shared, _ = _files(home, fingerprint)
    return shared.read_bytes() if shared.exists() else None


def local(home: Home, fingerprint: str) -> bytes | None:
    return next((file.read_bytes() for file in _files(home, fingerprint) if file.exists()), None)


def pack(bundle: Bundle) -> bytes:
    files = {
        path: {"data": base64.b64encode(file.data).decode(), "executable": file.executable}
        for path, file in bundle.files.items()
    }
    return json.dumps({"version": 1, "files": files}).encode()


def unpack(snapshot: bytes, fingerprint: str) -> Bundle:
    """The snapshot may come from a shared database, so nothing in it is taken on trust."""
    refusal = f"The snapshot of text {short(fingerprint)} was refused"
    try:
        files = {
            path: File(base64.b64decode(file["data"]), bool(file["executable"]))
            for path, file in json.loads(snapshot)["files"].items()
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise OutcomeError(f"{refusal}: it is damaged.") from error
    if any("\0" in path or {"", ".", ".."} & set(path.split("/")) for path in files):
        raise OutcomeError(f"{refusal}: a path in it leaves the skill's folder.")
    bundle = Bundle(files)
    if bundle.revision.fingerprint != fingerprint:
        raise OutcomeError(f"{refusal}: it does not match its fingerprint.")
    return bundle


def _files(home: Home, fingerprint: str) -> tuple[Path, Path]:
    if not fingerprint.isalnum():
        raise OutcomeError("A snapshot's name must be a fingerprint.")
    return home.snapshots / f"{fingerprint}.json", home.snapshots / f"{fingerprint}.private.json"
