"""The charts, which must not mislead about which skill is which."""

import warnings

from bot.chart import drawing, lettering
from bot.chart.model import Chart, Rate
from tests.support.entries import add
from tests.support.files import write_skill
from tests.support.phone import keys

HEBREW = "הצעת-מחיר"  # Never drawn, whatever fonts this machine has.


def test_a_long_name_is_wrapped_and_never_cut():
    assert lettering.wrapped("cold-email-for-enterprise-emea", 20) == [
        "cold-email-for-enter",
        "prise-emea",
    ]
    assert lettering.wrapped("営業メール", 6) == ["営業メ", "ール"]


def test_no_letter_is_drawn_as_a_box():
    names = ["café $5", "営業メール", "报价", HEBREW, "\U00013000"]
    rates = [Rate(name=name, figures="0 of 9", low=0, share=0, high=0.3) for name in names]
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        picture = drawing.draw(Chart(rates=rates))
    assert picture.png.startswith(b"\x89PNG")
    assert {4, 5} <= set(picture.numbered) <= {2, 3, 4, 5}


def test_the_caption_has_what_the_picture_could_not_show(app, phone, project):
    for number, name in enumerate([HEBREW, *(f"skill-{n}" for n in range(11))]):
        write_skill(project, name)
        add(app, project=project, skills=[name], outcome="neutral" if number else "positive")
    phone.start_bot().ask("/stats")
    caption = phone.file().text
    assert f"(1) {HEBREW}" in caption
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
