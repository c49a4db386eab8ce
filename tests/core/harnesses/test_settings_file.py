import json

from hypothesis import given
from hypothesis import strategies as st

from core.harnesses.settings_file import SettingsFile

GAPS = ["", " ", "\n", "\n  ", " // a, }\n", "/* ] */", "\n  // b\n  "]


@given(st.lists(st.sampled_from(GAPS), min_size=10, max_size=10), st.permutations("abcd"))
def test_any_member_can_go_from_any_layout_and_every_comment_stays(tmp_path, gaps, order):
    shape = '%s{%s"a": 1%s,%s"b": [2]%s,%s"c": "//"%s}%s%s%s'
    (file := tmp_path / "settings.json").write_text(text := shape % tuple(gaps))
    settings, expected = SettingsFile(file, takes_comments=True), {"a": 1, "b": [2], "c": "//"}
    settings.put(("d", 0, "e"), 4)
    expected["d"] = [{"e": 4}]

    for key in order:
        assert json.dumps(settings.get()) == json.dumps(expected)
        settings.remove((key,))
        del expected[key]

    settings.save()
    assert SettingsFile(file, takes_comments=True).get() == {}
    assert all(file.read_text().count(c) == text.count(c) for c in ("// a, }", "/* ] */", "// b"))
