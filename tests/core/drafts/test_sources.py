"""Messages in files and in the arguments of tools."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.drafts.find.calls import in_calls
from core.drafts.find.files import in_files
from core.drafts.find.labels import Wanted
from core.drafts.model import Place
from core.skills.given import is_given
from tests.support.drafts import ASK_ALL, BRIEF, LAUNCH, MARTA, NUDGE, OMAR

SUBJECT, ADDRESS = "Fewer picking errors", "marta@coho.example"
BODY, OMARS = (text.partition("\n\n")[2] for text in (MARTA, OMAR))
HTML = "".join(f"<p>{part}</p>".replace("\n", "<br>") for part in BODY.split("\n\n"))
MIME = f"To: {ADDRESS}\nSubject: {SUBJECT}\nContent-Type: text/plain; charset=utf-8\n\n{BODY}"
PLAIN = {"to": ADDRESS, "subject": SUBJECT, "body": BODY}
CALLS = {
    "mcp__gmail__send_email": PLAIN | {"to": [ADDRESS], "cc": ["boss@us.example"]},
    "mcp__gmail__create_draft": {"recipient_email": ADDRESS, "subject": SUBJECT, "htmlBody": HTML},
    "mcp__workspace__draft_gmail": {"user_google_email": "robin@us.example", "email": ADDRESS}
    | {"subject": SUBJECT, "body": BODY},
    "mail": {"s": SUBJECT, "args": [ADDRESS], "stdin": BODY},
    "resend.send-email": {"from": "robin@us.example", **PLAIN, "html": HTML},
    "mcp__ms365__sendMail": {
        "message": {
            "subject": SUBJECT,
            "body": {"contentType": "HTML", "content": HTML},
            "toRecipients": [{"emailAddress": {"address": ADDRESS}}],
        }
    },
    "sendgrid_mail_send": {
        "personalizations": [{"to": [{"email": ADDRESS}], "subject": SUBJECT}],
        "content": [{"type": "text/plain", "value": BODY}, {"type": "text/html", "value": HTML}],
    },
    "gmail_users_messages_send": {"raw": base64.urlsafe_b64encode(MIME.encode()).decode()},
    "mcp__gateway__execute": {"tool": "GMAIL_SEND", "arguments": json.dumps(PLAIN)},
    "mcp__mailer__zustellen": {"an": ADDRESS, "betreff": SUBJECT, "p1": BODY},
}


@pytest.mark.parametrize("tool", CALLS)
def test_a_mail_is_found_in_any_shape_of_call(tool):
    [message] = in_calls([(tool, CALLS[tool])])
    assert (message.text, message.recipient) == (MARTA, f"Marta <{ADDRESS}>")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("mcp__gmail__search_emails", {"query": "from Marta about the picking errors"}),
        ("mcp__github__create_issue", {"title": "Mailer", "body": MARTA}),
        ("mcp__notes__store", {"content": "The parser assumes that February has 28 days."}),
        ("mcp__gmail__send_draft", {"draft_id": "r-12345"}),
    ],
)
def test_other_calls_hold_no_message(tool, arguments):
    assert in_calls([(tool, arguments)]) == []


def test_the_account_that_a_post_goes_to_is_no_recipient():
    [message] = in_calls([("mcp__buffer__create_post", {"channelId": "65f0", "text": LAUNCH})])
    assert message.recipient is None


def test_a_call_may_send_several():
    batch = {
        "messages": [PLAIN, {"to": "omar@tailspin.example", "subject": SUBJECT, "body": OMARS}]
    }
    assert [one.text for one in in_calls([("send_batch_emails", batch)])] == [MARTA, OMAR]


@pytest.mark.parametrize(
    "arguments",
    [
        {"messages": [MARTA, OMAR]},
        {"first": {"x": MARTA}, "second": {"x": OMAR}},
        {"content": f"{MARTA}\n\n---\n\n{OMAR}"},
    ],
)
def test_no_shape_of_call_merges_two_letters(arguments):
    assert [one.text for one in in_calls([("mcp__mail__queue", arguments)])] == [MARTA, OMAR]


def test_one_text_for_two_addresses_in_two_calls_is_two_messages():
    calls = [("send_email", PLAIN | {"to": to}) for to in (ADDRESS, "marta@tailspin.example")]
    assert len(in_calls(calls)) == 2


def test_a_saved_draft_that_is_changed_and_sent_is_one_message():
    sent = PLAIN | {"body": BODY.replace("Tuesday", "Friday")}
    [message] = in_calls([("create_draft", PLAIN), ("send_email", sent)])
    assert ("Friday" in message.text, message.place) == (True, Place.SENT)


def test_a_thread_is_one_message_and_two_platforms_are_two():
    first, second = "We rebuilt our scanner from nothing.", "It now reads torn labels too."
    replied = [
        ("post_tweet", {"text": first}),
        ("post_tweet", {"text": second, "in_reply_to": "1"}),
    ]
    at_once = [("post_thread", {"tweets": [{"text": first}, {"text": second}]})]
    twice = [("post_tweet", {"text": LAUNCH}), ("linkedin_create_post", {"commentary": LAUNCH})]

    assert [one.text for one in in_calls(replied) + in_calls(at_once)] == [
        f"{first}\n\n{second}"
    ] * 2
    assert [one.channel for one in in_calls(twice)] == ["x", "linkedin"]


KEYS = st.sampled_from(["to", "body", "raw", "messages", "subject", "thread", ""])
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=9) | st.sampled_from([BODY, HTML, "[{", "a: b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.dictionaries(KEYS, VALUES))
def test_a_call_of_any_shape_loses_no_other(arguments):
    found = in_calls(
        [("send_email", arguments), ("send_email", {"to": "o@t.example", "body": OMAR})]
    )
    assert found[-1].text == OMAR


def in_file(*files):
    return in_files(files, Wanted(ASK_ALL))


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("marta", MARTA),
        ("out/marta.eml", MIME),
        ("marta.html", f"<html><head><style>p {{}}</style></head><body>{HTML}</body></html>"),
    ],
)
def test_a_file_of_any_kind_may_hold_a_letter(path, content):
    [message] = in_file((path, content))
    assert (message.name, message.text.endswith(BODY)) == ("Marta", True)


@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_each_row_of_a_mail_merge_is_a_message(mark):
    rows = [("email", "company", "subject", "body"), (ADDRESS, "Coho", SUBJECT, BODY)]
    rows.append(("omar@tailspin.example", "Tailspin", SUBJECT, OMARS))
    content = "\ufeff" + "\r\n".join(mark.join(f'"{cell}"' for cell in row) for row in rows)

    assert [one.text for one in in_file(("merge.csv", content))] == [MARTA, OMAR]


def test_a_list_of_leads_is_no_mail_merge():
    content = (
        f"name,email,notes\nMarta,{ADDRESS},We met at the fair and she asked about the price\n"
    )
    assert in_file(("leads.csv", content)) == []


def test_files_for_one_person_are_one_message_unless_one_follows_up():
    found = in_file(("long.md", MARTA), ("short.md", BRIEF), ("later.md", NUDGE), ("o.md", OMAR))
    assert [one.name for one in found] == ["Marta", "Marta", "Omar"]


SKILL = "---\nname: pitch\n---\nWrite to $ARGUMENTS.\nSee ${CLAUDE_SKILL_DIR}/a.md. Ask $500.\n"


@pytest.mark.parametrize(
    ("shown", "is_it"),
    [
        (SKILL, True),
        (SKILL.replace("\n", "\r\n"), True),
        ("Write to Marta at Coho.\nSee /srv/pitch/a.md. Ask $500.", True),
        ("Write to .\nSee /srv/pitch/a.md. Ask $500.\n\nARGUMENTS: Marta", True),
        ("Write to Marta.\nSee /srv/pitch/a.md. Ask $900.", False),
        ("Write to Marta.\nSee /srv/pitch/a.md. Ask $500. Be brief.", False),
        ("Write to Marta.", False),
    ],
)
def test_a_skill_is_known_whatever_the_agent_filled_in(shown, is_it):
    assert is_given(SKILL, shown) is is_it
