import json
import shutil

import pytest

from core.errors import OutcomeError
from core.exchange.workspace import chain, exporting
from core.exchange.workspace.importing import import_workspace
from core.home import Home
from core.scoring import checks
from core.scoring.model import Counts
from core.skills import texts
from core.snapshots.fingerprint import json_digest
from tests.support.files import make_clone, write_card
from tests.support.marks import on_both
from tests.support.workshop import CLAUDE, FAIL, PASS, Workshop


def row(value=1, **fields):
    usual = {"artifact_id": "deploy", "source": "verify", "ts": "2026-02-01T00:00:00+00:00"}
    return usual | {"signal_value": value} | fields


def rows_in(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def is_chained(file):
    """What Brigade demands of the file before it appends to it."""
    tip = None
    for found in rows_in(file):
        digest = found.pop("digest")
        if (found["prev_digest"], json_digest(found)) != (tip, digest):
            return False
        tip = digest
    return True


@pytest.fixture
def records(me):
    me.write("deploy", "One.")
    (me.root / "memory/outcome").mkdir(parents=True)
    return me.root / "memory/outcome/records.jsonl"


@pytest.fixture
def take_in(me, records):
    """Writes the rows, if there are any, and imports the workspace."""

    def take_in(*rows, **options):
        if rows:
            chain.append(records, rows, None)
        return import_workspace(me.app, me.root, **options)

    return take_in


@pytest.fixture
def newcomer(me, open_app, tmp_path):
    """The same project on a machine with an empty ledger."""
    home = Home(tmp_path / "newcomer/outcome", tmp_path / "newcomer").create()
    return Workshop(open_app(home, database_url=None, cooldown_seconds=0), me.root)


def export(me):
    return exporting.export(me.app, me.place.checkout)


@on_both
def test_the_first_row_for_a_source_evidence_and_task_counts_and_a_second_import_adds_none(
    me, take_in
):
    report = take_in(
        row(1, evidence_ref="a"),
        row(-1, evidence_ref="a"),
        row(-5, evidence_ref="a", task_id="other"),
        row(1),
        row(1),
        row(1, artifact_id="gone"),
    )
    again = take_in()
    assert (report.added, report.problems, again.added, again.already_there) == (6, [], 0, 6)
    assert {s.artifact.name: s.current for s in me.rank()} == {
        "deploy": Counts(3, 1),
        "gone": Counts(1),
    }


def test_rows_from_before_fingerprints_count_for_the_current_text(me, take_in):
    take_in(row(1), row(-1, content_fingerprint="earlier"))
    score = me.score("deploy")
    assert (score.current, score.legacy, score.stale) == (Counts(1), 1, {"earlier": 1})


def test_a_foreign_row_cannot_supersede(me, take_in):
    take_in(row(-1, evidence_ref="a"), row(1, evidence_ref="a", supersedes="x"))
    assert me.score("deploy").current == Counts(0, 1)


def test_the_files_say_what_is_a_card_whatever_the_first_row_says(me, take_in):
    write_card(me.root, "tone", "Be warm.")
    take_in(row(artifact_id="tone", artifact_kind="skill"))
    assert me.artifact("tone").kind == "card"


@pytest.mark.parametrize("kept", [("first", "second", "third"), ("second", "third")])
def test_a_reused_run_is_the_same_evidence_also_when_its_original_was_archived(me, take_in, kept):
    sources = {"first": None, "second": "first", "third": "second"}
    for run in kept:
        folder = me.root / ".brigade/work/verify-runs" / run
        folder.mkdir(parents=True)
        receipt = {"path": f"/runs/{run}", "reused_from": sources[run]}
        (folder / "receipt.json").write_text(json.dumps(receipt))
    take_in(*(row(evidence_ref=f"/runs/{run}/receipt.json") for run in sources))
    assert me.score("deploy").current == Counts(1)


def test_a_promotion_is_taken_from_the_status_file_with_its_date(me, records, take_in):
    status = {"status": "promoted", "last_action_ts": "2026-02-02T00:00:00+00:00"}
    records.with_name("status.json").write_text(json.dumps({"artifacts": {"deploy": status}}))
    assert (take_in(row(-1)).decisions, take_in().decisions, me.preview()) == (1, 0, {})
    take_in(row(-1, ts="2026-02-03T00:00:00+00:00"))
    assert me.preview() == {"deploy": "rollback"}


def test_a_corrupt_status_file_is_named_and_resets_nothing(me, records, take_in):
    me.promote("deploy", "One.")
    records.with_name("status.json").write_text("{")
    assert take_in().problems[0].startswith("status.json:")
    assert me.explain("deploy").status.status == "promoted"


@on_both
def test_each_bad_line_is_named_and_the_sound_ones_are_kept(me, records, take_in):
    bad = [
        b"<<<<<<< HEAD",
        b"[1]",
        b'{"artifact_id": "deploy", "signal_value": 1, "ts": "\xff"}',
        b'{"artifact_id": "deploy", "signal_value": 1, "route": 1e999}',
        b'{"artifact_id": "deploy", "route": ' + b"[" * 900 + b"]" * 900 + b"}",
        b'{"artifact_id": "deploy", "task_id": "' + b"x" * chain.MAX_LINE_BYTES + b'"}',
        json.dumps(row("yes")).encode(),
        json.dumps(row(artifact_id="../../up")).encode(),
        json.dumps(row(artifact_id=None)).encode(),
    ]
    odd = row(source="a\0b\ud83d", context={"model": "\0\ud83d"}, ts="soon", digest=None)
    lines = [json.dumps(odd).encode(), *bad, json.dumps(row()).encode(), b'{"artifact_id": "de']
    records.write_bytes(b"\n".join(lines))
    report = take_in()
    named = [problem.partition(":")[0] for problem in report.problems]
    assert named == [f"records.jsonl line {n}" for n in (*range(2, 11), 12)]
    assert me.score("deploy").current == Counts(2)


def test_an_edited_row_counts_only_if_the_user_says_so(me, records, take_in):
    chain.append(records, [row(1), row(-1)], None)
    records.write_text(records.read_text().replace('"signal_value": -1', '"signal_value": 1'))
    [problem] = take_in().problems
    assert problem.startswith("records.jsonl line 2: It fails its digest")
    assert me.preview() == {}
    take_in(trust_edited=True)
    assert me.score("deploy").current == Counts(2)


def test_a_merge_of_two_branches_loses_no_row_and_blocks_no_write(me, records, take_in):
    chain.append(records, [row(task_id="ours")], None)
    report = take_in(row(task_id="theirs"))
    assert (report.added, report.left_out) == (2, 0)
    assert report.problems[0].startswith("records.jsonl line 2: The chain breaks")
    me.verify("deploy", PASS)
    assert (export(me).signals, len(rows_in(records))) == (1, 3)


def test_an_export_appends_after_a_cut_off_line_and_deletes_nothing(me, records):
    me.verify("deploy", PASS, FAIL)
    export(me)
    cut = records.read_bytes()[:-20]
    records.write_bytes(cut)
    report = export(me)
    assert (report.signals, report.damaged_lines) == (1, 1)
    assert records.read_bytes().startswith(cut + b"\n")
    assert json.loads(records.read_text().splitlines()[-1])["signal_value"] == -1


def test_an_export_goes_on_from_brigades_rows_and_leaves_its_status_alone(me, records, take_in):
    take_in(row(), row())
    theirs = records.read_bytes()
    me.promote("deploy", "One.")
    assert (export(me).signals, export(me).signals) == (2, 0)
    assert records.read_bytes().startswith(theirs)
    assert is_chained(records)
    assert not records.with_name("status.json").exists()


def test_fields_that_we_do_not_know_survive_an_import_and_an_export(me, records, take_in):
    take_in(row(route={"followed": False}))
    records.unlink()
    export(me)
    assert rows_in(records)[0]["route"] == {"followed": False}


@on_both
def test_an_empty_ledger_gets_its_signals_and_decisions_back(me, records, newcomer):
    me.promote("deploy", "One.")
    for answers in (["negative", "positive"], ["negative", "undo"]):
        draft = me.draft("deploy", "Quote for Contoso")
        for answer in answers:
            me.answer(draft, answer)
    checks.record(me.app, me.artifact("deploy"), CLAUDE, source="run", status="ok", asserted=True)
    me.write("deploy", "Two.")
    me.verify("deploy", FAIL)
    me.apply()
    me.undo("deploy")
    me.write("deploy", "One.")
    export(me)

    def story(machine):
        found = machine.explain("deploy")
        score, history = found.status.score, found.status.history
        acts = [(r.key, r.action, r.at, r.changes, r.audit) for r in history.records]
        return score.labels, score.checks, score.asserted, score.stale, history.promoted, acts

    assert import_workspace(newcomer.app, me.root).problems == []
    assert story(newcomer) == story(me)
    assert story(me)[:3] == (Counts(1), Counts(2), Counts(1))
    assert (export(newcomer).signals, import_workspace(me.app, me.root).added) == (0, 0)
    assert not any("Contoso" in file.read_text() for file in records.parent.iterdir())


@pytest.mark.parametrize(
    "fault", [{"action": "hold"}, {"at": "0001-01-01T00:00:00+05:00"}, {"changes": 3}]
)
def test_a_decision_that_makes_no_sense_is_left_out(me, records, newcomer, fault):
    me.promote("deploy", "One.")
    export(me)
    file = records.with_name("decisions.jsonl")
    file.write_text(json.dumps(rows_in(file)[0] | fault | {"digest": None}))
    report = import_workspace(newcomer.app, me.root)
    assert (report.decisions, report.left_out) == (0, 1)


def test_a_refresh_follows_an_export_until_its_records_are_deleted(me, records):
    def after_a_new_signal():
        me.verify("deploy", PASS)
        exporting.refresh(me.app, me.place.checkout)
        return len(rows_in(records)) if records.exists() else None

    assert after_a_new_signal() is None
    export(me)
    assert after_a_new_signal() == 2
    assert "| deploy | 0.34 |" in records.with_name("summary.md").read_text()
    records.unlink()
    assert after_a_new_signal() is None


def test_ranking_explaining_and_previewing_write_nothing_in_the_project(me, take_in):
    take_in(row(), row())
    before = {path: path.stat().st_mtime_ns for path in me.root.rglob("*")}
    assert me.rank()[0].current == me.score("deploy").current
    assert me.preview() == {"deploy": "install"}
    assert {path: path.stat().st_mtime_ns for path in me.root.rglob("*")} == before


def test_an_export_does_not_follow_a_link_out_of_the_project(me, records, tmp_path):
    shutil.rmtree(me.root / "memory")
    (tmp_path / "elsewhere").mkdir()
    (me.root / "memory").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(OutcomeError, match="out of the project"):
        export(me)
    assert list((tmp_path / "elsewhere").iterdir()) == []


@pytest.mark.parametrize("order", [(0, 2, 1), (2, 1, 0), (1, 0, 2)])
@pytest.mark.parametrize(("last", "labels"), [("negative", Counts(0, 1)), ("unknown", Counts())])
def test_the_newest_relabel_counts_in_any_order_of_lines(
    me, records, newcomer, order, last, labels
):
    draft = me.draft("deploy")
    for answer in ("positive", "neutral", last):
        me.answer(draft, answer)
    export(me)
    lines = records.read_text().splitlines(keepends=True)
    records.write_text("".join(lines[number] for number in order))
    import_workspace(newcomer.app, me.root)
    assert newcomer.score("deploy").labels == labels


def test_an_imported_promotion_does_not_make_an_edit_of_a_copy_it_left_behind(me, newcomer):
    me.promote("deploy", "One.")
    export(me)
    import_workspace(newcomer.app, me.root)
    newcomer.promote("deploy", "Two.")
    export(newcomer)
    me.write("deploy", "One.", ".codex")  # Git ignores this copy, so no pull brings it up to date.
    import_workspace(me.app, me.root)
    assert me.preview() == {}


def test_a_second_promotion_of_the_promoted_text_forgives_no_failure(me, records, take_in, clock):
    me.promote("deploy", "One.")
    me.verify("deploy", FAIL)
    clock.advance(days=1)
    status = {"status": "promoted", "last_action_ts": me.app.now().isoformat()}
    records.with_name("status.json").write_text(json.dumps({"artifacts": {"deploy": status}}))
    assert (take_in().decisions, me.preview()) == (1, {"deploy": "rollback"})


def test_a_workspace_inside_a_repository_says_where_its_signals_went(me):
    inner = make_clone(me.root) / "service"
    (inner / "memory/outcome").mkdir(parents=True)
    [remark] = import_workspace(me.app, inner).problems
    assert f"part of {me.root}," in remark


@on_both
def test_versions_and_minor_edits_travel_with_an_export(me, records, newcomer):
    for text in ("One.", "One. ", "Two."):
        me.write("deploy", text)
        me.label("deploy", "positive")
    export(me)
    told = records.with_name("texts.jsonl").read_bytes()

    def lineage(machine):
        with machine.app.ledger.read() as db:
            known = texts.of_artifact(db, machine.artifact("deploy").id)
        return [(text.fingerprint, text.parent, text.minor) for text in known]

    assert import_workspace(newcomer.app, newcomer.root).problems == []
    assert lineage(newcomer) == lineage(me)
    assert [minor for *_, minor in lineage(newcomer)] == [False, True, False]
    export(newcomer)
    assert records.with_name("texts.jsonl").read_bytes() == told


def test_a_text_whose_fingerprint_could_be_a_path_is_left_out(records, take_in):
    names = {"fingerprint": "../x", "registry_fingerprint": "../x"}
    rest = {"first_seen": None, "parent": None, "minor": False, "same_as": None}
    records.with_name("texts.jsonl").write_text(json.dumps(row() | names | rest))
    assert take_in().problems == ["texts.jsonl line 1: One of its fingerprints is wrong."]


@pytest.mark.parametrize("value", ["plain", "é\x7f", 1e-7, 2**70, {"b": 1, "a": [None]}])
def test_a_row_has_one_key_whether_or_not_it_is_chained(records, take_in, value):
    assert take_in(row(context={"odd": value})).added == 1
    records.write_text(json.dumps(row(context={"odd": value})))
    assert take_in().already_there == 1


def test_exported_files_are_private(me, records):
    me.verify("deploy", PASS)
    export(me)
    files = [file for file in records.parent.iterdir() if file.suffix in (".jsonl", ".md")]
    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
