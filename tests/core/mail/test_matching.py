"""Which sent message is which draft."""

import pytest

from core.entries.evidence import EvidenceKind
from core.entries.model import Origin
from core.threads import joining
from tests.support.entries import add
from tests.support.mail_desk import SUBJECT, TEMPLATE
from tests.support.mail_messages import bounce, follow_up, reply, sent

NUDGE = "Hi {name},\n\nA quick nudge on my note. Shall I send you our checklist?\n\nAlex"
EDITED = (
    "Dear Ms Example,\n\nCongratulations on the funding! I saw that Acme is opening a second"
    " warehouse. We halve picking errors. Would you have 20 minutes next Monday?\n\nAlex"
    "\n-- \nAlex Owner, Owner & Co"
)


def test_an_edited_draft_is_found_and_its_window_starts_at_the_sending(desk):
    desk.draft()
    message = desk.send(text=EDITED, days_ago=4)
    [mail], [entry] = desk.mail(), desk.entries()
    assert (mail.state, mail.sent_at) == ("sent", message["Date"].datetime)
    assert mail.sent_text == EDITED.partition("\n-- ")[0]
    assert (entry.due_at - mail.sent_at).days == entry.window_days
    assert entry.outcome is None


def test_fifty_from_one_template_each_find_their_own(desk):
    names = ["Dana", "Lee", "Mei", "Ravi", "Omar"]
    firms = ["Acme", "Globex", "Initech", "Coho", "Tailspin"]
    people = [(name, firm + end) for name in names for firm in firms for end in ("", "ware")]
    for person in people:
        desk.draft(*person)
    for person in reversed(people[1::2]):
        desk.send(*person)
    texts = [TEMPLATE.format(name=name, firm=firm) for name, firm in people]
    assert [mail.sent_text for mail in desk.mail()] == [
        text if number % 2 else None for number, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    ("recipient", "message"),
    [
        ("Dana", {"name": "Lee", "firm": "Globex"}),
        ("Dana", {"firm": "Globex"}),
        ("Dana", {"to": "Pat Boss <pat@example.com>"}),
        ("Dana", {"to": "pat@example.com"}),
        ("Dana", {"to": "me@example.com"}),
        ("Dana", {"days_ago": 11}),
        ("Dana", {"text": NUDGE}),
        ("Dana", {"folder": "Drafts"}),
        ("Dana", {"folder": "Trash"}),
        ("Dana Whitfield", {"to": "Dana Ortiz <ortiz@acme.example>"}),
        ("Dana <dana@acme.example>", {"to": "Dana <dana@globex.example>"}),
    ],
)
def test_a_message_that_only_resembles_the_draft_is_not_it(desk, recipient, message):
    desk.send("Omar", "Coho", text="Lunch on Friday?")
    desk.draft(recipient=recipient)
    desk.send(**message)
    assert desk.states() == [None]


@pytest.mark.parametrize(
    ("recipient", "to"),
    [
        ("Dana", "dw@acme.example"),
        ("Dana", "Acme Purchasing <info@acme.example>"),
        ("Dana", "dwhit82@gmail.com"),
        ("Dr. Dana Whitfield", '"Whitfield, Dana" <d.w@holding.example>'),
        ("Dana <dana@acme.example>", "dana.whitfield@acme.example"),
        (None, "dana@acme.example"),
    ],
)
def test_the_address_need_not_be_in_the_draft(desk, recipient, to):
    desk.draft(recipient=recipient)
    desk.send(to=to)
    assert desk.states() == ["sent"]


def test_a_draft_in_a_script_without_spaces_is_found(desk):
    text = "田中様\n\n御社の新しい倉庫の記事を拝見しました。"
    text += "出荷の誤りを三分の一に減らせます。{}にお時間をいただけますか。"
    desk.draft("田中様", text=text.format("木曜日"))
    desk.send(to="田中 太郎 <tanaka@kura.example>", text=text.format("月曜日"))
    assert desk.states() == ["sent"]


def test_a_surname_of_two_characters_is_no_full_name(desk):
    text = "田中様\n\n{firm}の新しい倉庫の記事を拝見しました。出荷の誤りを三分の一に減らせます。"
    desk.draft("田中様", text=text)
    desk.send(firm="Globex", to="田中様 <hello@globex.example>", text=text)
    assert desk.states() == [None]


def test_what_fits_two_people_alike_is_left_alone(desk):
    text = TEMPLATE.replace("{firm}", "your firm")
    desk.draft(text=text, request="Write to Dana.")
    desk.send(firm="Acme", text=text)
    desk.send(firm="Globex", text=text)
    assert desk.states() == [None]


def test_a_template_is_no_one_message(desk):
    desk.draft("[First name]", recipient=None)
    desk.send()
    assert desk.states() == [None]


def test_of_two_versions_for_one_person_only_the_one_that_went_is_sent(desk):
    other = TEMPLATE.replace("We cut picking errors by a third.", "Our robots never tire.")
    desk.draft(text=other)
    first = desk.write()
    assert desk.states() == [None, "sent"]
    desk.box.add("Sent", sent(first["To"], SUBJECT, first.get_content(), desk.ago(2)))
    assert desk.states() == [None, "sent"]


def test_an_entry_added_by_hand_may_have_been_sent_already(desk):
    desk.draft(origin=Origin.MANUAL, days_ago=8)
    desk.send()
    assert desk.states() == ["sent"]


def test_a_draft_that_bounced_is_found_again_at_the_right_address(desk):
    desk.box.add("INBOX", bounce(desk.write(), desk.ago(9.8)))
    again = desk.send(to="dana.w@acme.example", days_ago=9)
    assert desk.states() == ["sent"]
    desk.box.add("INBOX", reply(again, "Yes.", desk.ago(1)))
    assert desk.states() == ["replied"]


def test_a_follow_up_whose_draft_arrives_late_is_counted_once(desk):
    nudge = follow_up(desk.write(), NUDGE.format(name="Dana"), desk.ago(2))
    desk.box.add("Sent", nudge)
    assert len(desk.mail()[0].follow_ups) == 1
    desk.draft(text=NUDGE, days_ago=2.1)
    assert [[one.kind for one in mail.evidence] for mail in desk.mail()] == [
        [EvidenceKind.SENT]
    ] * 2


def test_a_follow_up_is_found_at_the_address_to_which_its_thread_went(desk):
    desk.draft()
    first = desk.send(to="finance@acme.example")
    nudge = NUDGE.format(name="Dana")
    later = add(desk.app, nudge, days_ago=3, recipient="Dana", request="Chase Dana.")
    with desk.app.ledger.write() as db:
        joining.restore(db, later.id, 1, desk.app.now())
    desk.box.add("Sent", follow_up(first, nudge, desk.ago(2)))
    assert desk.states() == ["sent", "sent"]


def test_a_template_that_opens_with_another_firm_is_not_the_draft(desk):
    text = TEMPLATE.replace("I saw that ", "")
    desk.draft(text=text)
    desk.send(firm="Globex", text=text)
    assert desk.states() == [None]


def test_a_follow_up_that_was_rewritten_past_knowing_is_one_message(desk):
    first = desk.write()
    later = add(desk.app, NUDGE.format(name="Dana"), days_ago=3, recipient="Dana")
    joining.join(desk.app, later.id, 1, "someone")
    desk.box.add("Sent", follow_up(first, "Any thoughts?", desk.ago(2)))
    assert desk.states() == ["sent", None]
    assert desk.entries()[0].messages == 2


@pytest.mark.parametrize("first_went", [True, False])
def test_an_unsent_follow_up_is_not_the_opening_message_to_a_namesake(desk, first_went):
    (desk.write if first_went else desk.draft)(days_ago=20)
    desk.sync()
    text = "As I wrote, we cut picking errors by a third. Would you have 20 minutes to talk?"
    later = add(desk.app, text, days_ago=12, recipient="Dana", request="Chase Dana.")
    joining.join(desk.app, later.id, 1, "someone")
    desk.send(firm="Globex")
    assert desk.states()[1] is None
