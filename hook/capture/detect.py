"""Which of a turn's words are drafts. A coding turn ends here on one look at its reply."""

import os
from functools import cache, cached_property
from typing import NamedTuple

from core.classifier import track_record
from core.classifier.classify import Assessment, Circumstances, classify
from core.classifier.cues import asks_for_draft, has_draft_form
from core.classifier.model import load_model
from core.classifier.output import assess_turn, is_prose, may_be_draft, with_shown_draft
from core.classifier.phrases import has_phrase
from core.drafts.model import Draft, Place, Work
from core.home import Home
from core.projects.identity import Project
from core.projects.registry import Preferences
from core.surfaces import infer_surface
from core.transcripts.jsonl import Row
from hook.capture.memory import Memory
from hook.critic import session_log
from hook.reading.turn import Turn

_GLANCE = 20  # Earlier messages.


class Weighed(NamedTuple):
    drafts: list[Draft]
    left_out: int = 0  # Past the limit.
    stake: Row | None = None  # The outside classifier's row, if that decided.


class Scale:
    """One turn, with all that bears on its stakes."""

    def __init__(
        self, home: Home, project: Project, wishes: Preferences, turn: Turn, memory: Memory
    ) -> None:
        self._project, self._wishes, self._turn, self._memory = project, wishes, turn, memory
        self._model, _ = load_model(home.model)
        names = [skill.name for skill in turn.skills]
        self._is_proven = bool(names) and track_record.is_proven(home, names)
        self._judge = cache(self._assess)
        self.changed_code = any(not is_prose(path) for path, _ in turn.written)

    def weigh(self, outside: Row | None) -> Weighed:
        """The user's phrases come first, then an outside classifier, and then our own."""
        if self.is_private:
            return Weighed([])
        weighed = self._as_told(outside) if outside else None
        weighed = weighed or self._by_ourselves()
        texts = (draft.message.text for draft in weighed.drafts)
        return Weighed([]) if has_phrase(self._wishes.never, *texts) else weighed

    @cached_property
    def is_private(self) -> bool:
        files = (content for _, content in self.work.written)
        return has_phrase(self._wishes.never, self._turn.request, self._turn.reply, *files)

    @cached_property
    def work(self) -> Work:
        turn, prelude = self._turn, self._memory.prelude
        prompt, request = turn.prompt or turn.request, turn.request
        answers = prelude and not self.changed_code and not asks_for_draft(prompt)
        if prelude and answers and prelude.request not in request:
            request = f"{prelude.request}\n\n{request}"
        is_drafting = turn.said_before and (self._memory.messages or asks_for_draft(request))
        asides = (*(turn.said_before if is_drafting else ()), *reversed(turn.delegated))
        written = [file for file in self._written() if may_be_draft(request, *file)]
        drafts = list(filter(has_draft_form, asides))
        return Work(prompt, request, turn.reply, written, turn.calls, drafts, self._memory.offer)

    def _by_ourselves(self) -> Weighed:
        work = self.work
        is_elsewhere = work.written or work.calls or work.asides
        is_high = self._judge(work.request, work.reply, Place.SHOWN).high
        if not (is_high or is_elsewhere or self._may_reword()):
            return Weighed([])
        from core.drafts.catching import find_drafts

        return Weighed(*find_drafts(work, self._memory.messages, self._judge))

    def _may_reword(self) -> bool:
        """A first look, which spares a session that has gone back to its code the full one."""
        earlier, reply = self._memory.messages, self.work.reply
        if earlier and not self.changed_code:
            said = set(reply.split())
            shared = (said.intersection(known.message.body.split()) for known in earlier[-_GLANCE:])
            if earlier[-1].is_recent or any(len(words) > len(said) / 4 for words in shared):
                return True
        return bool(earlier) and has_draft_form(reply)

    def _as_told(self, stake: Row) -> Weighed | None:
        """One entry for the turn, or none. None if one of the user's phrases overrules it."""
        work, always = self.work, self._wishes.always
        reply = with_shown_draft(work.request, work.reply, work.asides)
        ours, output = assess_turn(work.request, reply, work.written, self._model, always)
        if ours.by_phrase:
            return None
        if not session_log.says_high(stake):
            return Weighed([])
        from core.drafts.catching import as_one_message

        message = as_one_message(work, output)
        surface = infer_surface(session_log.matched_rules(stake), message.text)
        alike = (known for known in reversed(self._memory.messages) if known.surface is surface)
        assessment = ours._replace(high=True, surface=surface)
        return Weighed([Draft(message, assessment, follows=next(alike, None))], stake=stake)

    def _assess(self, request: str, text: str, place: Place) -> Assessment:
        circumstances = Circumstances(
            sent=place in (Place.SENT, Place.TOOL),
            proven_skill=self._is_proven,
            changed_code=self.changed_code and place is Place.SHOWN,
        )
        return classify(request, text, self._model, self._wishes.always, (), circumstances)

    def _written(self) -> list[tuple[str, str]]:
        """Oldest first, and named from the project: one kept under `~/docs` still holds drafts."""
        return [
            (os.path.realpath(path).removeprefix(f"{self._project.root}/"), content)
            for path, content in reversed(self._turn.written)
            if is_prose(path) or path.endswith(".json")
        ]
