"""The end of a round, and a week with nothing to ask."""

from collections import Counter
from datetime import datetime

from bot.buttons.entries import MarkOld, Open, Review
from bot.buttons.skills import Preview
from bot.screens import words
from bot.screens.card import undo_key
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, inline, lines, screen
from core.entries.queries import OLD_AFTER
from core.entries.rounds import ROUND_SIZE, Round
from core.ratchet.model import Action
from core.reports.payoff import Movement, Payoff
from core.text import counted

_MOST_SKILLS = 8
_READY = {Action.INSTALL: "⬆️ Ready to promote", Action.ROLLBACK: "⬇️ Ready to roll back"}


def summary(finished: Round, payoff: Payoff, now: datetime) -> Screen:
    signs = Counter(words.sign(entry, now) for entry in payoff.entries)
    moved = sorted(payoff.movements, key=lambda m: m.verdict.decision.action not in _READY)
    is_ready = any(movement.verdict.decision.action in _READY for movement in moved)
    reopen = [Key(f"#{e.id} {words.sign(e, now)}", Open(entry=e.id)) for e in payoff.entries]
    due = payoff.still_due
    return screen(
        lines("<b>Round done</b>", dotted(*(f"{n} {sign}" for sign, n in signs.items()))),
        *(map(_movement, moved[:_MOST_SKILLS]) if moved else ["No skill’s score moved."]),
        "/rank has the others." if moved[_MOST_SKILLS:] else None,
        f"{due:,} still due. They can wait." if due else "Nothing else is due. 🎉",
        keys=[
            [Key("⚖️ Reconcile", Preview(), "primary") if is_ready else None],
            [Key(f"▶️ Next {min(due, ROUND_SIZE)}", Review()) if due else None],
            *in_rows(reopen, 4),
            mark_old_key(payoff.old, now),
            [undo_key(finished)],
        ],
    )


def nothing_due(last_capture: datetime | None, now: datetime) -> Screen:
    return screen(f"Nothing is due for review. {words.last_capture(last_capture, now)}")


def mark_old_key(old: int, now: datetime) -> Row:
    text = f"🧹 Mark {counted(old, 'old one')} unknown"
    return [Key(text, MarkOld(offered=int(now.timestamp() * 1000)))] if old else []


def marked_old(number: int, button: MarkOld) -> Screen:
    entries = counted(number, "entry", "entries")
    if button.undo:
        return screen(f"Reopened {entries}.", keys=[[Key("▶️ Review", Review())]])
    return screen(
        f"Marked {entries} unknown, each over {OLD_AFTER.days} days overdue. No score moved.",
        keys=[
            [Key("↩️ Undo", MarkOld(offered=button.offered, undo=True)) if number else None],
            [Key("▶️ Review the rest", Review())],
        ],
    )


def _movement(movement: Movement) -> str:
    verdict, earlier = movement.verdict, movement.for_earlier_texts
    before, after = f"{movement.before:.2f}", f"{verdict.score.current.score:.2f}"
    scores = f"stays {after}" if before == after else f"{before} → {after}"
    reason = inline(verdict.decision.reason, 120)
    ready = _READY.get(verdict.decision.action)
    return lines(
        words.title(verdict.artifact),
        dotted(words.labels(movement.gained), f"score {scores}") if movement.gained.total else None,
        f"{counted(earlier, 'label')} went to an earlier text." if earlier else None,
        f"{ready}: {reason}." if ready else f"{reason[:1].upper()}{reason[1:]}.",
    )
