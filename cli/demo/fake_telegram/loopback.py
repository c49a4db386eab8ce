"""A threaded HTTP server that only this machine can reach."""

import socket
import socketserver
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message as Headers
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

HOST = "127.0.0.1"
_SHUTDOWN_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class HttpRequest:
    method: str
    path: str
    headers: Headers
    body: bytes


@dataclass(frozen=True)
class HttpResponse:
    status: int
    body: bytes
    content_type: str = "application/json"
    headers: Mapping[str, str] = field(default_factory=dict)


class LoopbackServer(socketserver.ThreadingTCPServer):
    """Hands each request to `respond`, which may return None to drop the connection.

    Not `http.server.HTTPServer`, whose look-up of the host's name can take seconds on macOS.
    """

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64

    def __init__(
        self, respond: Callable[[HttpRequest], HttpResponse | None], *, max_body: int, port: int = 0
    ) -> None:
        super().__init__((HOST, port), _Handler)
        self.respond = respond
        self.max_body = max_body
        self.connections: set[socket.socket] = set()
        self.port = self.server_address[1]
        self.url = f"http://{HOST}:{self.port}"

    def start(self) -> None:
        threading.Thread(
            target=self.serve_forever, args=(_SHUTDOWN_POLL_SECONDS,), daemon=True
        ).start()

    def stop(self) -> None:
        with suppress(OSError):  # Where the system allows it, this ends the wait for a request.
            self.socket.shutdown(socket.SHUT_RDWR)
        self.shutdown()
        self.server_close()
        # A kept-alive connection would otherwise go on being served.
        for connection in self.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    server: LoopbackServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Or each body waits for the headers' delayed ACK.

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        try:
            with suppress(ConnectionError):  # Clients hang up on long polls.
                super().handle()
        finally:
            self.server.connections.discard(self.connection)

    def do_GET(self) -> None:
        self._serve()

    def do_POST(self) -> None:
        self._serve()

    def log_message(self, *_: object, **__: object) -> None:
        """Log nothing: a request's path may hold the bot's token."""

    def _serve(self) -> None:
        size = self.headers.get("Content-Length", "0")
        if not size.isdecimal() or "Transfer-Encoding" in self.headers:
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif int(size) > self.server.max_body:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            request = HttpRequest(self.command, self.path, self.headers, self.rfile.read(int(size)))
            self._send(self.server.respond(request))

    def _send(self, response: HttpResponse | None) -> None:
        if response is None:
            self.close_connection = True
            return
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(response.body)))
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body)
