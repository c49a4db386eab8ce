"""Proxies in the environment. Each one here is a few lines on loopback."""

import asyncio
import os
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from telegram.error import NetworkError

from bot.transport import probe
from bot.transport.connection import connect
from bot.transport.retries import may_have_arrived
from cli.demo.fake_telegram import BOT_USERNAME
from core.settings import create_env_file, load_settings


@pytest.fixture(autouse=True)
def _no_other_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def proxy(monkeypatch):
    """Starts a server that gives each connection to `serve`, and names it in ALL_PROXY."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), None) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def proxy(scheme, serve):
            server.RequestHandlerClass = lambda client, *_: serve(client)
            monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{server.server_address[1]}")

        yield proxy
        server.shutdown()


def pipe(source, target):
    with suppress(OSError):
        while data := source.recv(4096):
            target.sendall(data)


def settings_for(home, telegram):
    return load_settings(home, telegram_token=telegram.token, telegram_api_url=telegram.url)


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_socks_proxy_is_used_from_the_environment_or_the_settings_file(
    home, telegram, proxy, is_saved
):
    greeted = []

    def relay(client):
        greeted.append(client.recv(3))
        client.sendall(b"\5\0")
        client.recv(64)
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(("127.0.0.1", urlsplit(telegram.url).port)) as server:
            threading.Thread(target=pipe, args=(server, client), daemon=True).start()
            pipe(client, server)

    proxy("socks5", relay)
    if is_saved:
        create_env_file(home)
        home.env_file.write_text(f"ALL_PROXY={os.environ.pop('ALL_PROXY')}\n")
    assert probe.bot_name(settings_for(home, telegram)) == BOT_USERNAME
    assert greeted == [b"\5\1\0"]


def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(home, telegram, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://sam:hunter2@127.0.0.1:9")
    with pytest.raises(probe.NoAnswerError, match="ALL_PROXY: give") as refusal:
        probe.bot_name(settings_for(home, telegram))
    assert "hunter2" not in str(refusal.value)


def test_what_a_proxy_refuses_is_known_not_to_have_left(telegram, proxy):
    def refuse(client):
        client.recv(4096)
        client.sendall(b"HTTP/1.1 403 Forbidden\r\n\r\n")

    proxy("http", refuse)
    bot = connect(telegram.token, telegram.url.replace("http", "https"), retrying=False)
    with pytest.raises(NetworkError, match="ProxyError") as failure:
        asyncio.run(bot.send_message(1, "Hello"))
    assert not may_have_arrived(failure.value)
