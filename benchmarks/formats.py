"""What real skills print and real tools take: python -m benchmarks.formats [--held-out] [--show]

Each turn goes through the hook into a ledger. A message is right if one entry holds all of it and
no sentence from around it, with its recipient and its skill. An entry that holds no message is
spare.

The turns are model-written, so real work will be harder. The rules were tuned on `formats.toml`.
`--held-out` takes `formats_unseen.toml`. A rule was mended for one of its layouts, so a fair test
needs a new file.
"""

import json
import re
import sys
import tomllib
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.measuring import scratch_machine
from core.app import App
from core.entries import queries
from hook import delivery
from tests.support.agent import Agent
from tests.support.files import write_skill

SKILL = "drafting"
START = datetime(2026, 3, 4, 9, tzinfo=UTC)
_MESSAGE = re.compile(r"⟦([^|]*)\|(.*?)⟧", re.DOTALL)
_SENTENCE_LETTERS = 24  # A shorter line may be a label or an envelope's field.


def play(agent, turn, at):
    files = {path: unmarked(text) for path, text in turn.get("files", {}).items()}
    calls = json.loads(unmarked(turn.get("calls", "[]")))
    agent.finish(at, turn["ask"], unmarked(turn["reply"]), skill=SKILL, files=files, calls=calls)


def unmarked(text):
    return re.sub(r"(?m)⟦[^|]*\||⟧|^~", "", text).strip()


def verdicts(turn, entries):
    """One for each message of the turn, and one for each spare entry."""
    calls = turn.get("calls", "").replace("\\n", "\n")
    messages = _MESSAGE.findall("\n".join([turn["reply"], *turn.get("files", {}).values(), calls]))
    around = _lines(_MESSAGE.sub("\n", turn["reply"]), _SENTENCE_LETTERS)
    used = set()
    for index, (recipient, text) in enumerate(messages):
        longest = max(_lines(text), key=len)
        own = [entry for entry in entries if longest in _letters(entry.output)]
        used.update(entry.id for entry in own)
        others = [
            max(_lines(other), key=len) for _, other in messages[:index] + messages[index + 1 :]
        ]
        foreign = [line for line in around + others if line not in _letters(text)]
        yield _verdict(own, recipient, _lines(text), foreign)
    yield from ("spare" for entry in entries if entry.id not in used)


def _verdict(own, recipient, lines, foreign):
    if len(own) != 1:
        return "doubled" if own else "missed"
    [entry] = own
    stored, to = _letters(entry.output), entry.recipient or ""
    if not all(line in stored for line in lines) or any(line in stored for line in foreign):
        return "wrong bounds"
    if (recipient not in to or "alex@" in to) if recipient else to:
        return "wrong recipient"
    return "right" if entry.skills == (SKILL,) else "wrong skill"


def _lines(text, shortest=1):
    """Without headings, the names of fields and what may be on either side."""
    lines = (
        line for line in text.splitlines() if not re.match(r"~|#+ |\W*To\W*:|\*\*.*\*\*$", line)
    )
    said = (_letters(re.sub(r"^\W*(Subject( A)?|Body)\W*:", "", line)) for line in lines)
    return [line for line in said if len(line.encode()) >= shortest]


def _letters(text):
    return "".join(filter(str.isalnum, text))


def main():
    file = "formats_unseen.toml" if "--held-out" in sys.argv else "formats.toml"
    turns = tomllib.loads(Path(__file__).with_name(file).read_text("utf-8"))
    total = Counter()
    with scratch_machine() as machine, closing(App.open(machine.home)) as app:
        write_skill(machine.project, SKILL, "How we draft.")
        agents = {name: Agent(machine.home, machine.project) for name in turns}
        for hour, name in enumerate(turns):
            play(agents[name], turns[name], START + timedelta(hours=hour))
        delivery.sync(app)
        entries = list(queries.every(app))
    for name, agent in agents.items():
        own = [entry for entry in entries if entry.session_id == agent.session_id]
        total.update(found := list(verdicts(turns[name], own)))
        if "--show" in sys.argv and set(found) - {"right"}:
            print(name, found, *(f"\n  {one.recipient}: {one.output!r}" for one in own))
    messages = total.total() - total["spare"]
    print(f"{len(turns)} turns, {messages} messages: {dict(total)}")
    right = total["right"] / messages
    print(f"One entry, with the right bounds, recipient and skill: {right:.1%} (95%)")


if __name__ == "__main__":
    main()
