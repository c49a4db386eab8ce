"""The commands about entries and the bot itself."""

import csv
import io
import json

import pytest

from bot.routes import COMMANDS
from core.entries import queries
from core.threads import joining
from tests.support.entries import add, add_many, outcomes
from tests.support.files import write_skill
from tests.support.marks import on_both
from tests.support.phone import keys


def test_the_menu_and_the_help_list_every_command(phone):
    text = phone.start_bot().ask("/HELP").text
    assert set(phone.telegram.wait(lambda: phone.telegram.commands)) == set(COMMANDS) - {"start"}
    assert all(f"/{name} " in text for name in phone.telegram.commands)


@on_both
def test_every_command_answers_on_an_empty_ledger(phone):
    phone.start_bot()
    for name in sorted(set(COMMANDS) - {"export"}):
        assert "went wrong" not in phone.ask(f"/{name}").text


def test_start_says_what_comes_next_and_its_practice_card_stores_nothing(app, phone):
    welcome, practice = phone.start_bot().tell("/start")
    assert "Next digest: Sunday 8 Mar at 09:00." in welcome.text
    assert "That’s all it takes" in phone.press(practice, "negative").text
    assert phone.press(practice, "undo").button("positive")
    assert outcomes(app) == []


def test_what_is_no_command_gets_a_hint_or_nothing(phone):
    phone.start_bot()
    assert "/help" in phone.ask("/nonsense").text
    assert "/find" in phone.ask("hello").text
    assert "only text" in phone.ask("", kind="sticker").text
    assert phone.tell("lunch?", chat=-5) == []
    assert phone.tell("/rank@another_bot", chat=-5) == []


def test_track_offers_surface_and_window(app, phone):
    card = phone.start_bot().ask("/track Asked the landlord\nfor a lower rent")
    assert "✓ 30 days" in keys(phone.press(card, "outreach"))
    assert "Due for review on 11 Mar" in phone.press(card, "7 days").text
    [entry] = queries.every(app)
    assert (entry.surface, entry.window_days) == ("outreach", 7)
    assert entry.output == "Asked the landlord\nfor a lower rent"


def test_find_opens_a_single_match_and_lists_several(app, phone):
    add(app, "Angebot für MÜLLER, 100% sure", days_ago=1)
    add_many(app, 12, days_ago=1)
    phone.start_bot()

    phone.press(phone.ask("/find müller 100%"), "positive")
    assert queries.look_up(app, 1).outcome == "positive"
    several = phone.ask("/find quote")
    assert "12 matches" in several.text
    assert "9–12 of 12" in phone.press(several, "next").text
    assert not phone.telegram.current(several).button("next")
    assert phone.press(several, "previous").text == several.text
    assert "Quote number 2." in phone.ask("/find #3").text
    assert "Quote number 12." in phone.ask("/find 13").text


def test_a_search_without_a_match_offers_another(app, phone):
    add(app)
    assert "There is no entry #99." in phone.start_bot().ask("/find 99").text
    assert "No entry matches “<nothing>”" in phone.ask("/find <nothing>").text
    assert phone.ask("contoso").button("positive")


def test_find_and_track_without_text_take_the_text_that_follows(app, phone):
    phone.start_bot().ask("/track")
    assert phone.ask("Asked the landlord").text.startswith("Tracking #1")
    prompt = phone.ask("/find")
    phone.ask("/help")
    assert phone.ask("landlord", reply_to=prompt).text.startswith("How did it go? #1")


@on_both
def test_pending_is_paged_and_leads_to_what_was_voided(app, phone):
    add_many(app, 11)
    add(app, "Green", days_ago=1)
    phone.press(phone.start_bot().last, "more", "never sent")
    listing = phone.ask("/pending")
    assert "1–8 of 10" in listing.text
    assert keys(phone.press(listing, "next"))[1:4] == ["#10", "#11", "‹ Previous"]
    phone.press(listing, "1 set aside")
    assert "Marked 🚫 Never sent" in phone.last.text


def test_find_knows_projects_and_skills_and_ignores_quotes(app, phone, project):
    write_skill(project, "pricing")
    add(app, project=project, skills=["pricing"])
    add(app)
    assert "#1" in phone.start_bot().ask("/find “Contoso” acme PRICING").text.splitlines()[0]
    assert phone.last.button("positive")


def test_pending_shows_what_is_due_and_what_waits(app, phone):
    add(app, "Ripe")
    add(app, "Green", days_ago=1, recipient="Dana Ortiz <dana.ortiz@bluefin-foods.example>")
    listing = phone.start_bot().ask("/pending")
    assert listing.text == (
        "1 due now\n\n#1 · 20 days ago\nRipe\n\n1 not due yet\n\n#2 Dana Ortiz · due 17 Mar\nGreen"
    )
    phone.press(listing, "#2")
    assert phone.last.button("positive")


def test_export_is_a_csv_file_without_formulas(app, phone):
    add(app, "=HYPERLINK(1)", outcome="negative")
    phone.start_bot().tell("/export")
    file = phone.file()
    [row] = csv.DictReader(io.StringIO(file.file.decode("utf-8-sig")))
    assert file.file_name == "outcomes-2026-03-04.csv"
    assert (row["output"], row["outcome"]) == ("'=HYPERLINK(1)", "negative")


def test_export_gives_json_if_asked_and_names_any_other_format(app, phone):
    add_many(app, 2)
    assert "/export json" in phone.start_bot().ask("/export pdf").text
    assert "follow as a JSON file" in phone.ask("/export JSON").text
    assert [entry["id"] for entry in json.loads(phone.file().file)] == [1, 2]


def test_a_thread_is_one_row_of_a_list(app, phone):
    for text in ("Pilot for Ravi", "Pilot for Lee", "Any news of the pilot?"):
        add(app, text, recipient="Lee" if "Lee" in text else "Ravi")
    joining.join(app, 3, 1, "someone")
    phone.start_bot()
    for command in ("/pending", "/find pilot"):
        listing = phone.ask(command).text
        assert (listing.count("#"), listing.count("2 messages")) == (2, 1)


@pytest.mark.slow
def test_an_export_past_the_limit_is_refused(app, phone):
    phone.start_bot()
    add_many(app, 620, output="🚀" * 20_000)
    phone.tell("/export")
    assert phone.telegram.wait(lambda: "50 MB" in phone.last.text, timeout=60)
