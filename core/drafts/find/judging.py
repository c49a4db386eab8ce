"""The stakes and the surface of each of the messages that came from one source."""

from collections.abc import Callable, Sequence

from core.classifier import reasons
from core.classifier.classify import Assessment
from core.drafts import vocabulary
from core.drafts.likeness import Traits
from core.drafts.model import Message, Place
from core.surfaces import Surface
from core.transcripts.turn import Turn

Judge = Callable[[str, str, Place], Assessment]  # Of a request, a text and where that was.

_JUDGED_LETTERS = 12  # Those of a mail merge are all alike.
_PRIVATE_CHANNELS = ("", "email", "slack", "sms", "telegram", "wechat", "whatsapp")


def assess(messages: Sequence[Message], turn: Turn, judge: Judge) -> list[Assessment]:
    """A short message is a draft if one of its form is, a letter beside it, or the reply."""
    own = {
        index: _alone(message, turn, judge)
        for index, message in enumerate(messages)
        if index < _JUDGED_LETTERS or not message.is_letter
    }
    by_form = {messages[i].is_letter: one for i, one in reversed(own.items()) if one.high}
    if messages and not by_form and messages[0].place is Place.SHOWN:
        by_form = dict.fromkeys((True, False), judge(turn.request, turn.reply, Place.SHOWN))
    assessments = []
    for index, message in enumerate(messages):
        alone = own.get(index)
        may_be_a_note = message.place is Place.FILE and not message.is_letter
        stands = alone and (alone.high or may_be_a_note)
        form = message.is_letter or (bool(message.label) and False not in by_form)
        fellow = None if stands else by_form.get(form)
        fellow = fellow and fellow._replace(surface=_surface(message, fellow.surface))
        assessments.append(fellow or alone or _alone(message, turn, judge))
    return assessments


def _alone(message: Message, turn: Turn, judge: Judge) -> Assessment:
    assessment = judge(turn.request, message.text, message.place)
    filed = (reasons.WRITTEN_TO_FILE,) if message.place is Place.FILE else ()
    surface = _surface(message, assessment.surface)
    return assessment._replace(surface=surface, reasons=(*assessment.reasons, *filed))


def _surface(message: Message, guessed: Surface) -> Surface:
    """One request may ask for a mail and a post, so the message's own form has the last word."""
    if message.recipient or vocabulary.LETTERS.found_in(message.label):
        return Surface.OUTREACH if guessed is Surface.POST else guessed
    is_public = message.channel not in _PRIVATE_CHANNELS or bool(Traits(message).hashtags)
    return Surface.POST if is_public and not message.is_letter else guessed
