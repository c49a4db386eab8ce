"""Which copies of a skill a decision changes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import sqlalchemy as sa

from core.decisions.model import Action, Change, Decision, History
from core.skills import texts
from core.skills.model import Artifact, Kind, Placement
from core.skills.texts import Text
from core.snapshots.data import records_among


def for_install(artifact: Artifact) -> tuple[Change, ...]:
    return installing(artifact.fingerprint, artifact.placement)


def for_rollback(artifact: Artifact, history: History, restored: str | None) -> tuple[Change, ...]:
    if artifact.kind is not Kind.SKILL:
        return ()
    judged, placement = artifact.fingerprint, artifact.placement
    if restored:
        return restoring(restored, placement, {judged, history.promoted})
    return withdrawing(judged, placement, history.copies_made(artifact.checkout_id))


def installing(judged: str | None, placement: Placement) -> tuple[Change, ...]:
    """Every copy gets the text, the master too: one left behind would look like a new edit."""
    changes = [Change(folder, placement.copies[folder], judged) for folder in placement.differing]
    return (*changes, *(Change(folder, None, judged) for folder in placement.vacancies))


def restoring(
    restored: str, placement: Placement, outdated: Collection[str | None]
) -> tuple[Change, ...]:
    """A copy with some other edit in it was not judged, and is left alone."""
    return tuple(
        Change(folder, text, restored)
        for folder, text in placement.copies.items()
        if text in outdated and text != restored
    )


def withdrawing(
    judged: str | None, placement: Placement, made: Collection[str]
) -> tuple[Change, ...]:
    """With nothing to restore, the copies that reconcile `made` go."""
    ours = [f for f, text in placement.copies.items() if text == judged and f in made]
    if ours and len(ours) == len(placement.copies):  # The original is gone. Keep the last copy.
        ours.pop(0)
    return tuple(Change(folder, judged, None) for folder in ours)


def outgoing(action: Action, change: Change, history: History, known: Sequence[Text]) -> str | None:
    """The text whose files go from a copy if the new text lacks them. All other files stay.

    An undo takes away what the decision wrote, and an install what its author has deleted on the
    way to the new text. A rollback takes nothing.
    """
    if action is Action.INSTALL:
        superseded = history.once_promoted | texts.ancestors(known, change.after)
        return change.before if change.before in superseded else history.promoted
    return change.before if action is Action.UNDO else None


def naming_what_stays(
    db: sa.Connection, artifact: Artifact, history: History, decision: Decision
) -> Decision:
    """Add the files that the new text lacks, and the plainest records, for the preview."""
    stays = []
    for change in decision.changes:
        if change.before and change.after:
            present = artifact.placement.exact.get(change.folder, change.before)
            going = outgoing(decision.action, change, history, texts.of_artifact(db, artifact.id))
            have, get, lose = (
                texts.paths_of(db, artifact.id, text) for text in (present, change.after, going)
            )
            left = (have - get - lose) | records_among(have, {})
            stays += [f"{change.folder}/{path}" for path in sorted(left)]
    return replace(decision, stays=tuple(stays))
