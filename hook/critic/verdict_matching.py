"""Which turn a critic's verdict is about. A verdict may land minutes after the turn has ended."""

from collections.abc import Sequence
from typing import NamedTuple

from core.transcripts.jsonl import Row
from hook.critic.session_log import STAKE, LogEvent, deciding_stake

LATEST_SECONDS = 600
_HOOK_CHAIN_SECONDS = 5  # A critic that runs just ahead of our hook has seen the finished turn.


class Awaiting(NamedTuple):
    entry_key: str
    session_id: str
    started_at: float
    ended_at: float  # From when a critic can have seen the output.
    fired_at: float
    until: float

    def could_own(self, event: LogEvent) -> bool:
        return self.started_at <= event.at <= self.until and event.may_be_of(self.session_id)


def await_verdict(
    entry_key: str, session_id: str, started_at: float, fired_at: float, seen: list[LogEvent]
) -> Awaiting:
    stake = deciding_stake(seen, session_id, fired_at)
    ended_at = min(stake.at, fired_at) if stake else fired_at - _HOOK_CHAIN_SECONDS
    until = max([fired_at + LATEST_SECONDS, *(event.at for event in seen)])
    return Awaiting(entry_key, session_id, started_at, ended_at, fired_at, until)


def match(turns: Sequence[Awaiting], events: Sequence[LogEvent]) -> dict[str, Row | None]:
    """Each verdict goes to one turn. A turn's last counts, until another turn is classified.

    A turn maps to None if every verdict that could have been its own went to another.
    """
    in_order = sorted(turns, key=lambda turn: (turn.ended_at, turn.fired_at))
    verdicts: dict[str, Row | None] = {}
    settled: set[Awaiting] = set()
    for event in events:
        possible = [turn for turn in in_order if turn.could_own(event) and turn not in settled]
        if event.row["event"] == STAKE:
            settled.update(
                t for t in possible if verdicts.get(t.entry_key) and t.fired_at < event.at
            )
        elif possible:
            for turn in possible:
                verdicts.setdefault(turn.entry_key, None)
            verdicts[_likeliest(possible, event, verdicts).entry_key] = event.row
    return verdicts


def _likeliest(turns: list[Awaiting], event: LogEvent, verdicts: dict[str, Row | None]) -> Awaiting:
    """One that is stopping; else the last to end, unless it has its verdict and another runs."""
    ended = [turn for turn in turns if turn.ended_at <= event.at]
    running = turns[len(ended) :]
    if stopping := [turn for turn in ended if event.at <= turn.fired_at]:
        return stopping[0]
    if running and (not ended or verdicts[ended[-1].entry_key]):
        return running[0]
    return ended[-1]
