import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import OutcomeError
from core.snapshots.lines import LineMatcher
from core.versions import diffs, minor, queries
from tests.support.files import put

lines = st.lists(st.sampled_from("abcd"), max_size=12)


def longest_in_common(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        above, row = row, [0]
        for n, other in enumerate(new):
            row.append(above[n] + 1 if line == other else max(row[n], above[n + 1]))
    return row[-1]


@given(lines, lines)
def test_no_fewer_lines_could_be_called_changed(old, new):
    blocks = LineMatcher(old, new).get_matching_blocks()
    assert all(old[a : a + size] == new[b : b + size] for a, b, size in blocks)
    assert sum(block.size for block in blocks) == longest_in_common(old, new)


def edited(me, *texts):
    for rows in texts:
        put(me.write("quote").parent, "prices.csv", "".join(f"{row}\n" for row in rows))
        artifact = me.artifact("quote")
    found = diffs.diff(me.app, artifact.id)
    [file] = found.files
    assert found.whole.startswith(f"{file.summary}\n--- v1/prices.csv\n")
    return file


@pytest.mark.parametrize(
    "rows",
    [[f"item {n},10" for n in range(6000)], ["a,1", "b,2"] * 3000, ["word " * 30] * 8000],
    ids=["unlike", "alike", "over a megabyte"],
)
def test_a_long_file_shows_the_lines_that_changed(me, rows):
    file = edited(me, rows, ["first,11", *rows[1:-1], "last,11"])
    assert file.summary == "prices.csv: changed, +2 −2"
    assert [line for line in file.lines if line[0] == "+"] == ["+first,11", "+last,11"]


def test_a_secret_far_down_a_long_file_is_masked(me):
    rows, key = ["a,1"] * 2000, "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    file = edited(me, [*rows, "end"], [*rows, f"use {key}", "end"])
    assert (file.added, key in "".join(file.lines)) == (1, False)


def test_a_file_that_a_rollback_left_is_neither_removed_by_it_nor_added_by_the_next_edit(me):
    me.write("quote", "One.")
    me.artifact("quote")
    put(me.write("quote", "Two.").parent, "letter.md")
    artifact = me.artifact("quote")
    first, second = queries.of(me.app, artifact.id).versions
    going_back = diffs.of_texts(me.app, artifact, (second, None), (first, None))
    me.revert("quote", 1)
    me.write("quote", "Three.")
    me.artifact("quote")
    for found in (going_back, minor.unannounced(me.app, 9)[-1].diff):
        assert [file.path for file in found.files] == ["SKILL.md"]


def test_the_number_of_the_version_in_use_shows_how_it_came_to_be(me):
    for text in ("One.", "Two.", "One."):
        me.write("quote", text)
        artifact = me.artifact("quote")
    assert diffs.diff(me.app, artifact.id, 1).title == "v2 → v1"
    with pytest.raises(OutcomeError, match="no minor edit"):
        diffs.diff(me.app, artifact.id, 1, 1)
