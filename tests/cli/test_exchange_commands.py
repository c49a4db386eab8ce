"""`import` and `export`."""

import pytest

from cli import progress
from tests.support.files import write_skill
from tests.support.marks import on_sqlite

pytestmark = [on_sqlite, pytest.mark.usefixtures("database")]


def test_a_file_in_another_encoding_with_ambiguous_dates_needs_both_flags(outcome, project):
    (project / "old.csv").write_bytes("date;summary\n01/02/2026;Café\n".encode("cp1252"))
    assert "--encoding" in outcome("import", "old.csv").err
    refused = outcome("import", "old.csv", "--encoding", "cp1252")
    assert (refused.code, refused.out) == (1, "Imported 0 entries and 0 outcomes; 1 left out.\n")
    assert refused.err.startswith("line 2:")
    assert outcome("import", "old.csv", "--encoding", "cp1252", "--dates", "day-first").code == 0
    [entry] = outcome("list", "--json").json
    assert (entry["summary"], entry["timestamp"][:10]) == ("Café", "2026-02-01")


@pytest.mark.parametrize("path", [".", "memory/outcome", "memory/outcome/records.jsonl"])
def test_a_workspace_is_named_by_its_root_its_folder_or_its_records(outcome, project, path):
    write_skill(project, "deploy")
    outcome("verify", "--skill", "deploy", "true")
    assert outcome("export", "--json").json["signals"] == 1
    assert outcome("import", path, "--json").json["already_there"] == 1


@pytest.mark.parametrize(("path", "says"), [(".", "no memory/outcome"), ("gone", "does not exist")])
def test_a_path_with_nothing_to_import_gets_one_line(outcome, path, says):
    result = outcome("import", path)
    assert (bool(result.code), result.err.count("\n")) == (True, 1)
    assert says in result.err


def test_an_exported_spreadsheet_imports_as_what_is_already_here(outcome):
    outcome("add", "Quote for Contoso")
    assert outcome("export", "--csv", "all.csv").out == "Wrote 1 entry to all.csv.\n"
    report = outcome("import", "all.csv", "--json").json
    assert (report["added"], report["already_there"]) == (0, 1)


def test_the_training_set_can_go_to_stdout(outcome):
    outcome("add", "Quote for Contoso")
    outcome("label", 1, "positive")
    assert outcome("export", "--training-set", "-").json["outcome"] == "positive"


def test_progress_shows_only_once_the_work_is_slow(capsys, monkeypatch):
    readings = iter([0, 1, 3, 4])
    monkeypatch.setattr(progress, "monotonic", lambda: next(readings))
    advance = progress.Progress(total=200)
    for _ in range(3):
        advance(50)
    assert capsys.readouterr() == ("", "Importing: 50%\n")
