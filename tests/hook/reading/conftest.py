import json
from datetime import UTC, datetime

import pytest

from hook.reading import read_turn


class Session:
    """A transcript that grows by one row a second, and the hook that fires at its end."""

    def __init__(self, folder):
        self.cwd = folder
        self.path = folder / "s1.jsonl"
        self.path.touch()
        self.now = 1_700_000_000.0

    @property
    def timestamp(self):
        return datetime.fromtimestamp(self.now, UTC).isoformat().replace("+00:00", "Z")

    def add(self, *rows, to=None):
        path = to or self.path
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            for row in rows:
                self.now += 1
                file.write(json.dumps({"timestamp": self.timestamp} | row) + "\n")
        return self.now

    def stop(self, harness, at=None, **fields):
        payload = {"session_id": "s1", "cwd": str(self.cwd), "transcript_path": str(self.path)}
        return read_turn(harness, json.dumps(payload | fields).encode(), at or self.now)


@pytest.fixture
def session(tmp_path):
    return Session(tmp_path)
