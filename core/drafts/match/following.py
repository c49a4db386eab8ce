"""Whether a new message opens a thread, follows one up, or is a later step of a sequence."""

from collections.abc import Sequence

from core.drafts import vocabulary
from core.drafts.find.labels import Wanted, are_headed_apart, number_in
from core.drafts.likeness import Traits
from core.drafts.match.intent import Intent
from core.drafts.model import Draft, Earlier, Message
from core.drafts.people import people_at_firms
from core.drafts.words import words
from core.surfaces import Surface

_LOOK_BACK = 60  # Messages. A mail merge must not take quadratic time.


def with_follow_ups(
    drafts: Sequence[Draft], wanted: Wanted, intent: Intent, earlier: Sequence[Earlier]
) -> list[Draft]:
    """A step that greets nobody is for the person of the step before it."""
    placed: list[Draft] = []
    traits: list[Traits] = []
    for draft in _with_their_person(drafts, intent):
        new = Traits(draft.message)
        step_of = None if _is_public(draft) else _step_before(new, placed, traits, wanted)
        message = draft.message if step_of is None else draft.message.like(placed[step_of].message)
        placed.append(draft._replace(message=message, step_of=step_of))
        traits.append(new)
    opening = {draft.step_of for draft in placed}
    at_hand = [known for known in earlier if known.is_recent]
    is_asked_for = _asks_for_a_follow_up(wanted, intent, at_hand)
    for index, (draft, new) in enumerate(zip(placed, traits, strict=True)):
        if not _is_public(draft) and (new.follows_up or (is_asked_for and index not in opening)):
            is_to_them = len(at_hand) == 1 and not (new.message.is_greeted or new.message.recipient)
            message = draft.message.like(at_hand[0].message) if is_to_them else draft.message
            placed[index] = draft._replace(message=message, follows_up=True)
    return placed


def _with_their_person(drafts: Sequence[Draft], intent: Intent) -> Sequence[Draft]:
    """If the prompt names one person and no draft does, they are all for that person."""
    people = list(people_at_firms(intent.prompt).values())
    if len(people) != 1 or any(draft.message.recipient for draft in drafts):
        return drafts
    named = Message("", "", name=people[0])
    return [
        draft._replace(message=draft.message.like(named))
        if draft.assessment.surface in (Surface.OUTREACH, Surface.PROPOSAL)
        else draft
        for draft in drafts
    ]


def _is_public(draft: Draft) -> bool:
    return draft.assessment.surface is Surface.POST and not draft.message.is_letter


def _asks_for_a_follow_up(wanted: Wanted, intent: Intent, at_hand: Sequence[Earlier]) -> bool:
    """In so many words, before the agent's questions, or by "the same for Lee" after one."""
    if intent.follows_up or intent.writes_again:
        return True
    if not at_hand:
        return Intent(wanted.request).follows_up
    return intent.wants_another and at_hand[-1].follows_up


def _step_before(
    new: Traits, placed: Sequence[Draft], traits: Sequence[Traits], wanted: Wanted
) -> int | None:
    """The nearest one for the same person, unless its heading or subject points to another."""
    indexes = range(len(placed) - 1, max(len(placed) - _LOOK_BACK, 0) - 1, -1)
    addressed = [index for index in indexes if not _is_public(placed[index])]
    if new.message.recipient:
        fitting = [index for index in addressed if _is_for_one_person(traits[index], new, wanted)]
    else:
        fitting = addressed[:1]
    before = max(fitting, key=lambda index: _names_in_common(traits[index], new), default=None)
    return before if before is not None and _comes_after(traits[before], new, wanted) else None


def _is_for_one_person(old: Traits, new: Traits, wanted: Wanted) -> bool:
    are_namesakes = new.swapped_names(old) & wanted.names or are_headed_apart(old, new)
    return bool(new.person.is_same(old.person)) and not are_namesakes


def _names_in_common(old: Traits, new: Traits) -> int:
    return len(old.names & {*new.names, *new.subject, *words(new.message.label)})


def _comes_after(old: Traits, new: Traits, wanted: Wanted) -> bool:
    label, number = new.message.label, number_in(new.message.label)
    is_timed = vocabulary.DAYS.found_in(label)
    if number is not None and (last := number_in(old.message.label)) is not None:
        if number > last and (wanted.wants_sequence or is_timed):
            return not (new.follows_up and old.follows_up and new.swapped_names(old))
        if number <= 1 and not vocabulary.FOLLOW_UP.found_in(label):
            return False  # Another sequence begins.
    if new.message.recipient:
        return new.follows_up or is_timed or wanted.wants_sequence or new.is_on_another_channel(old)
    return (new.follows_up or is_timed) and not new.swapped_names(old)
