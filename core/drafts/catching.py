"""A turn's drafts: each message once, and what it is to the earlier ones of its session."""

from collections.abc import Iterator, Sequence

from core.classifier.classify import Assessment
from core.classifier.cues import asks_for_draft, has_draft_form
from core.drafts.find.judging import Judge, assess
from core.drafts.find.labels import Wanted, is_numbered, names_a_kind
from core.drafts.find.prediction import take_predictions, with_predictions
from core.drafts.find.splitting import split
from core.drafts.likeness import MOST, Traits
from core.drafts.match.following import with_follow_ups
from core.drafts.match.intent import Intent
from core.drafts.match.matching import Candidate, is_modelled_on, match
from core.drafts.model import MAX_DRAFTS, Draft, Earlier, Message, Place
from core.surfaces import Surface
from core.transcripts.turn import Turn

_REWORDS = "rewords an earlier draft"
_CONTINUES = "follows from an earlier draft"
_CHASES = "is the follow-up that was asked for"
_RECALLED_BY_TALK = 20  # Mere talk is compared with this many earlier messages, to stay quick.


def find_drafts(
    turn: Turn, intent: Intent, earlier: Sequence[Earlier], judge: Judge
) -> tuple[list[Draft], int]:
    """The drafts, and how many more were past the limit.

    A message that is in several places counts where it went furthest: sent, saved or shown.
    """
    search = _Search(turn, intent, earlier, judge)
    search.take_calls()
    search.take_files()
    search.take_words()
    search.take_records()
    drafts = search.drafts[:MAX_DRAFTS]
    messages = _with_remarked_predictions([draft.message for draft in drafts], turn.reply)
    drafts = [draft._replace(message=one) for draft, one in zip(drafts, messages, strict=True)]
    drafts = with_follow_ups(drafts, search.wanted, intent, earlier)
    return drafts, search.left_out + len(search.drafts) - len(drafts)


def as_one_message(turn: Turn, output: str) -> Message:
    """For a turn that must make one entry. What tools were given comes before `output`."""
    from core.drafts.find.calls import in_calls

    called = in_calls(turn.calls)
    pieces = called or split(output, Wanted(turn.request))
    if len(pieces) != 1:
        text, predictions = take_predictions("\n\n".join(one.text for one in called) or output)
        pieces = with_predictions([Message(text, text)], predictions)
    return _with_remarked_predictions(pieces, turn.reply)[0]


class _Search:
    def __init__(
        self, turn: Turn, intent: Intent, earlier: Sequence[Earlier], judge: Judge
    ) -> None:
        self.turn, self.judge = turn, judge
        self.wanted, self.intent = Wanted(turn.request), intent
        self.earlier = [
            (known, Traits(known.message._replace(body=body)))
            for known in earlier
            for body in filter(None, (known.first_body, known.message.body))
        ]
        self.drafts: list[Draft] = []
        self.tracked: list[Message] = []  # These have their entries already.
        self.left_out = 0

    def take_calls(self) -> None:
        if self.turn.calls:
            from core.drafts.find.calls import in_calls, tracked_in  # Few turns need these.

            self.tracked = tracked_in(self.turn.calls)
            self._take(in_calls(self.turn.calls))

    def take_files(self) -> None:
        if self.turn.written and not self.intent.only_records:
            from core.drafts.find.files import in_files

            self._take(in_files(self.turn.written, self.wanted))

    def take_words(self) -> None:
        """An agent may show its draft, call one more tool, and end the turn on a mere remark."""
        reply, asides = self.turn.reply, self.turn.said_before
        shown = split(reply, self.wanted)
        is_the_longest = all(len(reply) >= len(aside) for aside in asides)
        if is_the_longest or any(map(_stands_alone, shown)):
            self._take_reply(shown)
        for aside in asides:
            found = filter(_has_form, split(aside, self.wanted))
            self._take([message._replace(line=-1) for message in found])
        if not (self.drafts or is_the_longest):
            self._take_reply(shown)

    def take_records(self) -> None:
        """A letter in a CRM or a notebook is a draft if one was asked for and is nowhere else."""
        is_asked_for = self.intent.starts_afresh or asks_for_draft(self.turn.prompt)
        if self.turn.calls and is_asked_for and not (self.drafts or self.intent.only_records):
            from core.drafts.find.calls import in_calls

            self._take(in_calls(self.turn.calls, recorded=True))

    def _take(self, messages: Sequence[Message]) -> None:
        """Add the drafts of one source, but for those that an earlier source had."""
        taken = [Traits(one) for one in (*self.tracked, *(d.message for d in self.drafts))]
        claimed = {draft.rewords.id for draft in self.drafts if draft.rewords}
        new = [
            draft
            for draft in self._drafts_among([self._with_channel(m) for m in messages[:MAX_DRAFTS]])
            if not (draft.rewords and draft.rewords.id in claimed)
            and not _is_among(Traits(draft.message), taken)
        ]
        self.drafts += new
        self.left_out += len(messages[MAX_DRAFTS:]) if new else 0

    def _take_reply(self, messages: Sequence[Message]) -> None:
        """Beside a draft elsewhere, a reply is a report, unless the files are only its notes."""
        if messages and self.drafts and self._outweighs_the_files(messages):
            self.drafts.clear()
        is_a_report = self.drafts or self.tracked
        self._take([one for one in messages if not is_a_report or _stands_alone(one)])

    def _outweighs_the_files(self, messages: Sequence[Message]) -> bool:
        filed = [draft.message for draft in self.drafts]
        if any(one.place is not Place.FILE or one.is_letter for one in filed):
            return False
        reply = self.judge(self.turn.request, self.turn.reply, Place.SHOWN)
        best = max(draft.assessment.probability for draft in self.drafts)
        is_longer = sum(len(one.text) for one in messages) > sum(len(one.text) for one in filed)
        return reply.high and reply.probability > best and is_longer

    def _drafts_among(self, messages: Sequence[Message]) -> Iterator[Draft]:
        assessments = assess(messages, self.turn, self.judge)
        candidates = [
            Candidate(Traits(message), assessment.high)
            for message, assessment in zip(messages, assessments, strict=True)
        ]
        is_talk = not any(one.is_draft or one.traits.message.is_letter for one in candidates)
        earlier = self.earlier[-_RECALLED_BY_TALK:] if is_talk else self.earlier
        reworded = match(candidates, earlier, self.intent)
        for index, (candidate, assessment) in enumerate(zip(candidates, assessments, strict=True)):
            new = candidate.traits
            if known := reworded.get(index):
                message = _as_rewording(new.message, known)
                asked = self.intent.prompt if _is_changed(new, known) else ""
                yield Draft(message, _like(known, assessment, _REWORDS), known, correction=asked)
            elif model := self._model_of(candidate, earlier):
                yield Draft(new.message, _like(model, assessment, _CONTINUES), follows=model)
            elif assessment.high and not self._is_a_remark(new.message):
                yield Draft(new.message, assessment, follows=self._last_of(assessment.surface))
            elif self.intent.asks_for(new):
                chase = assessment._replace(high=True, surface=Surface.OUTREACH, reasons=(_CHASES,))
                yield Draft(new.message, chase, follows=self._last_of(Surface.OUTREACH))

    def _with_channel(self, message: Message) -> Message:
        by_form = "email" if message.subject else ""
        return message._replace(channel=message.channel or by_form or self.intent.channel)

    def _model_of(
        self, new: Candidate, earlier: Sequence[tuple[Earlier, Traits]]
    ) -> Earlier | None:
        models = (k for k, old in reversed(earlier) if is_modelled_on(new, k, old, self.intent))
        return next(models, None)

    def _last_of(self, surface: Surface) -> Earlier | None:
        return next((known for known, _ in self.earlier[::-1] if known.surface is surface), None)

    def _is_a_remark(self, message: Message) -> bool:
        """After a draft, "thanks" or "send it" has that draft's request, and so looks like one."""
        if message.place is not Place.SHOWN or _stands_alone(message):
            return False
        if names_a_kind(message.label) or is_numbered(message.label):
            return False
        if not any(known.is_recent for known, _ in self.earlier) or self.intent.wants_another:
            return False
        if self.intent.wants_subjects:
            return True
        return not self.judge(self.turn.prompt, message.text, Place.SHOWN).high


def _like(known: Earlier, assessment: Assessment, reason: str) -> Assessment:
    own = assessment.reasons if assessment.high else ()
    return assessment._replace(high=True, surface=known.surface, reasons=(*own, reason))


def _as_rewording(message: Message, known: Earlier) -> Message:
    """It is still for the same person, though it may no longer say so."""
    old = known.message
    channel, label = message.channel or old.channel, message.label or old.label
    return message.like(old)._replace(channel=channel, label=label)


def _is_changed(new: Traits, known: Earlier) -> bool:
    """Saving or sending a draft corrects nothing."""
    old = Traits(known.message)
    is_dispatched = new.message.place not in (Place.SHOWN, old.message.place)
    return not (is_dispatched and new.has_the_words_of(old))


def _has_form(message: Message) -> bool:
    return message.is_letter or has_draft_form(message.text)


def _stands_alone(message: Message) -> bool:
    """A report may give a subject, but has neither a greeting nor hashtags."""
    return has_draft_form(message.body) or (message.is_letter and message.is_greeted)


def _is_among(new: Traits, taken: Sequence[Traits]) -> bool:
    """Within one turn, a message for the same person is the same, unless it is a follow-up."""
    for old in taken:
        same_person = new.person.is_same(old.person)
        if same_person is False or new.swapped_names(old):
            continue
        if new.has_the_words_of(old):
            return True
        is_alike = new.is_like(old) if same_person else new.overlap(old) >= MOST
        if is_alike and new.follows_up == old.follows_up and not new.is_on_another_channel(old):
            return True
    return False


def _with_remarked_predictions(messages: Sequence[Message], reply: str) -> list[Message]:
    """The line is kept out of what is sent or saved, so for those drafts it is in the reply."""
    if all(message.line >= 0 for message in messages):
        return list(messages)
    predicted = with_predictions(messages, take_predictions(reply)[1])
    return [own if own.prediction else new for own, new in zip(messages, predicted, strict=True)]
