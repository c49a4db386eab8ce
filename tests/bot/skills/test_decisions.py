"""/reconcile, with its Apply and Undo."""

import re
from dataclasses import replace

import pytest

from bot.buttons import decode
from bot.skills.buttons import Apply, Preview
from core.home import Home
from hook.delivery import sync
from tests.support.files import make_clone, write_skill
from tests.support.marks import on_both
from tests.support.phone import keys
from tests.support.workshop import Workshop, earn


@pytest.fixture
def copy(project):
    """Where a promotion of `pricing` puts it."""
    (project / ".codex").mkdir()
    return project / ".codex/skills/pricing/SKILL.md"


@pytest.fixture
def server(open_app, tmp_path):
    """Another machine on the same ledger."""

    def server(app):
        home = Home(tmp_path / "server" / "outcome", tmp_path / "server").create()
        return replace(app, home=home)

    return server


def test_the_chat_names_the_clones_that_are_behind_or_owe_a_decision(app, phone, tmp_path, server):
    desk, laptop = (make_clone(tmp_path / name, "git@example.com:a/b") for name in ("desk", "lap"))
    for clone in (desk, laptop):
        (clone / ".codex").mkdir()
        earn(app if clone is desk else server(app), clone, "pricing", "positive")
    result = phone.press(phone.start_bot().ask("/reconcile"), "apply").text
    assert re.search(r"/desk on .* · done", result)
    assert re.search(r"/lap on .* · waits for its next sync", result)
    assert re.search(r"not done yet in \S*/lap on", phone.ask("/explain pricing").text)

    earn(app, desk, "pricing", None, text="Newer.")
    assert re.search(r"Behind.*/lap on .* \(v1\)", phone.ask("/explain pricing").text)


@on_both
def test_apply_installs_once_and_undo_takes_it_back(app, phone, project, copy):
    skill = earn(app, project, "pricing", "positive", "positive")
    preview = phone.start_bot().ask("/reconcile")
    assert "It may be luck" in preview.text
    assert not copy.exists()

    phone.tap(preview, "apply")
    phone.tap(preview, "apply")
    assert "Applied" in phone.last.text
    assert copy.read_bytes() == skill.read_bytes()

    assert "↩️ Undo" not in keys(phone.press(preview, "undo"))
    assert not copy.exists()
    assert "took back the install" in phone.press(phone.ask("/explain pricing"), "details").text


def test_apply_checks_the_evidence_again(app, phone, project, copy):
    earn(app, project, "pricing", "positive", "positive")
    preview = phone.start_bot().ask("/reconcile")
    earn(app, project, "pricing", "negative")
    assert phone.tap(preview, "apply") == "The evidence has changed. Look again."
    assert "Nothing to change" in phone.last.text
    assert not copy.exists()


def test_apply_acts_only_on_what_the_preview_showed(app, phone, project, copy):
    for number in range(7):
        earn(app, project, f"skill-{number}", "positive", "positive")
    preview = phone.start_bot().ask("/reconcile")
    assert "1 more will be offered" in preview.text
    phone.press(preview, "apply 6")
    assert len(list(copy.parent.parent.iterdir())) == 6


@on_both
def test_a_server_says_applied_only_after_the_laptop_has_synced(app, phone, project, copy, server):
    earn(app, project, "pricing", "positive", "positive")
    waiting = phone.press(phone.start_bot(server(app)).ask("/reconcile"), "apply")
    assert "Waiting for" in waiting.text
    assert not copy.exists()

    sync(app)
    phone.start_bot(server(app))

    assert "Applied" in phone.telegram.current(waiting).text
    assert copy.exists()


def test_a_laptops_refusal_reaches_the_chat(app, phone, project, copy, server):
    earn(app, project, "pricing", "positive", "positive")
    waiting = phone.press(phone.start_bot(server(app)).ask("/reconcile"), "apply")
    write_skill(project, "pricing", "Edited meanwhile.")
    sync(app)
    phone.bot.tick()
    assert phone.last.id > waiting.id
    assert "Refused: pricing has changed since it was judged." in phone.last.text


@on_both
def test_undo_cancels_a_decision_that_still_waits(app, phone, project, copy, server):
    earn(app, project, "pricing", "positive", "positive")
    preview = phone.start_bot(server(app)).ask("/reconcile")
    assert "Cancelled" in phone.press(preview, "apply", "undo").text
    sync(app)
    assert not copy.exists()


@pytest.fixture
def rolled_back(app, phone, project):
    """The receipt of a rollback from v2 to v1."""
    me = Workshop(app, project)
    me.promote("deploy", "One.")
    me.write("deploy", "Two.")
    me.verify("deploy", 1)
    return me, phone.press(phone.start_bot().ask("/reconcile"), "apply")


def test_the_receipt_of_an_undo_names_the_version_that_is_back(phone, rolled_back):
    _, receipt = rolled_back
    assert "v2 → v1\n✅ Applied" in receipt.text
    assert "v1 → v2\n✅ Undone. v2 is in use again." in phone.press(receipt, "undo").text


def test_a_decision_that_was_undone_elsewhere_is_not_said_to_stand(phone, rolled_back):
    me, receipt = rolled_back
    me.undo("deploy")
    shown = phone.press(receipt, "undo")
    assert ("Undone" in shown.text, "stands" in shown.text) == (True, False)
    assert me.explain("deploy").status.history.latest.action == "install"


def test_a_decision_that_a_later_one_builds_on_stands(phone, rolled_back, clock):
    me, receipt = rolled_back
    clock.advance(days=1)
    me.promote("deploy", "Three.")
    shown = phone.press(receipt, "undo")
    assert ("so it stands" in shown.text, shown.button("undo")) == (True, None)
    assert me.text("deploy") == "Three."


@pytest.mark.parametrize(
    ("data", "button"),
    [
        ("preview", Preview()),
        ("propose:7:3:False", Preview(artifact=7, restore=3)),
        (f"apply:{'a' * 12}", Apply(seal="a" * 12)),
        (f"approve:{'a' * 12}:7::True", Apply(seal="a" * 12, artifact=7, redo=True)),
    ],
)
def test_the_buttons_of_earlier_releases_keep_their_meaning(data, button):
    assert decode(data) == button
