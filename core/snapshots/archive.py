"""Copies of each skill text seen, so that an edit can be rolled back.

None holds the rows of a file such as sent.csv, only their hash.
"""

import base64
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.errors import OutcomeError
from core.files import write_atomically
from core.home import Home
from core.secrets import holds_secret
from core.snapshots.bundle import Bundle, File
from core.snapshots.data import Files, data_files
from core.snapshots.fingerprint import SKILL_FILE, short
from core.snapshots.ignore import is_secret_file
from core.snapshots.modes import Modes

_DAMAGE = (ValueError, KeyError, TypeError, AttributeError)


def keep(home: Home, bundle: Bundle) -> None:
    """Store the bundle on this machine. One that holds a secret is marked never to leave it."""
    fingerprint = bundle.fingerprint
    if not is_kept(home, fingerprint):
        shared, private = _files(home, fingerprint)
        text = bundle.withholding()
        write_atomically(private if _must_stay(text) else shared, pack(text))
    # Modes change under one fingerprint, so the latest are kept beside the bytes.
    remembered = _remembered_layout(home, fingerprint)
    if (layout := Modes.of(bundle).after(remembered)) != remembered:
        write_atomically(_layout_file(home, fingerprint), json.dumps(layout._asdict()).encode())


def is_kept(home: Home, fingerprint: str) -> bool:
    return _stored(home, fingerprint) is not None


def shareable(home: Home, fingerprint: str, earlier: Files) -> bytes | None:
    """Without the files that the skill has written to since an `earlier` text."""
    shared, _ = _files(home, fingerprint)
    with suppress(FileNotFoundError, OutcomeError):
        if not secret_files(snapshot := shared.read_bytes()):
            bundle = unpack(snapshot, fingerprint)
            data = data_files(bundle.contents, earlier)
            return pack(bundle.withholding(data & bundle.files.keys()))
    return None


def local(home: Home, fingerprint: str) -> bytes | None:
    file = _stored(home, fingerprint)
    return file.read_bytes() if file else None


def load(home: Home, fingerprint: str) -> Bundle | None:
    """This machine's snapshot, with the modes that the text was last seen to have."""
    if (snapshot := local(home, fingerprint)) is None:
        return None
    bundle, layout = unpack(snapshot, fingerprint), _remembered_layout(home, fingerprint)
    _, private = _files(home, fingerprint)
    return replace(layout.onto(bundle) if layout else bundle, is_private=private.exists())


def discard(home: Home, fingerprint: str) -> None:
    for file in (*_files(home, fingerprint), _layout_file(home, fingerprint)):
        file.unlink(missing_ok=True)


def secret_files(snapshot: bytes) -> list[str]:
    """Snapshots once took in a skill's whole folder."""
    try:
        return sorted(filter(is_secret_file, json.loads(snapshot)["files"]))
    except _DAMAGE:
        return []


def pack(bundle: Bundle) -> bytes:
    files = {
        path: {
            "data": base64.b64encode(file.data).decode(),
            "executable": file.executable,
            "withheld": file.withheld,
        }
        for path, file in bundle.files.items()
    }
    layout = Modes.of(bundle)._asdict()
    return json.dumps({"version": 1, "files": files, "layout": layout}).encode()


def unpack(snapshot: bytes, fingerprint: str) -> Bundle:
    """The snapshot may come from a shared database, so nothing in it is taken on trust."""
    refusal = f"The snapshot of text {short(fingerprint)} was refused"
    try:
        stored = json.loads(snapshot)
        files = {path: _unpacked(path, file) for path, file in stored["files"].items()}
        bundle = Bundle(files)
        if "layout" in stored:
            bundle = Modes.parse(stored["layout"]).onto(bundle)
        targets = [target for target in bundle.links.values() if target != "."]
        is_astray = any(map(_leaves_folder, (*files, *bundle.links, *targets)))
    except _DAMAGE as error:
        raise OutcomeError(f"{refusal}: it is damaged.") from error
    if is_astray:
        raise OutcomeError(f"{refusal}: a path in it leaves the skill's folder.")
    if bundle.fingerprint != fingerprint:
        raise OutcomeError(f"{refusal}: it does not match its fingerprint.")
    return bundle


def _unpacked(path: str, stored: Mapping[str, Any]) -> File:
    if stored.get("withheld") and path != SKILL_FILE:
        return File(b"", withheld=str(stored["withheld"]))
    return File(base64.b64decode(stored["data"]), bool(stored["executable"]))


def _leaves_folder(path: str) -> bool:
    return "\0" in path or bool({"", ".", ".."} & set(path.split("/")))


def _must_stay(bundle: Bundle) -> bool:
    texts = (file.data.decode(errors="replace") for file in bundle.files.values())
    return bundle.is_private or any(map(holds_secret, texts))


def _remembered_layout(home: Home, fingerprint: str) -> Modes | None:
    try:
        return Modes.parse(json.loads(_layout_file(home, fingerprint).read_bytes()))
    except (FileNotFoundError, *_DAMAGE):
        return None


def _stored(home: Home, fingerprint: str) -> Path | None:
    """An imported signal can name its text in any way, and then there is no snapshot."""
    files = _files(home, fingerprint) if fingerprint.isalnum() else ()
    return next((file for file in files if os.path.exists(file)), None)


def _layout_file(home: Home, fingerprint: str) -> Path:
    return _files(home, fingerprint)[0].with_suffix(".layout")


def _files(home: Home, fingerprint: str) -> tuple[Path, Path]:
    if not fingerprint.isalnum():
        raise OutcomeError("A snapshot's name must be a fingerprint.")
    return home.snapshots / f"{fingerprint}.json", home.snapshots / f"{fingerprint}.private.json"
