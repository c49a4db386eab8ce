"""Which earlier message a draft rewords. A spare card costs a tap, and a wrong merge a result."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from core.drafts.find.labels import number_in
from core.drafts.likeness import MOST, MUCH, NEARLY_ALL, SOME, Traits
from core.drafts.match.intent import Intent
from core.drafts.model import Earlier, Place
from core.drafts.words import words

_NEVER = 2.0  # An overlap that no two texts reach.


class Candidate(NamedTuple):
    traits: Traits
    is_draft: bool  # The classifier or its form says so, whatever came before.


class Pair(NamedTuple):
    """A candidate beside an earlier message."""

    new: Traits
    old: Traits
    earlier: Earlier
    intent: Intent
    is_draft: bool
    in_step: bool  # It has the place in this turn that the other had in the turn before.


def match(
    candidates: Sequence[Candidate], earlier: Sequence[tuple[Earlier, Traits]], intent: Intent
) -> dict[int, Earlier]:
    """One to one, by the candidate's index. The closest pair goes first, and then the latest."""
    recent = list(dict.fromkeys(known.id for known, _ in earlier if known.is_recent))
    steps = recent if len(recent) == len(candidates) else [None] * len(candidates)
    scored = []
    for index, (new, is_draft) in enumerate(candidates):
        for age, (known, old) in enumerate(earlier):
            pair = Pair(new, old, known, intent, is_draft, known.id == steps[index])
            if _is_rewording(pair):
                keeps_its_place = pair.in_step and len(candidates) > 1  # In a batch shown again.
                scored.append(((_closeness(pair) + keeps_its_place, age), index, known))
    matched: dict[int, Earlier] = {}
    taken = set()
    for _, index, known in sorted(scored, key=itemgetter(0), reverse=True):
        if index not in matched and known.id not in taken:
            matched[index] = known
            taken.add(known.id)
    return matched


def _is_rewording(pair: Pair) -> bool:
    same_person = _is_same_person(pair)
    if same_person is False or _chases_afresh(pair):
        return False
    may_differ = same_person is None and pair.new.person.is_spelled_unlike(pair.old.person)
    if pair.new.has_the_words_of(pair.old) and not may_differ:
        return _is_the_same_going_out(pair)
    if pair.new.is_on_another_channel(pair.old) or _is_refilled(pair, bool(same_person)):
        return False
    if _is_the_next_message(pair):
        return False
    if _is_a_translation(pair, bool(same_person)):
        return True
    needed = _NEVER if may_differ else _needed(pair, bool(same_person))
    return _is_a_whole_draft(pair) and pair.new.overlap(pair.old) >= needed


def is_modelled_on(candidate: Candidate, known: Earlier, old: Traits, intent: Intent) -> bool:
    """A new message that continues the other's work: its template again, or its follow-up."""
    new = candidate.traits
    if new.message.is_letter != old.message.is_letter:
        return False
    if new.likeness(old) >= MOST:
        return True
    if not new.message.is_letter:
        return known.is_recent and bool(new.hashtags and old.hashtags)
    goes_on = new.follows_up or intent.follows_up or not candidate.is_draft
    follows = goes_on and new.person.is_same(old.person)
    return bool(follows) or (intent.wants_another and known.is_recent)


def _closeness(pair: Pair) -> float:
    new, old = pair.new, pair.old
    alike = (new.subject == old.subject) + (new.follows_up == old.follows_up)
    at_hand = pair.earlier.is_recent + pair.in_step
    person = bool(new.person.is_same(old.person))
    return person + new.likeness(old) + new.copied_from(old) + 0.1 * (alike + at_hand)


def _is_same_person(pair: Pair) -> bool | None:
    """Two names may be one person: "Dayna, not Dana", or Dana as Ms Whitfield."""
    new, old = pair.new.person, pair.old.person
    same = new.is_same(old)
    if same is not False or (new.addresses and old.addresses) or pair.intent.wants_another:
        return same
    if new.has_title == old.has_title:
        are_both_named = new.names | old.names <= pair.intent.words
        return are_both_named and {n[:2] for n in new.names} == {n[:2] for n in old.names}
    asked = f"{pair.intent.phrase} {' '.join(words(pair.earlier.request))} "
    if any(f" {a} {b} " in asked or f" {b} {a} " in asked for a in new.names for b in old.names):
        return True
    restyled = pair.intent.rewords or pair.intent.translates
    is_brought_up = bool(new.names & pair.intent.words)  # As in "Mr Keller too, more formal".
    return None if restyled and pair.in_step and not is_brought_up else False


def _chases_afresh(pair: Pair) -> bool:
    """Follow-ups all sound alike, so the one for a namesake may even have the same words."""
    new, intent = pair.new, pair.intent
    if intent.edits or intent.translates or new.message.place is not Place.SHOWN:
        return False
    is_a_later_step = intent.asks_for(new) and (number_in(new.message.label) or 0) > 1
    return intent.chases(new) or (intent.starts_afresh and is_a_later_step)


def _is_the_same_going_out(pair: Pair) -> bool:
    """The same words are still another message as a follow-up, or on a second platform."""
    new, old = pair.new, pair.old
    if new.is_on_another_channel(old) and not (new.message.is_letter and not _was_sent(pair)):
        return False
    if _is_refilled(pair, bool(new.person.is_same(old.person))):
        return False
    is_dispatched = new.message.place is not Place.SHOWN and not _was_sent(pair)
    return is_dispatched or old.follows_up or not new.follows_up


def _is_refilled(pair: Pair, same_person: bool) -> bool:
    """The template was filled in for another firm, unless the prompt corrects a name."""
    swapped = pair.new.swapped_names(pair.old)
    if not swapped or pair.intent.translates or swapped <= pair.intent.words:
        return False
    was_asked_for = bool(swapped & pair.intent.words)
    if same_person:
        return was_asked_for and not pair.intent.edits
    return was_asked_for or not pair.intent.edits


def _is_the_next_message(pair: Pair) -> bool:
    new, old, intent = pair.new, pair.old, pair.intent
    asks_for_a_change = intent.edits or intent.translates
    if new.follows_up and not old.follows_up:
        return not (intent.edits and not intent.follows_up and new.copied_from(old) >= MOST)
    if pair.earlier.follows_up and new.person.names & intent.words and not asks_for_a_change:
        return new.copied_from(old) < MOST  # As an opening message to a namesake is.
    if new.follows_up and not (asks_for_a_change or intent.follows_up):
        return intent.wants_another or new.copied_from(old) < NEARLY_ALL  # They all sound alike.
    if intent.follows_up:  # Unless it is "shorten the follow-up", or "add that I will follow up".
        is_an_edit = intent.edits and not (intent.starts_afresh or intent.wants_another)
        return not (is_an_edit and (old.follows_up or new.copied_from(old) >= MOST))
    is_restyled = intent.rewords or intent.translates
    return intent.wants_another or (intent.starts_afresh and not is_restyled)


def _is_a_translation(pair: Pair, same_person: bool) -> bool:
    new, old = pair.new, pair.old
    if new.message.is_letter != old.message.is_letter or _was_sent(pair):
        return False
    shared = new.shared_anchors(old)
    keeps_anchors = 2 * shared >= min(len(new.anchors), len(old.anchors))
    has_its_shape = new.paragraphs == old.paragraphs
    if pair.intent.translates and not pair.intent.starts_afresh:
        is_in_place = pair.in_step and (new.message.is_letter or (keeps_anchors and has_its_shape))
        is_tied = same_person or is_in_place or (keeps_anchors and shared > 1 and has_its_shape)
        return is_tied and (has_its_shape or shared > 0) and not _brings_a_topic(pair)
    is_tied = same_person or (pair.in_step and shared > 1)
    is_parallel = is_tied and has_its_shape and keeps_anchors and pair.earlier.is_recent
    return is_parallel and not pair.intent.starts_afresh and new.is_in_another_language(old)


def _is_a_whole_draft(pair: Pair) -> bool:
    """Talk about a draft shares its words too, and must not take its place."""
    new, old, intent = pair.new, pair.old, pair.intent
    if new.message.is_letter or new.hashtags & old.hashtags:
        return True
    if intent.wants_subjects or (intent.asks_a_question and not intent.edits):
        return new.copied_from(old) >= MUCH and new.likeness(old) >= MOST
    is_copied = new.copied_from(old) >= (MUCH if intent.edits else NEARLY_ALL)
    if is_copied and len(new.words) >= 0.4 * len(old.words):
        return True
    if old.message.is_letter:
        return intent.rewords and (is_copied or (pair.is_draft and new.overlap(old) >= MUCH))
    return pair.is_draft or (intent.edits and len(new.terms & old.terms) >= MUCH * len(new.terms))


def _needed(pair: Pair, same_person: bool) -> float:
    """The overlap that makes a rewording. It falls as the other evidence grows."""
    intent = pair.intent
    if _was_sent(pair) or intent.starts_afresh:
        return MOST if intent.rewords else _NEVER
    at_hand = pair.in_step or (same_person and pair.earlier.is_recent)
    is_a_rewrite = intent.rewords and at_hand and (pair.is_draft or same_person)
    if is_a_rewrite and not _brings_a_topic(pair):
        return 0
    has_its_subject = bool(pair.new.subject) and pair.new.subject == pair.old.subject
    if same_person:
        # An edit says "it". To name the recipient is to begin on something else, in doubt.
        is_named = bool(pair.new.person.names & intent.words)
        keeps_its_facts = has_its_subject and pair.new.shared_anchors(pair.old) > 0
        return SOME if (keeps_its_facts or intent.edits) and not is_named else MUCH
    return MUCH if has_its_subject or (intent.edits and pair.earlier.is_recent) else MOST


def _brings_a_topic(pair: Pair) -> bool:
    """The prompt gives new matter, as in "invite her to the June breakfast, in a casual tone"."""
    new_matter = (pair.intent.topic & pair.new.terms) - pair.old.terms
    return len(new_matter) > 1 and not pair.new.shared_anchors(pair.old)


def _was_sent(pair: Pair) -> bool:
    return pair.old.message.place is Place.SENT
