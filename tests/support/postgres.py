"""A throwaway Postgres server on loopback, from the binaries installed on this machine."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg


def find_binaries():
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return Path(initdb).parent if initdb else None


class Postgres:
    def __init__(self, binaries):
        self._binaries = binaries
        self._owner = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._folder = tempfile.mkdtemp(prefix="outcome-postgres-")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]

    def __enter__(self):
        if self._owner:
            shutil.chown(self._folder, self._owner)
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
            user=self._owner,
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )
