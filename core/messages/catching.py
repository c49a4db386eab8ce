"""A turn's drafts: each message once, and what it is to the earlier ones of its session."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from core.messages._intent import Intent
from core.messages._labels import Brief
from core.messages._likeness import Traits
from core.messages._matching import Candidate, is_modelled_on, match
from core.messages.model import MAX_DRAFTS, Draft, Earlier, Message, Place, Work
from core.messages.prediction import take_predictions, with_predictions
from core.messages.splitting import split
from core.stakes import reasons
from core.stakes.classifier import Assessment
from core.stakes.cues import has_draft_form
from core.stakes.surfaces import Surface

Judge = Callable[[str, str, Place], Assessment]  # Of a request, a text and where that was.

REWORDS = "rewords an earlier draft"
CONTINUES = "follows from an earlier draft"
_PLACES = {
    Place.FILE: (reasons.WRITTEN_TO_FILE,),
    Place.TOOL: ("the draft was saved by a tool",),
    Place.SENT: ("the draft was sent by a tool",),
}
_JUDGED_LETTERS = 12  # Of one source. Those of a mail merge are all alike.
_RECALLED_BY_TALK = 20  # Mere talk is compared with this many earlier messages, to stay quick.
_PLATFORMS_FOR_LETTERS = ("", "email", "slack", "sms", "telegram", "wechat", "whatsapp")


class Found(NamedTuple):
    drafts: list[Draft]
    left_out: int  # Past the limit.


def find_drafts(work: Work, earlier: Sequence[Earlier], judge: Judge) -> Found:
    """A message that is in several places counts where it went furthest: sent, saved or shown."""
    search = _Search(work, earlier, judge)
    if work.calls:
        from core.messages._calls import in_calls, tracked_in  # Few turns need these.

        search.tracked = tracked_in(work.calls)
        search.take(in_calls(work.calls))
    if work.written:
        from core.messages._files import in_files

        search.take(in_files(work.written, search.brief))
    shown = split(work.reply, search.brief)
    # An agent may show its draft, call one more tool, and end the turn on a mere remark.
    is_a_remark = not any(map(_stands_alone, shown)) and any(
        len(aside) > len(work.reply) for aside in work.asides
    )
    search.take_reply([] if is_a_remark else shown)
    for aside in work.asides:
        search.take([one._replace(line=-1) for one in split(aside, search.brief) if _has_form(one)])
    search.take_reply(shown if is_a_remark and not search.drafts else [])
    drafts = search.drafts[:MAX_DRAFTS]
    messages = _with_remarked_predictions([draft.message for draft in drafts], work.reply)
    drafts = [draft._replace(message=one) for draft, one in zip(drafts, messages, strict=True)]
    return Found(drafts, search.left_out + len(search.drafts) - len(drafts))


def as_one_message(work: Work, output: str) -> Message:
    """For a turn that must make one entry. What a tool was given comes before `output`."""
    from core.messages._calls import in_calls

    text, predictions = take_predictions(output)
    pieces = in_calls(work.calls) or [one._replace(text=text) for one in split(text, Brief(""))[:1]]
    if len(pieces) != 1 or len(split(text, Brief(work.request))) > 1:
        text = "\n\n".join(piece.text for piece in pieces) or text
        pieces = [Message(text, text)]
    return with_predictions(pieces, predictions or take_predictions(work.reply)[1])[0]


class _Search:
    def __init__(self, work: Work, earlier: Sequence[Earlier], judge: Judge) -> None:
        self.work, self.judge = work, judge
        self.brief, self.intent = Brief(work.request), Intent(work.prompt)
        self.earlier = [
            (known, Traits(known.message._replace(body=body)))
            for known in earlier
            for body in filter(None, (known.first_body, known.message.body))
        ]
        self.drafts: list[Draft] = []
        self.tracked: list[Message] = []  # These have their entries already.
        self.left_out = 0

    def take(self, messages: Sequence[Message]) -> None:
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

    def take_reply(self, messages: Sequence[Message]) -> None:
        """Beside a draft elsewhere, a reply is a report, unless the files are only its notes."""
        if messages and self.drafts and self._outweighs_the_files(messages):
            self.drafts.clear()
        is_a_report = self.drafts or self.tracked
        self.take([one for one in messages if not is_a_report or _stands_alone(one)])

    def _outweighs_the_files(self, messages: Sequence[Message]) -> bool:
        filed = [draft.message for draft in self.drafts]
        if any(one.place is not Place.FILE or one.is_letter for one in filed):
            return False
        reply = self.judge(self.work.request, self.work.reply, Place.SHOWN)
        best = max(draft.assessment.probability for draft in self.drafts)
        is_longer = sum(len(one.text) for one in messages) > sum(len(one.text) for one in filed)
        return reply.high and reply.probability > best and is_longer

    def _drafts_among(self, messages: Sequence[Message]) -> Iterator[Draft]:
        assessments = self._assess(messages)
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
                yield Draft(
                    _as_rewording(new.message, known), _like(known, assessment, REWORDS), known
                )
            elif model := self._model_of(candidate, earlier):
                yield Draft(new.message, _like(model, assessment, CONTINUES), follows=model)
            elif assessment.high and not self._is_a_remark(new.message):
                yield Draft(new.message, assessment, follows=self._last_of(assessment.surface))

    def _assess(self, messages: Sequence[Message]) -> list[Assessment]:
        """A short message is a draft if its fellows are, or if all of them together are."""
        own = [
            self._judge(message) if index < _JUDGED_LETTERS or not message.is_letter else None
            for index, message in enumerate(messages)
        ]
        high = [
            (m.is_letter, one) for m, one in zip(messages, own, strict=True) if one and one.high
        ]
        shared = dict(reversed(high))
        if len(messages) > 1 and not high and messages[0].place is Place.SHOWN:
            whole = self.judge(self.work.request, self.work.reply, Place.SHOWN)
            shared = {True: whole, False: whole}
        assessments = []
        for message, one in zip(messages, own, strict=True):
            is_a_fellow = message.is_letter or message.place is not Place.FILE
            fellow = shared.get(message.is_letter) if is_a_fellow else None
            assessments.append(one if one and one.high else fellow or one or self._judge(message))
        return assessments

    def _judge(self, message: Message) -> Assessment:
        assessment = self.judge(self.work.request, message.text, message.place)
        is_public = not (message.is_letter or message.recipient)
        if is_public and message.channel not in _PLATFORMS_FOR_LETTERS:
            assessment = assessment._replace(surface=Surface.POST)
        elif message.recipient and assessment.surface is Surface.POST:
            assessment = assessment._replace(surface=Surface.OUTREACH)
        return assessment._replace(reasons=(*assessment.reasons, *_PLACES.get(message.place, ())))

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
        if not any(known.is_recent for known, _ in self.earlier) or self.intent.wants_another:
            return False
        if self.intent.wants_subjects:
            return True
        return not self.judge(self.work.prompt, message.text, Place.SHOWN).high


def _like(known: Earlier, assessment: Assessment, reason: str) -> Assessment:
    own = assessment.reasons if assessment.high else ()
    return assessment._replace(high=True, surface=known.surface, reasons=(*own, reason))


def _as_rewording(message: Message, known: Earlier) -> Message:
    """It is still for the same person, though it may no longer say so."""
    old = known.message
    return message._replace(
        name=message.name or old.name,
        address=message.address or old.address,
        channel=message.channel or old.channel,
        label=message.label or old.label,
    )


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
        is_alike = new.is_like(old) if same_person else new.overlap(old) >= 0.55
        if is_alike and new.follows_up == old.follows_up and not new.is_on_another_channel(old):
            return True
    return False


def _with_remarked_predictions(messages: Sequence[Message], reply: str) -> list[Message]:
    """The line is kept out of what is sent or saved, so for those drafts it is in the reply."""
    if all(message.line >= 0 for message in messages):
        return list(messages)
    predicted = with_predictions(messages, take_predictions(reply)[1])
    return [own if own.prediction else new for own, new in zip(messages, predicted, strict=True)]
