"""Working out, file by file, how a skill's folder gets another text or loses the one it has."""

import os
import re
import stat
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path, PurePosixPath

from core.errors import OutcomeError
from core.files import real_path
from core.home import Home
from core.snapshots import ignore, moves
from core.snapshots.bundle import Bundle, File
from core.snapshots.fingerprint import SKILL_FILE, sha256
from core.snapshots.ignore import GITIGNORE, HIDING, IgnoreRules
from core.snapshots.modes import blend, no_wider
from core.snapshots.moves import PathChange, state_of

# A pattern that is anchored, has no wildcard and stays inside its folder.
_ONE_PATH = re.compile(r"(?!.*\.\.)[^*?\[\\]*/[^*?\[\\/]+/?")


@dataclass
class Rewrite:
    """A plan for one folder. Making it changes nothing, and raises if it could not be kept."""

    folder: Path  # Without links.
    result: Bundle | None = None  # What the folder will be found to hold.
    stays: list[str] = field(default_factory=list)  # Files of it that the new text does not have.
    edits: list[PathChange] = field(default_factory=list)
    folders: dict[Path, int | None] = field(default_factory=dict)  # To make, with their modes.
    vacated: list[Path] = field(default_factory=list)


def carry_out(home: Home, rewrites: Sequence[Rewrite], name: str | None = None) -> None:
    """All of them or none. The caller holds the `skills` lock."""
    edits = {edit.path: edit for rewrite in rewrites for edit in rewrite.edits}
    folders = {path: mode for rewrite in rewrites for path, mode in rewrite.folders.items()}
    vacated = [path for rewrite in rewrites for path in rewrite.vacated]
    if edits:
        moves.carry_out(home, sorted(edits.values(), key=_turn), folders, vacated, name)


def creation(folder: Path, new: Bundle) -> Rewrite:
    """A copy as private as its original, with the same links."""
    new = _as_private(new, {".": folder.stat().st_mode} if folder.is_dir() else {})
    plan, files = Rewrite(folder), dict(new.files)
    if new.is_hidden and not ignore.is_hidden(folder):
        own_rules = files.pop(GITIGNORE, File(b"")).data
        _add(plan, new, GITIGNORE, File(HIDING + own_rules, mode=0o644))
    for path, file in files.items():
        _add(plan, new, path, _as_written(file, files))
    _add_links(plan, new)
    plan.result = Bundle(files).text_in(folder)
    return plan


def replacement(
    folder: Path,
    old: Bundle,
    new: Bundle,
    dropped: Collection[str] = (),
    spared: Collection[str] = (),
) -> Rewrite:
    """Rewrite the files that `new` has, unless `spared`. Of the others, only the `dropped` go."""
    plan = Rewrite(folder)
    text = IgnoreRules(folder, new.contents).text_among([*new.files, *old.files])
    wanted = {
        path: file
        for path, file in _as_private(new, old.folders).files.items()
        if path in text and path not in spared and not _would_expose(folder, path, old, file)
    }
    going = {path for path in dropped if path not in new.files}
    going = {path for path in going if not _would_expose(folder, path, old, File(b""))}
    kept = {path: file for path, file in old.files.items() if path not in going}
    files = kept | wanted
    for path, file in wanted.items():
        files[path] = _put(plan, new, path, old.files.get(path), _as_written(file, wanted), files)
    for path in sorted(going):
        _remove(plan, path, old.files[path])
    _add_links(plan, new)
    followed = {path: files.get(file.link or path) for path, file in files.items()}
    plan.result = Bundle({p: file for p, file in followed.items() if file and p in text})
    plan.stays = sorted(kept.keys() - wanted.keys())
    return plan


def command_replacement(file: Path, old: Bundle, new: Bundle) -> Rewrite:
    """A command has room for the SKILL.md alone."""
    before, after = (Bundle({file.name: text.files[SKILL_FILE]}) for text in (old, new))
    plan = Rewrite(file.parent, Bundle({SKILL_FILE: after.files[file.name]}))
    _put(plan, after, file.name, before.files[file.name], after.files[file.name], {})
    return plan


def removal(
    folder: Path, old: Bundle, original: Bundle | None = None, spared: Collection[str] = ()
) -> Rewrite:
    """Only the text goes, unless `spared`, with the links that the `original` has too."""
    plan = Rewrite(folder, stays=sorted(spared))
    going = {path: file for path, file in old.files.items() if path not in spared}
    has_more = not all(path in going or path in old.links for path in _everything(folder, old))
    for path, file in going.items():
        # What stays behind must stay out of git.
        if not (has_more and path.rpartition("/")[2] == GITIGNORE):
            _remove(plan, path, file)
    for path in dict(old.links.items() & (original.links.items() if original else ())):
        _remove(plan, path, File(b""))
    # No snapshot has the .gitignore that we wrote, so it stays if the user has added to it.
    hiding = ignore.hiding_file(folder)
    copied = original.contents.get(GITIGNORE, b"") if original else b""
    if hiding and not has_more and _lines(hiding) <= _lines(HIDING + copied):
        _remove(plan, GITIGNORE, File(hiding))
    plan.vacated.append(folder)
    return plan


def _turn(edit: PathChange) -> int:
    """An agent finds a skill by its SKILL.md, so that is the first to go and the last to come."""
    if edit.path.name != SKILL_FILE:
        return 0
    return -1 if edit.removes else 1


def _everything(folder: Path, text: Bundle) -> list[str]:
    """What stands in the text's folders, but for those folders and the .gitignore."""
    paths = (
        f"{inner}/{name}".removeprefix("./")
        for inner in text.folders
        for name in os.listdir(folder / inner)
    )
    return [path for path in paths if path not in text.folders and path != GITIGNORE]


def _would_expose(folder: Path, path: str, old: Bundle, new: File) -> bool:
    """Whether a .gitignore might ignore less than it does. In it, the last line that fits wins."""
    base, _, name = path.rpartition("/")
    if name != GITIGNORE:
        return False
    before, after = _patterns(old.files.get(path, File(b"")).data), _patterns(new.data)
    if any(line not in after for line in before if not line.startswith(b"!")):
        return True
    gained = {
        os.fsdecode(line[1:])
        for line in after
        if line.startswith(b"!")
        if line not in before or _overruling(line, before) - _overruling(line, after)
    }
    # An exception is harmless if it names one path, and that is not ignored now.
    named = {f"{base}/{one.strip('/')}".lstrip("/") + end for one in gained for end in ("", "/")}
    is_exact = all(_ONE_PATH.fullmatch(one) for one in gained)
    return not is_exact or IgnoreRules(folder).text_among(named) != named


def _overruling(exception: bytes, patterns: list[bytes]) -> set[bytes]:
    """The patterns that come after its last mention."""
    later = patterns[len(patterns) - patterns[::-1].index(exception) :]
    return {line for line in later if not line.startswith(b"!")}


def _patterns(rules: bytes) -> list[bytes]:
    return [line.rstrip() for line in rules.splitlines() if line.strip() and line[:1] != b"#"]


def _lines(rules: bytes) -> set[bytes]:
    return {line.rstrip() for line in rules.splitlines() if line.strip()}


def _as_private(new: Bundle, present: Mapping[str, int]) -> Bundle:
    """Close the files that only their folders kept private, where the `present` ones are open."""
    files, folders = dict(new.files), {**new.folders, **present}
    for path, file in new.files.items():
        there, here = _reach(path, new.folders), _reach(path, folders)
        if file.mode and no_wider(here, there) != here:
            files[path] = file._replace(mode=no_wider(file.mode, there))
    return replace(new, files=files)


def _reach(path: str, folders: Mapping[str, int]) -> int:
    """A mode that is closed to whoever one of the folders above `path` keeps out."""
    above = (folders.get(str(folder), 0o777) for folder in PurePosixPath(path).parents)
    return reduce(no_wider, above, 0o777)


def _as_written(file: File, beside: dict[str, File]) -> File:
    """A link is only made to a plain file of the same bytes."""
    target = beside.get(file.link or "")
    is_sound = target and target.link is None and target.data == file.data
    return file if is_sound else file._replace(link=None)


def _put(
    plan: Rewrite, new: Bundle, path: str, have: File | None, want: File, files: dict[str, File]
) -> File:
    """Returns the file as it will be."""
    if have is None:
        _add(plan, new, path, want)
        return want
    # A link stays only if it will still end at a plain file, or two could lead to each other.
    end = files.get(have.link) if have.link else have
    if end and end.link is None and end.data == want.data:
        return want._replace(link=have.link)
    place = plan.folder / path
    if have.link is None and place.is_symlink():  # A SKILL.md that is kept elsewhere.
        place, want = real_path(place), want._replace(link=None)
    _require_writable(place)
    present = have.mode or 0o600
    mode = blend(present, want.mode or present & 0o666 | 0o100 * want.executable)
    plan.edits.append(_edit(plan, place, _state(place, have), want._replace(mode=mode)))
    return want


def _add(plan: Rewrite, new: Bundle, path: str, file: File) -> None:
    place = plan.folder / path
    for parent in reversed(place.parents):
        if os.path.islink(parent):
            raise OutcomeError(f"{parent} is a link, and nothing is written through it.")
        if not os.path.lexists(parent):
            inner = os.path.relpath(parent, plan.folder)
            plan.folders[parent] = new.folders.get(inner)
        elif not os.path.isdir(parent):
            raise OutcomeError(f"{parent} is in the way, and is not part of the text.")
    if os.path.lexists(place):
        if state_of(place) == sha256(file.data):
            return
        what = "a link that leads outside the text" if place.is_symlink() else "in the way"
        raise OutcomeError(f"{place} is {what}.")
    _require_writable(place)
    # Snapshots once had no modes, and too private is the lesser harm.
    mode = file.mode or (0o700 if file.executable else 0o600)
    plan.edits.append(_edit(plan, place, None, file._replace(mode=mode)))


def _add_links(plan: Rewrite, new: Bundle) -> None:
    """Those that lead to a folder or to outside, wherever their place is free."""
    for path, target in new.links.items():
        place = plan.folder / path
        is_free = not os.path.lexists(place) and real_path(place.parent) == place.parent
        if is_free and IgnoreRules(plan.folder).text_among([path]):
            _add(plan, new, path, File(b"", link=target))


def _remove(plan: Rewrite, path: str, file: File) -> None:
    place = plan.folder / path
    _require_writable(place)
    plan.edits.append(PathChange(place, _state(place, file)))
    plan.vacated += [parent for parent in place.parents if plan.folder in parent.parents]


def _edit(plan: Rewrite, place: Path, expected: str | None, file: File) -> PathChange:
    if file.link is None:
        return PathChange(place, expected, file.data, file.mode or 0o600)
    return PathChange(place, expected, link=os.path.relpath(plan.folder / file.link, place.parent))


def _state(place: Path, file: File) -> str | None:
    """From the bytes that were snapshotted, so that a later write is noticed."""
    return state_of(place) if place.is_symlink() else sha256(file.data)


def _require_writable(place: Path) -> None:
    """The mode is asked as well as the system, which lets root write anything."""
    nearest = next(parent for parent in place.parents if os.path.lexists(parent))
    for path in (nearest, *([place] if place.is_file() and not place.is_symlink() else [])):
        if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise OutcomeError(f"{path} is read-only.")
