"""Reading spooled turns and keeping those that matter.

Most turns are ordinary coding, and end here without the database or any library being imported.
"""

import json
from itertools import count
from pathlib import Path

from core.classifier.classify import Assessment
from core.drafts.model import DraftId, Work
from core.errors import OutcomeError
from core.files import locked, write_atomically
from core.home import Home
from core.intake import overflow
from core.projects import registry
from core.projects.identity import find_project
from core.projects.registry import Preferences
from core.transcripts.jsonl import Row, parse_object
from hook import spool
from hook.capture import conversation
from hook.capture.catch import Catch as Catch
from hook.capture.catch import CaughtDraft, turn_key
from hook.capture.detect import Scale, Weighed
from hook.capture.memory import Memory, recall, remember
from hook.critic import session_log
from hook.critic.session_log import LogEvent
from hook.errorlog import log_error
from hook.reading import read_turn
from hook.reading.turn import Turn

_ASSUMED_TURN_SECONDS = 60  # How far back the log is read when the prompt's time is not known.


def triage_spool(home: Home) -> None:
    with locked(home.lock_file("triage")):
        spool.sweep(home)
        for file in spool.waiting(home, spool.TURN):
            try:
                _triage(home, file)
            except Exception as error:  # One bad turn must not block the others.
                if spool.is_out_of_space(error):
                    raise
                log_error(home, "read", error)
                _set_aside(file)


def _triage(home: Home, file: Path) -> None:
    try:
        turn = read_turn(spool.harness_of(file), file.read_bytes(), spool.fired_at(file))
    except OutcomeError as not_a_turn:
        log_error(home, "read", not_a_turn)
        turn = None
    if turn:
        _Triage(home, file, turn).run()
    file.unlink()


class _Triage:
    """The parcel is written before the memory, so a turn that is cut off can be read again."""

    def __init__(self, home: Home, file: Path, turn: Turn) -> None:
        self.home, self.file, self.turn = home, file, turn
        self.project = find_project(Path(turn.cwd), home.user)
        self.fired_at = spool.fired_at(file)
        self.started_at = turn.started_at or self.fired_at - _ASSUMED_TURN_SECONDS

    def run(self) -> None:
        home, turn = self.home, self.turn
        wishes = self._wishes()
        if not wishes.capture:
            return
        for problem in turn.problems:
            log_error(home, "read", problem)
        memory = recall(home, turn.harness, turn.session_id)
        if conversation.studies_a_skill(turn, memory):
            later = memory.without_drafts(None)._replace(is_studying=True)
        else:
            later = self._weigh(Scale(home, self.project, wishes, turn, memory), memory)
        if later != memory:
            remember(home, turn.harness, turn.session_id, later)

    def _wishes(self) -> Preferences:
        """What is private in the folder that the agent moved to stays private too."""
        wishes = registry.preferences(self.home, self.project)
        if self.turn.moved_to is None:
            return wishes
        visited = find_project(Path(self.turn.moved_to), self.home.user)
        capture, _, never = registry.preferences(self.home, visited)
        return wishes._replace(capture=wishes.capture and capture, never=wishes.never + never)

    def _weigh(self, scale: Scale, memory: Memory) -> Memory:
        """Pack the turn's drafts, if it has any. Returns the memory as the turn leaves it."""
        turn, events = self.turn, self._events()
        outside = session_log.deciding_stake(events, turn.session_id, self.fired_at)
        weighed = scale.weigh(outside and outside.row)
        if weighed.drafts:
            return conversation.with_offer(self._keep(weighed, scale.work, memory, events), turn)
        if scale.is_private:
            return memory.without_drafts(None)
        prelude = conversation.prelude_after(
            self.home, self.project, turn, scale.work, memory.prelude
        )
        later = memory.without_drafts(prelude, changed_code=scale.changed_code)
        return conversation.with_offer(later, turn)

    def _keep(self, weighed: Weighed, work: Work, memory: Memory, events: list[LogEvent]) -> Memory:
        key, drafts = turn_key(self.turn), weighed.drafts
        if before := memory.drafts_of(key):
            drafts = [] if weighed.stake else conversation.not_yet_caught(drafts, key, memory)
        positions = count(before)
        caught, latest = [], []
        for draft in drafts:
            if draft.rewords and draft.is_a_repeat:
                latest.append(draft.rewords._replace(is_recent=True))
                continue
            draft_id = DraftId(key, next(positions))
            caught.append(
                CaughtDraft(draft_id, draft, weighed.stake or _as_event(draft.assessment))
            )
            latest.append(conversation.as_earlier(draft_id, draft, work.request))
        if caught:
            led_by = conversation.credit_from(memory.prelude, work.prompt, caught[0].draft)
            self._pack(caught, work, led_by, events)
        if weighed.left_out:
            overflow.note(self.home, self.fired_at, weighed.left_out)
        replaced = {draft.rewords.id for draft in drafts if draft.rewords}
        return memory.with_drafts(key, len(caught), latest, replaced)

    def _pack(
        self, caught: list[CaughtDraft], work: Work, led_by: str, events: list[LogEvent]
    ) -> None:
        from hook.capture.spooled_turn import pack

        _, first, stake = caught[0]
        catch = Catch(
            turn=self.turn._replace(request=work.request),
            project=self.project,
            started_at=self.started_at,
            fired_at=self.fired_at,
            output=first.message.text,
            surface=first.assessment.surface,
            stake=stake,
            events=events,
            drafts=tuple(caught),
            led_by=led_by,
        )
        write_atomically(self.file.with_suffix(spool.ENTRY), pack(self.home, catch))

    def _events(self) -> list[LogEvent]:
        events = session_log.events_since(session_log.find_log(self.project.root), self.started_at)
        moved_on = self.turn.next_prompt_at
        return [event for event in events if moved_on is None or event.at < moved_on]


def _as_event(assessment: Assessment) -> Row:
    return {
        "event": session_log.STAKE,
        "classifier": "built-in",
        "stake": "high" if assessment.high else "low",
        "matched_rules": list(assessment.reasons),
        "probability": round(assessment.probability, 3),
    }


def _set_aside(file: Path) -> None:
    """Keep the turn for `outcome sync` to try again, but not its secrets."""
    from core.intake.composing import MAX_OUTPUT
    from core.redaction import redact

    payload = parse_object(file.read_bytes()) or {}
    masked = {
        name: redact(value, MAX_OUTPUT) if isinstance(value, str) else value
        for name, value in payload.items()
        if isinstance(value, str | bool)
    }
    write_atomically(spool.rejected_name(file), json.dumps(masked).encode())
    file.unlink()
