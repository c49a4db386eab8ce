import csv
import io
import json
from datetime import UTC
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.entries import queries
from core.exchange.entries import exporting
from core.exchange.entries.importing import import_entries
from core.exchange.entries.reader import read_entries
from core.exchange.entries.rows import guarded, unguarded
from core.forgetting import choosing, erasing
from core.review import answers
from tests.support.marks import on_both

HEADER = "timestamp,summary,outcome,skills,client\n"


@pytest.fixture
def take_in(me, tmp_path):
    def take_in(text, zone=UTC):
        file = tmp_path / "entries.csv"
        file.write_text(text)
        return import_entries(me.app, read_entries(file, zone=zone), me.place.checkout.scope_id)

    return take_in


def written(me, write):
    out = io.StringIO()
    write(queries.every(me.app), out)
    return out.getvalue()


@on_both
def test_sound_rows_are_kept_with_their_other_columns_and_a_bad_one_is_named(me, take_in):
    text = HEADER + "2026-01-05,Quote,positive,,Contoso\nsoon,Post,,,\n2026-01-07,Pitch,,,\n"
    first, second = take_in(text), take_in(text)
    assert (first.added, first.outcomes, second.added, second.already_there) == (2, 1, 0, 2)
    assert first.problems[0].startswith("line 3:")
    quote, pitch = queries.every(me.app)
    assert (quote.outcome, quote.extra, pitch.outcome) == ("positive", {"client": "Contoso"}, None)


def test_a_later_file_brings_a_new_outcome_and_never_overrules_one(me, take_in):
    take_in(HEADER + "2026-01-05,Quote,,,\n2026-01-06,Post,,,\n")
    me.answer(2, "negative")
    report = take_in(HEADER + "2026-01-05,Quote,positive,,\n2026-01-06,Post,positive,,\n")
    [remark] = report.problems
    assert remark.startswith("rfb-2026-01-06-001: the file says positive, and it stays negative")
    assert [entry.outcome for entry in queries.every(me.app)] == ["positive", "negative"]


def test_an_imported_label_earns_no_signal(me, take_in):
    me.write("pricing")
    me.draft("pricing")
    filled_in = written(me, exporting.write_csv).replace('"14",""', '"14","positive"')
    assert "positive" in filled_in
    assert take_in(filled_in).already_there == 1
    assert take_in(HEADER + "2026-01-05,Quote,positive,pricing,\n").outcomes == 1
    assert me.rank() == []


def test_no_exported_cell_can_be_a_formula(me):
    me.write("pricing")
    me.draft("pricing", '=HYPERLINK("x")')
    [cells] = csv.DictReader(io.StringIO(written(me, exporting.write_csv)))
    assert cells["summary"] == '\'=HYPERLINK("x")'


@given(st.text("'=+-@ \t\r\n\u00a0a", max_size=5))
def test_the_formula_guard_comes_off_exactly_as_it_went_on(cell):
    assert not guarded(cell).lstrip().startswith(("=", "+", "-", "@"))
    assert unguarded(guarded(cell)) == cell


def test_a_guarded_cell_with_a_leading_space_is_imported_without_its_guard(me, take_in):
    take_in(HEADER + '2026-01-05,"\' -10% for Contoso",,,\n')
    assert [entry.summary for entry in queries.every(me.app)] == [" -10% for Contoso"]


def test_the_training_set_holds_the_entries_that_were_judged(me):
    me.write("pricing")
    me.draft("pricing", "Not judged yet")
    me.answer(me.draft("pricing", "Quote for Contoso"), "negative")
    [line] = written(me, exporting.write_training_set).splitlines()
    example = json.loads(line)
    assert (example["output"], example["outcome"]) == ("Quote for Contoso", "negative")


def test_another_ledgers_entry_with_the_same_ref_and_date_is_another_entry(me, take_in):
    take_in(HEADER + "2026-01-05,Quote,,,\n")
    theirs = "ref,timestamp,summary,outcome\nrfb-2026-01-05-001,2026-01-05,Post,negative\n"
    assert (take_in(theirs).added, take_in(theirs).added) == (1, 0)
    stored = [(entry.summary, entry.outcome) for entry in queries.every(me.app)]
    assert stored == [("Quote", None), ("Post", "negative")]


@on_both
def test_a_spreadsheet_carries_an_entry_whole_to_another_ledger(me, take_in):
    columns = "ref,timestamp,summary,due_at,recipient,batch,probability,owner,note,note_lines"
    row = 'rfb-2026-01-05-007,2026-01-05,Quote,2026-06-01,Dana,b1,0.2,4417,"a\nb\nc",2; 1'
    take_in(f"{columns}\n{row}\n")
    [entry] = queries.every(me.app)
    assert (entry.notes, f"{entry.due_at:%F}") == (("a\nb", "c"), "2026-06-01")
    assert (entry.recipient, entry.batch, entry.probability, entry.owner) == (
        "Dana",
        "b1",
        0.2,
        4417,
    )
    [cells] = csv.DictReader(io.StringIO(written(me, exporting.write_csv)))
    assert (cells["id"], cells["due_at"][:10], cells["note_lines"]) == ("1", "2026-06-01", "2; 1")
    assert take_in(f"{columns},outcome\n{row},positive\n").outcomes == 1


def test_a_long_note_is_kept_whole_and_a_later_file_adds_only_new_ones(me, take_in):
    long = "".join(f"{number};" for number in range(answers.MAX_NOTE // 2))
    for note in (long, long, "Signed."):
        take_in(f"timestamp,summary,note\n2026-01-05,Quote,{note}\n")
    [entry] = queries.every(me.app)
    assert "".join(entry.notes) == f"{long}Signed."


def test_a_row_is_the_same_row_in_every_zone_and_spelling(take_in):
    berlin, london = ZoneInfo("Europe/Berlin"), ZoneInfo("Europe/London")
    assert take_in(HEADER + "2026-05-11 09:00,Quote\n2026-05-12T07:00Z,Post\n", berlin).added == 2
    assert take_in(HEADER + "2026-05-11 09:00,Quote\n2026-05-12T07:00Z,Post\n", london).added == 0
    assert take_in(HEADER + "2026-05-11T07:00Z,Quote\n2026-05-12 09:00,Post\n", berlin).added == 0
    assert take_in(HEADER + "2026-05-11 11:00,Quote\n", berlin).added == 1


def test_what_is_cut_or_cannot_be_read_is_named(me, take_in):
    row = f"2026-01-05,Quote,{'word ' * 5000}end,about 20%,positive,a lot"
    report = take_in(f"timestamp,summary,output,probability,outcome,worth\n{row}\n")
    assert [problem.split()[:3] for problem in report.problems] == [
        ["line", "2:", field] for field in ("worth", "probability", "output")
    ]
    [entry] = queries.every(me.app)
    assert (report.left_out, entry.extra) == (0, {"probability": "about 20%", "worth": "a lot"})


def test_a_heading_may_say_that_its_probabilities_are_percentages(me, take_in):
    take_in("timestamp,summary,Probability (%)\n2026-01-05,Quote,80\n")
    assert [entry.probability for entry in queries.every(me.app)] == [0.8]


def test_a_file_brings_back_no_word_that_was_erased(me, take_in, clock):
    text = "timestamp,summary,note\n2026-01-05,Quote for Dana,On leave\n2026-01-06,Post,Flopped\n"
    take_in(text)
    exported = written(me, exporting.write_csv).lstrip("\ufeff")
    erasing.forget(me.app, choosing.of_entries(me.app, [1]), "test")
    answers.remove_note(me.app, 2, queries.thread_of(me.app, 2).notes[0].id, "test")
    clock.advance(days=2)
    erasing.sweep(me.app)
    assert (take_in(text).added, take_in(exported).added) == (0, 0)
    assert [entry.notes for entry in queries.every(me.app)] == [(), ()]
