"""The charts, which must not mislead about which skill is which."""

import struct

import pytest

from bot.chart.drawing import Rate, draw, wrapped
from tests.support.entries import add
from tests.support.files import write_skill
from tests.support.phone import keys


def height(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">I", png[20:24])[0]


def rate(name, high=0.3):
    return Rate(name, "0 of 9", low=0, share=0, high=high)


def test_a_long_name_is_wrapped_and_never_cut():
    assert wrapped("cold-email-for-enterprise-emea", 20) == [
        "cold-email-for-enter",
        "prise-emea",
    ]
    assert wrapped("営業メール", 6) == ["営業メ", "ール"]


@pytest.mark.parametrize("name", ["café $5", "הצעת-מחיר", "письмо", "</text><a&", "{{ title }}"])
def test_any_name_is_drawn_as_text(name):
    assert draw("Rates", [rate(name)]) != draw("Rates", [rate("")])


@pytest.mark.parametrize("high", [0, 0.004, 0.5, 1])
def test_the_picture_grows_with_its_rows_at_any_scale(high):
    one, two = (draw("Rates", [rate("mail", high)] * count) for count in (1, 2))
    assert height(one) < height(two)


def test_a_panel_without_data_is_left_out():
    counts = {"positive": 1, "neutral": 3}
    whole = draw("Rates", [rate("mail")], {"post": counts}, {"2026-01": counts, "2026-12": counts})
    assert height(draw("Rates", [], {"post": counts})) < height(whole) / 2


def test_the_caption_says_what_the_picture_leaves_out(app, phone, project):
    for number, name in enumerate(f"skill-{n}" for n in range(12)):
        write_skill(project, name)
        add(app, project=project, skills=[name], outcome="neutral" if number else "positive")
    phone.start_bot().ask("/stats")
    caption = phone.file().text
    assert "It shows 10 of 12 skills." in caption


def test_explain_charts_the_versions_and_repeats_the_answer(app, phone, project):
    for text, outcome in (("Old.", "positive"), ("New.", "neutral")):
        write_skill(project, "mail", text)
        add(app, project=project, skills=["mail"], outcome=outcome)
    phone.start_bot().ask("/explain mail")
    chart = phone.file()
    assert chart.kind == "photo"
    assert "v2 wins 0 of 1 (0%)" in chart.text
    assert "What changed?" in keys(chart)
