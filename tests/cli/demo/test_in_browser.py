"""The page in Chromium, with the bot's part played over HTTP."""

import json
import re
from html import escape

import pytest
from playwright.sync_api import expect

from cli.demo.page import DemoPage
from tests.support.browser import page as page


@pytest.fixture
def visitor(page, demo):
    page.goto(demo.url)
    return page


def test_a_tap_shows_its_toast_and_the_card_changes_in_place(visitor, standin, bot_calls):
    keys = [[{"text": "Positive", "callback_data": "yes:1", "style": "success"}]]
    html = "<b>First</b><blockquote expandable>" + "line\n" * 9 + "</blockquote>"
    card = bot_calls("sendMessage", text=html, reply_markup=json.dumps({"inline_keyboard": keys}))

    quote = visitor.locator("blockquote")
    folded = quote.bounding_box()["height"]
    quote.click()
    assert quote.bounding_box()["height"] > 2 * folded

    visitor.locator(".key.success", has_text="Positive").click()
    query = bot_calls("getUpdates", timeout=4)[0]["callback_query"]
    assert query["data"] == "yes:1"
    bot_calls("answerCallbackQuery", callback_query_id=query["id"], text="Saved")
    expect(visitor.locator("#toast")).to_have_text("Saved")
    bot_calls("editMessageText", message_id=card["message_id"], text="Second")
    expect(visitor.locator(".message")).to_have_text([re.compile("^Second")])
    expect(visitor.locator(".key")).to_have_count(0)


def test_commands_and_replies_reach_the_bot(visitor, standin, bot_calls):
    bot_calls("setMyCommands", commands='[{"command": "rank", "description": "Best skills"}]')
    bot_calls("sendMessage", text="Try /help, not and/or, /usr/bin or <code>/this</code>")
    expect(visitor.locator(".command")).to_have_text(["/help"])
    visitor.locator(".command").click()
    visitor.get_by_role("button", name="Menu").click()
    visitor.get_by_role("button", name="Best skills").click()
    expect(visitor.locator(".own")).to_have_count(2)

    prompt = bot_calls("sendMessage", text="Your note?", reply_markup='{"force_reply": true}')
    expect(visitor.locator("#replying")).to_contain_text("Your note?")
    visitor.keyboard.type("Signed\n")
    expect(visitor.locator(".own .quoted")).to_have_text("Your note?")
    expect(visitor.locator("#replying")).to_be_hidden()
    assert [(m.text, m.reply_to) for m in standin.messages if not m.from_bot] == [
        ("/help", None),
        ("/rank", None),
        ("Signed", prompt["message_id"]),
    ]


def test_text_stays_text_and_only_web_addresses_are_links(visitor, demo, bot_calls):
    markup = "<img src=x onerror=alert(1)><script>alert(1)</script>&amp;"
    links = f'<a href="javascript:alert(1)">no</a> <a href="{demo.url}/" onclick="x()">yes</a>'
    bot_calls("sendMessage", text=f"{escape(markup)} {links}")
    visitor.get_by_role("textbox", name="Message").fill(markup)
    visitor.keyboard.press("Enter")

    expect(visitor.locator(".bubble")).to_contain_text([f"{markup} no yes", markup])
    expect(visitor.locator(".bubble a")).to_have_text(["yes"])
    expect(visitor.locator(".bubble :is(img, script, [onclick])")).to_have_count(0)


def test_photos_show_and_documents_download(visitor, bot_calls):
    png = visitor.screenshot(clip={"x": 0, "y": 0, "width": 40, "height": 30})
    bot_calls("sendPhoto", files={"photo": ("chart.png", png)})
    bot_calls("sendDocument", files={"document": ("entries.csv", b"id\r\n1\r\n")})

    expect(visitor.locator(".bubble img")).to_have_js_property("naturalWidth", 40)
    with visitor.expect_download() as download:
        visitor.get_by_role("link", name="entries.csv").click()
    assert download.value.suggested_filename == "entries.csv"
    assert download.value.path().read_bytes() == b"id\r\n1\r\n"


def test_the_guide_follows_the_tour_and_keeps_what_was_typed(visitor, tour):
    current, notice = visitor.locator("[aria-current] h3"), visitor.locator("#notice")
    expect(current).to_have_text("Send a draft")
    visitor.get_by_label("The agent wrote").fill("Hello shop")
    visitor.get_by_role("button", name="Send through the hook").click()
    expect(notice).to_have_text("Recorded.")
    expect(current).to_have_text("Spoil it")
    assert tour.drafts == [("Write to the shop", "Hello shop")]

    visitor.get_by_role("button", name="Edit skill").click()
    visitor.get_by_role("button", name="Skip ahead to Sunday").click()
    expect(visitor.locator("#skill-text")).to_have_text("<b>Ramble</b>")
    expect(visitor.locator("#today")).to_have_text("Sunday")
    expect(visitor.get_by_label("The agent wrote")).to_have_value("Hello shop")

    visitor.get_by_role("button", name="Skip ahead to Sunday").click()
    expect(visitor.locator("#notice.failed")).to_have_text("It is Sunday already.")


def test_any_message_can_be_replied_to_and_a_text_forwarded(visitor, standin, bot_calls):
    card = bot_calls("sendMessage", text="How did it go?")
    visitor.get_by_role("button", name="Reply", exact=True).click()
    visitor.keyboard.type("They called\n")
    expect(visitor.locator(".own .quoted")).to_have_text("How did it go?")

    visitor.get_by_text("Forward a reply").click()
    visitor.get_by_role("button", name="Forward to the bot").click()
    expect(visitor.locator(".forwarded")).to_have_text("Forwarded from The shop")
    assert [(m.text, m.reply_to, m.forwarded_from) for m in standin.messages[1:]] == [
        ("They called", card["message_id"], None),
        ("Yes, please", None, "The shop"),
    ]


def test_the_head_of_the_chat_says_that_a_picture_is_coming(visitor, bot_calls):
    bot_calls("sendChatAction", action="upload_photo")
    expect(visitor.locator("#activity")).to_have_text("sending a photo…")
    bot_calls("sendMessage", text="Here")
    expect(visitor.locator("#activity")).to_have_text("bot")


def test_starting_again_clears_the_chat_and_the_tour(visitor, bot_calls):
    bot_calls("sendMessage", text="From the first showing")
    visitor.get_by_role("button", name="Send through the hook").click()
    visitor.get_by_role("button", name="Edit skill").click()
    expect(visitor.locator("#ending")).to_contain_text("That was all.")

    visitor.locator("#ending").get_by_role("button", name="Start again").click()
    expect(visitor.locator(".message")).to_have_count(0)
    expect(visitor.locator("[aria-current] h3")).to_have_text("Send a draft")


def test_at_320_pixels_the_step_is_in_sight_and_nothing_is_cut(visitor, bot_calls):
    visitor.set_viewport_size({"width": 320, "height": 568})
    row = [{"text": text, "callback_data": "x"} for text in ("Not high-stakes", "Never sent") * 2]
    text = f"{'w' * 2000}<pre>{'w' * 2000}</pre>"
    bot_calls("sendMessage", text=text, reply_markup=json.dumps({"inline_keyboard": [row]}))

    for part in ("#coach", ".keyboard", "#composer"):
        expect(visitor.locator(part)).to_be_in_viewport(ratio=1)
    expect(visitor.locator("#coach")).to_contain_text("1/2 Send a draft")
    overflows = "nodes => nodes.filter((node) => node.scrollWidth > node.clientWidth).length"
    assert visitor.locator("html, #chat, .key").evaluate_all(overflows) == 0


def test_a_stopped_demo_says_so_and_keeps_the_unsent_message(page, stage):
    with DemoPage(stage) as demo:
        page.goto(demo.url)
        expect(page.locator("#today")).to_have_text("Tuesday")
    expect(page.get_by_role("alert")).to_be_visible()

    page.get_by_role("textbox", name="Message").fill("A long note")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("did not answer")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("A long note")
