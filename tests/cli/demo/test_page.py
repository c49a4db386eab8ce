"""The page's server, without a browser."""

import httpx
import pytest

from cli.demo.page import MAX_BODY_BYTES, DemoPage
from core.errors import OutcomeError


@pytest.fixture
def client(demo):
    with httpx.Client(base_url=demo.url, trust_env=False) as client:
        yield client


def test_the_page_may_load_only_its_own_files(client):
    response = client.get("/")
    assert "sample data in a scratch ledger" in response.text
    assert response.headers["Content-Security-Policy"].startswith("default-src 'self';")


@pytest.mark.parametrize("path", ["/page.py", "/..%2Fpage.py", "/files/x", "/api/say"])
def test_nothing_else_is_served(client, path):
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://other.example"},
        {"Origin": "http://other.example", "Host": "other.example"},
    ],
)
def test_another_site_cannot_write(client, standin, headers):
    assert client.post("/api/say", json={"text": "/rank"}, headers=headers).status_code == 403
    assert standin.messages == []


def test_the_chat_cannot_be_read_under_another_host_name(client):
    assert client.get("/api/chat", headers={"Host": "other.example"}).status_code == 403


def test_only_the_owners_chat_is_shown(client, standin):
    standin.say("Mine")
    standin.say("Theirs", user=666)
    assert [message["text"] for message in client.get("/api/chat").json()["messages"]] == ["Mine"]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (b"\xff", "request: Invalid JSON"),
        (b"[]", "request: Input should be an object"),
        (b'{"text": " "}', "text: String should have at least 1"),
        (b'{"text": "%s"}' % (b"a" * 4097), "text: String should have at most 4096"),
        (b'{"text": "a", "reply_to": 9}', "That message is not in this chat"),
    ],
    ids=["not JSON", "no object", "blank", "too long", "reply to nothing"],
)
def test_bad_input_gets_one_line_and_changes_nothing(client, demo, standin, body, complaint):
    response = client.post("/api/say", content=body, headers={"Origin": demo.url})
    assert response.status_code == 400
    assert response.json()["error"].startswith(complaint)
    assert standin.messages == []


def test_an_oversized_body_is_refused(client, demo, tour):
    draft = {"request": "a", "reply": "a" * MAX_BODY_BYTES}
    assert client.post("/api/draft", json=draft, headers={"Origin": demo.url}).status_code == 413
    assert tour.drafts == []


def test_a_document_is_never_shown_as_a_page(client, bot_calls):
    sent = bot_calls("sendDocument", files={"document": ("é.html", b"<h1>Hi</h1>")})
    headers = client.get(f"/files/{sent['message_id']}").headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert headers["Content-Disposition"] == "attachment; filename*=UTF-8''%C3%A9.html"


def test_a_port_in_use_is_named(demo, stage):
    port = httpx.URL(demo.url).port
    with pytest.raises(OutcomeError, match=f"can't listen on port {port}"):
        DemoPage(stage, port)
