"""From a finished turn to what is stored of it, for the hook and for a backfill alike.

Most turns are ordinary coding, and end here without the database or any library being imported.
"""

from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from core.classifier.model import load_model
from core.drafts.memory import Memory
from core.drafts.model import Draft, DraftId
from core.home import Home
from core.intake import overflow
from core.projects import registry
from core.projects.identity import Project, find_project
from core.projects.registry import Preferences
from core.text import clean
from core.transcripts.turn import Turn
from hook.capture import conversation
from hook.capture.detect import Detector
from hook.critic import session_log
from hook.critic.session_log import LogEvent, await_verdict

if TYPE_CHECKING:
    from core.intake.model import Credit
    from hook.capture.spooled_turn import SpooledTurn

_ASSUMED_TURN_SECONDS = 60  # How far back the log is read when the prompt's time is not known.


class SessionCapture:
    """Takes a session's turns in order. A preview credits no skill, as that keeps its files."""

    def __init__(
        self, home: Home, memory: Memory, *, is_past: bool = False, preview: bool = False
    ) -> None:
        self.memory = memory
        self._home, self._is_past, self._preview = home, is_past, preview
        self._model, _ = load_model(home.model)
        self._locate = cache(self._project_and_wishes)

    def is_wanted(self, turn: Turn) -> bool:
        return self._wishes(turn).capture

    def capture(self, turn: Turn, at: float) -> "SpooledTurn | None":
        """What is to be stored of a turn that ended at `at`. The memory moves on past it."""
        if not self.is_wanted(turn):
            return None
        if turn.rewound:
            self.memory = self.memory.without_turns([_key(turn, one) for one in turn.rewound])
        if conversation.studies_a_skill(turn, self.memory):
            self.memory = self.memory.without_drafts(None)._replace(is_studying=True)
            return None
        turn = turn._replace(prompt=turn.prompt or turn.request)
        project, _ = self._locate(turn.cwd)
        detector = Detector(self._home, project, self._wishes(turn), self._model, turn, self.memory)
        events = _events(project, turn, at)
        spooled = None
        if drafts := self._detect(detector, events, at):
            spooled = self._keep(detector.turn, at, drafts, events)
        elif detector.is_private:
            self.memory = self.memory.without_drafts(None)
            return None
        else:
            credit = partial(self._packed_credits, turn)
            prelude = conversation.prelude_after(turn, self.memory.prelude, credit)
            self.memory = self.memory.without_drafts(prelude, changed_code=detector.changed_code)
        self.memory = conversation.with_offer(self.memory, turn)
        return spooled

    def _detect(self, detector: Detector, events: list[LogEvent], at: float) -> list[Draft]:
        turn = detector.turn
        outside = session_log.deciding_stake(events, turn.session_id, at)
        is_resumed = bool(self.memory.turns and self.memory.drafts_of(_key(turn)))
        drafts = detector.drafts(outside and outside.row, is_resumed=is_resumed)
        if drafts and detector.left_out and not self._preview:
            overflow.note(self._home, at, detector.left_out)
        if is_resumed:
            return conversation.after_another_stop(drafts, _key(turn), self.memory)
        return drafts

    def _keep(
        self, turn: Turn, at: float, drafts: list[Draft], events: list[LogEvent]
    ) -> "SpooledTurn | None":
        from hook.capture.spooled_turn import SpooledTurn, new_entry

        key, before, (project, _) = _key(turn), self.memory, self._locate(turn.cwd)
        positions = count(before.drafts_of(key))
        ids: list[DraftId] = []
        entries, latest = [], []
        for draft in drafts:
            if draft.rewords and draft.is_a_repeat:
                ids.append(draft.rewords.id)
                latest.append(draft.rewords._replace(is_recent=True))
            else:
                ids.append(DraftId(key, next(positions)))
                entries.append(new_entry(turn, at, project, draft, ids))
                latest.append(conversation.as_earlier(ids[-1], draft, turn.request))
        replaced = {draft.rewords.id for draft in drafts if draft.rewords}
        self.memory = before.with_drafts(key, len(entries), latest, replaced)
        if not entries:
            return None
        led_by = conversation.credit_from(before.prelude, turn.prompt, drafts[0])
        return SpooledTurn(
            project=project,
            awaiting=await_verdict(key, clean(turn.session_id), _start(turn, at), at, events),
            entries=tuple(entries),
            credits=tuple(self._credits(turn, led_by)),
        )

    def _credits(self, turn: Turn, earlier: str) -> "list[Credit]":
        from hook.capture.credit import credits_of

        project, _ = self._locate(turn.cwd)
        if self._preview:
            return []
        return credits_of(self._home, project, turn, earlier, is_past=self._is_past)

    def _packed_credits(self, turn: Turn, earlier: str) -> str:
        from hook.capture.credit import packed

        return packed(self._credits(turn, earlier))

    def _wishes(self, turn: Turn) -> Preferences:
        """What is private in the folder that the agent moved to stays private too."""
        _, wishes = self._locate(turn.cwd)
        if turn.moved_to is None:
            return wishes
        _, (capture, _, never) = self._locate(turn.moved_to)
        return wishes._replace(capture=wishes.capture and capture, never=wishes.never + never)

    def _project_and_wishes(self, folder: str) -> tuple[Project, Preferences]:
        project = find_project(Path(folder), self._home.user)
        return project, registry.preferences(self._home, project)


def _key(turn: Turn, turn_id: str = "") -> str:
    """Of this turn, or of another of its session."""
    from hashlib import sha256  # Slow to load, and most turns need no key.

    name = clean(f"{turn.harness}:{turn_id or turn.turn_id}")
    return "turn:" + sha256(name.encode()).hexdigest()[:32]


def _start(turn: Turn, at: float) -> float:
    return turn.started_at or at - _ASSUMED_TURN_SECONDS


def _events(project: Project, turn: Turn, at: float) -> list[LogEvent]:
    events = session_log.events_since(session_log.find_log(project.root), _start(turn, at))
    moved_on = turn.next_prompt_at
    return [event for event in events if moved_on is None or event.at < moved_on]
