"""Writing a project's signals and decisions to `memory/outcome/`, for git and for Brigade."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.decisions import journal
from core.decisions.cases import judge
from core.decisions.model import Execution
from core.errors import OutcomeError
from core.exchange.workspace import chain, lineage, markdown, records
from core.exchange.workspace.chain import Row
from core.files import locked, real_path, write_atomically
from core.projects import registry
from core.scoring import signals
from core.skills import catalog
from core.skills.model import Artifact, Checkout
from core.store import tables

_PAGE = 2_000


@dataclass(frozen=True)
class ExportReport:
    folder: Path
    signals: int
    decisions: int
    damaged_lines: int  # Already in the files. They stay, and Brigade will not append after them.


@dataclass
class _Contents:
    present: set[tuple[object, str]]
    tip: str | None = None
    damaged: int = 0


def export(app: App, checkout: Checkout) -> ExportReport:
    """Append what the files lack. From now on `sync` keeps them current."""
    root = Path(checkout.root)
    folder = _folder(root)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / records.LOCK):  # The lock that Brigade takes too.
        ledger_mark = _ledger_mark(app)
        with app.ledger.read() as db:
            artifacts = {a.id: a for a in catalog.in_scopes(db, [checkout.scope_id])}
        log = _contents(folder / records.RECORDS, records.RowKeys().of)
        acts = _contents(folder / records.DECISIONS, lambda row: str(row.get("key")))
        report = ExportReport(
            folder,
            chain.append(folder / records.RECORDS, _new_signals(app, artifacts, log), log.tip),
            chain.append(
                folder / records.DECISIONS, _new_decisions(app, artifacts, acts), acts.tip
            ),
            log.damaged + acts.damaged,
        )
        _append_texts(app, artifacts, folder / records.TEXTS)
        _write_summary(app, checkout, folder)
        registry.mark_exported(app.home, root, ledger_mark + _file_mark(folder))
    return report


def refresh(app: App, checkout: Checkout) -> None:
    """Keep an earlier export current. Deleting its records file ends that."""
    root = Path(checkout.root)
    mark = registry.export_mark(app.home, root)
    if mark is None or not (root / records.FOLDER / records.RECORDS).exists():
        return
    folder = _folder(root)
    if mark == _ledger_mark(app) + _file_mark(folder):
        _write_summary(app, checkout, folder)
    else:
        export(app, checkout)


def _folder(root: Path) -> Path:
    """A repository can hold links, and an export must not append to a file elsewhere."""
    folder = root / records.FOLDER
    for name in (records.RECORDS, records.DECISIONS, records.TEXTS, records.LOCK):
        if not real_path(folder / name).is_relative_to(root):
            raise OutcomeError(f"{folder / name} leads out of the project, so it was not written.")
    return folder


def _ledger_mark(app: App) -> list[int]:
    newest = sa.select(sa.func.max(tables.signals.c.id))
    applied = sa.select(sa.func.count()).where(tables.decisions.c.execution == Execution.APPLIED)
    text = tables.revisions.c
    newest_text = sa.select(sa.func.max(text.id))
    joined_texts = sa.select(sa.func.sum(text.id)).where(text.minor | text.same_as.is_not(None))
    with app.ledger.read() as db:
        return [int(db.scalar(mark) or 0) for mark in (newest, applied, newest_text, joined_texts)]


def _file_mark(folder: Path) -> list[int]:
    files = (folder / records.RECORDS, folder / records.DECISIONS)
    return [file.stat().st_mtime_ns if file.exists() else 0 for file in files]


def _contents(file: Path, key_of: Callable[[Row], str]) -> _Contents:
    """A row that was edited does not count as present, so its true form is appended again."""
    contents = _Contents(set())
    for line in chain.read_chain(file) if file.exists() else ():
        contents.tip = line.digest or contents.tip
        contents.damaged += line.row is None or line.edited or line.breaks_chain
        if line.row is not None and not line.edited:
            contents.present.add((str(line.row.get("artifact_id")), key_of(line.row)))
    return contents


def _new_signals(app: App, artifacts: Mapping[int, Artifact], old: _Contents) -> Iterator[Row]:
    after = 0
    while True:
        with app.ledger.read() as db:
            page = signals.page_after(db, artifacts.keys(), after, _PAGE)
        if not page:
            return
        after = page[-1][0]
        for _, signal in page:
            artifact = artifacts[signal.artifact_id]
            if (artifact.name, signal.key) not in old.present:
                yield records.from_signal(signal, artifact)


def _new_decisions(app: App, artifacts: Mapping[int, Artifact], old: _Contents) -> list[Row]:
    with app.ledger.read() as db:
        return [
            records.from_decision(record, artifacts[record.artifact_id])
            for record in journal.of_artifacts(db, artifacts.keys())
            if record.execution is Execution.APPLIED
            if (artifacts[record.artifact_id].name, record.key) not in old.present
        ]


def _append_texts(app: App, artifacts: Mapping[int, Artifact], file: Path) -> None:
    """A row for each text that is new, or has changed, as by being called a minor edit."""
    told: dict[tuple[str, str], Row] = {}
    tip = None
    for line in chain.read_chain(file) if file.exists() else ():
        tip = line.digest or tip
        if line.row and not line.edited:
            told[_text_named(line.row)] = line.row
    with app.ledger.read() as db:
        known = lineage.lineage_of(db, artifacts.keys())
    rows = (records.from_lineage(text, artifacts[id_]) for id_ in known for text in known[id_])
    chain.append(file, (row for row in rows if _is_news(row, told.get(_text_named(row)))), tip)


def _text_named(row: Row) -> tuple[str, str]:
    return str(row.get("artifact_id")), str(row.get("fingerprint"))


def _is_news(row: Row, told: Row | None) -> bool:
    """Each machine saw a text at a time of its own, which is no news."""
    return told is None or any(row[name] != told.get(name) for name in ("minor", "same_as"))


def _write_summary(app: App, checkout: Checkout, folder: Path) -> None:
    with app.ledger.read() as db:
        artifacts = catalog.in_scopes(db, [checkout.scope_id])
        statuses = judge(db, artifacts, app.settings.thresholds, app.now())
    file, text = folder / markdown.FILE, markdown.summary(statuses).encode()
    if not file.is_file() or file.read_bytes() != text:
        write_atomically(file, text)
