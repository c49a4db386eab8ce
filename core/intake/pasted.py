"""A draft that is pasted into a later session to be reworded is still the same entry."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import sqlalchemy as sa

from core.drafts.find.splitting import message_in
from core.drafts.likeness import NEARLY_ALL, Traits
from core.drafts.match.intent import Intent
from core.drafts.match.matching import Candidate, match
from core.drafts.model import DraftId, Earlier
from core.drafts.words import words
from core.entries import loading
from core.intake.model import NewEntry
from core.store.columns import Row
from core.store.tables import drafts, entries
from core.surfaces import Surface

_WITHIN = timedelta(days=60)
_MOST_DRAFTS = 2_000  # The latest, of open entries.
_SHORTEST_PASTE = 8  # Words.
_TELLING_LINE = 20  # Characters. A shorter line, such as a greeting, is in many drafts.


def with_pasted_drafts(db: sa.Connection, turn: Sequence[NewEntry]) -> list[NewEntry]:
    """Each of a turn's entries that rewords a draft in its request now says so."""
    request = turn[0].request
    unmatched = [entry for entry in turn if entry.rewords is None]
    if not unmatched or len(words(request)) <= _SHORTEST_PASTE:
        return list(turn)
    if not (pasted := [row for row in _open_drafts(db, turn[0]) if _holds(request, row.output)]):
        return list(turn)
    asked = _without(request, [row.output for row in pasted])
    candidates = [
        Candidate(Traits(message_in(one.output, one.recipient)), True) for one in unmatched
    ]
    matched = match(candidates, _as_earlier(pasted), Intent(asked))
    reworded = {unmatched[index].draft: known.id for index, known in matched.items()}
    return [
        replace(entry, rewords=reworded[entry.draft], correction=asked)
        if entry.draft in reworded
        else entry
        for entry in turn
    ]


def _open_drafts(db: sa.Connection, new: NewEntry) -> Sequence[Row]:
    """Of the same person's other sessions, newest first."""
    query = (
        sa.select(*drafts.c["entry_id", "turn", "position", "output"])
        .add_columns(entries.c.recipient, entries.c.surface)
        .join(entries)
        .where(loading.IS_OPEN, entries.c.timestamp.between(new.timestamp - _WITHIN, new.timestamp))
        .where(entries.c.owner.is_not_distinct_from(new.owner))
        .where(entries.c.session_id.is_distinct_from(new.session_id))
    )
    return db.execute(query.order_by(drafts.c.id.desc()).limit(_MOST_DRAFTS)).all()


def _holds(request: str, output: str) -> bool:
    """A whole line of it, which is quick to see, and then nearly all of its wording."""
    lines = (line.strip("> *")[: 2 * _TELLING_LINE] for line in output.splitlines())
    if not any(len(line) >= _TELLING_LINE and line in request for line in lines):
        return False
    body, said = Traits(message_in(output)).pairs, set(pairwise(words(request)))
    return len(body & said) >= max(_SHORTEST_PASTE, NEARLY_ALL * min(len(body), len(said)))


def _without(request: str, outputs: Sequence[str]) -> str:
    """The words before the paste and after it."""
    pasted = " ".join(" ".join(words(output)) for output in outputs)
    parts = (part for line in request.splitlines() for part in _cut_at_colon(line))
    return " ".join(part for part in parts if " ".join(words(part)) not in pasted).strip(" :：")


def _cut_at_colon(line: str) -> list[str]:
    """The paste may begin on the line of the request."""
    return [part.strip() for part in line.replace("：", ": ").split(": ", 1)]


def _as_earlier(pasted: Sequence[Row]) -> list[tuple[Earlier, Traits]]:
    """One draft for each entry, oldest first."""
    latest = {row.entry_id: row for row in reversed(pasted)}.values()
    known = (
        Earlier(
            DraftId(row.turn, row.position),
            message_in(row.output, row.recipient),
            digest=0,
            request="",
            surface=Surface(row.surface),
        )
        for row in latest
    )
    return [(one, Traits(one.message)) for one in known]
