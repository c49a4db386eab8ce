from contextlib import contextmanager, nullcontext
from dataclasses import replace

import httpx
import pytest

from cli.demo.fake_telegram import OWNER, FakeTelegram
from cli.demo.guide import SUNDAY, Guide, Showing, Step
from cli.demo.page import DemoPage
from core.errors import OutcomeError


class ScriptedTour:
    """The smallest Tour: a draft finishes the first step, and an edit the second."""

    def __init__(self):
        self.drafts = []
        self.state = Guide(
            today="Tuesday",
            steps=(),
            ending="That was all.",
            sample_request="Write to the shop",
            sample_reply="Dear shop",
            sample_sender="The shop",
            sample_answer="Yes, please",
            skill_name="cold-mail",
            skill_text="Be brief",
        )

    def guide(self):
        steps = (
            Step("Send a draft", "Use the form.", done=bool(self.drafts)),
            Step("Spoil it", "Edit it.", self.state.skill_text != "Be brief", "edit", "Edit skill"),
        )
        return replace(self.state, steps=steps)

    def send_draft(self, request, reply):
        self.drafts.append((request, reply))
        return "Recorded."

    def act(self, action):
        if action != SUNDAY:
            self.state = replace(self.state, skill_text="<b>Ramble</b>")
            return "Edited."
        if self.state.today == "Sunday":
            raise OutcomeError("It is Sunday already.")
        self.state = replace(self.state, today="Sunday")
        return "Skipped."


@pytest.fixture
def standin():
    with FakeTelegram() as standin:
        yield standin


@pytest.fixture
def tour():
    return ScriptedTour()


@pytest.fixture
def stage(standin, tour):
    """The first showing is the fixtures'. Any later one is new."""

    @contextmanager
    def another():
        with FakeTelegram() as fresh:
            yield Showing(fresh, ScriptedTour())

    first = [nullcontext(Showing(standin, tour))]
    return lambda: first.pop() if first else another()


@pytest.fixture
def demo(stage):
    with DemoPage(stage) as demo:
        yield demo


@pytest.fixture
def bot_calls(standin):
    """Calls a Bot API method over HTTP, as a bot would, and returns its result."""
    with httpx.Client(base_url=f"{standin.url}/bot{standin.token}", trust_env=False) as client:

        def call(method, files=None, **params):
            form = {"chat_id": OWNER, "parse_mode": "HTML"} | params
            return client.post(method, data=form, files=files).raise_for_status().json()["result"]

        yield call
