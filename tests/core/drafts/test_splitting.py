"""The layouts in which agents hand over one message or several."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.drafts.find.labels import Wanted
from core.drafts.find.splitting import split
from tests.support.drafts import (
    ASK,
    ASK_ALL,
    BRIEF,
    HIRING,
    LAUNCH,
    MARTA,
    NUDGE,
    OMAR,
    YUKI,
    mail,
    quoted,
)

THREE = {"Marta": MARTA, "Omar": OMAR, "Yuki": YUKI}
LAYOUTS = {
    "bare": "{text}",
    "rules": "---\n\n{text}",
    "bold numbers": "**Email {n}**\n\n{text}\n\n---",
    "headings": "## {n}. {name} (operations)\n\n{text}",
    "plain labels": "Email {n} – {name}\n\n{text}",
    "lead-ins": "And this one goes to {name}, who is hiring:\n\n{text}",
    "fences": "**{name}**\n```text\n{text}\n```",
    "quotations": "### For {name}\n{quoted}",
    "notes after each": "**{n}. {name}**\n\n{text}\n\n*Why this works: it opens with their news.*",
    "versions for people": "**Version {n}: {name}**\n\n{text}",
}


def messages(reply, request=ASK):
    return split(reply, Wanted(request))


def recipients(reply, request=ASK):
    return [message.recipient for message in messages(reply, request)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_letter_is_kept_without_the_agents_talk(layout, newline):
    parts = (
        LAYOUTS[layout].format(n=n, name=name, text=text, quoted=quoted(text))
        for n, (name, text) in enumerate(THREE.items(), 1)
    )
    reply = "\n\n".join(["Hi Robin, here are all three emails:", *parts, "Shall I send them?"])

    found = messages(reply.replace("\n", newline), ASK_ALL)

    assert {message.recipient: message.text for message in found} == THREE


@pytest.mark.parametrize(
    ("opening", "closing", "name"),
    [
        ("Estimada Sra. {}:", "Un saludo,", "Sra. {}"),
        ("Olá, {}!", "Abraço,", "{}"),
        ("Bonjour {},", "Cordialement,", "{}"),
        ("Sehr geehrte Frau {},", "Mit freundlichen Grüßen", "Frau {}"),
        ("Guten Tag {},", "Viele Grüße", "{}"),
        ("Здравствуйте, {}!", "С уважением,", "{}"),
        ("{}，您好：", "此致", "{}"),
        ("{}様", "よろしくお願いいたします。", "{}様"),
        ("Cześć {},", "Pozdrawiam,", "{}"),
        ("{},", "Robin", "{}"),
    ],
)
def test_a_greeting_in_any_language_names_the_recipient(opening, closing, name):
    body = "Our scanners have halved picking errors at depots like yours."
    letters = (f"{opening.format(one)}\n\n{body}\n\n{closing}\nRobin" for one in ("Ruiz", "Sato"))

    assert recipients("\n\n".join(letters)) == [name.format("Ruiz"), name.format("Sato")]


@pytest.mark.parametrize(
    "greeting", ["Hi there,", "Hi [First Name],", "Dear Sir or Madam,", "Hi all,"]
)
def test_a_greeting_to_nobody_names_nobody(greeting):
    assert recipients(MARTA.replace("Hi Marta,", greeting)) == [None]


def test_a_letter_in_lower_case_names_its_recipient():
    assert recipients(f"{MARTA}\n\n{OMAR}".lower()) == ["Marta", "Omar"]


def test_a_signature_in_any_language_is_no_part_of_the_body():
    [message] = messages("Hei Marta,\n\nSopiiko tiistai sinulle?\n\nParhain terveisin,\nRobin")
    assert message.body == "Sopiiko tiistai sinulle?"


def test_an_envelope_gives_the_address():
    reply = f"**To:** Marta Ruiz <marta@coho.example>\n**From:** robin@us.example\n{MARTA}"
    assert recipients(reply) == ["Marta Ruiz <marta@coho.example>"]


ONE_MESSAGE = {
    "options": f"**Option A**\n\n{MARTA}\n\n**Option B**\n\n{BRIEF}",
    "manners": f"### Formal\n{MARTA}\n\n### Casual\n{BRIEF}".replace("Marta", "[Name]"),
    "before and after": f"Before:\n\n{quoted(MARTA)}\n\nAfter:\n\n{quoted(BRIEF)}",
    "subjects in a row": f"Subject: A bigger depot\nSubject: Tuesday?\n{MARTA}",
    "a thread": "**1/3** We rebuilt our scanner from nothing.\n\n**2/3** It now reads torn labels"
    " in the dark.\n\n**3/3** Order a trial unit this week.",
    "a thread by tweets": "**Tweet 1/2**\nWe rebuilt our scanner from nothing.\n\n---\n\n"
    "**Tweet 2/2**\nIt now reads torn labels in the dark.",
    "posts to pick from": f"**Version 1**\n\n{LAUNCH}\n\n---\n\n**Version 2**\n\n{HIRING}",
    "a proposal": "# Proposal for Coho\n\n## Scope\nForty scanners, with help.\n\n## Option A"
    "\nBuy them for $9,000 outright.\n\n## Option B\nRent them for $400 a month.",
    "an article": "## Why LinkedIn matters\nBuyers read it every day.\n\n## Email is not dead"
    "\nIt still closes most of our deals.",
    "prices in a letter": mail(
        "Marta", "**Quote 1**\nBuy for $9,000.\n\n**Quote 2**\nRent at $400."
    ),
}


@pytest.mark.parametrize("case", ONE_MESSAGE)
def test_what_is_one_message_loses_none_of_its_words(case):
    [message] = messages(ONE_MESSAGE[case])
    said = [line.strip("> ") for line in ONE_MESSAGE[case].splitlines() if line.endswith(".")]
    assert all(line in message.text for line in said)


AROUND_ONE = {
    "subjects to pick from": f"Subject lines:\n1. A bigger depot\n2. Tuesday?\n\n{MARTA}",
    "what it answers": "She wrote:\n\n> Hi Robin,\n>\n> What would forty cost?\n>\n> Best,"
    f"\n> Marta\n\nMy answer:\n\n{MARTA}",
    "its history": f"{MARTA}\n\nOn Monday, Robin wrote:\n{quoted(BRIEF)}",
    "notes": f"{MARTA}\n\nNotes:\n- **Marta:** I took her to run the depot.",
    "a plan": f"## Research\nCoho is moving.\n\n## Email\n{MARTA}\n\n## Follow-up\n- Ring her.",
    "two subjects": MARTA.replace("Subject:", "**Subject A:**").replace(
        "\n\n", "\n**Subject B:** Tuesday?\n\n", 1
    ),
    "a remark": f"Here it is.\n\n{MARTA}\n\nI left the price out.",
    "its parts": "### Subject line\n- Fewer picking errors\n- Tuesday?\n\n### Purpose\nA call."
    f"\n\n### Body\n{MARTA.partition(chr(10) * 2)[2]}\n\n### Segment\nDepots that are moving.",
}


@pytest.mark.parametrize("case", AROUND_ONE)
def test_a_letter_is_kept_without_what_stands_around_it(case):
    assert [message.text for message in messages(AROUND_ONE[case])] == [MARTA]


@pytest.mark.parametrize(
    "draft",
    [
        f"{MARTA}\n\nwww.beacon.example\n\nPS: The first month is free.",
        "Hi Marta,\n\nOur offer is below.\n\n## Scope\nForty scanners.\n\n## Price\n$9,000.",
        "Hi Marta,\n\nCould we talk on Tuesday?\n\n**Price:** $9,000 for forty scanners",
        "# Quote\n\nForty scanners.\n\n---\n\n## Total\n$9,000.\n\n## Notes\nWithout tax.",
        f"{MARTA}\n\n---\n\n# Our terms\n\nForty scanners cost $9,000, with training.",
    ],
)
def test_a_drafts_own_sections_are_not_taken_for_talk(draft):
    reply = f"Here it is:\n\n{draft}\n\nWant me to shorten it?"
    assert [message.text for message in messages(reply, "Write Marta a quote.")] == [draft]


def test_a_subject_is_known_by_its_place_in_any_language():
    letter = "Aihe: Tiistai\n\nHei Marta,\n\nSopiiko tiistai sinulle?\n\nParhain terveisin,\nRobin"
    assert [(one.text, one.subject) for one in messages(letter)] == [(letter, "Tiistai")]


def test_advice_is_kept_whole():
    reply = (
        "Two things matter:\n\n> Raise the price by a fifth this spring.\n\nNotes:\n- Go slowly."
    )
    assert [message.text for message in messages(reply, "Should I raise my price?")] == [reply]


def test_options_for_each_of_two_people_are_two_messages():
    reply = "\n\n".join(
        f"## {name}\n\n**Option A**\n\n{THREE[name]}\n\n"
        f"**Option B**\n\n{BRIEF.replace('Marta', name)}"
        for name in ("Marta", "Omar")
    )
    found = messages(reply, ASK_ALL)
    assert [(one.recipient, one.text.count("Subject:")) for one in found] == [
        ("Marta", 2),
        ("Omar", 2),
    ]


@pytest.mark.parametrize(
    "reply",
    [
        f"{MARTA}\n\n---\n\n{NUDGE}",
        f"**Email 1**\n\n{MARTA}\n\n**Email 2**\n\n{BRIEF}",
        f"### Day 1\n{MARTA}\n\n### Day 4\n{BRIEF}",
        f"**Email**\n\n{MARTA}\n\n**LinkedIn DM**\n\nHi Marta, I sent a note on picking errors.",
        f"{MARTA}\n\n{MARTA.replace('Coho', 'Tailspin')}",
    ],
)
def test_one_name_can_get_two_messages(reply):
    assert recipients(reply, "Write emails to my leads.") == ["Marta", "Marta"]


@pytest.mark.parametrize(
    "reply",
    [
        f"Here you are:\n\n**Post 1: the launch**\n\n{LAUNCH}\n\n**Post 2: hiring**\n\n{HIRING}",
        f"### LinkedIn\n{LAUNCH}\n\n### X\n{HIRING}\n\n### Notes\nPost them in the morning.",
        f"Here you are:\n\n---\n\n{LAUNCH}\n\n---\n\n{HIRING}\n\n---\n\nWant me to add images?",
        f"The launch:\n```\n{LAUNCH}\n```\nThe vacancy:\n```\n{HIRING}\n```",
        f"**Monday**\n{quoted(LAUNCH)}\n\n**Thursday**\n{quoted(HIRING)}",
    ],
)
def test_posts_are_told_apart(reply):
    assert [one.text for one in messages(reply, "Write this week's posts.")] == [LAUNCH, HIRING]


def test_a_list_is_several_posts_only_if_that_many_were_asked_for():
    reply = "1. Torn labels are no match for Beacon 3.\n2. Two shifts on a single charge."
    assert len(messages(reply, "Write two tweets for next week.")) == 2
    assert len(messages(reply, "Give me two options for the tweet.")) == 1


@pytest.mark.parametrize(
    "row",
    [
        "{n}. **{name}** — Hi {name}, I read about your new depot. Free on Tuesday?",
        "**{name} (depot manager):** I read about your new depot. Free on Tuesday?",
        "| {name} | I read about your new depot.<br>Are you free on Tuesday? |",
    ],
)
def test_short_messages_may_stand_in_a_list_or_a_table(row):
    head = "| Name | Message |\n|---|---|\n" if row.startswith("|") else ""
    reply = head + "\n".join(row.format(n=n, name=name) for n, name in enumerate(THREE, 1))
    assert recipients(reply, ASK_ALL) == list(THREE)


@pytest.mark.parametrize(
    ("line", "probability"),
    [
        ("Prediction: Marta replies in a week (20%)", 0.2),
        ("**Prediction:** Marta replies in a week (12.5 %).", 0.125),
        ("---\n\n*Prediction: Marta replies in a week (~100%)*", 1),
    ],
)
def test_a_prediction_leaves_the_draft(line, probability):
    [message] = messages(f"{MARTA}\n\n{line}\n\nShall I send it?")
    assert (message.prediction, message.probability) == ("Marta replies in a week", probability)
    assert message.text.startswith(MARTA)
    assert "Prediction" not in message.text


@pytest.mark.parametrize(
    "reply",
    [
        f"{MARTA}\n\nPrediction: she replies",
        f"{MARTA}\n\nPrediction: she replies (120%)",
        f"{MARTA}\n\nPrediction: (20%)",
        f"Prediction: scanners replace paper by 2030 (90%)\n\n{LAUNCH}",
    ],
)
def test_what_is_malformed_or_part_of_the_text_is_no_prediction(reply):
    assert [one.prediction for one in messages(reply)] == [None]


@pytest.mark.parametrize(
    "reply",
    [
        f"{MARTA}\n\nPrediction: a reply (10%)\n\n{OMAR}\n\n{YUKI}\n\nPrediction: a call (30%)",
        f"{MARTA}\n\n{OMAR}\n\n{YUKI}\n\nPrediction: Yuki calls (30%)\nPrediction: Marta too (10%)",
    ],
)
def test_each_message_of_a_batch_has_its_own_prediction(reply):
    found = [(one.text, one.probability) for one in messages(reply, ASK_ALL)]
    assert found == [(MARTA, 0.1), (OMAR, None), (YUKI, 0.3)]


PIECES = [
    *MARTA.splitlines(),
    "Hi Omar,",
    "```",
    "---",
    "> ",
    "**Email 2**",
    "## Option B",
    "|a|b|",
]
PIECES += ["1. **Omar**", "To: x@y.example", "Prediction: yes (5%)", "#tag", "田中様", "**", "1/2"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=30))
def test_no_layout_loses_the_turn(lines):
    found = messages("\n".join([*lines, "We have halved picking errors."]), ASK_ALL)
    assert found
    assert all(message.text.strip() for message in found)


def test_steps_that_are_each_signed_with_a_bare_name_stay_apart():
    steps = {
        "Day 0": "Subject: Scanners\n\nMarta,\n\nOur scanners halve picking errors. Worth a trial?",
        "Day 4 (same thread)": "Marta, here is a report from a depot of your size. Useful?",
        "Day 12": "Marta, I will take it that picking is covered for this season.",
    }
    reply = "\n\n".join(f"**{day}**\n\n{text}\n\nRobin" for day, text in steps.items())

    found = split(reply, Wanted("Write a cold email to Marta at Coho and two follow-ups."))

    assert [message.text for message in found] == [f"{text}\n\nRobin" for text in steps.values()]
