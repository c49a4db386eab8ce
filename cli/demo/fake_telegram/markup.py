"""Telegram's dialect of HTML, which is stricter than a browser's and has fewer entities."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from cli.demo.fake_telegram.model import BadRequestError

_TAGS = frozenset(
    {"a", "b", "blockquote", "code", "del", "em", "i", "ins", "pre", "s", "span", "strike"}
    | {"strong", "tg-emoji", "tg-spoiler", "tg-time", "u"}
)
_NAMED_REFERENCES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot)(?![a-zA-Z])|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));?")
_TAG = re.compile(r"""<(/?)([^\s>]*)((?:"[^"]*"|'[^']*'|[^>])*+)(>?)""")
_ATTRIBUTE = re.compile(r"""([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")


@dataclass
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)


def parse(html: str) -> list[Element | str]:
    """The markup as a tree, or the refusal that Telegram gives it."""
    root = Element("")
    unclosed = [root]
    position = 0
    for tag in _TAG.finditer(html):
        _add_text(unclosed[-1], html[position : tag.start()])
        position = tag.end()
        if tag[1]:
            _close(unclosed, tag)
        else:
            element = _open(tag)
            unclosed[-1].children.append(element)
            unclosed.append(element)
    if unclosed[-1] is not root:
        raise _refusal(f'Can\'t find end tag corresponding to start tag "{unclosed[-1].tag}"')
    _add_text(root, html[position:])
    return root.children


def visible_text(nodes: Iterable[Element | str]) -> str:
    return "".join(n if isinstance(n, str) else visible_text(n.children) for n in nodes)


def _open(tag: re.Match[str]) -> Element:
    name = tag[2].lower()
    if name not in _TAGS and tag.end(2) < len(tag.string):
        raise _refusal(f'Unsupported start tag "{name}" {_place(tag)}')
    if not tag[4]:
        raise _refusal(f"Unclosed start tag {_place(tag)}")
    attributes = {
        key.lower(): _decode("".join(value)) for key, *value in _ATTRIBUTE.findall(tag[3])
    }
    if name == "span" and attributes.get("class") != "tg-spoiler":
        raise _refusal(f'Tag "span" must have class "tg-spoiler" {_place(tag)}')
    return Element(name, attributes)


def _close(unclosed: list[Element], tag: re.Match[str]) -> None:
    if len(unclosed) == 1:
        raise _refusal(f"Unexpected end tag {_place(tag)}")
    if not tag[4]:
        raise _refusal(f"Unclosed end tag {_place(tag)}")
    expected, found = unclosed.pop().tag, tag[2].lower()
    if found and found != expected:
        raise _refusal(
            f'Unmatched end tag {_place(tag)}, expected "</{expected}>", found "</{found}>"'
        )


def _add_text(parent: Element, source: str) -> None:
    if source:
        parent.children.append(_decode(source))


def _decode(source: str) -> str:
    return _REFERENCE.sub(_character, source)


def _character(reference: re.Match[str]) -> str:
    name, decimal, hexadecimal = reference.groups()
    if name:
        return _NAMED_REFERENCES[name]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    if 0xD800 <= code <= 0xDFFF:
        raise BadRequestError("text must be encoded in UTF-8")
    return chr(code) if 0 < code <= sys.maxunicode else reference[0]


def _place(tag: re.Match[str]) -> str:
    return f"at byte offset {len(tag.string[: tag.start()].encode())}"


def _refusal(reason: str) -> BadRequestError:
    return BadRequestError(f"can't parse entities: {reason}")
