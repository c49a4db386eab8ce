"""Which corrections are much the same, and keep coming back. Pure, and with no model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.lessons.model import Correction, CorrectionKind, Lesson

FEWEST_ENTRIES = 3
_ALIKE = 0.65  # Of two corrections' terms, the share that they have in common.


class _Gist(NamedTuple):
    kind: CorrectionKind
    wants_less: bool
    terms: frozenset[str]


def lessons_in(corrections: Sequence[Correction]) -> list[Lesson]:
    """The commonest first. A correction is part of one lesson at most."""
    left = _by_gist(corrections)
    near = _neighbours(list(left))

    def around(gist: _Gist) -> list[Correction]:
        return [correction for other in near[gist] for correction in left.get(other, ())]

    lessons = []
    for gist in sorted(near, key=lambda one: (-len(around(one)), -len(left[one]))):
        if gist in left and _recurs(alike := around(gist)):
            lessons.append(Lesson(gist.kind, _plainest(left[gist]), alike))
            for other in near[gist]:
                left.pop(other, None)
    return sorted(lessons, key=lambda lesson: -lesson.count)


def _by_gist(corrections: Sequence[Correction]) -> dict[_Gist, list[Correction]]:
    """Names aside. A capitalised word that recurs is what the habit is about, as a noun may be."""
    uses = Counter(
        term for term, _ in {(term, one.entry_id) for one in corrections for term in one.terms}
    )
    grouped = defaultdict(list)
    for one in corrections:
        names = {term for term in one.capitalised if uses[term] < FEWEST_ENTRIES}
        if terms := one.terms - names:
            grouped[_Gist(one.kind, one.wants_less, terms)].append(one)
    return dict(grouped)


def _neighbours(gists: Sequence[_Gist]) -> dict[_Gist, list[_Gist]]:
    holding = defaultdict(list)
    for gist in gists:
        for term in gist.terms:
            holding[gist.kind, gist.wants_less, term].append(gist)

    def near(gist: _Gist) -> Iterator[_Gist]:
        lists = (holding[gist.kind, gist.wants_less, term] for term in sorted(gist.terms))
        for other, shared in Counter(other for found in lists for other in found).items():
            if 2 * shared >= _ALIKE * (len(gist.terms) + len(other.terms)):
                yield other

    return {gist: list(near(gist)) for gist in gists}


def _recurs(alike: Sequence[Correction]) -> bool:
    entries, occasions = {one.entry_id for one in alike}, {one.occasion for one in alike}
    return len(entries) >= FEWEST_ENTRIES and len(occasions) > 1


def _plainest(same: Sequence[Correction]) -> str:
    """The person's commonest way to put it, and of those the shortest."""
    uses = Counter(one.text.casefold() for one in same)
    return min((one.text for one in same), key=lambda text: (-uses[text.casefold()], len(text)))
