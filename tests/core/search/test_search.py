"""One search, with the same results on both databases."""

from dataclasses import replace

import sqlalchemy as sa
from hypothesis import example, given
from hypothesis import strategies as st

from core import backups
from core.entries.history import Act
from core.review import answers, windows
from core.search import finding
from core.search.terms import spellings, words
from core.store.tables import search_terms, search_words
from core.surfaces import Surface
from core.team import Viewer
from tests.support.entries import add, add_many, reword
from tests.support.marks import on_both

TEXTS = {
    "café": "Catering by Café Müller in Łódź, Hauptstraße 5",
    "price": "Our price is €2,900 for the Northwind redesign",
    "grouped": "Gesamt 14.500,00 EUR, soit 7\u202f250 par an, or USD3100",
    "apostrophe": "Tess O’Brien won’t sign",
    "japanese": "山川物流の田中様、ご提案です",
    "chinese": "王伟您好，我们的报价如下",
    "korean": "김민수님께 제안서를 보냅니다",
    "russian": "Пётр, наше Предложение",
    "hindi": "नमस्ते किताब",
    "compound": "Unser Preisangebot 🚀",
}
SEARCHES = {
    "café": ["cafe", "CAFÉ muller", "cafe\u0301", "lodz", "hauptstrasse", "mueller", "ｃａｆｅ"],
    "price": ["2900", "€2,900", "2.900", "north", "nortwhind", "morthwind", "redesing", "wind"],
    "grouped": ["14500", "14,500", "7250", "3100"],
    "apostrophe": ["o'brien", "O’Brien", "obrien", "won't", "“Tess”", "sgin"],
    "japanese": ["田中", "山川物流", "様", "提案"],
    "chinese": ["报价", "王", "下"],
    "korean": ["김민수", "제안서"],
    "russian": ["петр", "предложен"],
    "hindi": ["किताब"],
    "compound": ["angebot", "🚀"],
    None: ["2800", "290", "rfb", "2026", "田物", "cafe northwind", "", "%", '" NEAR *', "a:* | b"],
}


def found(app, text):
    return [entry.id for entry in finding.find(app, text, 50).entries]


@on_both
def test_a_word_is_found_however_it_is_typed(app):
    ids = {name: [add(app, text).id] for name, text in TEXTS.items()}
    results = {text: found(app, text) for texts in SEARCHES.values() for text in texts}
    assert results == {t: ids.get(name, []) for name, texts in SEARCHES.items() for t in texts}


@on_both
def test_a_near_spelling_counts_only_if_nothing_holds_the_word(app):
    add(app, "For Dana")
    add(app, "For Dina")
    assert (found(app, "dana"), found(app, "dena")) == ([1], [2, 1])


@given(st.text() | st.text("a01 ,.'"))
@example("EUR2,900")
def test_a_text_holds_the_words_that_a_search_for_it_has(text):
    assert set(words(text)) <= spellings(text)


@on_both
def test_nothing_that_can_be_typed_upsets_the_index(app):
    @given(st.text())
    def store_and_find(text):
        entry = add(app, f"Quote {text}")
        assert entry.id in found(app, entry.output)

    store_and_find()


@on_both
def test_a_number_finds_its_entry_first_and_a_ref_only_whole(app):
    entry = add(app, "Plain")
    add(app, "For 1 day")
    assert (found(app, "1"), found(app, "#1"), found(app, "#9")) == ([1, 2], [1], [])
    assert (found(app, entry.ref.upper()), found(app, entry.ref[:-4])) == ([1], [])


@on_both
def test_an_answers_name_finds_those_that_have_it(app):
    add(app, "A positive note")
    assert found(app, "positive") == [1]
    add(app, outcome="positive")
    for void in ("never_sent", "not_high_stakes"):
        answers.answer(app, answers.Answer(add(app).id, Act.VOID, void), "someone")
    searches = ("Positive", "never sent", "not high-stakes", "voided", "contoso")
    assert [found(app, text) for text in searches] == [[2], [3], [4], [4, 3], [4, 3, 2]]


@on_both
def test_the_index_follows_rewording_notes_and_surfaces(app):
    entry = add(app, "About the warehouse")
    assert found(app, "warehouse") == [1]
    reword(app, entry, "About the depot")
    note = answers.note(app, 1, "Signed in Lisbon", "someone", "message 1")
    windows.retune(app, 1, Surface.POST, None)
    assert (found(app, "depot lisbon post warehouse"), found(app, "proposal")) == ([1], [])

    answers.remove_note(app, 1, note.id, "someone")

    assert found(app, "lisbon") == []
    with app.ledger.read() as db:
        counts = set(db.execute(sa.select(search_words.c.word, search_words.c.entries)))
    assert counts == {(word, 1) for word in ("about", "the", "warehouse", "depot", "post")}


@on_both
def test_a_restored_ledger_finds_only_what_it_holds(app):
    add(app, "Kept for Müller")
    assert found(app, "muller") == [1]
    add(app, "Not yet indexed")
    file = backups.save(app).file
    add(app, "Lost")
    assert found(app, "lost") == [3]

    backups.restore(app, file, replace=True)

    new = add(app, "Fresh").id
    searches = ("muller", "indexed", "lost", "fresh")
    assert [found(app, text) for text in searches] == [[1], [2], [], [new]]
    with app.ledger.read() as db:
        assert db.scalar(sa.select(sa.func.count()).select_from(search_terms)) == 3


@on_both
def test_a_large_ledger_is_taken_in_and_other_peoples_entries_use_up_no_room(app):
    for whose in (None, 7):
        add(app, owner=whose)
    add_many(app, 2 * finding.MAX_MATCHES + 1, owner=8)
    seen = [found(replace(app, viewer=Viewer(owner)), "quote") for owner in (7, None, 8)]
    assert [ids[:2] for ids in seen] == [[2, 1], [1], [2003, 2002]]


def test_a_persons_own_entry_comes_before_those_whose_request_names_them(app):
    for name in ("Ravi Menon", "Lee", "Mei"):
        add(app, f"Hi {name}", recipient=name, request="Write to Ravi, Lee and Mei")
    assert found(app, "ravi") == [1, 3, 2]
