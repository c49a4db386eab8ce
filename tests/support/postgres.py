"""A throwaway Postgres server on loopback, from the binaries installed on this machine."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

_OWNER = "postgres" if os.geteuid() == 0 else None  # Neither server runs as root.


def find_binaries():
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return Path(initdb).parent if initdb else None


def find_pooler():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


class Postgres:
    def __init__(self, binaries):
        self._binaries = binaries
        self._folder = tempfile.mkdtemp(prefix="outcome-postgres-")
        self.port = _free_port()

    def __enter__(self):
        if _OWNER:
            shutil.chown(self._folder, _OWNER)
        self._run("initdb", "--auth=trust", "--username=tests", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-F -h 127.0.0.1 -p {self.port} -k {self._folder}"
        self._run("pg_ctl", "start", "--wait", f"--log={self._folder}/log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def create_database(self, like="template0"):
        """Returns its URL. `like` is the name or the URL of the database to copy."""
        name = f"ledger_{uuid.uuid4().hex}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2]}")
        return self._url(name)

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _url(self, name):
        return f"postgres://tests@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments):
        subprocess.run(
            [self._binaries / program, f"--pgdata={self._folder}", *arguments],
            user=_OWNER,
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )


@contextmanager
def pooled(url):
    """The same database behind PgBouncer, which changes servers after every transaction."""
    target, port = urlsplit(url), _free_port()
    with tempfile.TemporaryDirectory(prefix="outcome-pooler-") as folder:
        Path(folder).chmod(0o755)
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={target.port} user={target.username}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
            "server_reset_query = DISCARD ALL\nserver_reset_query_always = 1\n"
        )
        command = [find_pooler(), settings]
        with subprocess.Popen(command, user=_OWNER, stderr=subprocess.PIPE, text=True) as pooler:
            try:
                assert any("process up" in line for line in pooler.stderr)
                threading.Thread(target=pooler.stderr.read, daemon=True).start()
                yield url.replace(f":{target.port}/", f":{port}/")
            finally:
                pooler.kill()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
