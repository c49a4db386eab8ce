"""The demo as its visitor meets it: the installed command, in Chromium."""

import re
import signal
import subprocess
import time

import pytest
from playwright.sync_api import expect

from cli.demo import stage
from core.entries import queries
from core.entries.history import Act
from core.review import answers
from core.review.answers import Answer
from tests.support.browser import page as page
from tests.support.command import OUTCOME
from tests.support.files import write_skill

READING_MILLISECONDS = 500  # Longer than the guard against a double tap.
expect.set_options(timeout=30_000)


@pytest.fixture
def demo(project, tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv("OUTCOME_DATABASE_URL", f"sqlite:///{project}/own.sqlite")
    monkeypatch.setenv("OUTCOME_MAIL_URL", str(project / "own.mbox"))
    command = [OUTCOME, "demo", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)
            process.terminate()
        assert process.stderr.read() == ""
    assert process.returncode == 0
    assert list(scratch.glob("outcome-demo-*")) == []


def tap(page, seeing, key):
    message = page.locator(".message", has_text=seeing).last
    button = message.locator(".key", has_text=key)
    expect(button).to_be_visible()
    page.wait_for_timeout(READING_MILLISECONDS)
    button.click()


@pytest.mark.slow
def test_the_tour_tells_the_story_on_a_phone_and_can_start_again(page, demo, project, home):
    own_skill = write_skill(project, "cold-email", "My own words.")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(demo)
    coach, on_disk = page.locator("#coach"), page.locator("#skill-text")

    tap(page, "3 got no reply, 1 bounced", "Confirm")
    tap(page, "Wall signs", "Positive")
    tap(page, "You asked for “shorter” on 4 of 5 drafts", "€2,900")
    tap(page, "you won €2,900", "Chase")
    coach.get_by_role("button", name="Let it arrive").click()
    tap(page, "We have not chosen a printer yet", "Positive")
    coach.get_by_role("button", name="Make the edit").click()
    expect(page.locator(".diff .added").last).to_have_text("+Say that it is urgent.")
    coach.get_by_role("button", name="Skip a month").click()

    tap(page, "guesthouse", "Confirm")
    tap(page, "v2 wins 1 of 20 (5%), v1 won 20 of 44 (45%): worse", "roll back to v1")
    tap(page, "-Say that it is urgent.", "Apply")
    expect(on_disk).to_contain_text("Ask for one small thing")
    expect(coach).to_contain_text("That is the loop")
    page.wait_for_timeout(READING_MILLISECONDS)
    page.locator(".message").last.locator(".key", has_text="Undo").click()
    expect(coach).to_contain_text("tap Redo")

    page.get_by_role("button", name="Send through the hook").click()
    expect(page.locator("#notice")).to_contain_text("(outreach)")
    page.get_by_role("button", name="Start again").click()
    expect(coach).to_contain_text("1/7")
    expect(page.locator(".message")).to_have_count(1)

    assert "My own words." in own_skill.read_text()
    assert [file.name for file in project.iterdir()] == [".claude"]
    assert not home.ledger.exists()


def test_the_tour_follows_a_visitor_who_strays_from_it():
    with stage() as (telegram, tour):

        def press(seeing, key):
            time.sleep(READING_MILLISECONDS / 1000)
            telegram.tap([m for m in telegram.sent if seeing in m.text][-1], key)
            telegram.settle(timeout=30)

        press("From your mailbox", "confirm")
        press("Wall signs", "later")
        press("Wall signs", "month")
        assert [step.done for step in tour.guide().steps][:3] == [True, True, False]

        tour.act("work")
        for entry in queries.every(tour.app, due_only=True):
            answers.answer(tour.app, Answer(entry.id, Act.LABEL, "positive"), "someone")
        assert "not shown to be worse" in tour.guide().steps[-1].text
        press("was edited", "minor edit")
        assert "You called the edit minor" in tour.guide().steps[-1].text
