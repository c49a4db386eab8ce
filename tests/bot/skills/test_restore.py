"""After a restore, a number in the chat may mean another entry."""

from core import backups, invitations
from core.digest import audience, people
from core.entries import queries
from core.home import Home
from tests.support.entries import add, add_many, outcomes
from tests.support.marks import on_both


def notes(app):
    return [note for entry in queries.every(app) for note in entry.notes]


@on_both
def test_a_later_card_takes_no_tap_and_no_note_for_the_entry_that_has_its_number(app, phone):
    add(app, "Asked the landlord", days_ago=0)
    phone.start_bot()
    file = backups.save(app).file
    add(app, "Quote for Contoso")
    card = phone.ask("/find Contoso")
    backups.restore(app, file, replace=True)
    add(app, "Email to Fabrikam")

    for button in (button for row in card.buttons for button in row):
        assert "out of date" in phone.tap(card, button)
    assert "out of date" in phone.ask("They signed.", reply_to=card).text
    assert (outcomes(app), notes(app)) == ([None, None], [])

    phone.press(phone.last, "review")
    phone.press(phone.last, "positive")
    assert [entry.output for entry in queries.every(app) if entry.outcome] == ["Email to Fabrikam"]


@on_both
def test_a_card_that_the_backup_knows_works_on_unless_it_has_moved_on_since(app, phone):
    add_many(app, 2)
    moved_on = phone.start_bot().last
    unchanged = phone.ask("/find #2")
    file = backups.save(app).file
    moved_on = phone.press(moved_on, "negative")
    backups.restore(app, file, replace=True)

    assert "out of date" in phone.ask("They signed.", reply_to=moved_on).text
    assert "out of date" in phone.tap(moved_on, "negative")
    phone.press(unchanged, "positive")
    assert (outcomes(app), notes(app)) == ([None, "positive"], [])


def test_the_same_holds_for_a_restore_into_an_empty_ledger(app, phone, open_app, tmp_path):
    file = backups.save(app).file
    add(app, "Quote for Contoso")
    card = phone.start_bot().last
    new = open_app(Home(tmp_path / "new laptop").create())
    backups.restore(new, file)
    add(new, "Email to Fabrikam")
    assert "out of date" in phone.start_bot(new).tap(card, "positive")
    assert outcomes(new) == [None]


@on_both
def test_a_restore_lets_nobody_back_in(app):
    audience.open_link(app, 7, invitations.issue(app.home, app.ledger, app.now()))
    code = invitations.issue(app.home, app.ledger, app.now())
    file = backups.save(app).file
    audience.open_link(app, 8, code)
    people.remove(app, "7")
    backups.restore(app, file, replace=True)
    assert audience.open_link(app, 9, code) is invitations.Flaw.EXPIRED
    assert audience.allowed_users(app) == (8,)
