"""The end of a round, and a week with nothing to ask."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from bot.finding.buttons import Pending
from bot.review.buttons import MarkOld, Open, StartReview
from bot.review.card import undo_key
from bot.screens import words
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, lines, screen
from bot.skills import standing
from bot.skills.buttons import Preview
from core.decisions.model import Action
from core.entries.queries import OLD_AFTER
from core.reports.round_summary import Movement, RoundSummary
from core.review.rounds import ROUND_SIZE, Round
from core.scoring.model import Counts
from core.scoring.words import figure
from core.text import counted

_MOST_SKILLS = 5
_MOST_REOPENERS = 12  # A batch may hold hundreds. Any one of them leads to the rest.


def summary(finished: Round, payoff: RoundSummary, now: datetime) -> Screen:
    signs = Counter(words.sign(entry, now) for entry in payoff.entries)
    moved = sorted(payoff.movements, key=_newsworthiness, reverse=True)
    shown, due = moved[:_MOST_SKILLS], payoff.still_due
    return screen(
        lines("<b>Round done</b>", dotted(*(f"{n} {sign}" for sign, n in signs.items()))),
        *(map(_movement, shown) if moved else ["No skill’s record moved."]),
        "/rank has the others." if moved[_MOST_SKILLS:] else None,
        f"{due:,} still due. They can wait." if due else "Nothing else is due. 🎉",
        keys=[
            *_ways_on(moved),
            *standing.explain_keys([movement.verdict.artifact for movement in shown]),
            [Key(f"▶️ Next {min(due, ROUND_SIZE)}", StartReview()) if due else None],
            *in_rows(_reopeners(finished, payoff, now), 4),
            mark_old_key(payoff.old, now),
            [undo_key(finished)],
        ],
    )


def nothing_due(last_capture: datetime | None, now: datetime) -> Screen:
    return screen(
        f"Nothing is due for review. {words.last_capture(last_capture, now)}",
        keys=[[Key("📋 What is waiting", Pending()), standing.RANKING]],
    )


def mark_old_key(old: int, now: datetime) -> Row:
    text = f"🧹 Mark {counted(old, 'old one')} unknown"
    return [Key(text, MarkOld(offered=int(now.timestamp() * 1000)))] if old else []


def marked_old(number: int, button: MarkOld) -> Screen:
    entries = counted(number, "entry", "entries")
    if button.undo:
        return screen(f"Reopened {entries}.", keys=[[Key("▶️ Review", StartReview())]])
    return screen(
        f"Marked {entries} unknown, each over {OLD_AFTER.days} days overdue. No score moved.",
        keys=[
            [Key("↩️ Undo", MarkOld(offered=button.offered, undo=True)) if number else None],
            [Key("▶️ Review the rest", StartReview())],
        ],
    )


def _newsworthiness(movement: Movement) -> tuple[bool, bool, bool]:
    is_ready = movement.verdict.decision.action is not Action.HOLD
    return movement.has_new_verdict, is_ready, movement.has_new_decline


def _ways_on(moved: Sequence[Movement]) -> list[Row]:
    """A button for one skill needs no name. Several skills share a preview."""
    ways = [rows for movement in moved if (rows := standing.ways_on(movement.verdict))]
    if len(ways) > 1:
        return [[Key(f"⚖️ Reconcile {len(ways)} skills", Preview(), "primary")]]
    return ways[0] if ways else []


def _reopeners(finished: Round, payoff: RoundSummary, now: datetime) -> list[Key]:
    entries = payoff.entries
    if len(entries) > _MOST_REOPENERS:
        firsts = {card[0].id for card in finished.cards}
        entries = [entry for entry in entries if entry.id in firsts][:_MOST_REOPENERS]
    return [Key(f"#{e.id} {words.sign(e, now)}", Open(entry=e.id)) for e in entries]


def _movement(movement: Movement) -> str:
    verdict, earlier = movement.verdict, movement.for_earlier_texts
    artifact, lineage = verdict.artifact, verdict.lineage
    return lines(
        dotted(
            words.title(artifact),
            _gains(movement.gained),
            _new_score(movement),
        ),
        "<b>The verdict has changed.</b>" if movement.has_new_verdict else None,
        standing.answer(lineage),
        standing.decline(lineage),
        f"{counted(earlier, 'label')} went to an earlier text." if earlier else None,
        standing.unranked(artifact),
        standing.next_step(verdict),
        standing.advice(artifact, lineage),
    )


def _gains(gained: Counts) -> str:
    by_value = {1: gained.helped, -1: gained.hurt, 0: gained.neutral}
    return " ".join(f"+{n:,} {words.LABEL_SIGNS[value]}" for value, n in by_value.items() if n)


def _new_score(movement: Movement) -> str | None:
    """Where versions are compared, the comparison says more."""
    before, after = figure(movement.before), figure(movement.verdict.score.current.score)
    is_news = before != after and not movement.verdict.lineage.verdict
    return f"score {before} → {after}" if is_news else None
