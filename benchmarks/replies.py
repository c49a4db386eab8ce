"""How often a forwarded or pasted reply finds its entry among 200 that are open.

Run it with `python -m benchmarks.replies`. `replies.txt` holds the entries, one reply to
each, and texts that answer none. A model wrote them before any matching rule was written, though
the same model then wrote the rules. Only the misses of the odd replies were read while the rules
were set, so the even ones are the fair figure. A few replies name nothing, and nobody could
place them. Pass `odd` or `even` to list that half's misses.
"""

import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import scratch_machine
from core.app import App
from core.review import replies
from core.review.inbox import Received
from core.surfaces import Surface
from tests.support.entries import add


class Case(NamedTuple):
    reply: Received
    entry_id: int | None


def cells(line):
    """The last may hold bars of its own."""
    return [cell.strip().replace("\\n", "\n") for cell in line.split("|", 4)]


def fill(app):
    cases = []
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line.startswith("="):
            surface, request, template = cells(line[1:])
        elif line.startswith("?"):
            cases.append(Case(Received(0, *cells(line[1:])), None))
        elif line and not line.startswith("#"):
            name, firm, detail, sender, reply = cells(line)
            facts = {"name": name, "first": name.partition(" ")[0], "firm": firm, "detail": detail}
            # Like a draft, the entry knows the full name only if the text gives it.
            recipient = name if "{name}" in template else facts["first"]
            about = {"request": request.format(**facts), "surface": Surface(surface)}
            entry = add(app, template.format(**facts), recipient=recipient or None, **about)
            cases.append(Case(Received(0, sender, reply), entry.id))
    return cases


def report(app, name, cases):
    results = [(case, replies.match(app, case.reply)) for case in cases]
    real = [(case, offers) for case, offers in results if case.entry_id]
    missed = [(c, offers) for c, offers in real if c.entry_id not in {e.id for e in offers.entries}]
    opened = [(case, offers) for case, offers in results if offers.is_clear]
    wrong = [(case, offers) for case, offers in opened if offers.entries[0].id != case.entry_id]
    strays = [offers for case, offers in results if not case.entry_id]
    print(
        f"{name}: among the offers {len(real) - len(missed)} of {len(real)};"
        f" opened at once {len(opened)}, of which wrong {len(wrong)};"
        f" unrelated texts with no offer {sum(not o.entries for o in strays)} of {len(strays)}"
    )
    for case, offers in missed + wrong if name in sys.argv else ():
        print(" ", case, [entry.id for entry in offers.entries], offers.is_clear)


if __name__ == "__main__":
    with scratch_machine() as machine, closing(App.open(machine.home)) as app:
        cases = fill(app)
        halves = {"odd": cases[::2], "even": cases[1::2], "all": cases}
        for name in sys.argv[1:] or halves:
            report(app, name, halves[name])
