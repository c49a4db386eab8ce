"""A harness's JSON settings, changed in place: its comments, order and layout stay as they are."""

import json
import re
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from core.errors import OutcomeError
from core.files import real_path, write_atomically

Place = Sequence[str | int]  # The keys and positions that lead to a value.

_STRING_OR_COMMENT = r'(?s)"(?:[^"\\]++|\\.)*+"|(//[^\r\n]*|/\*.*?\*/)'


class _Member(NamedTuple):
    """Where one of an object's or a list's values stands in the text."""

    key: str | int
    start: int  # Of its key, if it has one.
    value: int
    end: int


class SettingsFile:
    """Nothing is written until `save`."""

    def __init__(self, path: Path, *, takes_comments: bool = False) -> None:
        self.path = path
        self._read = read_text(path)
        self._set_text(self._read if self._read.strip() else "{}\n")
        self._unchanged = self._text
        try:
            settings = json.loads(self._bare if takes_comments else self._text)
        except json.JSONDecodeError as error:
            is_comment = self._text.startswith(("//", "/*"), error.pos)
            cause = "a comment, for which the agent ignores the file" if is_comment else error.msg
            raise OutcomeError(
                f"{path}, line {error.lineno}: not valid JSON ({cause}). Fix it and try again."
            ) from error
        if not isinstance(settings, dict):
            raise OutcomeError(f"{path} does not have the shape {{…}}. Fix it and try again.")

    def get(self, *place: str | int) -> Any:
        """None if nothing is there."""
        value = json.loads(self._bare)
        for key in place:
            members = dict(enumerate(value)) if isinstance(value, list) else value
            value = members.get(key) if isinstance(members, dict) else None
        return value

    def put(self, place: Place, value: object) -> None:
        """What is missing on the way is made. A position past a list's end adds to it."""
        at = self._after_space(0)
        for depth, key in enumerate(place):
            if self._bare[at] != ("[" if isinstance(key, int) else "{"):
                raise OutcomeError(
                    f'{self.path}: "{place[depth - 1]}" does not have the shape that the agent'
                    " expects. Fix it and try again."
                )
            if (member := self._member(at, key)) is None:
                for inner in reversed(place[depth + 1 :]):
                    value = [value] if isinstance(inner, int) else {inner: value}
                self._append(at, key, value)
                return
            at = member.value
        if self.get(*place) != value:
            self._replace(at, _end_of(self._bare, at), self._dumped(value, self._margin(at)))

    def remove(self, place: Place) -> None:
        """The comments around it stay."""
        opening = self._after_space(0)
        for key in place[:-1]:
            opening = {one.key: one.value for one in self._members(opening)}[key]
        members = self._members(opening)
        if (member := self._member(opening, place[-1])) is None:
            return
        gap = len(self._text[: member.start].rstrip())
        is_after_comment = self._bare[gap - 1].isspace() and "\n" in self._text[gap : member.start]
        ends_line = re.match(r"[ \t]*,?[ \t]*\r?\n", self._text[member.end :])
        start = member.start if is_after_comment and not ends_line else gap
        if member != members[-1]:
            self._cut_comma_after(member)
        self._replace(start, member.end, "")
        if member == members[-1] and members[1:]:
            self._cut_comma_after(members[-2])
        elif not members[1:] and self._text[opening + 1 :].lstrip().startswith(("}", "]")):
            self._replace(opening + 1, self._after_space(opening + 1), "")

    def remove_if_empty(self, place: Place) -> None:
        """One that holds a comment is not empty. Nor is one that hides another of its name."""
        before = self._text
        if self.get(*place) in ({}, []):
            self.remove(place)
            is_hiding = isinstance(place[-1], str) and self.get(*place) is not None
            if is_hiding or _comments(self._text) != _comments(before):
                self._set_text(before)

    def save(self) -> bool:
        """Whether there was anything to save."""
        if self._text != self._unchanged:
            write_text(self.path, self._text)
        return self._text != self._unchanged

    def _append(self, opening: int, key: str | int, value: object) -> None:
        """After the last member and any comment on it, at that member's margin."""
        members, closing = self._members(opening), _end_of(self._bare, opening) - 1
        end = len(self._text[:closing].rstrip())
        outer = self._margin(opening)
        is_on_own_line = members and "\n" in self._text[opening : members[-1].start]
        margin = self._margin(members[-1].start) if is_on_own_line else outer + self._indent
        name = f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(key, str) else ""
        added = f"{self._newline}{margin}{name}{self._dumped(value, margin)}"
        if members:
            self._replace(end, end, added)
            self._replace(members[-1].end, members[-1].end, ",")
        else:
            self._replace(end, closing, f"{added}{self._newline}{outer}")

    def _member(self, opening: int, key: str | int) -> _Member | None:
        """Of two with one name, the last counts."""
        return {member.key: member for member in self._members(opening)}.get(key)

    def _members(self, opening: int) -> list[_Member]:
        members: list[_Member] = []
        at = self._after_space(opening + 1)
        while self._bare[at] not in "}]":
            key, value = len(members), at
            if self._bare[opening] == "{":
                key, after_key = json.JSONDecoder().raw_decode(self._bare, at)
                value = self._after_space(self._after_space(after_key) + 1)
            members.append(_Member(key, at, value, _end_of(self._bare, value)))
            at = self._after_space(members[-1].end)
            at = self._after_space(at + 1) if self._bare[at] == "," else at
        return members

    def _cut_comma_after(self, member: _Member) -> None:
        comma = self._after_space(member.end)
        self._replace(comma, comma + 1, "")

    def _after_space(self, at: int) -> int:
        found = re.compile(r"\S").search(self._bare, at)
        return found.start() if found else at

    def _margin(self, at: int) -> str:
        line = self._text[self._text.rfind("\n", 0, at) + 1 : at]
        return line.removesuffix(line.lstrip(" \t"))

    def _dumped(self, value: object, margin: str) -> str:
        text = json.dumps(value, indent=self._indent, ensure_ascii=False)
        return text.replace("\n", self._newline + margin)

    @property
    def _indent(self) -> str:
        found = re.search(r'(?m)^[ \t]+(?=")', self._read)
        return found[0] if found else "  "

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self._read else "\n"

    def _replace(self, start: int, end: int, new: str) -> None:
        self._set_text(self._text[:start] + new + self._text[end:])

    def _set_text(self, text: str) -> None:
        self._text, self._bare = text, without_comments(text)


def without_comments(text: str) -> str:
    """Each becomes spaces, so that all else keeps its place."""
    return re.sub(
        _STRING_OR_COMMENT, lambda part: re.sub(r".", " ", part[1]) if part[1] else part[0], text
    )


def read_text(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise OutcomeError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise OutcomeError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from error


def write_text(path: Path, text: str) -> None:
    target = real_path(path)  # A link into a dotfiles repository must stay a link.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
        # A byte of a path that is not UTF-8 becomes its JSON escape.
        write_atomically(target, text.encode("utf-8", "backslashreplace"), mode)
    except OSError as error:
        raise OutcomeError(f"Cannot write {path}: {error.strerror}.") from error


def _comments(text: str) -> list[str]:
    return list(filter(None, re.findall(_STRING_OR_COMMENT, text)))


def _end_of(text: str, value: int) -> int:
    return json.JSONDecoder().raw_decode(text, value)[1]
