"""Which corrections become a lesson, and which never do."""

import pytest

from core.lessons.corrections import Rewording, asked, by_hand
from core.lessons.recurring import lessons_in

PEOPLE = [("Marta", "Coho"), ("Omar", "Tailspin"), ("Yuki", "Litware"), ("Noor", "Fabrikam")]
HOPE = "I hope this email finds you well."
PITCH = "Our scanners have halved picking errors at depots the size of {firm}."
CLOSE = "Could we talk for a quarter of an hour on Tuesday?"


def letter(*sentences, end="Kind regards,\nRobin"):
    return f"Hi {{name}},\n\n{' '.join(sentences)}\n\n{end}"


def from_requests(*requests, before="The long first draft.", after="The second."):
    corrections = [
        correction
        for number, (request, (name, _)) in enumerate(zip(requests, PEOPLE, strict=False))
        for correction in asked(number, name, Rewording(str(number), request, before, after))
    ]
    return [(lesson.text, lesson.count) for lesson in lessons_in(corrections)]


def from_edits(draft, sent):
    corrections = [
        correction
        for number, (name, firm) in enumerate(PEOPLE[:3])
        for texts in [[text.format(name=name, firm=firm) for text in (draft, sent)]]
        for correction in by_hand(number, name, *texts)
    ]
    return [(lesson.kind, lesson.text) for lesson in lessons_in(corrections)]


@pytest.mark.parametrize(
    ("requests", "text"),
    [
        (["make it shorter", "Shorter, please.", "way too long"], "Shorter"),
        (["drop the price", "Don't mention pricing", "leave the prices out"], "drop the price"),
        (["hazlo más corto", "Más corto, por favor", "acórtalo"], "acórtalo"),
        (["ohne den Preis", "Lass die Preise weg", "Streich den Preis bitte"], "ohne den Preis"),
        (["もっと短くして", "短くしてください", "長すぎます"], "長すぎます"),
        (["warmer and add a P.S.", "Good. But friendlier", "too cold"], "warmer"),
    ],
)
def test_a_request_in_much_the_same_words_is_a_lesson(requests, text):
    assert from_requests(*requests) == [(text, 3)]


@pytest.mark.parametrize(
    "requests",
    [
        ["shorter", "shorter"],
        ["more formal", "less formal", "too formal", "too casual"],
        ["add the price", "remove the price", "mention the price", "no price"],
        ["mention Coho", "mention Tailspin", "mention Litware"],
        ["her name is Martha", "his name is Umar", "the name is Yuuki"],
        ["make it Tuesday", "change it to Friday", "make it 15:00 on Monday"],
        ["use option 2", "go with option 2", "option 1"],
        ["add the Leeds audit", "add their new fleet", "add our award"],
    ],
)
def test_particulars_and_opposites_are_no_lesson(requests):
    assert from_requests(*requests) == []


def test_a_request_that_changed_no_word_is_no_correction():
    draft = letter(HOPE)
    saved = Rewording("turn", "save it as a draft", draft, f"To: marta@coho.example\n{draft}")
    assert list(asked(1, "Marta", saved)) == []


def test_one_request_for_a_whole_batch_is_no_habit():
    once = Rewording("turn", "shorter", "The long first draft.", "The second.")
    assert lessons_in([one for entry in range(14) for one in asked(entry, "", once)]) == []


def test_a_pasted_draft_is_no_part_of_the_request():
    draft = letter(HOPE, CLOSE)
    requests = [f"Less salesy:\n\n{draft}", f"{draft}\n\nless salesy", f"too pushy: {draft}"]
    assert from_requests(*requests, before=draft) == [("Less salesy", 3)]


def test_a_sentence_that_is_always_removed_or_added_is_a_lesson():
    link = "You can book a slot at https://cal.example/robin."
    found = from_edits(letter(HOPE, PITCH, CLOSE), letter(PITCH, CLOSE, link))
    assert found == [("removed", HOPE), ("added", link)]


def test_names_do_not_keep_the_same_sentence_apart():
    found = from_edits(letter("Well done on the growth of {firm}, {name}!", CLOSE), letter(CLOSE))
    assert found == [("removed", "Well done on the growth of Coho, Marta!")]


def test_a_postscript_is_no_signature():
    postscript = "P.S. The trial is free."
    sent = letter(CLOSE, end=f"Kind regards,\nRobin\n\n{postscript}")
    assert from_edits(letter(CLOSE), sent) == [("added", postscript)]


@pytest.mark.parametrize(
    "sent",
    [
        letter(PITCH, CLOSE, end="Best,\nRobin Hale\nBeacon Ltd\n\nThis email is confidential."),
        letter(PITCH, CLOSE, end="Robin\n\nSent from my phone"),
        letter(PITCH, CLOSE, end="-- \nRobin Hale | Beacon\nWe make scanners that last."),
        letter(PITCH, CLOSE).replace("Hi {name}", "Dear Ms Example"),
        letter(PITCH.replace("{firm}", "Northwind Traders"), CLOSE),
        letter(PITCH, CLOSE.replace("Tuesday", "Friday")),
        letter(PITCH.replace(" depots", "\ndepots").replace("halved", "all but halved"), CLOSE),
        letter(f"{PITCH[:-1]}, so {CLOSE.lower()}"),
    ],
)
def test_a_signature_a_name_or_a_touch_up_is_no_lesson(sent):
    draft = f"To: {{name}}\nSubject: Fewer errors\n\n{letter(PITCH, CLOSE)}"
    assert from_edits(draft, sent) == []


@pytest.mark.parametrize("signature", ["-- \nBeacon Ltd", "Beacon Ltd\nBest regards,\nRobin Hale"])
def test_a_signature_under_a_sign_off_of_ones_own_is_no_lesson(signature):
    draft = letter(PITCH, CLOSE, end="Onwards and upwards\nRobin")
    assert from_edits(draft, f"{draft}\n{signature}") == []
