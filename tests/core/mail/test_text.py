"""A message's own words."""

from email import message_from_bytes

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.mail.headers import Headers
from core.mail.machines import provenance
from core.mail.text import own_text, without_quotes

PAGE = b"""<style>p{}</style><div>Gr&uuml;ezi,<br>yes
<b>please</b>.<img src="https://x.example"></div>
<div class=gmail_quote>On Monday:<blockquote>Thursday?</blockquote></div>"""
OURS = "I saw that Acme is opening a second warehouse next spring."


@pytest.mark.parametrize(
    "history",
    [
        f"On Mon, Mar 2, 2026 at 9:14 AM Alex <me@example.com> wrote:\n\n> {OURS}",
        f"On Mon, Mar 2, 2026 at 9:14 AM Alex Owner <\nme@example.com> wrote:\n> {OURS}",
        f"Alex Owner <me@example.com> schrieb am Mo., 2.\nMärz 2026, 09:14:\n\n> {OURS}",
        f"2026年3月2日(月) 9:14 Alex <me@example.com>:\n> {OURS}",
        f"Alex wrote:\n> {OURS}",
        f"On Monday, March 2, 2026, 9:14 AM, Alex wrote:\n\n{OURS}",
        f"________________\nFrom: Alex\nSent: Monday\nTo: Dana\nSubject: Pilot\n\n{OURS}",
        f"*Von:* Alex <me@example.com>\n*Gesendet:* Montag\n*An:* Dana\n\n{OURS}",
        f"Date: Mon, 2 Mar\nSubject: Pilot\nFrom: me@example.com\n\n{OURS}",
        f"-----Original Message-----\n{OURS}",
        "-- \nDana Whitfield\nAcme",
        "Sent from my iPhone",
    ],
)
def test_what_follows_the_answer_is_removed(history):
    assert without_quotes(f"Yes, at 10:30.\n\n{history}") == "Yes, at 10:30."


@pytest.mark.parametrize(
    "text",
    [
        "Thank you,\nthat helps. Two things:\n\n- price\n- dates\n\n--\n\nAnd a third.",
        "From: Berlin\nTo: Paris\nDate: 3 May\n\nCan you book it?",
        "Our plan for 2027:\nmore robots.",
    ],
)
def test_what_only_looks_like_a_quote_is_kept(text):
    assert without_quotes(text) == text


def test_answers_between_and_below_quotes_are_kept():
    text = "My answers for 2027:\n> Thursday?\nYes.\n\n> At ten?\nEleven."
    assert without_quotes(text) == "My answers for 2027:\n\nYes.\n\nEleven."


def test_our_own_words_are_removed_even_without_a_mark():
    assert without_quotes(f"Yes.\n\n{OURS}", [f"Hi Dana,\n\n{OURS}"]) == "Yes."


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        (
            "text/html",
            PAGE,
        ),
        ("text/plain; charset=latin-1", b"Gr\xfcezi,\r\nyes please.\r\n"),
        ("text/plain; charset=no-such-thing", "Grüezi,\nyes please.".encode()),
        ("text/plain; format=flowed", "Grüezi,\nyes \nplease.\n> Thursday \n> then?".encode()),
    ],
)
def test_each_way_of_writing_gives_the_same_text(content_type, body):
    message = message_from_bytes(f"Content-Type: {content_type}\n\n".encode() + body)
    assert own_text(message) == "Grüezi,\nyes please."


def test_a_subject_is_decoded_and_loses_its_prefixes():
    headers = Headers(
        "Subject: 回复： AW: =?utf-8?q?Gr=C3=BC?=\n =?utf-8?q?=C3=9Fe?= für Sie\n".encode()
    )
    assert headers.topic == "grüsse für sie"


PIECES = ["=?", "?=", "?b?", "?q?", "utf-8", "<", ">", "@", "(", '"', "\n ", "\0", "é", "a", "9"]
FIELD = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(FIELD, FIELD, st.binary(max_size=40))
def test_no_header_can_fail_the_reading_of_headers(one, other, body):
    names = ("From", "To", "Subject", "Date", "Message-ID", "Content-Type")
    raw = "".join(f"{name}: {one}{other}\n" for name in names).encode() + b"\n" + body
    headers = Headers(raw)
    assert "\0" not in headers.identity + headers.people("to")
    assert headers.topic == headers.topic.strip()
    assert headers.date is None
    assert provenance(headers, message_from_bytes(raw)).sender
