import json
import os
import tracemalloc
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.transcripts.jsonl import MAX_ROW_BYTES, rows_backwards, unix_time


@given(st.lists(st.tuples(st.text(max_size=5), st.sampled_from([1, 9000, 17_000])), max_size=5))
def test_rows_come_back_in_reverse_wherever_the_blocks_fall(tmp_path_factory, texts):
    rows = [{"text": text * times} for text, times in texts]
    path = tmp_path_factory.getbasetemp() / "rows.jsonl"
    path.write_text("\n".join(json.dumps(row, ensure_ascii=False) for row in rows))
    assert list(rows_backwards(path)) == rows[::-1]


@pytest.mark.parametrize(
    "line",
    [b"", b'{"cut": "of', b"[1]", b"7", b"\xff\x00", b'{"a":' * 5000, b'{"n":%s}' % (b"9" * 5000)],
    ids=["blank", "cut-off", "array", "number", "binary", "deep", "long-number"],
)
def test_a_bad_line_costs_no_other_row(tmp_path, line):
    path = tmp_path / "log"
    path.write_bytes(b'\xef\xbb\xbf{"n": 1}\r\n' + line + b'\n{"n": 2}\n' + line)
    assert list(rows_backwards(path)) == [{"n": 2}, {"n": 1}]


def test_a_huge_row_is_skipped_without_being_held(tmp_path):
    path = tmp_path / "log"
    path.write_text(f'{{"n": 1}}\n{{"text": "{"x" * 8 * MAX_ROW_BYTES}"}}\n{{"n": 2}}\n')

    tracemalloc.start()
    rows = list(rows_backwards(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert rows == [{"n": 2}, {"n": 1}]
    assert peak < MAX_ROW_BYTES


@pytest.mark.parametrize("filler", ["x", "é", '"', "\\", 'a"\\\n'])
@pytest.mark.parametrize("shift", range(6))
def test_an_abridged_row_loses_only_the_middle_of_its_long_string(tmp_path, filler, shift):
    edge = "-" * shift
    path = tmp_path / "log"
    path.write_text(json.dumps({"a": edge, "text": f"<{filler * MAX_ROW_BYTES}>", "z": edge}))

    [row] = rows_backwards(path, abridge=True)

    assert (row["a"], row["text"][0], row["text"][-1], row["z"]) == (edge, "<", ">", edge)


@pytest.mark.parametrize(
    ("name", "reason"), [("pipe", "Not a regular"), (".", "Not a regular"), ("gone", "No such")]
)
def test_only_a_regular_file_is_read(tmp_path, name, reason):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match=reason):
        list(rows_backwards(tmp_path / name))


@pytest.mark.parametrize(
    "value",
    ["2023-11-14T22:13:20.500Z", "2023-11-14 23:13:20.5+01:00", 1_700_000_000.5, 1_700_000_000_500],
)
def test_each_spelling_of_a_time_gives_the_same_moment(value):
    assert unix_time(value) == 1_700_000_000.5


def test_a_time_without_a_zone_is_local():
    moment = datetime.fromisoformat("2023-11-14T22:13:20Z").astimezone()
    assert unix_time(moment.replace(tzinfo=None).isoformat()) == 1_700_000_000


@pytest.mark.parametrize("value", [None, True, "", "soon", [], float("nan"), 10**400], ids=range(7))
def test_anything_else_is_no_time(value):
    assert unix_time(value) is None
