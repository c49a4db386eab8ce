"""A quarter's work with known truth: python -m benchmarks.quarter [SEED] [--show]

Thirteen weeks of ten sessions go through the hook's own triage and delivery into a SQLite ledger,
as Claude Code transcripts. Three sessions in ten are in English and the rest in seven other
languages. `quarter_script.py` says what happens in them, and each stored draft is traced back to
its real message by its words. The texts are model-written by the author of the rules, from a few
templates, and earlier runs were used to mend the rules, so real work will be harder.

Later sessions chase earlier messages and write to the same people about a second matter, and some
turns write a sequence. Each language has 24 names, so many people have a namesake at another firm.

Taps are counted, not played: one for a card, and in a batch two more for each win (open it, and
answer it), with one message in ten a win. That figure follows the share of messages in batches.
"""

import random
import sys
from collections import Counter, defaultdict
from contextlib import closing
from datetime import UTC, datetime, timedelta

from benchmarks.measuring import scratch_machine
from benchmarks.quarter_script import LANGUAGES, SKILLS, Session
from core.app import App
from core.entries import queries
from core.store.tables import drafts
from hook import delivery
from tests.support.agent import Agent, logged_errors
from tests.support.files import write_skill

SESSIONS = 13 * 10
WIN_RATE = 0.1
START = datetime(2026, 1, 5, 9, tzinfo=UTC)
COLUMNS = ("real", "missed", "doubled", "merged", "wrong credit", "right", "spare entries")


def play(machine, app, chance):
    """Returns each turn with its language, by the time at which it ended."""
    for skill in SKILLS:
        write_skill(machine.project, skill, f"How we do {skill}.")
    languages = ["en", "en", *LANGUAGES]
    played, opened = {}, defaultdict(list)
    for number in range(SESSIONS):
        agent, language = Agent(machine.home, machine.project), languages[number % len(languages)]
        day = 91 * number // SESSIONS
        for minute, turn in enumerate(Session(language, chance, day, opened[language]).play()):
            at = START + timedelta(days=day, hours=number % 10, minutes=minute)
            agent.finish(at, turn.request, turn.reply, **turn.options)
            played[at] = language, turn
        delivery.deliver(app, delivery.SyncReport())
    return played


def trace(app, played):
    """The real messages in each entry, and the turn of its first draft."""
    holds, first = defaultdict(set), {}
    with app.ledger.read() as db:
        for draft in db.execute(drafts.select().order_by(drafts.c.id)):
            language, turn = played[draft.at.replace(microsecond=0)]
            first.setdefault(draft.entry_id, (language, turn))
            stored = _squeezed(draft.output)
            holds[draft.entry_id] |= {
                real
                for real, phrases in turn.wrote.items()
                if all(_squeezed(p) in stored for p in phrases)
            }
    return holds, first


def judge(real, entries, holds):
    own = [entry for entry in entries if real in holds[entry.id]]
    if any(len(holds[entry.id]) > 1 for entry in own):
        return "merged"
    if len(own) != 1:
        return "doubled" if own else "missed"
    return "right" if own[0].skills == ((real.skill,) if real.skill else ()) else "wrong credit"


def cards(entries):
    return Counter(
        entry.batch or entry.id for entry in entries if entry.thread == entry.id
    ).values()


def taps(entries):
    return sum(1 + 2 * WIN_RATE * size * (size > 1) for size in cards(entries))


def report(played, entries, holds, first, show):
    rows, asked = defaultdict(Counter), defaultdict(list)
    for _, turn in played.values():
        for real in turn.wrote:
            asked[real].append(turn.request)
    faults = [(real.language, judge(real, entries, holds), asked[real]) for real in asked]
    faults += [(first[e][0], "spare entries", first[e][1].request) for e in holds if not holds[e]]
    for language, verdict, requests in faults:
        for row in (rows[language], rows["all"]):
            row.update([verdict] + ["real"] * (verdict != "spare entries"))
        if show and verdict != "right":
            print(language, verdict, requests)
    print("     " + "".join(f"{column:>14}" for column in COLUMNS))
    for language in [*LANGUAGES, "all"]:
        print(f"{language:5}" + "".join(f"{rows[language][column]:14}" for column in COLUMNS))
    total, in_batches = rows["all"], sum(entry.batch is not None for entry in entries)
    caught = total["real"] - total["missed"]
    print(f"{len(played)} turns; {in_batches / len(entries):.0%} of the entries are in batches")
    print(f"One entry and the right skill: {total['right'] / caught:.1%} of those caught (98%)")
    print(f"Wrongly merged: {total['merged']} (0)")
    print(f"Cards for each caught message: {len(cards(entries)) / caught:.2f}")
    print(f"Taps for each caught message: {taps(entries) / caught:.2f} (0.6)")


def report_threads(played, entries, holds, show):
    """A follow-up that was not caught counts as one that did not join."""
    asked = {real: turn.request for _, turn in played.values() for real in turn.wrote}
    threads = {entry.id: {real.thread for real in holds[entry.id]} for entry in entries}
    wrong = [e for e in entries if e.thread != e.id and not threads[e.id] & threads[e.thread]]
    fitting = (e for e in entries if e.thread != e.id and e not in wrong)
    joined = {real for entry in fitting for real in holds[entry.id]}
    follow_ups = [real for real in asked if real.opened_by]
    alone = [real for real in follow_ups if real not in joined]
    if show:
        for real in alone:
            print(real.language, "did not join:", asked[real])
        for entry in wrong:
            print("joined a wrong thread:", entry.recipient, entry.request)
    share = 1 - len(alone) / len(follow_ups)
    print(f"Follow-ups that joined their thread: {share:.1%} of {len(follow_ups)} (95%)")
    print(f"Entries in a wrong thread: {len(wrong) / len(entries):.2%} of {len(entries)} (0.5%)")


def _squeezed(text):
    return "".join(text.replace(">", "").split())


def main():
    seed = next((int(word) for word in sys.argv[1:] if word.isdigit()), 1)
    with scratch_machine() as machine, closing(App.open(machine.home)) as app:
        played = play(machine, app, random.Random(seed))
        assert logged_errors(machine.home) == []
        entries, (holds, first) = list(queries.every(app)), trace(app, played)
        report(played, entries, holds, first, "--show" in sys.argv)
        report_threads(played, entries, holds, "--show" in sys.argv)


if __name__ == "__main__":
    main()
