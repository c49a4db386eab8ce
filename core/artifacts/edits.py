"""Telling which edits cannot have changed what a skill does.

Nothing else is guessed: "formal" to "informal" is two letters.
"""

from collections.abc import Iterable, Mapping

_Files = Mapping[str, bytes]  # By path.


def minor_edit_of(new: _Files, before: _Files, earlier: Iterable[tuple[str, _Files]]) -> str | None:
    """The earlier text that `new` repeats, but for white space and added files.

    `before` is the text that was edited. A file that `new` has on top must be new or untouched,
    as those are that a rollback leaves: otherwise rewriting an added file would pass for adding it.
    Of several texts the fullest wins, and then the first.
    """
    now, edited = _squeezed(new), _squeezed(before)
    rewritten = {path for path in now.keys() & edited.keys() if now[path] != edited[path]}
    sizes = {
        fingerprint: len(files)
        for fingerprint, files in earlier
        if rewritten <= files.keys() <= now.keys() and _squeezed(files).items() <= now.items()
    }
    return max(sizes, key=sizes.__getitem__, default=None)


def _squeezed(files: _Files) -> dict[str, str | bytes]:
    return {path: _without_white_space(data) for path, data in files.items()}


def _without_white_space(data: bytes) -> str | bytes:
    try:
        return data if b"\0" in data else "".join(data.decode("utf-8-sig").split())
    except UnicodeDecodeError:
        return data
