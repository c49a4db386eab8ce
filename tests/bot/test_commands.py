"""The commands about entries and the bot itself."""

import csv
import io
import threading

from bot.dialogue import Attachment
from bot.handlers import entries as entry_handlers
from bot.handlers.routes import COMMANDS
from bot.standin.limits import photo_size
from core.entries import queries, windows
from tests.support.entries import add, add_many, outcomes
from tests.support.files import write_skill
from tests.support.marks import on_sqlite
from tests.support.phone import keys


def test_the_menu_and_the_help_list_every_command(phone):
    text = phone.start_bot().ask("/HELP").text
    assert set(phone.telegram.wait(lambda: phone.telegram.commands)) == set(COMMANDS) - {"start"}
    assert all(f"/{name} " in text for name in phone.telegram.commands)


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
    assert "/track" in phone.ask("hello").text
    phone.telegram.send_sticker()
    assert phone.tell("/track twice", edited=True) == []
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
    assert "and 4 more" in several.text
    assert "No entry" in phone.ask("/find _").text
    assert "Quote number 2." in phone.ask("/find #3").text


def test_find_knows_projects_and_skills_and_ignores_quotes(app, phone, project):
    write_skill(project, "pricing")
    add(app, project=project, skills=["pricing"])
    add(app)
    assert "#1" in phone.start_bot().ask("/find “Contoso” acme PRICING").text.splitlines()[0]
    assert phone.last.button("positive")


def test_a_weeks_pause_from_one_digest_skips_the_next(phone, clock):
    clock.advance(days=4)
    assert "Next digest: Sunday 22 Mar" in phone.start_bot().ask("/pause 1 week").text


def test_pending_shows_what_is_due_and_what_waits(app, phone):
    add(app, "Ripe")
    add(app, "Green", days_ago=1)
    listing = phone.start_bot().ask("/pending")
    assert listing.text == (
        "1 due now\n#1 Ripe · 20 days ago\n\n1 not due yet\n#2 Green · due 17 Mar"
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


def test_an_export_past_the_limit_names_the_terminal(app, phone, monkeypatch):
    monkeypatch.setattr(entry_handlers, "MAX_EXPORT_BYTES", 1000)
    add_many(app, 50)
    phone.start_bot().tell("/export")
    assert phone.telegram.wait(lambda: "outcome export" in phone.last.text)


@on_sqlite
def test_stats_nudge_below_half_and_come_with_a_chart(app, phone, project):
    write_skill(project, "$pri$cing")
    ship = {"critic_verdict": {"verdict": "SHIP"}}
    add(app, outcome="positive", project=project, skills=["$pri$cing"], **ship)
    add(app, outcome="negative", days_ago=1, **ship)
    add_many(app, 2)

    stats = phone.start_bot().ask("/stats")

    assert "Labelled 33%: 1 of 3 due." in stats.text
    assert "Under half" in stats.text
    assert "SHIP came true 1 of 2 times" in stats.text
    assert photo_size(phone.file().file)[0] == 1080


def test_a_tap_does_not_wait_for_a_chart(app, phone, monkeypatch):
    tapped = threading.Event()

    def slow_chart(*_):
        tapped.wait(30)
        return Attachment("chart.txt", b"late")

    monkeypatch.setattr("bot.handlers.overview.chart_of", slow_chart)
    add(app, outcome="positive")
    add(app)
    card = phone.start_bot().last
    phone.ask("/stats")
    assert "Round done" in phone.press(card, "neutral").text
    assert not phone.last.file
    tapped.set()
    assert phone.file().file == b"late"


def test_a_window_learned_from_early_labels_is_accepted_by_one_tap(app, phone):
    for _ in range(3):
        add(app, days_ago=4, outcome="positive")
    offer = phone.start_bot().ask("/windows")
    assert "about 4 days, not 14" in offer.text
    phone.press(offer, "use 4 days")
    assert "post: 5 days" in phone.ask("/windows Post 5 days").text
    days, proposals = windows.overview(app)
    assert (days["proposal"], days["post"], proposals) == (4, 5, [])
    assert "as in" in phone.ask("/windows letter 5").text


def test_a_pause_holds_the_digest_until_its_date(app, phone, clock):
    add(app)
    reply = phone.start_bot().ask("/pause until 12 March")
    assert "Next digest: Sunday 15 Mar at 09:00." in reply.text
    for days, newest in ((4, "Paused"), (7, "Contoso")):
        clock.advance(days=days)
        phone.bot.tick()
        assert newest in phone.last.text


def test_a_pause_is_set_and_ended_by_buttons(phone):
    offer = phone.start_bot().ask("/pause")
    assert "Paused until 19 Mar" in phone.press(offer, "2 weeks").text
    assert "Paused until 19 Mar" in phone.ask("/status").text
    assert phone.press(offer, "resume").text == "Next digest: Sunday 8 Mar at 09:00."
    assert "either number" in phone.ask("/pause 4/5").text
