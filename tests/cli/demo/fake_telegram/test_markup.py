from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cli.demo.fake_telegram.markup import Element, parse, visible_text
from cli.demo.fake_telegram.model import BadRequestError


def test_tags_nest_in_any_letter_case_and_keep_their_attributes():
    assert parse("<BLOCKQUOTE expandable>a <a href='x?a=>&amp;b'>link</a></blockquote>") == [
        Element(
            "blockquote", {"expandable": ""}, ["a ", Element("a", {"href": "x?a=>&b"}, ["link"])]
        )
    ]


def test_only_four_named_references_and_numeric_ones_are_decoded():
    source = "&lt;&gt;&amp;&quot;&#39;&#x1F600; &nbsp;&apos; & >"
    assert visible_text(parse(source)) == "<>&\"'😀 &nbsp;&apos; & >"


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("é<br>", 'Unsupported start tag "br" at byte offset 2'),
        ("<pre>1 < 2</pre>", 'Unsupported start tag "" at byte offset 7'),
        ("a<b", "Unclosed start tag at byte offset 1"),
        ("a</b>", "Unexpected end tag at byte offset 1"),
        ("<b>a</b", "Unclosed end tag at byte offset 4"),
        ("<b>a</i>", 'Unmatched end tag at byte offset 4, expected "</b>", found "</i>"'),
        ("<b>a", 'Can\'t find end tag corresponding to start tag "b"'),
        ("<span>a</span>", 'Tag "span" must have class "tg-spoiler" at byte offset 0'),
    ],
)
def test_bad_markup_is_refused_with_its_reason(html, reason):
    with pytest.raises(BadRequestError) as refusal:
        parse(html)
    assert str(refusal.value) == f"Bad Request: can't parse entities: {reason}"


@given(st.text())
def test_escaped_text_comes_back_unchanged(text):
    assert visible_text(parse(f"<b>{escape(text)}</b>")) == text
