"""`import` and `export`."""

import pytest

from core.store.tables import signals
from tests.support.files import write_skill

pytestmark = pytest.mark.usefixtures("database")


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


def test_a_password_flag_of_a_check_stays_out_of_the_files_for_git(app, outcome, project):
    write_skill(project, "deploy")
    for _ in range(2):
        outcome("verify", "--skill", "deploy", "--", "true", "--db-password", "marigold")
    with app.ledger.write() as db:  # As an earlier release stored it.
        db.execute(signals.update().filter_by(id=1).values(extra={"command": "x --pass marigold"}))
    assert outcome("export", "--json").json["signals"] == 2
    assert "marigold" not in (project / "memory/outcome/records.jsonl").read_text()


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


@pytest.mark.parametrize("name", ["all.csv", "all.json"])
def test_an_export_carries_threads_and_worth_to_another_ledger(outcome, project, monkeypatch, name):
    for day, text in (("01", "Quote"), ("03", "Post"), ("09", "Nudge")):
        outcome("add", text, "--surface", "proposal", "--at", f"2026-05-{day}")
    outcome("thread", 3, 1)
    outcome("label", 3, "positive", "--worth", "USD 2,900.50")
    outcome("export", "--csv", "all.csv")
    listed = outcome("list", "--json")
    (project / "all.json").write_text(listed.out)

    monkeypatch.setenv("OUTCOME_DATABASE_URL", f"sqlite:///{project}/other.sqlite")
    assert [outcome("import", name, "--json").json["added"] for _ in range(2)] == [3, 0]

    def kept(entries):
        return [[entry[key] for key in ("ref", "outcome", "worth", "due_at")] for entry in entries]

    assert listed.json[0]["worth"] == {"amount": 2900.5, "currency": "USD"}
    assert kept(outcome("list", "--json").json) == kept(listed.json)
    assert [entry["thread"] for entry in outcome("list", "--json").json] == [1, 2, 1]


DEALS = """Deal Name,Deal Stage,Create Date (UTC),Owner,Probability,Result
Contoso renewal,Closed Won,2026-05-11 14:30,4417,80,12 seats
Fabrikam pilot,Signed,2026-05-12 09:00,4417,20%,
Adatum audit,Negotiation,2026-05-13 09:00,4417,,
"""
MAP = ["--map=summary=Deal Name", "--map=timestamp=create date", "--map=outcome=Deal Stage"]


def test_a_crm_export_needs_no_editing(outcome, project, monkeypatch):
    monkeypatch.setenv("OUTCOME_TIMEZONE", "Asia/Tokyo")
    (project / "deals.csv").write_text(DEALS + "\nConfidential: do not distribute\n")
    assert "--outcome positive=WORD" in outcome("import", "deals.csv", *MAP).err
    assert outcome("import", "deals.csv", *MAP, "--outcome=positive=signed").code == 0
    won, signed, still_open = outcome("list", "--json").json
    assert [won["outcome"], signed["outcome"], still_open["outcome"]] == ["positive"] * 2 + [None]
    assert (won["timestamp"], won["owner"]) == ("2026-05-11T14:30:00+00:00", None)
    assert won["extra"] == {"Owner": "4417", "Probability": "80", "Result": "12 seats"}
    assert signed["probability"] == 0.2


@pytest.mark.parametrize("flags", [[], ["--map=summary=Name"], [*MAP, "--map=note=Remarks"]])
def test_columns_that_are_not_found_are_answered_with_those_that_are(outcome, project, flags):
    (project / "deals.csv").write_text(DEALS)
    refused = outcome("import", "deals.csv", *flags)
    assert (refused.code, outcome("list", "--json").json) == (1, [])
    assert "'Deal Name', 'Deal Stage', 'Create Date (UTC)'" in refused.err


def test_json_is_mapped_too_and_may_name_each_rows_zone(outcome, project):
    (project / "a.jsonl").write_text('{"on": "2026-05-11 14:30", "tz": "GMT+2", "what": "Bid"}')
    assert "'on', 'tz', 'what'" in outcome("import", "a.jsonl", "--map=summary=name").err
    outcome("import", "a.jsonl", "--map=summary=what", "--map=timestamp=on", "--surface=proposal")
    [entry] = outcome("list", "--json").json
    assert (entry["timestamp"], entry["surface"]) == ("2026-05-11T12:30:00+00:00", "proposal")


@pytest.mark.parametrize("flag", ["--csv", "--training-set"])
def test_an_export_is_private_also_over_a_file_that_was_not(outcome, project, flag):
    (project / "out").touch(0o644)
    assert outcome("export", flag, "out").code == 0
    assert (project / "out").stat().st_mode & 0o777 == 0o600


def test_an_export_to_a_missing_folder_says_so(outcome):
    assert "Can't write gone/all.csv" in outcome("export", "--csv", "gone/all.csv").err
