"""Which of a turn's words are drafts. A coding turn ends here on one look at its reply."""

import os
from functools import cache, cached_property

from core.classifier import track_record
from core.classifier.classify import Assessment, Circumstances, classify
from core.classifier.cues import (
    asks_for_draft,
    has_draft_form,
    is_greeting,
    is_sign_off,
    is_subject_line,
)
from core.classifier.model import Model
from core.classifier.output import assess_turn, is_prose, may_be_draft, with_shown_draft
from core.classifier.phrases import has_phrase
from core.classifier.words import is_file
from core.drafts.memory import Memory
from core.drafts.model import Draft, Place
from core.home import Home
from core.projects.identity import Project
from core.projects.registry import Preferences
from core.surfaces import infer_surface
from core.transcripts.jsonl import Row
from core.transcripts.steps import WrittenFile
from core.transcripts.turn import Turn
from hook.capture.conversation import whole_request
from hook.critic import session_log

_WORTH_A_LOOK = 0.05  # Talk around a short letter may hide it. Coding turns are far below this.
_GLANCE = 20  # Earlier messages.


class Detector:
    """One turn, with all that bears on its stakes."""

    def __init__(
        self,
        home: Home,
        project: Project,
        wishes: Preferences,
        model: Model,
        turn: Turn,
        memory: Memory,
    ) -> None:
        self._wishes, self._model, self._memory = wishes, model, memory
        names = [skill.name for skill in turn.skills]
        self._is_proven = bool(names) and track_record.is_proven(home, names)
        self._judge = cache(self._assess)
        self.changed_code = any(not is_prose(path) for path, _ in turn.written)
        self.turn = self._narrowed(turn, project)
        self.left_out = 0  # Drafts past the limit.

    def drafts(self, outside: Row | None, *, is_resumed: bool) -> list[Draft]:
        """The user's phrases come first, then an outside classifier, and then our own."""
        if self.is_private:
            return []
        drafts = self._as_told(outside) if outside else None
        if drafts is None:
            drafts = self._by_ourselves(is_resumed)
        texts = (draft.message.text for draft in drafts)
        return [] if has_phrase(self._wishes.never, *texts) else drafts

    @cached_property
    def is_private(self) -> bool:
        files = (content for _, content in self.turn.written)
        return has_phrase(self._wishes.never, self.turn.request, self.turn.reply, *files)

    def _narrowed(self, turn: Turn, project: Project) -> Turn:
        """With its whole request, and with only those files and asides that may hold a draft."""
        request = turn.request if self.changed_code else whole_request(turn, self._memory.prelude)
        is_drafting = turn.said_before and (self._memory.messages or asks_for_draft(request))
        asides = (*(turn.said_before if is_drafting else ()), *reversed(turn.delegated))
        files = (  # Oldest first, and named from the project: one under `~/docs` holds drafts too.
            WrittenFile(os.path.realpath(path).removeprefix(f"{project.root}/"), content)
            for path, content in reversed(turn.written)
            if is_prose(path) or path.endswith(".json")
        )
        return turn._replace(
            request=request,
            written=tuple(file for file in files if may_be_draft(request, *file)),
            said_before=tuple(filter(has_draft_form, asides)),
        )

    def _by_ourselves(self, is_resumed: bool) -> list[Draft]:
        turn, memory = self.turn, self._memory
        is_elsewhere = turn.written or turn.calls or turn.said_before
        if not (is_elsewhere or self._may_show_one() or self._may_reword()):
            return []
        from core.drafts.catching import find_drafts
        from core.drafts.match.intent import Intent

        intent = Intent.to_correct() if is_resumed else Intent(self._asked(), memory.offer)
        drafts, self.left_out = find_drafts(turn, intent, memory.messages, self._judge)
        return drafts

    def _asked(self) -> str:
        """An answer to the agent's question asks for what the prompt before it did."""
        prelude = self._memory.prelude
        is_an_answer = prelude and prelude.surfaces and prelude.turns == 1
        if is_an_answer and not asks_for_draft(self.turn.prompt):
            return self.turn.request
        return self.turn.prompt

    def _may_show_one(self) -> bool:
        if self._reports_on_code():
            return False
        whole = self._judge(self.turn.request, self.turn.reply, Place.SHOWN)
        return whole.high or whole.probability >= _WORTH_A_LOOK

    def _reports_on_code(self) -> bool:
        """So plainly that the classifier, which is most of a backfill's work, need not look."""
        turn = self.turn
        if turn.skills or self._wishes.always or "#" in turn.reply.rpartition("\n")[2]:
            return False
        quoted = turn.reply.split("`")[1::2]
        if not any(is_file(name) and not is_prose(name) for name in quoted):
            return False
        lines = {line.replace("*", "").strip("> ") for line in turn.reply.splitlines()}
        return not (any(map(_is_of_a_letter, lines)) or asks_for_draft(turn.request))

    def _may_reword(self) -> bool:
        """A first look, which spares a session that has gone back to its code the full one."""
        earlier, reply = self._memory.messages, self.turn.reply
        if earlier and not self.changed_code:
            said = set(reply.split())
            shared = (said.intersection(known.message.body.split()) for known in earlier[-_GLANCE:])
            if earlier[-1].is_recent or any(len(words) > len(said) / 4 for words in shared):
                return True
        return bool(earlier) and has_draft_form(reply)

    def _as_told(self, stake: Row) -> list[Draft] | None:
        """One draft for the turn, or none. None if one of the user's phrases overrules it."""
        turn, always = self.turn, self._wishes.always
        reply = with_shown_draft(turn.request, turn.reply, turn.said_before)
        ours, output = assess_turn(turn.request, reply, turn.written, self._model, always)
        if ours.by_phrase:
            return None
        if not session_log.says_high(stake):
            return []
        from core.drafts.catching import as_one_message

        message, rules = as_one_message(turn, output), session_log.matched_rules(stake)
        surface = infer_surface(rules, message.text)
        alike = (known for known in reversed(self._memory.messages) if known.surface is surface)
        assessment = ours._replace(high=True, surface=surface, reasons=rules)
        return [Draft(message, assessment, follows=next(alike, None), stake=stake)]

    def _assess(self, request: str, text: str, place: Place) -> Assessment:
        circumstances = Circumstances(
            sent=place in (Place.SENT, Place.TOOL),
            proven_skill=self._is_proven,
            changed_code=self.changed_code and place is Place.SHOWN,
        )
        return classify(request, text, self._model, self._wishes.always, (), circumstances)


def _is_of_a_letter(line: str) -> bool:
    opening = " ".join(line.split(maxsplit=2)[:2])
    return is_subject_line(line) or is_sign_off(line) or is_greeting(opening)
