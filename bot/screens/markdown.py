"""An agent's Markdown as the few tags that Telegram knows."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from bot.screens.screen import cut, escape, length

_MAX_TAGS = 60  # Telegram drops a message's entities past the hundredth.
_MAX_DEPTH = 16  # The parser drops what is nested 20 deep.
_TAGS = {"strong": "b", "heading": "b", "th": "b", "em": "i", "blockquote": "i", "s": "s"}
_CODE = {"code_inline", "fence"}
_ON_OWN_LINES = {"paragraph", "heading", "fence", "hr"}
# No markup in a draft: the stars of 12*100*3, the underscores of __init__, a path's backslashes.
_LITERAL = re.compile(r"(?<=\w)\*(?=\w)|(?<=\\)\*|[_\\]")
_STAND_INS = {"*": "\ufdd0", "_": "\ufdd1", "\\": "\ufdd2"}  # Noncharacters, while parsing.
_AS_TYPED = str.maketrans({stand_in: typed for typed, stand_in in _STAND_INS.items()})
# Lines that start with a letter, end in no space and hold no markup, as those of most emails do.
_PLAIN_LINE = r"[^\W\d_][^*`~<|\[\r\n\0]*+(?<!\s)"
_PLAIN = re.compile(rf"{_PLAIN_LINE}(?:\n\n?{_PLAIN_LINE})*+")

# HTML, entities, indents and link definitions stay as they were typed.
_PARSER = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["strikethrough", "table"])
    .disable(["code", "entity", "image", "lheading", "reference"])
)
_PARSER.normalizeLink = str  # type: ignore[method-assign,assignment]  # And so do addresses.


class _Run(NamedTuple):
    text: str
    tags: frozenset[str] = frozenset()


def render(markdown: str, limit: int) -> str:
    """At most `limit` visible characters, with a mark if there were more."""
    runs = _parse(cut(markdown, 2 * limit))
    parts, room, tags_left = [], limit - 1, _MAX_TAGS  # The mark may come after a full run.
    for tags, alike in groupby(runs, key=lambda run: run.tags):
        text = "".join(run.text for run in alike).translate(_AS_TYPED)
        tags_left -= len(tags)
        part = escape(cut(text, room))
        for tag in sorted(tags) if tags_left >= 0 else ():
            part = f"<{tag}>{part}</{tag}>"
        parts.append(part)
        room -= length(text)
        if room < 0:
            break
    return "".join(parts).strip()


def visible_length(markdown: str) -> int:
    return sum(length(run.text) for run in _parse(markdown))


def _parse(markdown: str) -> Iterable[_Run]:
    if _PLAIN.fullmatch(markdown):  # Parsing it would be a sixth of a tap's work.
        return [_Run(f"{markdown}\n\n")]
    blocks = _PARSER.parse(_LITERAL.sub(lambda typed: _STAND_INS[typed[0]], markdown))
    tokens = (token for block in blocks for token in (block, *(block.children or ())))
    if any(map(_would_lose_text, tokens)):
        return [_Run(markdown)]
    return _runs(SyntaxTreeNode(blocks), frozenset())


def _would_lose_text(token: Token) -> bool:
    """After a fence's opening only a language's name is expected, and it is not shown."""
    is_prose = token.type == "fence" and not re.fullmatch(r"[\w+#.-]*", token.info.strip())
    return is_prose or token.level > _MAX_DEPTH


def _runs(node: SyntaxTreeNode, tags: frozenset[str]) -> Iterator[_Run]:
    if node.type in _TAGS:
        tags |= {_TAGS[node.type]}
    yield from _own_text(node, tags)
    for child in node.children:
        yield from _runs(child, tags)
    if node.type == "link" and node.markup != "autolink":  # A draft's link hides no address.
        yield _Run(f" ({node.attrs['href']})")
    if node.type in _ON_OWN_LINES:
        yield _Run("\n" if node.hidden else "\n\n")  # Hidden: a line of a tight list.
    elif node.type in {"tr", "table"} or (node.type.endswith("_list") and node.level == 0):
        yield _Run("\n")


def _own_text(node: SyntaxTreeNode, tags: frozenset[str]) -> Iterator[_Run]:
    if node.type in _CODE:
        yield _Run(node.content.rstrip("\n"), frozenset({"code"}))  # Code takes no other style.
    elif node.type == "text" and node.content:
        yield _Run(node.content, tags)
    elif node.type in {"softbreak", "hardbreak"}:
        yield _Run("\n", tags)
    elif node.type in {"th", "td"} and node.previous_sibling:
        yield _Run(" · ")
    elif node.type == "hr":
        yield _Run("———")
    elif node.type == "list_item":
        bullet = f"{node.info}." if node.info else "•"
        yield _Run(f"{' ' * (node.level - 1)}{bullet} ")
