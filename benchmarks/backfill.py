"""What a backfill costs: python -m benchmarks.backfill [MEGABYTES]

`outcome backfill --apply` reads 1,000 MB of transcripts, or as many as are given, and stands beside
a program that only parses each of their lines as JSON. A third of the sessions are of each agent.
A session has 40 turns, and a turn ten tool calls whose results are 0.2 to 30 kB of source code,
5 kB on average. One turn in 200 drafts an email, and each must reach the ledger.
"""

import json
import random
import resource
import sqlite3
import sys
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count, cycle
from pathlib import Path

from benchmarks.measuring import process_cost, scratch_machine
from tests.support.agent import CODING_REPLY, CODING_REQUEST, logged_errors
from tests.support.command import OUTCOME

TURNS, CALLS, DRAFT_EVERY = 40, 10, 200
RESULT_SIZES = (200, 400, 800, 1_000, 1_600, 2_000, 3_000, 4_000, 7_000, 30_000)
SOURCE = Path(json.__file__).with_name("encoder.py").read_text() * 3
PARSE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with path.open("rb") as file:
        for line in file:
            json.loads(line)
"""


def key():
    return str(uuid.uuid4())


class Claude:
    def __init__(self, user, project):
        self.id, self.last, self.project = key(), None, str(project)
        self.path = user / ".claude/projects" / self.project.replace("/", "-") / f"{self.id}.jsonl"

    def start(self):
        return []

    def ask(self, text):
        return [self._row("user", text)]

    def run(self, command, output):
        call = {"type": "tool_use", "id": key(), "name": "Bash", "input": {"command": command}}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
        shown = {"toolUseResult": {"stdout": output, "stderr": "", "interrupted": False}}
        return [self._row("assistant", [call]), self._row("user", [result]) | shown]

    def say(self, text):
        return [self._row("assistant", [{"type": "text", "text": text}])]

    def _row(self, role, content):
        message = {"role": role, "content": content}
        if role == "assistant":
            usage = {"input_tokens": 9, "cache_read_input_tokens": 81_000, "output_tokens": 210}
            message |= {"model": "claude-sonnet", "id": key(), "usage": usage}
        parent, self.last = self.last, key()
        row = {"parentUuid": parent, "isSidechain": False, "type": role, "message": message}
        return row | {"uuid": self.last, "cwd": self.project, "sessionId": self.id}


class Codex:
    def __init__(self, user, project):
        self.id, self.turn, self.project = key(), None, str(project)
        self.path = user / f".codex/sessions/2026/01/02/rollout-2026-01-02T10-00-00-{self.id}.jsonl"

    def start(self):
        return [{"type": "session_meta", "payload": {"id": self.id, "cwd": self.project}}]

    def ask(self, text):
        self.turn = key()
        context = {"turn_id": self.turn, "cwd": self.project, "model": "gpt"}
        said = {"content": [{"type": "input_text", "text": text}]}
        opening = [{"type": "turn_context", "payload": context}]
        return [
            *opening,
            self._item("message", role="user", **said),
            self._done("UserMessage", **said),
        ]

    def run(self, command, output):
        call, ran = key(), {"aggregated_output": output, "exit_code": 0, "cwd": self.project}
        return [
            self._item("custom_tool_call", name="exec", call_id=call, input=command),
            self._done("CommandExecution", command=["bash", "-lc", command], **ran),
            self._item("custom_tool_call_output", call_id=call, output=output),
        ]

    def say(self, text):
        said = {"content": [{"type": "output_text", "text": text}]}
        return [self._done("AgentMessage", **said), self._item("message", role="assistant", **said)]

    def _item(self, kind, **fields):
        return {"type": "response_item", "payload": {"type": kind} | fields}

    def _done(self, kind, **fields):
        item = {"type": kind, "id": key()} | fields
        payload = {"type": "item_completed", "turn_id": self.turn, "item": item}
        return {"type": "event_msg", "payload": payload}


class Gemini:
    def __init__(self, user, project):
        self.id = key()
        self.path = user / f".gemini/tmp/acme/chats/session-2026-01-02T10-00-{self.id[:8]}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        (self.path.parents[1] / ".project_root").write_text(str(project))

    def start(self):
        return [{"sessionId": self.id, "kind": "main"}]

    def ask(self, text):
        return [{"id": key(), "type": "user", "content": [{"text": text}]}]

    def run(self, command, output):
        tool = "run_shell_command"
        result = [{"functionResponse": {"name": tool, "response": {"output": output}}}]
        call = {"name": tool, "args": {"command": command}, "status": "success", "result": result}
        answer = {"id": key(), "type": "user", "content": result}
        return [self.say("")[0] | {"toolCalls": [call]}, answer]

    def say(self, text):
        return [{"id": key(), "type": "gemini", "content": text, "model": "gemini-pro"}]


def email_turn(session, number):
    address = f"manager{number}@hall{number}.example"
    draft = (
        f"To: {address}\nSubject: Our June booking\n\nDear manager,\n\nWe have booked hall {number}"
        " three years running. Could you offer us last year's rate?\n\nBest wishes,\nEvents team"
    )
    return session.ask(f"Write an email to {address} that asks for a lower rate.") + session.say(
        draft
    )


def coding_turn(session, number, chance):
    rows = session.ask(f"{CODING_REQUEST} See ticket {number}.")
    for size in chance.sample(RESULT_SIZES, CALLS):
        command = f"sed -n '1,{size}p' src/module_{number}.py && python -m pytest -q tests"
        rows += session.run(command, SOURCE[:size])
    return rows + session.say(
        f"{CODING_REPLY} That closes ticket {number}.\n\n" * chance.randint(1, 12)
    )


def write_sessions(machine, megabytes):
    """Returns the numbers of turns and of emails."""
    chance, numbers, written = random.Random(1), count(1), 0
    now = datetime.now(UTC) - timedelta(days=25)
    kinds = cycle((Claude, Codex, Gemini))
    while written < megabytes * 1e6:
        session = next(kinds)(machine.home.user, machine.project)
        rows = session.start()
        for number in (next(numbers) for _ in range(TURNS)):
            is_draft = number % DRAFT_EVERY == TURNS // 2
            rows += (
                email_turn(session, number) if is_draft else coding_turn(session, number, chance)
            )
        session.path.parent.mkdir(parents=True, exist_ok=True)
        with session.path.open("w") as file:
            for row in rows:
                now += timedelta(seconds=1)
                written += file.write(json.dumps(row | {"timestamp": now.isoformat()}) + "\n")
    return number, len(range(TURNS // 2, number + 1, DRAFT_EVERY))


def cost(command, machine):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall, megabytes = process_cost(command, machine)
    return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, megabytes


def main(megabytes=1000):
    with scratch_machine() as machine:
        turns, emails = write_sessions(machine, megabytes)
        parsing = cost([sys.executable, "-c", PARSE, machine.home.user], machine)
        wall, processor, peak = cost([OUTCOME, "backfill", "--apply"], machine)
        with closing(sqlite3.connect(machine.home.ledger)) as ledger:
            assert ledger.execute("SELECT count(*) FROM entries").fetchone() == (emails,)
        assert logged_errors(machine.home) == []
    print(f"{megabytes:,} MB, {turns:,} turns, {emails} emails. Parsing: {parsing[1]:.1f} s")
    print(
        f"Backfill: {processor:.1f} s of processor time, {processor / parsing[1]:.2f}x"
        f" ({wall / parsing[0]:.2f}x by the clock), in {peak:.0f} MB"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
