"""The demo as its visitor meets it: the installed command, in Chromium."""

import re
import signal
import subprocess

import pytest
from playwright.sync_api import expect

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
    message = page.locator(".message").last
    expect(message).to_contain_text(seeing)
    page.wait_for_timeout(READING_MILLISECONDS)
    message.locator(".key", has_text=key).click()


def test_the_tour_leads_through_a_promotion_and_a_rollback(page, demo, project, home):
    own_skill = write_skill(project, "cold-email", "My own words.")
    page.goto(demo)

    tap(page, "Mill Street", "Positive")
    tap(page, "film festival", "Positive")
    tap(page, "SHIP_WITH_FIXES", "Neutral")
    tap(page, "Ready to promote", "Reconcile")
    tap(page, "Promote cold-email", "Apply")
    expect(page.locator("#steps .done")).to_have_count(2)

    page.get_by_role("button", name="Send through the hook").click()
    expect(page.locator("#notice")).to_contain_text("(outreach)")
    page.get_by_role("button", name="Edit the skill").click()
    expect(page.locator("#notice")).to_contain_text("2 emails")
    expect(page.locator("#skill-text")).to_contain_text("urgent")
    page.get_by_role("button", name="Skip ahead to Sunday").click()

    tap(page, "bookshop", "Positive")
    tap(page, "hotel", "Negative")
    tap(page, "dental practice", "Negative")
    tap(page, "Ready to roll back", "Reconcile")
    tap(page, "Roll back cold-email", "Apply")
    expect(page.locator("#skill-text")).to_contain_text("Ask for one small thing")
    expect(page.locator("#steps .done")).to_have_count(6)

    assert "My own words." in own_skill.read_text()
    assert [file.name for file in project.iterdir()] == [".claude"]
    assert not home.ledger.exists()
