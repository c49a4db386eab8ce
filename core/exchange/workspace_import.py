"""Importing `memory/outcome/`, whether Brigade wrote it or we did."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.artifacts import catalog, clock, restating
from core.artifacts.model import Checkout, Kind
from core.artifacts.publish import visit
from core.errors import LedgerUnavailableError, OutcomeError
from core.exchange import records, reused_runs
from core.exchange.chain import Line, Row, read_chain
from core.exchange.report import ImportReport
from core.ratchet import journal
from core.ratchet.model import IMPORTED, Action, Execution, Record
from core.scoring import signals
from core.scoring.model import Signal, unix_time
from core.text import clean

MAX_FILE_BYTES = 2 << 30
_BATCH = 2_000  # One transaction each, so that a tap never waits long for an import.

Named = tuple[str, Kind]


def find_workspace(path: Path) -> Path | None:
    """The workspace meant by its root, its `memory/outcome` folder or the records file in that."""
    path = path.resolve()
    folder = path.parent if path.name == records.RECORDS else path
    if folder.parts[-2:] == records.FOLDER.parts:
        return folder.parent.parent
    return path if (path / records.FOLDER).is_dir() else None


def records_size(root: Path) -> int:
    file = root / records.FOLDER / records.RECORDS
    return file.stat().st_size if file.exists() else 0


def import_workspace(
    app: App, root: Path, *, trust_edited: bool = False, progress: Callable[[int], object] = int
) -> ImportReport:
    """`progress` is told the bytes of the records file as they are read."""
    if records_size(root) > MAX_FILE_BYTES:
        raise OutcomeError(f"{records.RECORDS} is over the limit of {MAX_FILE_BYTES >> 30} GB.")
    job = _Import(app, root, visit(app, root).checkout, trust_edited, progress, ImportReport())
    if Path(job.checkout.root) != root:
        job.report.remark(str(root), f"It is part of {job.checkout.root}, which gets its signals.")
    job.signals()
    with app.ledger.write() as db:
        restating.recognise_imported(db, job.checkout)
    job.decisions()
    job.promotions()
    visit(app, root)  # Which copy is current depends on what is promoted.
    return job.report


@dataclass
class _Import:
    app: App
    root: Path
    checkout: Checkout
    trust_edited: bool
    progress: Callable[[int], object]
    report: ImportReport

    def signals(self) -> None:
        incoming = self._read_signals()
        ids: dict[str, int] = {}
        while batch := list(islice(incoming, _BATCH)):
            with self.app.ledger.write() as db:
                for (name, kind), _ in batch:
                    if name not in ids:
                        ids[name] = catalog.find_or_create(
                            db, self.checkout.scope_id, name, kind
                        ).id
                offered = [replace(signal, artifact_id=ids[name]) for (name, _), signal in batch]
                stored = len(signals.append(db, offered, self.app.now()))
            self.report.added += stored
            self.report.already_there += len(batch) - stored

    def decisions(self) -> None:
        for where, row in self._sound_rows(records.DECISIONS):
            with self._leaving_out(where), self.app.ledger.write() as db:
                name, kind = records.artifact_of(row)
                artifact = catalog.find_or_create(db, self.checkout.scope_id, name, kind)
                self._add(db, records.to_decision(row, artifact.id, self.checkout.id))

    def promotions(self) -> None:
        """Brigade's status names no text, so it is taken to mean the present one."""
        for name, status in self._side_file("status.json", "artifacts").items():
            if not isinstance(status, dict) or status.get("status") != "promoted":
                continue
            with self._leaving_out("status.json"), self.app.ledger.write() as db:
                name, kind = records.artifact_of({"artifact_id": name})
                artifact = catalog.find_or_create(db, self.checkout.scope_id, name, kind)
                since = unix_time(str(status.get("last_action_ts")))
                if since is None:
                    raise OutcomeError(f"{name} has no readable last_action_ts.")
                if artifact.fingerprint:
                    self._add(db, self._promotion(artifact.id, artifact.fingerprint, since))

    def _promotion(self, artifact_id: int, fingerprint: str, since: float) -> Record:
        at = min(since, self.app.now().timestamp())
        return Record(
            artifact_id=artifact_id,
            key=f"brigade:{clock.microseconds(since)}",
            batch=IMPORTED,
            action=Action.INSTALL,
            reason="promoted by Brigade",
            fingerprint=fingerprint,
            at=datetime.fromtimestamp(max(at, 0), UTC),
            written=clock.microseconds(at),
            decided_by="import",
            checkout_id=self.checkout.id,
            execution=Execution.APPLIED,
        )

    def _add(self, db: sa.Connection, record: Record) -> None:
        if all(old.key != record.key for old in journal.of_artifacts(db, [record.artifact_id])):
            journal.add(db, record)
            clock.catch_up(db, {record.artifact_id: record.written})
            self.report.decisions += 1

    def _read_signals(self) -> Iterator[tuple[Named, Signal]]:
        keys, canonical, now = records.RowKeys(), self._canonical_refs(), self.app.now().timestamp()
        for where, row in self._sound_rows(records.RECORDS):
            with self._leaving_out(where):
                yield records.artifact_of(row), records.to_signal(row, keys.of(row), canonical, now)

    def _sound_rows(self, name: str) -> Iterator[tuple[str, Row]]:
        file = self.root / records.FOLDER / name
        for line in read_chain(file) if file.is_file() else ():
            self.progress(line.size)
            where = f"{name} line {line.number}"
            if (row := self._vetted(line, where)) is not None:
                yield where, row

    def _vetted(self, line: Line, where: str) -> Row | None:
        if line.breaks_chain:
            self.report.remark(where, "The chain breaks here: a merge, or a line lost or changed.")
        if line.row is None:
            self.report.leave_out(where, "It is cut off, too long or not a JSON object.")
        elif line.edited and not self.trust_edited:
            self.report.leave_out(where, "It fails its digest. To count it, add --trust-edited.")
            return None
        return line.row

    @contextmanager
    def _leaving_out(self, where: str) -> Iterator[None]:
        try:
            yield
        except LedgerUnavailableError:
            raise
        except OutcomeError as error:
            self.report.leave_out(where, str(error))

    def _canonical_refs(self) -> dict[str, str]:
        """A run that Brigade reused is the same evidence as the run that it came from."""
        listed = self._side_file("evidence-canonical.json", "refs")
        return reused_runs.originals(self.root) | {
            ref: clean(str(to)) for ref, to in listed.items()
        }

    def _side_file(self, name: str, section: str) -> dict[str, Any]:
        file = self.root / records.FOLDER / name
        try:
            return dict(json.loads(file.read_bytes())[section]) if file.is_file() else {}
        except (ValueError, KeyError, TypeError, RecursionError):
            self.report.leave_out(name, f"It is not JSON with an object named {section}.")
            return {}
