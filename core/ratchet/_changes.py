"""Which copies of a skill a decision changes."""

from core.artifacts.model import Artifact, Kind
from core.ratchet.model import Change, History


def for_install(artifact: Artifact) -> tuple[Change, ...]:
    """Every copy gets the text, the master too: one left behind would look like a new edit."""
    judged, placement = artifact.fingerprint, artifact.placement
    changes = [Change(folder, placement.copies[folder], judged) for folder in placement.differing]
    return (*changes, *(Change(folder, None, judged) for folder in placement.vacancies))


def for_rollback(artifact: Artifact, history: History, restored: str | None) -> tuple[Change, ...]:
    """A copy with some other edit in it was not judged, and is left alone."""
    if artifact.kind is not Kind.SKILL:
        return ()
    judged, copies = artifact.fingerprint, artifact.placement.copies
    if restored:
        outdated = {judged, history.promoted} - {restored}
        return tuple(Change(f, text, restored) for f, text in copies.items() if text in outdated)
    made = history.copies_made(artifact.checkout_id)
    ours = [folder for folder, text in copies.items() if text == judged and folder in made]
    if len(ours) == len(copies):  # The user removed the original. Never delete the last copy.
        ours.pop(0)
    return tuple(Change(folder, judged, None) for folder in ours)
