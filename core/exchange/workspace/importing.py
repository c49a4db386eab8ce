"""Importing `memory/outcome/`, whether Brigade wrote it or we did."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.decisions import journal
from core.decisions.model import IMPORTED, Action, Execution, Record
from core.errors import LedgerUnavailableError, OutcomeError
from core.exchange.report import ImportReport
from core.exchange.workspace import lineage, records, reused_runs
from core.exchange.workspace.chain import ChainedRow, Row, read_chain
from core.exchange.workspace.lineage import TextPlace
from core.scoring import signals
from core.scoring.model import Signal, unix_time
from core.skills import aliases, catalog, clock
from core.skills.model import Checkout, Kind
from core.skills.publish import visit
from core.text import clean

MAX_FILE_BYTES = 2 << 30
_BATCH = 3_000  # One transaction each, so that a tap never waits long for an import.
_BROKEN_CHAIN = "The chain breaks here: a merge, or a line lost or changed."
_NOT_A_ROW = "It is cut off, too long or not a JSON object."
_EDITED = "It fails its digest. To count it, add --trust-edited."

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
    job = _WorkspaceImport(
        app, root, visit(app, root).checkout, trust_edited, progress, ImportReport()
    )
    if Path(job.checkout.root) != root:
        job.report.remark(str(root), f"It is part of {job.checkout.root}, which gets its signals.")
    job.texts()
    job.signals()
    with app.ledger.write() as db:
        aliases.recognise_imported(db, job.checkout)
    job.decisions()
    job.promotions()
    if job.report.decisions:
        visit(app, root)  # Which copy is current depends on what is promoted.
    return job.report


@dataclass
class _WorkspaceImport:
    app: App
    root: Path
    checkout: Checkout
    trust_edited: bool
    progress: Callable[[int], object]
    report: ImportReport

    def texts(self) -> None:
        """A later row about a text says what became of it."""
        found: dict[Named, dict[str, TextPlace]] = defaultdict(dict)
        for line, row in self._sound_rows(records.TEXTS):
            with self._leaving_out(_place(records.TEXTS, line)):
                text = records.to_lineage(row)
                found[records.artifact_of(row)][text.fingerprint] = text
        with self.app.ledger.write() as db:
            for named, places in found.items():
                artifact = catalog.find_or_create(db, self.checkout.scope_id, *named)
                lineage.adopt(db, artifact.id, list(places.values()))

    def signals(self) -> None:
        incoming = self._read_signals()
        while batch := list(islice(incoming, _BATCH)):
            with self.app.ledger.write() as db:
                stored = len(signals.append(db, batch, self.app.now()))
            self.report.added += stored
            self.report.already_there += len(batch) - stored
            del batch  # Or two would be in memory at once.

    def decisions(self) -> None:
        for line, row in self._sound_rows(records.DECISIONS):
            with self._leaving_out(_place(records.DECISIONS, line)), self.app.ledger.write() as db:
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

    def _read_signals(self) -> Iterator[Signal]:
        keys, canonical, now = records.RowKeys(), self._canonical_refs(), self.app.now().timestamp()
        with self.app.ledger.read() as db:
            ids = {one.name: one.id for one in catalog.in_scopes(db, [self.checkout.scope_id])}
        for line, row in self._sound_rows(records.RECORDS):
            try:
                name, kind = records.artifact_of(row)
                key = keys.of(row, line.content)
                signal = records.to_signal(row, key, canonical, now, ids.get(name, 0))
            except OutcomeError as error:
                self.report.leave_out(_place(records.RECORDS, line), str(error))
                continue
            if name not in ids:
                with self.app.ledger.write() as db:
                    ids[name] = catalog.find_or_create(db, self.checkout.scope_id, name, kind).id
                signal = replace(signal, artifact_id=ids[name])
            yield signal

    def _sound_rows(self, name: str) -> Iterator[tuple[ChainedRow, Row]]:
        file = self.root / records.FOLDER / name
        for line in read_chain(file) if file.is_file() else ():
            self.progress(line.size)
            if line.breaks_chain:
                self.report.remark(_place(name, line), _BROKEN_CHAIN)
            if line.row is None:
                self.report.leave_out(_place(name, line), _NOT_A_ROW)
            elif line.edited and not self.trust_edited:
                self.report.leave_out(_place(name, line), _EDITED)
            else:
                yield line, line.row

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


def _place(file: str, line: ChainedRow) -> str:
    return f"{file} line {line.number}"
