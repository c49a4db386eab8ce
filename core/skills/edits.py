"""Telling an edit of a skill from changes that are none: white space, added files and data."""

from collections.abc import Iterable

from core.snapshots.data import Files, without_new_data


def minor_edit_of(new: Files, before: Files, earlier: Iterable[tuple[str, Files]]) -> str | None:
    """The earlier text that `new` repeats, but for white space, added files and data.

    `before` is the text that was edited. A file that `new` has on top must be new or untouched,
    as those are that a rollback leaves: otherwise rewriting an added file would pass for adding it.
    Of several texts the fullest wins, and then the first.
    """
    now, edited = _squeezed(without_new_data(new, before)), _squeezed(before)
    rewritten = {path for path in now.keys() & edited.keys() if now[path] != edited[path]}
    sizes = {
        fingerprint: len(files)
        for fingerprint, files in earlier
        if rewritten <= files.keys() <= now.keys()
        if _squeezed(files).items() <= _squeezed(without_new_data(new, files)).items()
    }
    return max(sizes, key=sizes.__getitem__, default=None)


def _squeezed(files: Files) -> dict[str, str | bytes]:
    return {path: _without_white_space(data) for path, data in files.items()}


def _without_white_space(data: bytes) -> str | bytes:
    try:
        return data if b"\0" in data else "".join(data.decode("utf-8-sig").split())
    except UnicodeDecodeError:
        return data
