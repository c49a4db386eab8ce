"""Which turn a critic's verdict is about. A verdict may land minutes after the turn has ended."""

from collections.abc import Sequence
from typing import NamedTuple

from hook.jsonl import Row
from hook.session_log import VERDICT, Event, deciding_stake

LATEST_SECONDS = 600
_HOOK_CHAIN_SECONDS = 5  # A critic that runs just ahead of our hook has seen the finished turn.


class Awaiting(NamedTuple):
    entry_key: str
    session_id: str
    started_at: float
    ended_at: float
    until: float


def await_verdict(
    entry_key: str, session_id: str, started_at: float, fired_at: float, seen: list[Event]
) -> Awaiting:
    stake = deciding_stake(seen, session_id, fired_at)
    ended_at = min(fired_at - _HOOK_CHAIN_SECONDS, stake.at if stake else fired_at)
    until = max([fired_at + LATEST_SECONDS, *(event.at for event in seen)])
    return Awaiting(entry_key, session_id, started_at, ended_at, until)


def match(turns: Sequence[Awaiting], events: Sequence[Event]) -> dict[str, Row | None]:
    """Each verdict goes to one turn, and a turn's last verdict counts.

    A turn maps to None if every verdict that could have been its own went to another.
    """
    verdicts: dict[str, Row | None] = {}
    for event in events:
        if event.row["event"] != VERDICT:
            continue
        possible = [
            turn
            for turn in sorted(turns, key=lambda turn: turn.ended_at)
            if turn.started_at <= event.at <= turn.until and event.may_be_of(turn.session_id)
        ]
        for turn in possible:
            verdicts.setdefault(turn.entry_key, None)
        if possible:
            verdicts[_likeliest(possible, event, verdicts).entry_key] = event.row
    return verdicts


def _likeliest(turns: list[Awaiting], event: Event, verdicts: dict[str, Row | None]) -> Awaiting:
    """The turn that ended last, unless it has its verdict and another is under way."""
    ended = [turn for turn in turns if turn.ended_at <= event.at]
    running = turns[len(ended) :]
    if running and (not ended or verdicts[ended[-1].entry_key]):
        return running[0]
    return ended[-1]
