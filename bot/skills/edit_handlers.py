"""/diff, and the button Minor edit."""

from collections.abc import Sequence
from contextlib import suppress

from bot.dialogue import Attachment, Reply, Request, say
from bot.skills import edits
from bot.skills.buttons import Changes, Minor
from bot.skills.naming import choices, skills_named, unquoted, which_skill
from core.errors import LedgerUnavailableError, OutcomeError
from core.skills.model import Artifact
from core.versions import diffs, minor, queries

_MOST_VERSIONS = 2


def diff(request: Request) -> Reply:
    name, versions = _name_and_versions(request)
    skills = skills_named(request, name)
    if versions and len(skills) > 1:
        skills = [skill for skill in skills if _has(request, skill, versions)] or skills[:1]
    if not skills:
        return say(which_skill(request, name, lambda skill: Changes(artifact=skill.id)))
    if len(skills) > 1:
        buttons = [(skill, _button(request, versions, skill)) for skill in skills]
        return say(choices(f"{name} could mean several. Which one?", buttons))
    try:
        return _show(request, diffs.diff(request.app, skills[0].id, *versions))
    except LedgerUnavailableError:
        raise
    except OutcomeError as refusal:
        return say(edits.no_changes(skills[0], str(refusal)))


def show_changes(request: Request, button: Changes) -> Reply:
    lineage = queries.of(request.app, button.artifact)
    old, new = (end and lineage.with_id(end).number for end in (button.old, button.new))
    return _show(request, diffs.diff(request.app, button.artifact, old, new))


def mark_minor(request: Request, button: Minor) -> Reply:
    marked = minor.mark(request.app, button.artifact, button.edit, minor=not button.undo)
    return Reply(edit=edits.marked(marked))


def _show(request: Request, found: diffs.Diff) -> Reply:
    shown = edits.changes(found, queries.of(request.app, found.artifact.id))
    if not edits.is_summarised(found):
        return say(shown)
    # A phone opens a .txt, and has nothing for a .diff.
    name = f"{found.artifact.name[:80]}-{found.old.name}-{found.new.name}.diff.txt"
    return Reply(send=[shown], attach=lambda: Attachment(name, found.whole.encode()))


def _name_and_versions(request: Request) -> tuple[str, Sequence[str]]:
    """A name may hold spaces and numbers, so the longest start that is a skill's name wins."""
    for count in range(_MOST_VERSIONS + 1):
        name, *versions = request.text.rsplit(maxsplit=count) or [""]
        if skills_named(request, unquoted(name)):
            return unquoted(name), versions
    return unquoted(request.text), ()


def _has(request: Request, artifact: Artifact, versions: Sequence[str]) -> bool:
    lineage = queries.of(request.app, artifact.id)
    with suppress(OutcomeError):
        return all(map(lineage.numbered, versions))
    return False


def _button(request: Request, versions: Sequence[str], artifact: Artifact) -> Changes:
    lineage = queries.of(request.app, artifact.id)
    ids = [lineage.numbered(typed).id for typed in versions]
    return Changes(artifact=artifact.id, **dict(zip(("old", "new"), ids, strict=False)))
