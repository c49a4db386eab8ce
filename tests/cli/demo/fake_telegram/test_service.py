"""The fake, driven over HTTP by the real python-telegram-bot."""

import asyncio
import struct

import pytest
from telegram import Bot, ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, error
from telegram.ext import Application, CommandHandler

from cli.demo.fake_telegram import OWNER, ChatButton, FakeTelegram, Fault

STRANGER = 666
GROUP = -100500


@pytest.fixture
def telegram():
    with FakeTelegram() as telegram:
        yield telegram


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture
def bot(telegram, run):
    bot = Bot(telegram.token, base_url=f"{telegram.url}/bot")
    run(bot.initialize())
    yield bot
    run(bot.shutdown())


def keyboard(data="yes:1"):
    button = InlineKeyboardButton("👍 Positive", callback_data=data, style="success")
    return InlineKeyboardMarkup([[button]])


def png_header(width, height):
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height)


async def poll_while(telegram, bot, interfere):
    poll = asyncio.create_task(bot.get_updates(timeout=30))
    await asyncio.to_thread(telegram.wait, lambda: telegram.calls[-1].method == "getUpdates")
    await asyncio.to_thread(interfere)
    return await poll


def test_an_application_answers_a_command(telegram, run):
    async def greet(update, context):
        await update.message.reply_html(f"<b>Hello</b> {context.args[0]}")

    async def converse():
        app = Application.builder().token(telegram.token).base_url(f"{telegram.url}/bot").build()
        app.add_handler(CommandHandler("start", greet))
        async with app:
            await app.updater.start_polling()
            await app.start()
            reply = await asyncio.to_thread(telegram.ask, "/start there")
            await app.updater.stop()
            await app.stop()
        return reply

    reply = run(converse())
    assert (reply.html, reply.text) == ("<b>Hello</b> there", "Hello there")
    assert [message.text for message in telegram.messages] == ["/start there", "Hello there"]
    assert telegram.sent == [reply]


def test_a_tap_is_answered_once_and_its_message_edited_in_place(telegram, bot, run):
    run(bot.send_message(OWNER, "Card", reply_markup=keyboard(), disable_notification=True))
    [card] = telegram.sent
    assert card.silent
    assert card.button("POSITIVE") == ChatButton("👍 Positive", "yes:1", "success")
    assert card.button("negative") is None

    query_id = telegram.tap(card, "positive")
    query = run(bot.get_updates())[0].callback_query
    assert (query.data, query.from_user.id) == ("yes:1", OWNER)
    run(query.answer("Saved"))
    run(query.edit_message_text("Done"))

    assert telegram.answers == {query_id: "Saved"}
    assert (telegram.current(card).text, telegram.current(card).buttons) == ("Done", ())
    with pytest.raises(error.BadRequest, match="too old"):
        run(query.answer())


def test_an_edit_that_changes_nothing_fails_but_is_no_refusal(telegram, bot, run):
    sent = run(bot.send_message(OWNER, "Same"))
    with pytest.raises(error.BadRequest, match="not modified"):
        run(sent.edit_text("Same"))
    assert telegram.refusals == []


def test_updates_repeat_until_an_offset_confirms_them(telegram, bot, run):
    telegram.say("one")
    telegram.say("two")
    first, second = run(bot.get_updates())
    assert run(bot.get_updates(limit=1)) == (first,)
    assert run(bot.get_updates(offset=-1)) == (second,)
    with pytest.raises(TimeoutError):
        telegram.settle(timeout=0)
    assert run(bot.get_updates(offset=second.update_id + 1)) == ()
    telegram.settle(timeout=0)


def test_a_long_poll_returns_what_is_said_meanwhile(telegram, bot, run):
    [update] = run(poll_while(telegram, bot, lambda: telegram.say("late")))
    assert update.message.text == "late"


def test_the_earlier_of_two_pollers_gets_the_conflict(telegram, bot, run):
    async def rival():
        async with Bot(telegram.token, base_url=f"{telegram.url}/bot") as other:
            assert await other.get_updates() == ()

    with pytest.raises(error.Conflict, match="other getUpdates"):
        run(poll_while(telegram, bot, lambda: asyncio.run(rival())))


def test_a_webhook_blocks_polling_until_it_is_deleted(telegram, bot, run):
    telegram.say("kept")
    run(bot.set_webhook(f"{telegram.url}/hook"))
    assert run(bot.get_webhook_info()).url == f"{telegram.url}/hook"
    with pytest.raises(error.Conflict, match="webhook is active"):
        run(bot.get_updates())
    run(bot.delete_webhook())
    assert run(bot.get_updates())[0].message.text == "kept"


def test_revoking_the_token_ends_a_poll_and_fails_later_calls(telegram, bot, run):
    with pytest.raises(error.InvalidToken):
        run(poll_while(telegram, bot, lambda: setattr(telegram, "token", "1:other")))
    with pytest.raises(error.InvalidToken):
        run(bot.send_message(OWNER, "Hello"))


def test_unwanted_kinds_of_update_are_not_queued(telegram, bot, run):
    run(bot.get_updates(allowed_updates=["message"]))
    telegram.edit(telegram.say("/rnak"), "/rank")
    assert [update.message.text for update in run(bot.get_updates())] == ["/rnak"]


def test_replies_edits_stickers_and_groups_reach_the_bot(telegram, bot, run):
    run(bot.send_message(OWNER, "Your note?", reply_markup=ForceReply()))
    [prompt] = telegram.sent
    telegram.edit(telegram.say("Signed", reply_to=prompt), "/rank")
    telegram.send_sticker()
    telegram.say("Hi", user=STRANGER, chat=GROUP)

    reply, edit, sticker, group = run(bot.get_updates())
    assert prompt.force_reply
    assert reply.message.reply_to_message.text == "Your note?"
    assert (edit.message, edit.edited_message.text) == (None, "/rank")
    assert sticker.message.sticker.type == "regular"
    assert (group.effective_user.id, group.effective_chat.id) == (STRANGER, GROUP)
    assert run(bot.get_chat(GROUP)).type == "supergroup"


def test_the_bot_cannot_write_first_to_an_unknown_chat(telegram, bot, run):
    with pytest.raises(error.BadRequest, match="Chat not found"):
        run(bot.send_chat_action(GROUP, "typing"))
    telegram.open_chat(GROUP)
    assert run(bot.send_message(GROUP, "Hello")).chat.id == GROUP


def test_files_arrive_byte_for_byte(telegram, bot, run):
    content = bytes(range(256)) + b"\r\n--\r\n\n\r"
    run(bot.send_document(OWNER, content, filename="résumé.csv", caption="é"))
    sent = run(bot.send_photo(OWNER, png_header(800, 600)))
    document, photo = telegram.sent
    assert (document.file, document.file_name, document.text) == (content, "résumé.csv", "é")
    assert (photo.file, sent.photo[0].width) == (png_header(800, 600), 800)


def test_the_command_menu_is_kept(telegram, bot, run):
    run(bot.set_my_commands([("rank", "Best skills")]))
    assert telegram.commands == {"rank": "Best skills"}


def test_text_is_measured_without_its_tags_and_cleaned(telegram, bot, run):
    run(bot.send_message(OWNER, f"<b>{'&lt;' * 4096}</b>", parse_mode="HTML"))
    run(bot.send_message(OWNER, "<b>a\tb\r\n\u202ec"))
    assert [message.text for message in telegram.sent] == ["<" * 4096, "<b>a b\nc"]


def test_surplus_buttons_are_dropped_silently(telegram, bot, run):
    row = [InlineKeyboardButton("x", callback_data="x")] * 13
    run(bot.send_message(OWNER, "Many", reply_markup=InlineKeyboardMarkup([row] * 26)))
    assert [len(row) for row in telegram.sent[0].buttons] == [12] * 25


BAD_REQUESTS = {
    "message text is empty": lambda bot: bot.send_message(OWNER, ""),
    "text must be non-empty": lambda bot: bot.send_message(OWNER, "<b> </b>", "HTML"),
    "message is too long": lambda bot: bot.send_message(OWNER, "😀" * 2049),
    "text is too long": lambda bot: bot.send_message(OWNER, "<b></b>" * 5000 + "a", "HTML"),
    "unsupported parse_mode": lambda bot: bot.send_message(OWNER, "*a*", "Markdown"),
    "BUTTON_DATA_INVALID": lambda bot: bot.send_message(
        OWNER, "a", reply_markup=keyboard("é" * 33)
    ),
    "message caption is too long": lambda bot: bot.send_document(OWNER, b"a", "a" * 1025),
    "file must be non-empty": lambda bot: bot.send_document(OWNER, b""),
    "IMAGE_PROCESS_FAILED": lambda bot: bot.send_photo(OWNER, b"no picture"),
    "PHOTO_INVALID_DIMENSIONS": lambda bot: bot.send_photo(OWNER, png_header(10, 201)),
    "message to edit not found": lambda bot: bot.edit_message_text("a", OWNER, 99),
    "message to be replied not found": lambda bot: bot.send_message(
        OWNER, "a", reply_to_message_id=99
    ),
    "BOT_COMMAND_INVALID": lambda bot: bot.set_my_commands([("Rank!", "Best skills")]),
}


@pytest.mark.parametrize("reason", BAD_REQUESTS)
def test_a_bad_request_is_refused_and_recorded(telegram, bot, run, reason):
    with pytest.raises(error.BadRequest, match=f"(?i){reason}"):
        run(BAD_REQUESTS[reason](bot))
    assert telegram.refusals == [f"{telegram.calls[-1].method}: Bad Request: {reason}"]
    assert telegram.sent == []


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (Fault(429, "Too Many Requests: retry after 3", retry_after=3), error.RetryAfter),
        (Fault(400, "Bad Request: group chat was upgraded", migrate_to=GROUP), error.ChatMigrated),
        (Fault(403, "Forbidden: bot was blocked by the user"), error.Forbidden),
    ],
)
@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
def test_a_fault_strikes_as_often_as_asked(telegram, bot, run, fault, raised):
    telegram.fail("sendMessage", fault, times=2)
    for _ in range(2):
        with pytest.raises(raised):
            run(bot.send_message(OWNER, "Lost"))
    run(bot.send_message(OWNER, "Arrives"))
    assert [message.text for message in telegram.sent] == ["Arrives"]
    assert telegram.refusals == []


def test_a_connection_can_drop_after_delivery(telegram, bot, run):
    telegram.fail("sendMessage", Fault(after_delivery=True))
    with pytest.raises(error.NetworkError):
        run(bot.send_message(OWNER, "Arrives"))
    assert [message.text for message in telegram.sent] == ["Arrives"]
