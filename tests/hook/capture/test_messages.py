"""Conversations of several turns, and the entries and credit that each leaves."""

import json
import os
import subprocess
import sys
from datetime import timedelta

import pytest

from core.drafts import memory
from core.drafts.model import MAX_DRAFTS
from core.entries import queries
from core.entries.history import Act
from core.intake import crediting, overflow
from core.review import answers
from core.snapshots.bundle import MAX_BYTES
from core.snapshots.fingerprint import sha256
from core.store.tables import entry_skills, signals
from hook import delivery, foreground
from tests.support.agent import CODING_REPLY, CODING_REQUEST, Agent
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
    pitch,
)
from tests.support.files import write_skill
from tests.support.marks import on_both

PITCH = {"skill": "pitch"}
FIRST = (ASK, MARTA, PITCH)
ALL = "\n\n---\n\n".join([MARTA, OMAR, YUKI])
POST = ("Write a LinkedIn post announcing Beacon 3.", LAUNCH, {"skill": "launch"})
SEND = {"calls": [("mcp__mail__send", {"to": "marta@coho.example", "body": MARTA})]}
QUESTION = "What is her role, and which day suits you?"
GERMAN = (
    "Betreff: Weniger Fehler\n\nHallo Marta,\n\nCoho zieht im Frühjahr in ein neues Lager. Unsere"
    " Geräte halbieren dort die Fehlerquote. Passt Ihnen Dienstag?\n\nViele Grüße\nRobin"
)
JAPANESE = (
    "件名：誤出荷の削減\n\nマルタ様\n\n倉庫を移転されると伺いました。火曜日にお話しできますか。"
)
ANGLE = mail("Marta", "Peak season punishes every wrong parcel. Curious how others cope?", "Peak")
INVOICE = mail("Marta", "Our invoice 114 was due last month. When may we expect payment?")
LAST_NUDGE = NUDGE.replace("Is a short call", "Shall I close your file, or is a call")
SHORT_POST = "Beacon 3 is out: it reads torn labels and lasts two shifts."
QUOTE = (
    "# Quote for Coho\n\nWe are pleased to offer Coho forty scanners at $220 each, with training."
    "\n\nTotal: $8,800. Payment is due in 30 days, and this quote is valid for 14 days."
)
FRIDAY = OMAR.replace("Tuesday", "Friday")
PARTING = mail("Marta", "Understood, and good luck with the rollout.", "Good luck")
RECAP = mail("Marta", "As promised, here is the login for your trial.", "Your trial")
COHO_INVOICE = INVOICE.replace("Our invoice 114", "Invoice 114 to Coho")

HERS = "Hi Robin,\n\nForty scanners at that price is fine. Send me the order.\n\nBest,\nMarta"
BUG_LETTER = mail("Marta", "We are sorry for the delay. Your new `scanner.json` is attached.")
TRIAL = f"curl -X POST localhost:8000/send-email -d '{json.dumps({'body': MARTA})}'"


def in_crm(text):
    return {"calls": [("mcp__hubspot__create_email", {"properties": {"hs_email_text": text}})]}


# Each entry as its text, its number of drafts and its skills.
CONVERSATIONS = {
    "shorter": ([FIRST, ("shorter", BRIEF)], [(BRIEF, 2, "pitch")]),
    "shorter, in words that are not known": ([FIRST, ("lyhyempi", BRIEF)], [(BRIEF, 2, "pitch")]),
    "written again": ([FIRST, ("Try a different angle.", ANGLE)], [(ANGLE, 2, "pitch")]),
    "translated": ([FIRST, ("saksaksi, kiitos", GERMAN)], [(GERMAN, 2, "pitch")]),
    "in another script": ([FIRST, ("In Japanese, please.", JAPANESE)], [(JAPANESE, 2, "pitch")]),
    "someone else, after a translation": (
        [
            (ASK, JAPANESE),
            ("In English.", BRIEF),
            ("佐藤様にも", JAPANESE.replace("マルタ", "佐藤")),
        ],
        [(BRIEF, 2, ""), (JAPANESE.replace("マルタ", "佐藤"), 1, "")],
    ),
    "by her surname": (
        [(ASK.replace("Marta", "Marta Ruiz"), MARTA), ("Stiffer.", pitch("Ms Ruiz", "Coho"))],
        [(pitch("Ms Ruiz", "Coho"), 2, "")],
    ),
    "saved, then sent": (
        [FIRST, ("Save it.", "Saved.", {"files": {"m.md": MARTA}}), ("Send it.", "Sent.", SEND)],
        [(MARTA, 3, "pitch")],
    ),
    "shown and sent at once": ([(ASK, MARTA, PITCH | SEND)], [(MARTA, 1, "pitch")]),
    "sent, with a report": (
        [
            (
                ASK,
                "Sent.\n\nTo: Marta\nSubject: Fewer picking errors\n\nIt asks for a call.",
                SEND,
            )
        ],
        [(MARTA, 1, "")],
    ),
    "after other work": (
        [FIRST, (CODING_REQUEST, CODING_REPLY), ("Shorten the email to Marta.", BRIEF)],
        [(BRIEF, 2, "pitch")],
    ),
    "talk about it": (
        [
            FIRST,
            ("Why Tuesday?", "Depots are quiet on a Tuesday, so a talk about picking errors fits."),
            ("Give me other subject lines", "1. Your larger depot\n2. Half the picking errors"),
            ("thanks", "You are welcome. I hope that Marta at Coho agrees to talk on Tuesday."),
        ],
        [(MARTA, 1, "pitch")],
    ),
    "someone else": ([FIRST, ("Omar, Tailspin", OMAR)], [(MARTA, 1, "pitch"), (OMAR, 1, "pitch")]),
    "a namesake": (
        [FIRST, ("Marta at Litware too", pitch("Marta", "Litware"))],
        [(MARTA, 1, "pitch"), (pitch("Marta", "Litware"), 1, "pitch")],
    ),
    "a namesake of someone who was chased": (
        [("Chase Marta at Litware by email.", BRIEF), ("Now Marta (Coho), cold.", MARTA)],
        [(BRIEF, 1, ""), (MARTA, 1, "")],
    ),
    "another matter": (
        [FIRST, ("Tell Marta that we need more news of invoice 114.", INVOICE)],
        [(MARTA, 1, "pitch"), (INVOICE, 1, "pitch")],
    ),
    "a follow-up, then shorter": (
        [
            FIRST,
            ("Now next week's.", NUDGE),
            ("Shorten the follow-up.", NUDGE.replace(" to you", "")),
        ],
        [(MARTA, 1, "pitch"), (NUDGE.replace(" to you", ""), 2, "pitch")],
    ),
    "a follow-up from the same template": (
        [FIRST, ("Write a shorter follow-up.", BRIEF)],
        [(MARTA, 1, "pitch"), (BRIEF, 1, "pitch")],
    ),
    "another matter, in a certain tone": (
        [FIRST, ("Query her overdue invoice 114, formal tone.", INVOICE)],
        [(MARTA, 1, "pitch"), (INVOICE, 1, "pitch")],
    ),
    "another matter at the same firm, in a certain tone": (
        [FIRST, ("Marta also owes us for an overdue invoice, polite, formal tone.", COHO_INVOICE)],
        [(MARTA, 1, "pitch"), (COHO_INVOICE, 1, "pitch")],
    ),
    "a tone and little else": ([FIRST, ("Casual tone, please.", ANGLE)], [(ANGLE, 2, "pitch")]),
    "her words are quoted": (
        [FIRST, ('"We went with a simpler scanner instead." Deal with that.', PARTING)],
        [(MARTA, 1, "pitch"), (PARTING, 1, "pitch")],
    ),
    "her words are reported": (
        [FIRST, ("She says no. Be warmer.", PARTING)],
        [(MARTA, 1, "pitch"), (PARTING, 1, "pitch")],
    ),
    "a short letter with no word in common is no translation": (
        [FIRST, ("Wish her well.", PARTING)],
        [(MARTA, 1, "pitch"), (PARTING, 1, "pitch")],
    ),
    "after a call": (
        [FIRST, ("Recap, casual.", RECAP)],
        [(MARTA, 1, "pitch"), (RECAP, 1, "pitch")],
    ),
    "her manager, more formally": (
        [FIRST, ("Mr Keller too, more formal.", pitch("Mr Keller", "Coho"))],
        [(MARTA, 1, "pitch"), (pitch("Mr Keller", "Coho"), 1, "pitch")],
    ),
    "yes to a follow-up": (
        [(ASK, f"{MARTA}\n\nShall I draft a follow-up?"), ("Yes, please.", BRIEF)],
        [(MARTA, 1, ""), (BRIEF, 1, "")],
    ),
    "yes to a rewrite": (
        [FIRST, ("Any good?", "The opening is weak. Want me to rewrite it?"), ("yes", ANGLE)],
        [(ANGLE, 2, "pitch")],
    ),
    "an offer that is passed over": (
        [(ASK, f"{MARTA}\n\nShall I draft a follow-up?"), ("Ok, shorter.", BRIEF)],
        [(BRIEF, 2, "")],
    ),
    "a married couple": (
        [(ASK, pitch("Mr Ruiz", "Coho")), ("Her too.", pitch("Mrs Ruiz", "Coho"))],
        [(pitch("Mr Ruiz", "Coho"), 1, ""), (pitch("Mrs Ruiz", "Coho"), 1, "")],
    ),
    "two follow-ups": (
        [(ASK, NUDGE), ("And the week after?", LAST_NUDGE)],
        [(NUDGE, 1, ""), (LAST_NUDGE, 1, "")],
    ),
    "a name that was misspelt": (
        [FIRST, ("It is Martha, not Marta.", pitch("Martha", "Coho"))],
        [(pitch("Martha", "Coho"), 2, "pitch")],
    ),
    "a report that quotes it": (
        [FIRST, ("Send it.", "I told Marta that our scanners have halved picking errors at Coho.")],
        [(MARTA, 1, "pitch")],
    ),
    "the next model's post": (
        [POST, ("Beacon 4 too", LAUNCH.replace("3", "4"))],
        [(LAUNCH, 1, "launch"), (LAUNCH.replace("3", "4"), 1, "launch")],
    ),
    "a letter and a post": (
        [(f"{ASK} And a post.", f"{MARTA}\n\n---\n\n{LAUNCH}")],
        [(MARTA, 1, ""), (LAUNCH, 1, "")],
    ),
    "tracked by the agent itself": (
        [(ASK, MARTA, {"calls": [("mcp__outcome__track", {"text": MARTA})]})],
        [],
    ),
    "more after it was sent": (
        [(ASK, "Sent.", SEND), ("Ask her again.", BRIEF)],
        [(MARTA, 1, ""), (BRIEF, 1, "")],
    ),
    "one of a batch, with all shown again": (
        [(ASK_ALL, ALL, PITCH), ("Offer Omar Friday.", ALL.replace(OMAR, FRIDAY))],
        [(MARTA, 1, "pitch"), (FRIDAY, 2, "pitch"), (YUKI, 1, "pitch")],
    ),
    "a batch in another order": (
        [
            (ASK_ALL, ALL),
            ("Say Friday.", "\n\n".join([YUKI, OMAR, MARTA]).replace("Tuesday", "Friday")),
        ],
        [(text.replace("Tuesday", "Friday"), 2, "") for text in (MARTA, OMAR, YUKI)],
    ),
    "one option is picked": (
        [(ASK, f"**Option A**\n\n{MARTA}\n\n**Option B**\n\n{ANGLE}"), ("B", ANGLE)],
        [(ANGLE, 2, "")],
    ),
    "a post cut to one line": ([POST, ("Tighter.", SHORT_POST)], [(SHORT_POST, 2, "launch")]),
    "a post cut after other work": (
        [POST, (CODING_REQUEST, CODING_REPLY, {"files": {"a.py": "x"}}), ("Trim it.", SHORT_POST)],
        [(SHORT_POST, 2, "launch")],
    ),
    "another post": (
        [POST, ("Write a post about our vacancy.", HIRING)],
        [(LAUNCH, 1, "launch"), (HIRING, 1, "launch")],
    ),
    "the post for another platform": (
        [POST, ("Now a shorter one for Twitter.", f"{SHORT_POST} #launch")],
        [(LAUNCH, 1, "launch"), (f"{SHORT_POST} #launch", 1, "launch")],
    ),
    "a quote for another firm": (
        [
            ("Write a quote for Coho.", QUOTE),
            ("Litware needs it too.", QUOTE.replace("Coho", "Litware")),
        ],
        [(QUOTE, 1, ""), (QUOTE.replace("Coho", "Litware"), 1, "")],
    ),
    "questions first": (
        [(ASK, QUESTION, PITCH), ("She runs the depot.", "And the day?"), ("Tuesday", MARTA)],
        [(MARTA, 1, "pitch")],
    ),
    "the skill alone first": (
        [("Load the pitch skill", "Loaded. Tell me who it is for.", PITCH), (ASK, MARTA)],
        [(MARTA, 1, "pitch")],
    ),
    "other work that ends in a question": (
        [("Deploy the site.", "Done. Shall I tag it?", {"skill": "deploy"}), (ASK, MARTA)],
        [(MARTA, 1, "")],
    ),
    "a question that is dropped": ([(ASK, QUESTION, PITCH), POST[:2]], [(LAUNCH, 1, "")]),
    "back to the first surface": (
        [FIRST, POST, ("Write a cold email to Omar at Tailspin.", OMAR)],
        [(MARTA, 1, "pitch"), (LAUNCH, 1, "launch"), (OMAR, 1, "pitch")],
    ),
    "a skill of its own": (
        [FIRST, ("Write the follow-up.", NUDGE, {"skill": "nudge"})],
        [(MARTA, 1, "pitch"), (NUDGE, 1, "nudge")],
    ),
    "a second skill revises": (
        [FIRST, ("Trim it.", BRIEF, {"skill": "nudge"})],
        [(BRIEF, 2, "pitch nudge")],
    ),
    "logged in a CRM": (
        [FIRST, ("Log the email in HubSpot.", "Logged.", {"skill": "deploy"} | in_crm(MARTA))],
        [(MARTA, 1, "pitch")],
    ),
    "her answer is logged": (
        [
            ("Put her answer on the deal.", "Done.", in_crm(HERS)),
            ("Log her email in our notes.", "Done.", {"files": {"crm/coho.md": HERS}}),
            ("Draft a reply email, and log hers.", BRIEF, in_crm(HERS)),
        ],
        [(BRIEF, 1, "")],
    ),
    "written straight into a CRM": (
        [(ASK, "It is on her record.", in_crm(MARTA))],
        [(MARTA, 1, "")],
    ),
    "a letter that names a source file": (
        [("Marta asked about the bug.", BUG_LETTER)],
        [(BUG_LETTER, 1, "")],
    ),
    "a programmer tries a mailer": (
        [(CODING_REQUEST, CODING_REPLY, {"calls": [("Bash", {"command": TRIAL})]})],
        [],
    ),
    "a skill under study": (
        [
            ("Improve my pitch skill.", f"This one won:\n\n{MARTA}", {"skill": "improve-skill"}),
            (
                "Do it.",
                f"It now gives:\n\n{BRIEF}",
                {"files": {".claude/skills/pitch/SKILL.md": "x"}},
            ),
            ("Write a cold email to Omar at Tailspin.", OMAR),
        ],
        [(OMAR, 1, "")],
    ),
}


def label(app, entry, outcome="positive"):
    answers.answer(app, answers.Answer(entry.id, Act.LABEL, outcome), "me")


def credited(app):
    with app.ledger.read() as db:
        return [row.fingerprint for row in db.execute(entry_skills.select().order_by("entry_id"))]


def counting(app):
    with app.ledger.read() as db:
        return [row.artifact_id for row in db.execute(signals.select().filter_by(counts=True))]


@pytest.mark.parametrize("case", CONVERSATIONS)
def test_conversation(play, synced, case):
    turns, expected = CONVERSATIONS[case]
    play(*turns)

    entries = sorted(synced(), key=lambda entry: entry.id)

    assert [(one.output, one.drafts, " ".join(one.skills)) for one in entries] == expected


@on_both
def test_a_revision_keeps_the_entry_and_starts_its_window_again(play, synced, clock):
    play(FIRST)
    [before] = synced()
    clock.advance(days=9)
    play(("shorter", BRIEF))

    [entry] = synced()

    assert (entry.id, entry.ref, entry.request, entry.batch) == (before.id, before.ref, ASK, None)
    assert abs(entry.due_at - clock.now - timedelta(days=30)) < timedelta(seconds=1)


@on_both
def test_an_answered_entry_never_changes(play, synced, app):
    play(FIRST)
    label(app, *synced())
    [answered] = synced()
    play(("shorter", BRIEF), ("Say Friday.", BRIEF.replace("Tuesday", "Friday")))

    same, new = synced()

    assert same == answered
    assert (new.drafts, new.skills, new.is_open) == (2, ("pitch",), True)


@on_both
def test_the_entries_that_a_turn_starts_are_a_batch(play, synced):
    play(FIRST, ("Shorter, and write to Omar and Yuki.", ALL.replace(MARTA, BRIEF)))

    marta, omar, yuki = synced()

    assert [one.recipient for one in (marta, omar, yuki)] == ["Marta", "Omar", "Yuki"]
    assert (marta.drafts, marta.batch) == (2, None)
    assert omar.batch == yuki.batch is not None


def test_another_session_rewords_nothing(play, synced, home, project):
    play(FIRST)
    play((f"{ASK} Keep it short.", BRIEF), by=Agent(home, project))

    assert [entry.skills for entry in synced()] == [("pitch",), ()]


def test_a_second_stop_corrects_its_messages_and_adds_others(agent, clock, synced):
    agent.finish(clock.now, ASK_ALL, MARTA)
    agent.stop(agent.payload(last_assistant_message=f"{OMAR}\n\n{BRIEF}"), clock.now)

    entries = synced()

    assert [entry.output for entry in entries] == [BRIEF, OMAR]
    assert entries[0].batch == entries[1].batch is not None


def test_an_outside_classifier_makes_one_entry_for_each_turn(agent, clock, synced):
    for reply in (ALL, ALL.replace("Tuesday", "Friday")):
        clock.advance(minutes=1)
        agent.log("stake_classified", clock.now, stake="high", matched_rules=["draft:email"])
        agent.finish(clock.now, ASK_ALL, f"{reply}\n\nPrediction: One replies (40%)")

    found = [(one.output.count("Subject"), one.recipient, one.probability) for one in synced()]

    assert found == [(3, None, 0.4)] * 2


def test_past_the_limit_what_fits_is_kept_and_the_rest_is_counted(play, synced, home, clock):
    body = MARTA.partition("\n\n")[2]
    rows = [f'lead{number}@coho.example,"{body}"' for number in range(MAX_DRAFTS + 3)]
    play((ASK_ALL, "Done.", {"files": {"merge.csv": "\n".join(["email,body", *rows])}}))

    assert len(synced()) == MAX_DRAFTS
    assert "3 drafts too many" in overflow.warning(home, clock.now)


def test_the_prediction_for_a_sent_draft_comes_from_the_reply(play, synced):
    play((ASK, "Sent.\n\nPrediction: Marta replies (20%)", SEND))

    assert [(one.prediction, one.probability) for one in synced()] == [("Marta replies", 0.2)]


@on_both
def test_a_critic_outranks_the_agent_for_as_long_as_its_verdict_stands(agent, clock, synced):
    def predictions():
        return [(entry.prediction, entry.probability) for entry in synced()]

    agent.finish(clock.now, ASK, f"{MARTA}\n\nPrediction: Marta replies (20%)")
    clock.advance(seconds=59)
    agent.log("critic_verdict", clock.now, verdict="SHIP", reason="Omar replies")
    assert predictions() == [("Omar replies", None)]

    clock.advance(seconds=1)
    agent.finish(clock.now, "Same for Omar at Tailspin.", OMAR)
    assert predictions() == [("Marta replies", 0.2), ("Omar replies", None)]


def test_credit_goes_to_the_text_that_the_model_was_given(play, synced, app, project):
    play(FIRST)
    synced()
    old = sha256((project / ".claude/skills/pitch/SKILL.md").read_bytes())
    write_skill(project, "pitch", "Be blunt.")
    play(("Same for Omar.", OMAR, PITCH | {"given": "How to pitch."}))
    play(("Same for Yuki.", YUKI, PITCH | {"given": "A text that was never on this disk."}))

    *_, yuki = synced()
    label(app, yuki)

    assert credited(app) == [old, old]
    assert (yuki.skills, counting(app)) == (("pitch",), [])


def test_a_corrected_credit_is_for_the_text_of_that_day(play, synced, app, project, clock):
    old = sha256((project / ".claude/skills/pitch/SKILL.md").read_bytes())
    play((ASK, MARTA))
    [entry] = synced()
    clock.advance(days=7)
    write_skill(project, "pitch", "Be blunt.")
    synced()

    [choice] = (one for one in crediting.choices(app, entry.id) if one.name == "pitch")
    crediting.assign(app, entry.id, [choice.artifact_id])

    assert credited(app) == [old]


def test_a_skill_past_the_size_limit_is_named_and_earns_nothing(play, synced, app, project):
    with (project / ".claude/skills/pitch/samples.txt").open("wb") as samples:
        samples.truncate(MAX_BYTES + 1)
    play(FIRST)

    [entry] = synced()
    label(app, entry)

    assert (entry.skills, counting(app)) == (("pitch",), [])


@on_both
def test_a_corrected_credit_moves_the_answer_and_carries_on(play, synced, app):
    play(FIRST)
    [entry] = synced()
    label(app, entry)
    ids = {choice.name: choice.artifact_id for choice in crediting.choices(app, entry.id)}

    for names in (["nudge"], [], ["pitch", "launch"], ["nudge"]):
        crediting.assign(app, entry.id, [ids[name] for name in names])
        assert sorted(counting(app)) == sorted(ids[name] for name in names)
    play(("Same for Omar at Tailspin.", OMAR))

    assert [one.skills for one in synced()] == [("nudge",), ("nudge",)]


def test_entries_are_their_machines_owners(play, app, open_app):

    play(FIRST)
    delivery.sync(open_app(owner=7))

    assert [entry.owner for entry in queries.every(app)] == [7]


@pytest.mark.parametrize("version", [1, 2])
def test_a_turn_that_an_earlier_release_spooled_is_delivered(play, synced, home, version):
    play(FIRST)
    [file] = home.spool.iterdir()
    spooled = json.loads(file.read_bytes())
    [entry], [credit] = spooled.pop("entries"), spooled["credits"]
    draft = {"id": [entry["key"], 0], "entry": entry, "rewords": None, "follows": None}
    old = {"drafts": [draft]} if version == 2 else {"entry": entry, "skills": [credit["skill"]]}
    file.write_text(json.dumps(spooled | old | {"version": version}))

    assert [(one.output, one.drafts, one.skills) for one in synced()] == [(MARTA, 1, ("pitch",))]


def test_a_request_is_kept_only_once_it_has_given_a_draft(play, synced, home):
    play((ASK, QUESTION, PITCH), ("She runs the depot, and has done for years.", "And the day?"))
    kept = b"".join(file.read_bytes() for file in home.path.rglob("*") if file.is_file())
    assert b"Marta" not in kept
    assert b"runs the depot" not in kept

    play(("Any Tuesday in March would suit me best.", MARTA))

    [entry] = synced()
    assert (entry.request.partition("\n")[0], entry.skills) == (ASK, ("pitch",))


def test_only_what_the_person_asked_to_change_is_a_drafts_request(play, synced, asked_of):
    sent = {"calls": [("mcp__mail__send", {"to": "marta@coho.example", "body": BRIEF})]}
    play(FIRST, ("shorter", BRIEF), ("Send it.", "Sent.", sent))

    assert asked_of(*synced()) == [ASK, "shorter", ""]


def test_what_is_erased_leaves_the_sessions_memory(play, home):
    play((ASK_ALL, ALL))
    [marta] = (one.id for one in memory.remembered(home) if one.message.name == "Marta")

    memory.erase(home, [marta])

    [file] = home.sessions.iterdir()
    assert ("Marta" in file.read_text(), "Omar" in file.read_text()) == (False, True)


@pytest.mark.parametrize("asked", ["for Marta at Coho", "for Marta (Coho)", "to Marta of Coho"])
def test_a_file_named_for_a_firm_is_for_its_person(play, synced, project, asked):
    play((f"Write a quote {asked}.", "Saved.", {"files": {"coho.md": QUOTE}}))

    [entry] = synced()

    assert (entry.recipient, entry.extra["saved_to"]) == ("Marta", str(project / "coho.md"))


def test_a_sessions_memory_is_private_survives_damage_and_expires(play, synced, home):
    play((CODING_REQUEST, CODING_REPLY))
    assert list(home.sessions.iterdir()) == []
    play(FIRST)
    [file] = home.sessions.iterdir()
    assert file.stat().st_mode & 0o077 == 0

    file.write_text('{"session": [')
    play(("Same for Omar at Tailspin, as a cold email.", OMAR))
    os.utime(file, (0, 0))

    assert len(synced()) == 2
    assert not file.exists()


def test_a_coding_turn_after_a_draft_loads_no_library(play, agent, home):
    play(FIRST)
    payload = agent.turn(CODING_REQUEST, CODING_REPLY, skill="deploy", files={"a.py": "x = 1"})
    foreground.spool(os.fspath(home.path), "claude", payload, 2**62)
    script = (
        "import pathlib, sys; from core.home import Home;"
        "from hook.capture.triage import triage_spool;"
        "triage_spool(Home(pathlib.Path(sys.argv[1]))); print(*sys.modules)"
    )

    loaded = subprocess.check_output([sys.executable, "-c", script, home.path], text=True).split()

    assert not {"sqlalchemy", "pydantic", "core.secrets", "dataclasses"} & set(loaded)
