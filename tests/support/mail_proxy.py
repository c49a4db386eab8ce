"""A proxy on loopback in front of Dovecot. It hears every command, and plays a provider's ways."""

import re
import socket
import socketserver
import threading
from contextlib import suppress

from tests.support.mail_server import HOST

# Gmail's labels are played by keywords, and its All Mail by the Archive folder.
_TO_GMAIL = [(rb"X-GM-LABELS", rb"FLAGS")]
_FROM_GMAIL = [
    (rb"IMAP4rev1", rb"IMAP4rev1 X-GM-EXT-1"),
    (rb"\\Archive", rb"\\All"),
    (rb"(FETCH \(.*)FLAGS \(.*Label_Draft.*?\)", rb"\1X-GM-LABELS (\\Draft)"),
]


class MailProxy(socketserver.ThreadingTCPServer):
    """`fault(command)` may return an answer to give in the server's place, or b"" to hang up."""

    daemon_threads = True

    def __init__(self, server, *, gmail=False):
        super().__init__((HOST, 0), _Relay)
        self.port, self.gmail = server.port, gmail
        self.url = server.url.replace(f":{server.port}", f":{self.server_address[1]}")
        self.commands = []
        self.fault = lambda command: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def heard(self, pattern):
        return [command for command in self.commands if re.search(pattern, command)]


class _Relay(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with socket.create_connection((HOST, self.server.port)) as behind, suppress(OSError):
            threading.Thread(target=self._relay_answers, args=(behind,), daemon=True).start()
            for line in self.rfile:
                tag, _, command = line.strip().partition(b" ")
                self.server.commands.append(command.decode())
                if (answer := self.server.fault(command.decode())) == b"":
                    break
                if answer:
                    self.wfile.write(b"%s %s\r\n" % (tag, answer))
                else:
                    behind.sendall(self._rewritten(line, _TO_GMAIL))
            behind.shutdown(socket.SHUT_RDWR)

    def _relay_answers(self, behind):
        with suppress(OSError, ValueError), behind.makefile("rb") as answers:
            for line in answers:
                self.wfile.write(self._rewritten(line, _FROM_GMAIL))

    def _rewritten(self, line, rules):
        for pattern, replacement in rules if self.server.gmail else ():
            line = re.sub(pattern, replacement, line)
        return line
