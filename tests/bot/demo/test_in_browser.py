"""The page in Chromium, with the bot's part played over HTTP."""

import json
import re
from html import escape

import pytest
from playwright.sync_api import expect

from bot.demo import DemoPage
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


def test_on_a_narrow_screen_the_guide_is_below_and_nothing_overflows(visitor, bot_calls):
    visitor.set_viewport_size({"width": 360, "height": 700})
    bot_calls("sendMessage", text=f"{'w' * 2000}<pre>{'w' * 2000}</pre>")
    expect(visitor.locator(".bubble time")).to_be_in_viewport()

    phone, guide = (visitor.locator(part).bounding_box() for part in (".phone", ".guide"))
    assert guide["y"] >= phone["y"] + phone["height"]
    for part in ("html", "#chat"):
        assert visitor.locator(part).evaluate("node => node.scrollWidth - node.clientWidth") == 0


def test_a_stopped_demo_says_so_and_keeps_the_unsent_message(page, standin, tour):
    with DemoPage(standin, tour) as demo:
        page.goto(demo.url)
        expect(page.locator("#today")).to_have_text("Tuesday")
    expect(page.get_by_role("alert")).to_be_visible()

    page.get_by_role("textbox", name="Message").fill("A long note")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("did not answer")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("A long note")
