"""Serves the demo page, to this machine's browser and to no other site."""

import json
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import asdict, replace
from http import HTTPStatus
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated, Self
from urllib.parse import quote

from pydantic import BaseModel, StringConstraints, ValidationError

from cli.demo.chat import OwnerChat
from cli.demo.fake_telegram import ChatMessage
from cli.demo.fake_telegram.limits import MAX_BUTTON_DATA_BYTES, MAX_TEXT
from cli.demo.fake_telegram.loopback import HOST, HttpRequest, HttpResponse, LoopbackServer
from cli.demo.guide import RESTART, Showing
from core.errors import OutcomeError

MAX_BODY_BYTES = 256 * 1024
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Say(BaseModel):
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)
    ]
    reply_to: int | None = None
    forwarded_from: Annotated[str, StringConstraints(min_length=1, max_length=64)] | None = None


class _Tap(BaseModel):
    message: int
    data: Annotated[str, StringConstraints(min_length=1, max_length=MAX_BUTTON_DATA_BYTES)]


class _Draft(BaseModel):
    request: str
    reply: str


class _Act(BaseModel):
    action: str


class DemoPage:
    """Serves the page at `url` while the context is open. Port 0 takes any free one."""

    def __init__(self, stage: Callable[[], AbstractContextManager[Showing]], port: int = 0) -> None:
        self._stage = stage
        self._on_stage = ExitStack()
        self._one_change = threading.Lock()
        self._assets = _assets()
        try:
            self._server = LoopbackServer(self._respond, max_body=MAX_BODY_BYTES, port=port)
        except (OSError, OverflowError) as error:
            raise OutcomeError(f"The demo can't listen on port {port}: {error}") from error
        self.url = self._server.url

    def __enter__(self) -> Self:
        self._begin()
        self._server.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()
        with self._one_change:
            self._on_stage.close()

    def _begin(self) -> None:
        """The showing before, if any, goes on until this one is ready."""
        with ExitStack() as stack:
            telegram, tour = stack.enter_context(self._stage())
            chat = stack.enter_context(closing(OwnerChat(telegram)))
            earlier, self._on_stage = self._on_stage, stack.pop_all()
        self._chat, self._tour = chat, tour
        earlier.close()

    def _respond(self, request: HttpRequest) -> HttpResponse:
        try:
            response = self._route(request)
        except OutcomeError as error:
            response = _error(HTTPStatus.BAD_REQUEST, str(error))
        except ValidationError as error:
            problem = error.errors()[0]
            field = ".".join(map(str, problem["loc"])) or "request"
            response = _error(HTTPStatus.BAD_REQUEST, f"{field}: {problem['msg']}")
        return replace(response, headers={**_HEADERS, **response.headers})

    def _route(self, request: HttpRequest) -> HttpResponse:
        if not self._is_from_own_page(request):
            return _error(HTTPStatus.FORBIDDEN, f"Open the demo at {self.url}")
        path, _, query = request.path.partition("?")
        match request.method, path.split("/")[1:]:
            case "GET", [name] if name in self._assets:
                return self._assets[name]
            case "GET", ["files", number] if number.isdecimal():
                return _attachment(self._chat.message(int(number)))
            case "GET", ["api", "chat"]:
                return self._chat_after(query.removeprefix("seen="))
            case "GET", ["api", "guide"]:
                with self._one_change:
                    return _json(asdict(self._tour.guide()))
            case "POST", ["api", "say"]:
                said = _Say.model_validate_json(request.body)
                self._chat.say(said.text, said.reply_to, said.forwarded_from)
                return _json({})
            case "POST", ["api", "tap"]:
                tap = _Tap.model_validate_json(request.body)
                return _json({"notice": self._chat.tap(tap.message, tap.data)})
            case "POST", ["api", "draft"]:
                draft = _Draft.model_validate_json(request.body)
                with self._one_change:
                    return _json({"notice": self._tour.send_draft(draft.request, draft.reply)})
            case "POST", ["api", "act"]:
                return _json({"notice": self._act(_Act.model_validate_json(request.body).action)})
            case _:
                return _error(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _act(self, action: str) -> str:
        with self._one_change:
            if action != RESTART:
                return self._tour.act(action)
            self._begin()
            return "The demo has started again."

    def _is_from_own_page(self, request: HttpRequest) -> bool:
        """Host stops a site whose name was pointed at this machine; Origin stops its forms."""
        host = request.headers.get("Host")
        if host not in (f"{HOST}:{self._server.port}", f"localhost:{self._server.port}"):
            return False
        origin = request.headers.get("Origin")
        return origin == f"http://{host}" or (origin is None and request.method == "GET")

    def _chat_after(self, seen: str) -> HttpResponse:
        """A long poll: answers as soon as the chat differs from the revision seen."""
        self._chat.wait_for_change(seen)
        return _json(self._chat.view())


def _assets() -> dict[str, HttpResponse]:
    assets = {
        file.name: HttpResponse(HTTPStatus.OK, file.read_bytes(), content_type)
        for file in (files("cli.demo") / "static").iterdir()
        if (content_type := _CONTENT_TYPES.get(PurePath(file.name).suffix))
    }
    return assets | {"": assets["index.html"]}


def _attachment(message: ChatMessage) -> HttpResponse:
    if message.file is None:
        return _error(HTTPStatus.NOT_FOUND, "That message has no file.")
    if message.kind == "photo":
        return HttpResponse(HTTPStatus.OK, message.file, "image/png")
    # Always a download: a document shown in place could run as a page of this origin.
    name = quote(message.file_name or "", safe="")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return HttpResponse(HTTPStatus.OK, message.file, "application/octet-stream", headers)


def _json(content: object, status: HTTPStatus = HTTPStatus.OK) -> HttpResponse:
    return HttpResponse(status, json.dumps(content).encode())


def _error(status: HTTPStatus, sentence: str) -> HttpResponse:
    return _json({"error": sentence}, status)
