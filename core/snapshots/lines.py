"""Finding the lines that two files share, also when they are long and much alike."""

import difflib
from collections.abc import Sequence

_MOST_EDITS = 1_500  # Among the lines that both files have. The search takes its square.

_Path = tuple[int, int, int, "_Path | None"]  # A run's two starts and length, and the run before.


class LineMatcher(difflib.SequenceMatcher[str]):
    """Myers' shortest edit, as git finds it. Difflib's own search can take minutes on a table."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__(None, old, new, autojunk=False)
        shared = set(old) & set(new)
        ours, theirs = ([n for n, one in enumerate(side) if one in shared] for side in (old, new))
        pairs = _in_common([old[n] for n in ours], [new[n] for n in theirs])
        self.has_given_up = pairs is None  # So every line counts as changed.
        self._blocks: list[difflib.Match] = []
        for x, y in pairs or ():
            self._add(ours[x], theirs[y])
        self._blocks.append(difflib.Match(len(old), len(new), 0))

    def get_matching_blocks(self) -> list[difflib.Match]:
        return self._blocks

    def _add(self, a: int, b: int) -> None:
        last = self._blocks[-1] if self._blocks else None
        if last and (last.a + last.size, last.b + last.size) == (a, b):
            self._blocks[-1] = difflib.Match(last.a, last.b, last.size + 1)
        else:
            self._blocks.append(difflib.Match(a, b, 1))


def _in_common(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]] | None:
    """The places of a longest common subsequence, or None if that takes too many edits."""
    furthest: dict[int, tuple[int, _Path | None]] = {1: (0, None)}  # By diagonal: x - y.
    for edits in range(_MOST_EDITS + 1):
        for diagonal in range(-edits, edits + 1, 2):
            above, below = (furthest.get(diagonal + side, (-1, None)) for side in (1, -1))
            start, path = above if above[0] > below[0] else (below[0] + 1, below[1])
            x = start
            while x < len(old) and x - diagonal < len(new) and old[x] == new[x - diagonal]:
                x += 1
            if x > start:
                path = start, start - diagonal, x - start, path
            if x >= len(old) and x - diagonal >= len(new):
                return _places(path)
            furthest[diagonal] = x, path
    return None


def _places(path: _Path | None) -> list[tuple[int, int]]:
    runs = []
    while path:
        x, y, length, path = path
        runs.append((x, y, length))
    return [(x + n, y + n) for x, y, length in reversed(runs) for n in range(length)]
