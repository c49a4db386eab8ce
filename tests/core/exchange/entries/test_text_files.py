import csv
import io
import json
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.entries.model import Origin, Outcome, Void
from core.errors import OutcomeError
from core.exchange.entries.reader import MAX_FILE_BYTES, read_entries
from core.exchange.entries.rows import MAX_ROW_CHARS, BadRow, Footer, ImportedEntry
from core.intake.model import NewEntry
from core.surfaces import Surface

HEADER = "timestamp,surface,summary\n"
CLEAN = """timestamp,surface,summary,window_days,outcome
2026-02-01,proposal,"Quote, 12 seats",14,positive
2026-02-17,other,"Two
lines",,
"""
OBJECTS = [
    {
        "timestamp": "2026-02-01",
        "surface": "proposal",
        "summary": "Quote, 12 seats",
        "window_days": 14.0,
        "outcome": "positive",
    },
    {"Date": "2026-02-17", "summary": "Two\nlines", "windowDays": float("nan"), "outcome": None},
]
GOOD_OBJECT = '{"timestamp": "2026-02-01", "summary": "Good"}\n'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def read(content, name="entries.csv", zone=UTC, **options):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_entries(path, zone=zone, **options))

    return read


def outline(rows):
    """Each entry's summary, and each bad row's line."""
    return [row.entry.summary if isinstance(row, ImportedEntry) else row.line for row in rows]


def keys(rows):
    return [row.entry.key for row in rows]


def test_our_own_export_is_read_whole(read):
    [row] = read(
        "ref,timestamp,project,surface,summary,request,output,prediction,window_days,outcome,"
        "outcome_marked_at,void,note,skills\n"
        "rfb-2026-05-11-001,2026-05-11T07:40:00+02:00,shop,post,'=1+1,'@ada,'- one,'Tis,2,negative,"
        "2026-05-14T00:00:00Z,never_sent,'\ttabbed,tone; hooks\n"
    )
    assert row == ImportedEntry(
        entry=NewEntry(
            key=row.entry.key,
            origin=Origin.IMPORT,
            timestamp=datetime(2026, 5, 11, 5, 40, tzinfo=UTC),
            surface=Surface.POST,
            summary="=1+1",
            request="@ada",
            output="- one",
            prediction="'Tis",
            window_days=2,
            extra={"project": "shop"},
        ),
        ref="rfb-2026-05-11-001",
        outcome=Outcome.NEGATIVE,
        outcome_marked_at=datetime(2026, 5, 14, tzinfo=UTC),
        void=Void.NEVER_SENT,
        notes=("\ttabbed",),
        skills=("tone", "hooks"),
    )


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "My decisions, 2026\n\n" + CLEAN + ",,,,\n  \n" + CLEAN.splitlines()[0],
        f"```csv\n{CLEAN}```\n",
        (
            "sep=;\nDate;Surface;Summary;Window (days);Outcome;\n"
            '01.02.2026;Proposal;Quote, 12 seats;14,0;POSITIVE;\n17.02.2026;;"Two\nlines";n/a;-;\n'
        ),
        (
            "summary\twindow\tdate\tresult\tsurface\n"
            'Quote, 12 seats\t2 weeks\t2/1/26\tpositive.\tproposal\n"Two\nlines"\t\t2/17/26\n'
        ),
        (
            " Timestamp , Surface , Summary , Window Days , Outcome\n"
            '1 Feb 2026 , proposal , "Quote, 12 seats" , 14 days , positive\n'
            '17 Feb 2026, other, "Two\nlines"  \n'
        ),
        CLEAN.replace(",14,", ",1.4E+01,"),
    ],
)
def test_csv_as_people_save_it_reads_like_a_clean_file(read, content):
    assert outline(read(CLEAN)) == ["Quote, 12 seats", "Two\nlines"]
    assert read(content, "Saved Again.TXT") == read(CLEAN)


@pytest.mark.parametrize(
    "content",
    [
        "\r\n\r\n".join(map(json.dumps, OBJECTS)),
        "// Exported\n" + "\n".join(json.dumps(row, indent=2) for row in OBJECTS),
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=4),
    ],
)
def test_json_in_any_layout_reads_like_the_csv(read, content):
    assert read(content, "entries.jsonl") == read(CLEAN)


def test_a_time_without_a_zone_is_local(read):
    [row] = read(HEADER + "2026-07-01 09:00,,Call\n", zone=ZoneInfo("America/New_York"))
    assert row.entry.timestamp.isoformat() == "2026-07-01T13:00:00+00:00"


def test_an_ambiguous_date_waits_for_the_order(read):
    content = HEADER + "01/02/2026,post,Thread\n"
    cause = "timestamp: '01/02/2026' is ambiguous; pass --dates day-first or --dates month-first"
    assert read(content) == [BadRow(2, cause)]
    assert read(content, day_first=True)[0].entry.timestamp.month == 2
    assert read(content, day_first=False)[0].entry.timestamp.month == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2026-02-01,tweet,A", "'tweet' is unknown; use one of post, outreach, proposal"),
        ("2026-02-01,post,A,,meh", "'meh' is unknown; use one of positive, negative, neutral"),
        ("2026-02-01,post,A,3651", "'3651' is not a window"),
        ("2026-02-01,post,A,-1", "'-1' is not a window"),
        ("2026-02-01,post,A,1.5", "'1.5' is not a window"),
        ("2026-02-01,post,A,1.000", "'1.000' is not a window"),
        ("2026-02-01,post", "summary is missing"),
        (",post,A", "timestamp is missing"),
        ("2026-02-01,post,A, B,2,positive", "6 cells under 5 column names"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_read(read, row, cause):
    rows = read(f"{CLEAN}{row}\n2026-03-01,post,After\n")
    assert outline(rows) == ["Quote, 12 seats", "Two\nlines", 5, "After"]
    assert cause in rows[2].cause


@pytest.mark.parametrize("last", ["C", '"C, quoted"', 'Screen 27"'])
def test_an_unclosed_quote_refuses_the_file_and_names_its_line(read, last):
    with pytest.raises(OutcomeError, match="line 5: a quote is not closed"):
        read(f'{CLEAN}2026-02-01,post,"A\n2026-02-02,post,B\n2026-02-03,post,{last}\n')


@pytest.mark.parametrize(
    ("footer", "line"),
    [
        ("Grand Totals (2 records),,,28,\n", 5),
        (",,Total,28,\n", 5),
        ('\n\n"Won deals"\n"Copyright (c) 2026"\nGenerated by: Sam,5/11/2026 2:30 PM\n', 7),
    ],
)
def test_a_reports_footer_is_no_bad_row(read, footer, line):
    assert read(CLEAN + footer) == [*read(CLEAN), Footer(line)]


@pytest.mark.parametrize("rest", ["soon,post,Last\n", "2026-0\n", "Total\n2026-03-01,post,After\n"])
def test_a_bad_row_is_no_footer(read, rest):
    assert isinstance(read(CLEAN + rest)[2], BadRow)


def test_a_table_pasted_into_a_cell_stays_in_it(read):
    text = "Prices\n2026-02-02,12,seats"
    assert outline(read(f'{HEADER}2026-02-01,post,"{text}"\n')) == [text]


def test_a_cell_of_several_lines_may_come_before_the_date(read):
    assert outline(read('summary,date,surface\n"Two\nlines",2026-02-01,post\n')) == ["Two\nlines"]


@pytest.mark.parametrize(
    "broken",
    [
        '{"timestamp": "2026-02-01", "summary": "cut',
        '{"timestamp": "2026-02-01", "summary":',
        '{\n  "timestamp": "2026-02-01"\n  "summary": "No comma"\n}',
        '{"a":' * 5000,
        '["2026-02-01", "post"]',
        "plain words",
    ],
    ids=lambda broken: broken[-12:],
)
def test_broken_json_refuses_the_file_and_names_its_line(read, broken):
    with pytest.raises(OutcomeError, match="line 2: "):
        read(f"{GOOD_OBJECT}{broken}\n {GOOD_OBJECT}", "entries.jsonl")


def test_json_lines_are_counted_through_a_large_file(read):
    large = json.dumps({"date": "2026-02-01", "summary": "Good", "x": "x" * (MAX_ROW_CHARS - 99)})
    assert outline(read(f"{large}\n" * 5 + "{}\n", "entries.jsonl")) == ["Good"] * 5 + [6]


def test_what_has_no_field_is_kept_as_valid_json(read):
    [row] = read(
        '{"timestamp": "2026-02-01", "date": "soon", "summary": "A", "ref": "rfb-7", '
        '"skills": ["a, b", "c"], "deal": {"odds": [NaN, 1e999, 0.5]}}',
        "entries.json",
    )
    assert (row.ref, row.skills) == (None, ("a, b", "c"))
    assert row.entry.extra == {"date": "soon", "ref": "rfb-7", "deal": {"odds": [None, "inf", 0.5]}}


def test_repeated_and_blank_column_names_lose_nothing(read):
    [row] = read("date,,summary,summary\n2026-02-01,x,A,B\n")
    assert row.entry.summary == "A"
    assert row.entry.extra == {"(column 2)": "x", "summary (column 4)": "B"}


def test_keys_outlast_a_spreadsheet_new_rows_and_new_outcomes(read):
    before = read(HEADER + "2026-02-17T09:30:45,post,A\n" + "2026-02-18,post,Twin\n" * 2)
    after = read(
        "date;summary;surface;outcome\n18.02.2026;Twin;post\n19.02.2026;New;post\n"
        "18.02.2026;Twin;post\n17.02.2026 09:30;A;Post;positive\n",
        "renamed.csv",
    )
    assert len(set(keys(before))) == 3
    assert set(keys(after)) - {after[1].entry.key} == set(keys(before))
    assert after[3].entry.key == before[0].entry.key


def test_another_encoding_is_refused_before_any_row_and_read_when_named(tmp_path):
    path = tmp_path / "entries.csv"
    path.write_text(HEADER + "2026-02-01,post,A\n" * 1000 + "2026-02-01,post,Café\n", "cp1252")
    with pytest.raises(OutcomeError, match="--encoding NAME"):
        next(read_entries(path, zone=UTC))
    assert outline(read_entries(path, zone=UTC, encoding="cp1252"))[-1] == "Café"
    with pytest.raises(OutcomeError, match="not a text encoding"):
        next(read_entries(path, zone=UTC, encoding="klingon"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "timestamp,surface\n2026-02-01,post\n", "no header"),
        ("a.xlsx", "PK", "save it as one of .csv"),
        ("a.csv", HEADER + "x" * (MAX_ROW_CHARS + 1), "line 2: the row is longer"),
        ("a.jsonl", '{"a": "' + "x" * 3 * MAX_ROW_CHARS + '"}', "the row is longer"),
        ("a.csv", HEADER + "soon,post,A\n" * 1001, "1,000 rows can't be read, the first on line 2"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(OutcomeError, match=cause):
        read(content, name)


def test_a_huge_or_missing_file_or_a_folder_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    for name, cause in [("huge.csv", "250 MB"), ("gone.csv", "No such"), (".", "not a regular")]:
        with pytest.raises(OutcomeError, match=cause):
            next(read_entries(tmp_path / name, zone=UTC))


SUMMARIES = st.lists(st.text("ab é\"',;|\t\n\\{}", min_size=1).map(str.strip).filter(bool))


@given(SUMMARIES, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
def test_text_and_keys_are_the_same_in_every_dialect_and_order(read, texts, delimiter, quoting):
    objects = [{"summary": f"x{text}", "date": "2026-02-01"} for text in texts]
    file = io.StringIO()
    writer = csv.DictWriter(file, ["summary", "date"], delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows(objects)
    rows = read(file.getvalue())
    assert outline(rows) == [row["summary"] for row in objects]
    assert rows == read(json.dumps(objects, indent=1), "entries.json")
    assert len(set(keys(rows))) == len(texts)
    assert set(keys(read(json.dumps(objects[::-1]), "entries.json"))) == set(keys(rows))


@given(st.text('ab",;{}[]:\\ \n\0'))
def test_no_damage_hides_the_rows_around_it_without_a_word(read, damage):
    table = f"{HEADER}2026-02-01,post,Good\n{damage}\n2026-02-01,post,Good\n"
    lines = f"{GOOD_OBJECT}{damage}\n{GOOD_OBJECT}"
    for content, name in ((table, "entries.csv"), (lines, "entries.jsonl")):
        with suppress(OutcomeError):
            rows = read(content, name)
            assert outline([rows[0], rows[-1]]) == ["Good", "Good"]
            assert replace(rows[-1].entry, key=rows[0].entry.key) == rows[0].entry


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)
FIELDS = ["timestamp", "summary", "window", "skills", "ref", "void", "classifier_metadata", "x"]
FIELDS += ["probability", "thread"]


@given(st.sampled_from(FIELDS), JSON_VALUES)
def test_any_json_value_gives_a_storable_entry_or_a_one_line_cause(read, field, value):
    [row] = read(json.dumps(json.loads(GOOD_OBJECT) | {field: value}), "entries.jsonl")
    if isinstance(row, BadRow):
        assert field in row.cause
        assert "\n" not in row.cause
    else:
        stored = [row.entry.extra, row.entry.classifier_metadata]
        assert json.loads(json.dumps(stored, allow_nan=False)) == stored
