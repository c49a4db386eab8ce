"""Answers the bot's HTTP requests: checks the token, plays faults and runs the method."""

import json
import re
from urllib.parse import unquote

from cli.demo.fake_telegram import wire
from cli.demo.fake_telegram.loopback import HttpRequest, HttpResponse
from cli.demo.fake_telegram.methods import METHODS, UNAUTHORIZED
from cli.demo.fake_telegram.model import ApiError, BadRequestError, BotState, Call, Fault

_PATH = re.compile(r"/bot(?P<token>[^/]+)/(?P<method>\w+)")
_NOT_FOUND = Fault(404, "Not Found")


def respond(state: BotState, request: HttpRequest) -> HttpResponse | None:
    route = _PATH.fullmatch(unquote(request.path))
    if route is None:
        return _failure(_NOT_FOUND)
    method = route["method"]
    with state.changing():
        if route["token"] != state.token:
            return _failure(UNAUTHORIZED)
        if method not in METHODS:
            state.refusals.append(f"{method}: {_NOT_FOUND.description}")
            return _failure(_NOT_FOUND)
        try:
            content_type = request.headers.get("Content-Type", "")
            return _run(state, wire.read_call(method, content_type, request.body))
        except ApiError as error:
            if isinstance(error, BadRequestError):
                state.refusals.append(f"{method}: {error}")
            return _failure(error.fault)


def _run(state: BotState, call: Call) -> HttpResponse | None:
    state.calls.append(call)
    pending = state.faults[call.method]
    fault = pending.popleft() if pending else None
    if fault and fault.hangs:
        state.announce()
        state.lock.wait_for(lambda: state.closed)
    if fault and not fault.after_delivery:
        raise ApiError(fault)
    result = METHODS[call.method](state, call)
    return None if fault else HttpResponse(200, json.dumps({"ok": True, "result": result}).encode())


def _failure(fault: Fault) -> HttpResponse:
    headers = {} if fault.retry_after is None else {"Retry-After": str(fault.retry_after)}
    return HttpResponse(fault.status, json.dumps(wire.error(fault)).encode(), headers=headers)
