"""Whether the text that a model was given is a certain `SKILL.md`."""

import re

_FRONTMATTER = re.compile(r"\A\ufeff?\s*---[ \t]*\r?\n.*?^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
# What a harness fills in: arguments, variables and the output of commands. $500 is a price.
_BLANK = re.compile(
    r"\$ARGUMENTS(?:\[\d+\])?|\$\d(?![.,]?\d)|\$\{[^{}]*\}|\$[a-z_]\w*|\{\{args\}\}"
    r"|!`[^`]*`|```!.*?```|[!@]\{[^{}]*\}"
)
_APPENDED_ARGUMENTS = " ARGUMENTS: "


def is_given(skill_file: str, given: str) -> bool:
    """White space and frontmatter are left out of account, and a blank may hold anything."""
    known, shown = _body(skill_file), _body(given)
    if shown == known or shown.startswith(known + _APPENDED_ARGUMENTS):
        return True
    pieces = [piece.strip() for piece in _BLANK.split(known)]
    without_arguments = shown.partition(_APPENDED_ARGUMENTS)[0]
    return len(pieces) > 1 and (_fills(pieces, shown) or _fills(pieces, without_arguments))


def _body(text: str) -> str:
    return " ".join(_FRONTMATTER.sub("", text).lstrip("\ufeff").split())


def _fills(pieces: list[str], text: str) -> bool:
    """Whether `text` is the pieces in order, with anything between them."""
    first, *middle, last = pieces
    position = len(first)
    for piece in middle:
        if (found := text.find(piece, position)) < 0:
            return False
        position = found + len(piece)
    return text.startswith(first) and text[position:].endswith(last)
