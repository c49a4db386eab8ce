"""What changed in a skill: /diff, word of a new edit, and marking one as minor."""

from bot.screens import words
from bot.screens.screen import Key, Screen, dotted, escape, inline, length, lines, screen
from bot.skills import standing
from bot.skills.buttons import Changes, Minor
from core.skills.model import Artifact, Kind
from core.versions import wording
from core.versions.diffs import Diff
from core.versions.lineage import Lineage, Version
from core.versions.minor import Marked, NewEdit

_ROOM = 3000
_ROOM_UNASKED = 900


def changes(found: Diff, lineage: Lineage) -> Screen:
    artifact, old, new = found.artifact, found.old, found.new
    ends = {version.number: version for version in (old, new)}.values()
    restore = [
        standing.restore_key(artifact, end) for end in ends if _can_restore(artifact, end, lineage)
    ]
    return screen(
        lines(
            dotted(words.title(artifact), found.title),
            *(f"{version.name} wins: {wording.record(version)}" for version in ends),
        ),
        excerpt(found, _ROOM) or "Nothing differs.",
        "That is a summary. The whole follows as a file." if is_summarised(found) else None,
        keys=[
            [*restore, _minor_key(artifact, new) if lineage.before(new) == old else None],
            [standing.explain_key(artifact)],
        ],
    )


def is_summarised(found: Diff, room: int = _ROOM) -> bool:
    return _fitted(found, room)[1] or any(file.remark for file in found.files)


def excerpt(found: Diff, room: int) -> str | None:
    text, _ = _fitted(found, room)
    return f'<pre><code class="language-diff">{escape(text)}</code></pre>' if text else None


def whole_key(found: Diff, text: str = "📄 The whole diff") -> Key:
    return Key(text, Changes(artifact=found.artifact.id, old=found.old.id, new=found.new.id))


def no_changes(artifact: Artifact, why: str) -> Screen:
    return screen(inline(why, 500), keys=[[standing.explain_key(artifact)]])


def new_edit(edit: NewEdit) -> Screen:
    artifact, version, before, found = edit.artifact, edit.version, edit.before, edit.diff
    record = f", which won {before.rate}" if before.rate.results else ""
    return screen(
        f"✏️ {words.title(artifact)} was edited, and is now {version.name}.",
        excerpt(found, _ROOM_UNASKED) if found else "Its files are not here, so there is no diff.",
        f"Its results are counted apart from those of {before.name}{record}."
        " If this only fixed a typo, tap Minor edit to keep one record.",
        keys=[
            [whole_key(found) if found and is_summarised(found, _ROOM_UNASKED) else None],
            [_minor_key(artifact, version)],
            [standing.explain_key(artifact)],
        ],
    )


def marked(edit: Marked) -> Screen:
    artifact, version = edit.artifact, edit.version
    if edit.is_minor:
        state = f"That was a minor edit, so it is part of {version.name} and shares its record"
        keys = [Key("↩️ Undo", Minor(artifact=artifact.id, edit=edit.edit_id, undo=True))]
    else:
        state = f"That edit is a version of its own, {version.name}"
        diff = Changes(artifact=artifact.id, new=version.id)
        keys = [_minor_key(artifact, version), Key("Diff", diff)]
    return screen(
        lines(words.title(artifact), f"{state}: {wording.record(version)}."),
        keys=[keys, [standing.explain_key(artifact)]],
    )


def _can_restore(artifact: Artifact, version: Version, lineage: Lineage) -> bool:
    is_whole = not all(text.is_partial for text in version.texts)
    return artifact.kind is Kind.SKILL and is_whole and version != lineage.current


def _minor_key(artifact: Artifact, version: Version) -> Key:
    return Key("Minor edit", Minor(artifact=artifact.id, edit=version.id))


def _fitted(found: Diff, room: int) -> tuple[str, bool]:
    """The excerpt counts characters, and Telegram may count an emoji as two."""
    shown, is_cut = found.excerpt(room)
    if length("\n".join(shown)) > room:
        shown, is_cut = found.excerpt(room // 2)
    return "\n".join(shown).expandtabs(1), is_cut
