"""An agent, as the hook meets one: a Claude Code transcript and a payload on standard input."""

import json
import os
import subprocess
import time
import uuid
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from core.harnesses import harness_named
from core.harnesses.hooks import registrations
from hook import foreground, installer
from hook.capture.triage import triage_spool

EMAIL_REQUEST = "Write an email to the venue's manager that asks for a lower rate in June."
EMAIL = (
    "Subject: Our June booking\n\nDear manager,\n\nWe have booked your hall three years running,"
    " and would like to again. Could you offer us last year's rate?\n\nBest wishes,\nEvents team"
)
CODING_REQUEST = "The date parser fails on leap years. Fix it and run the tests."
CODING_REPLY = "Fixed `parse_date` in `src/dates.py`: it assumed 28 days. All 52 tests pass."

_TURN_LENGTH = timedelta(seconds=20)
_nanoseconds = count()


class Agent:
    """One session in one project.

    `turn` writes a turn and returns its payload. `fire` gives a payload to the installed command,
    and `stop` does the same in this process at a time of the caller's choice.
    """

    def __init__(self, home, project, environment=None):
        self.home, self.project, self.environment = home, project, environment
        self.session_id = str(uuid.uuid4())
        self.transcript = home.user / ".claude/projects/-acme" / f"{self.session_id}.jsonl"
        self.transcript.parent.mkdir(parents=True, exist_ok=True)

    def turn(
        self,
        request=EMAIL_REQUEST,
        reply=EMAIL,
        *,
        skill=None,
        files=None,
        asked_at=None,
        says="I'll start on that.",
        calls=(),
        given=None,
    ):
        """`skill` is the name of one of the project's. `files` maps a path to what was written.

        `calls` are (tool, arguments). `given` is the skill's text, if it is not the folder's.
        """
        rows = [_row("user", request), _row("assistant", says)]
        if skill:
            folder = f"{self.project}/.claude/skills/{skill}"
            loaded = f"Base directory for this skill: {folder}\n\n{given or _body(folder)}"
            rows += [*_tool_call("Skill", skill=skill), _row("user", loaded) | {"isMeta": True}]
        for path, content in (files or {}).items():
            rows += _tool_call("Write", file_path=str(self.project / path), content=content)
        for tool, arguments in calls:
            rows += _tool_call(tool, **arguments)
        rows.append(_row("assistant", reply))
        stamp = {"timestamp": (asked_at or datetime.now(UTC)).isoformat(), "cwd": str(self.project)}
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(row | stamp) + "\n" for row in rows)
        return self.payload(last_assistant_message=reply)

    def payload(self, **fields):
        common = {
            "session_id": self.session_id,
            "transcript_path": str(self.transcript),
            "cwd": str(self.project),
        }
        return json.dumps(common | fields).encode()

    def log(self, event, at=None, **fields):
        """Add to the project's session log, as an outside classifier or critic does."""
        file = self.project / "logs" / "session.jsonl"
        file.parent.mkdir(exist_ok=True)
        row = {"ts": (at or datetime.now(UTC)).isoformat(), "event": event} | fields
        with file.open("a") as log:
            log.write(json.dumps(row) + "\n")

    def command(self, harness="claude"):
        """The line that an install leaves in the harness's settings."""
        installer.install(harness, self.home.user, self.home.path)
        return installed_command(harness, self.home.user)

    def fire(self, payload, harness="claude", *, wait=True, before=""):
        """The hook must be silent and succeed. `before` is for its shell, such as a `ulimit`."""
        done = subprocess.run(
            before + self.command(harness),
            shell=True,
            input=payload,
            cwd=self.project,
            env=self.environment,
            capture_output=True,
            timeout=60,
            check=True,
        )
        assert (done.stdout, done.stderr) == (b"", b"")
        if wait:
            wait_for_workers(self.home)

    def stop(self, payload, at, harness="claude"):
        """Spool and triage. What is caught then waits for `hook.delivery.sync(app)`."""
        fired_at_ns = round(at.timestamp() * 1e6) * 1000 + next(_nanoseconds)  # No two are alike.
        foreground.spool(os.fspath(self.home.path), harness, payload, fired_at_ns)
        triage_spool(self.home)

    def finish(self, at, *texts, **options):
        """A whole turn that ends at `at`, in this process. Returns its payload."""
        payload = self.turn(*texts, asked_at=at - _TURN_LENGTH, **options)
        self.stop(payload, at)
        return payload


def installed_command(harness, root):
    ours = registrations(harness_named(harness), root)
    return ours[0].hook["command"] if ours else None


def workers(home):
    """The process ids of this home's workers."""
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=", "-o", "args="], text=True)
    ours = f"hook.worker.main() {home.path}"
    return [int(line.split()[0]) for line in listing.splitlines() if line.endswith(ours)]


def wait_for_workers(home):
    wait_until(lambda: not workers(home))


def wait_until(condition, pause=0.02):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)


def logged_errors(home):
    lines = home.errors.read_text().splitlines() if home.errors.exists() else []
    return [json.loads(line)["error"] for line in lines]


def _row(role, content):
    message = {"role": role, "content": content}
    model = {"model": "claude-sonnet"} if role == "assistant" else {}
    return {"type": role, "uuid": str(uuid.uuid4()), "message": message | model}


def _body(folder):
    file = Path(folder, "SKILL.md")
    return file.read_text().split("---\n", 2)[-1] if os.path.exists(file) else ""


def _tool_call(name, /, **arguments):
    key = uuid.uuid4().hex
    return [
        _row("assistant", [{"type": "tool_use", "id": key, "name": name, "input": arguments}]),
        _row("user", [{"type": "tool_result", "tool_use_id": key, "content": "Done."}]),
    ]


def read_at_once(turn):
    """The turn without what is read only on demand, so that it can be compared."""
    lazy = {name: unread for name, unread in turn._field_defaults.items() if callable(unread)}
    return turn._replace(**lazy)
