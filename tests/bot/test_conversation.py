"""The three rules for whatever a person writes to the bot."""

import random

import pytest

from cli.demo.fake_telegram import ChatButton
from core.entries import queries
from core.review import inbox
from tests.support.entries import add, add_merge, outcomes
from tests.support.marks import on_both
from tests.support.phone import notes

LONG = "We have some questions. " * 160


def texts(app):
    return [entry.output for entry in queries.every(app)]


def together(phone, *messages):
    """The bot's new messages, after it has answered each of these before the next came."""
    seen = len(phone.telegram.sent)
    with phone.telegram.together():
        for text, how in messages:
            phone.tell(text, **how)
    return phone.telegram.sent[seen:]


# What arrives together is one input.


@on_both
def test_a_split_paste_is_one_reply_though_the_bot_restarts_between_its_parts(app, phone):
    add_merge(app, days_ago=3)
    phone.start_bot()
    with phone.telegram.together():
        card = phone.ask(f"Yes. {LONG}")
        phone.start_bot().tell("Regards,\nLee, Globex")

    assert phone.last.id == card.id
    assert notes(app) == [(), (f"Yes. {LONG.strip()}\nRegards,\nLee, Globex",), ()]


def test_a_split_track_is_one_entry_and_a_split_note_one_note(app, phone):
    [card] = together(phone.start_bot(), (f"/track {LONG}", {}), ("The price is €900.", {}))
    assert len(together(phone, (LONG, {"reply_to": card}), ("The end.", {}))) == 1
    assert texts(app) == [f"{LONG.strip()}\nThe price is €900."]
    assert notes(app) == [(f"{LONG.strip()}\nThe end.",)]


def test_several_forwards_are_one_reply_that_names_its_speakers(app, phone):
    add_merge(app, days_ago=3)
    phone.start_bot().stop_bot()
    with phone.telegram.together():
        for sender, text in (("User 1001", "Thursday?"), ("Lee", "Yes."), ("Lee", "At ten.")):
            phone.telegram.say(text, forwarded_from=sender)
    phone.start_bot().telegram.settle()
    assert notes(app)[1] == ("Lee: User 1001: Thursday?\nYes.\nAt ten.",)
    assert len(phone.telegram.sent) == 2


@pytest.mark.parametrize("captioned", [0, 3])
def test_an_album_is_one_input_and_its_caption_may_be_a_command(app, phone, captioned):
    captions = ["/track Quote to Umbrella" * (n == captioned) for n in range(4)]
    album = [(caption, {"kind": "document", "album": "a"}) for caption in captions]
    [card] = together(phone.start_bot(), *album)
    assert texts(app) == ["Quote to Umbrella"]
    assert "keep no photo or file" in card.text


def test_short_texts_and_forwards_that_come_one_by_one_stay_apart(app, phone):
    add_merge(app, days_ago=3)
    forwards = [("Yes", {"forwarded_from": name}) for name in ("Dana", "Lee")]
    assert len(together(phone.start_bot(), *forwards, ("No. Priya", {}), ("Sorry. Lee", {}))) == 4
    assert notes(app) == [("Dana: Yes",), ("Lee: Yes", "Sorry. Lee"), ("No. Priya",)]


def test_a_text_past_the_limit_is_cut_with_a_word(app, phone):
    [card] = together(phone.start_bot(), (f"/track {LONG}", {}), *[(LONG, {})] * 5)
    assert f"only the first {inbox.MAX_TEXT:,} characters" in card.text


def test_a_link_behind_a_word_is_kept(app, phone):
    links = {"here": "https://a.example/1", "this": "https://a.example/2"}
    phone.start_bot().ask("/track 🚀 Book here, or read this.", links=links)
    assert texts(app) == ["🚀 Book here (https://a.example/1), or read this (https://a.example/2)."]


@on_both
def test_an_edit_changes_the_entry_note_or_reply_that_its_message_made(app, phone):
    telegram = phone.start_bot().telegram
    add(app, "Hi Lee", recipient="Lee")
    track = telegram.say("/track Asked for a rsie")
    telegram.settle()
    note, reply = telegram.say("Singed", reply_to=phone.last), telegram.say("Yes. Lee")
    for message, text in ((track, "/track Asked for a rise"), (note, "Signed"), (reply, "No.")):
        telegram.edit(message, text)
        telegram.settle()
        assert "follows your edit" in phone.last.text
    assert (texts(app), notes(app)) == (["Hi Lee", "Asked for a rise"], [("No.",), ("Signed",)])


def test_an_edit_that_changes_no_word_is_ignored_and_a_late_one_refused(app, phone):
    telegram = phone.start_bot().telegram
    said = telegram.say("/track Asked for a rise")
    telegram.edit(said, said.text)
    telegram.edit(said, "/track Asked for less", after_seconds=2 * 86_400)
    telegram.settle()
    assert [m.text[:14] for m in telegram.sent[2:]] == ["I can follow a"]
    assert texts(app) == ["Asked for a rise"]


# Whatever the bot has asked, it takes the answer to.


@pytest.mark.parametrize(
    ("said", "last_words"),
    [
        (["/pause", "15 April"], "Paused through 15 Apr"),
        (["/pause soon", "never", "15 April"], "Paused through 15 Apr"),
        (["/windows", "outreach 21"], "Outreach went from 30 to 21"),
        (["/windows letter 5", "post 5"], "Post went from 2 to 5"),
        (["/find nothing", "contoso"], "Quote for Contoso"),
        (["/track", "Asked the landlord"], "Tracking #2"),
        (["/track", "/cancel", "Asked the landlord"], "No entry matches"),
        (["/track", "/export pdf", "Asked the landlord"], "No entry matches"),
        (["/track", "/help", "Asked the landlord"], "No entry matches"),
    ],
)
def test_the_next_text_answers_a_question_until_the_talk_moves_on(app, phone, said, last_words):
    add(app)
    phone.start_bot()
    assert last_words in [phone.ask(text) for text in said][-1].text


def test_a_question_that_a_tap_has_put_takes_its_answer(phone):
    phone.press(phone.start_bot().ask("/windows"), "outreach")
    assert "number of days" in phone.ask("a while").text
    assert "Outreach went from 30 to 10" in phone.ask("10").text


def test_a_digest_does_not_end_a_question(app, phone, clock):
    clock.now = clock().replace(day=8, hour=8, minute=50)
    phone.start_bot().ask("/track")
    clock.advance(minutes=20)
    phone.bot.tick()
    assert not phone.last.force_reply
    assert "Tracking" in phone.ask("Asked the landlord").text


def test_after_an_hour_only_a_reply_to_a_question_answers_it(app, phone, clock):
    prompt = phone.start_bot().ask("/track")
    clock.advance(hours=2)
    phone.ask("Much later")
    phone.ask("A reply", reply_to=prompt)
    assert texts(app) == ["A reply"]


@pytest.mark.parametrize("opening", ["/track", "/find", "/pause", "note"])
def test_a_forward_is_never_an_answer_or_a_command(app, phone, opening):
    add(app)
    add(app, "Hi Lee", recipient="Lee Park", days_ago=1)
    card = phone.start_bot().last
    phone.press(card, "more", "note") if opening == "note" else phone.ask(opening)
    phone.ask("/track Yes", forwarded_from="Lee Park", reply_to=phone.last)
    assert notes(app) == [(), ("Lee Park: /track Yes",)]


@pytest.mark.parametrize("kind", ["sticker", "voice", "photo", "document"])
def test_a_message_with_no_words_keeps_the_question_open(app, phone, kind):
    phone.start_bot().ask("/track")
    assert "only text" in phone.ask("", kind=kind).text
    phone.ask("Typed")
    assert texts(app) == ["Typed"]


def test_a_question_with_buttons_is_cancelled_by_one(phone):
    assert "Left as it was" in phone.press(phone.start_bot().ask("/pause"), "cancel").text
    assert "No entry matches" in phone.ask("15 April").text


@pytest.mark.parametrize("opening", ["/pause", "/windows", "/find"])
def test_a_paste_that_was_taken_for_an_answer_can_still_be_placed(app, phone, opening):
    add_merge(app, days_ago=3)
    phone.start_bot().ask(opening)
    phone.press(phone.ask("Count us in. Lee"), "reply", "Lee")
    assert notes(app)[1] == ("Count us in. Lee",)


@pytest.mark.parametrize(("data", "screen"), [("gone:1", "Contoso"), ("pending:x", "1 due now")])
def test_a_button_that_is_no_longer_known_draws_its_screen_afresh(app, phone, data, screen):
    add(app)
    old = phone.start_bot().ask("/help")
    assert "out of date" in phone.tap(old, ChatButton("Old", data))
    assert screen in phone.telegram.current(old).text
    assert outcomes(app) == [None]


# Nothing that the person gave is dropped without a word.


class Talker:
    """Writes, edits and taps at random. Each text has a mark by which it is known again."""

    COMMANDS = ("/track", "/find", "/find Lee", "/pause", "/windows", "/cancel", "/review")
    BUTTONS = (
        "positive",
        "neutral",
        "undo",
        "later",
        "week",
        "more",
        "note",
        "find",
        "#",
        "track it",
        "reply",
        "cancel",
        "not this one",
    )
    # What the bot says of a text that it has not stored.
    NOT_KEPT = ("not kept yet", "No entry matches", "Give a ")

    def __init__(self, app, phone, seed):
        self.app, self.phone, self.chance = app, phone, random.Random(seed)
        self.marks, self.typed = 0, []

    def stored(self):
        everything = " ".join([*texts(self.app), *sum(notes(self.app), ())])
        return {word for word in everything.split() if word.startswith("mark")}

    def words(self):
        self.marks += 1
        signature = self.chance.choice(["", "Dana", "Lee", "Priya"])
        return f"mark{self.marks}x", f"We read mark{self.marks}x today. {signature}"

    def write(self):
        """Returns the marks that it gave."""
        (first, text), (second, more) = self.words(), self.words()
        how = self.chance.choice([{}, {}, {"forwarded_from": "Lee"}, {"reply_to": self.recent()}])
        if self.chance.random() < 0.3:
            together(self.phone, (f"{text} {LONG}", how), (more, how))
            return {first, second}
        said = self.phone.telegram.say(self.chance.choice(["", "", "/track "]) + text, **how)
        self.typed.append((said, first))
        return {first}

    def edit(self):
        if not self.typed:
            return set()
        said, old = self.typed.pop(self.chance.randrange(len(self.typed)))
        new, _ = self.words()
        self.phone.telegram.edit(said, said.text.replace(old, f"{old} {new}"))
        return {old, new}

    def command(self):
        self.phone.tell(self.chance.choice(self.COMMANDS))
        return set()

    def tap(self):
        message = self.recent()
        if offered := [button for word in self.BUTTONS if (button := message.button(word))]:
            self.phone.tap(message, self.chance.choice(offered))
        return set()

    def recent(self):
        return self.chance.choice(self.phone.telegram.sent[-3:])


@pytest.mark.parametrize("seed", range(2))
def test_no_random_conversation_drops_a_text_without_a_word(app, phone, clock, seed):
    add_merge(app)
    talker, telegram = Talker(app, phone.start_bot(), seed), phone.telegram
    acts = [talker.write] * 3 + [talker.tap] * 4 + [talker.edit, talker.command]
    for _ in range(70):
        clock.advance(seconds=10)
        held, shown = talker.stored(), set(telegram.sent)

        given = talker.chance.choice(acts)()
        telegram.settle()

        said = " ".join(message.text for message in set(telegram.sent) - shown)
        assert "went wrong" not in said
        if (held | given) - talker.stored():
            assert any(word in said for word in (*talker.NOT_KEPT, "is removed")), said
    assert len(talker.stored()) > 5
