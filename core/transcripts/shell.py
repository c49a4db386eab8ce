"""What a shell command did to files and skills, as far as its text shows. Nothing is run."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from core.transcripts.steps import (
    Appended,
    Change,
    LoadedSkill,
    Opened,
    Studied,
    Touched,
    WrittenFile,
)

_SKILL_FILE = "SKILL.md"
_TOKEN = r"""(?xs)
    (?P<comment>\#[^\n]*)
  | (?P<operator>\d*<<<|\d*<<-?|[\d&]?>>|\d*[<>]&|[\d&]?>\|?|<|&&|\|\||[\n;|&()])
  | (?P<word>(?:[^\s'"\\<>;|&()]++|\\[^\n]|'[^']*+'|"(?:[^"\\]++|\\.)*+")++)
"""
_QUOTING = r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)"""
_EXPANSION = r"\$\{[^}]*\}|\$\w+"
_LEAD_INS = frozenset({"do", "then", "else", "{", "sudo", "command"})
_PRINTERS = frozenset({"cat", "sed", "head", "tail", "nl", "bat", "less", "more", "awk"})


class _Command(NamedTuple):
    words: list[str]
    outputs: list[tuple[str, bool]]  # Where it prints to, and whether it appends.
    heredocs: list[str | None]  # None for one whose text the shell fills in.
    folder: str


def changes_by(script: str, folder: str, *, succeeded: bool) -> Iterator[Change]:
    """The files that were written from a heredoc, or by `echo` or `printf`."""
    if ">" not in script and "<<" not in script:
        return
    for command in _commands(script, folder):
        program = command.words[0]
        if program not in ("echo", "printf") and not (
            command.heredocs and program in ("cat", "tee")
        ):
            continue
        text = command.heredocs[-1] if command.heredocs and succeeded else None
        for name, appends in command.outputs:
            path = _path(command.folder, name)
            if path.startswith("/dev/") or (appends and not command.heredocs):
                continue
            if text is None or "*" in path:
                yield Touched(path)
            else:
                yield Appended(path, text) if appends else WrittenFile(path, text)


def skills_read_by(script: str, folder: str, output: str) -> Iterator[Opened | Studied]:
    """For a harness whose model loads a skill by printing its file."""
    if re.search(r"\boutcome\S? (?:brief|diff|explain)\b", script):
        yield Studied()
    commands = _commands(script, folder) if _SKILL_FILE in script else []
    for command in commands:
        program, *arguments = command.words
        in_place = any(re.match(r"-\w*i|--in-place", word) for word in arguments)
        if (in_place and program in ("sed", "perl")) or _skill_files(*dict(command.outputs)):
            yield Studied()
        elif program in _PRINTERS and not command.outputs:
            is_whole = len(commands) == 1 and _prints_all(command.words, output)
            for name in _skill_files(*arguments):
                skill = os.path.dirname(_path(command.folder, name))
                text = output.strip() if is_whole else None
                if "*" not in skill:
                    yield Opened(LoadedSkill(os.path.basename(skill), skill, text))


def _skill_files(*words: str) -> list[str]:
    return [word for word in words if os.path.basename(word) == _SKILL_FILE]


def _prints_all(words: list[str], output: str) -> bool:
    """Whether the output is one file, from its first line to its last."""
    if not output.strip() or re.search(
        r"truncated output|\d+ \w+ truncated|omitted \d+ of", output
    ):
        return False
    whole = re.fullmatch(
        r"cat|sed -n 1,(?:\$|(\d{1,9}))p|head -n? ?(\d{1,9})", " ".join(words[:-1])
    )
    limit = whole and (whole[1] or whole[2])
    return bool(whole) and (not limit or len(output.splitlines()) < int(limit))


def _path(folder: str, name: str) -> str:
    name = re.sub(r"^(?:~|\$HOME|\$\{HOME\})(?=/|$)", lambda _: os.path.expanduser("~"), name)
    return os.path.normpath(os.path.join(folder, re.sub(_EXPANSION, "*", name)))


def _commands(script: str, folder: str) -> list[_Command]:
    """The simple commands, each with the folder that any `cd` before it led to."""
    commands: list[_Command] = []
    piped: list[str | None] = []
    for tokens, heredocs, ending in _statements(script):
        command = _command(tokens, heredocs or piped, folder)
        piped = command.heredocs if ending == "|" and command.words == ["cat"] else []
        if command.words[:1] == ["cd"]:
            folder = _path(folder, command.words[-1] if command.words[1:] else "~")
        elif command.words:
            commands.append(command)
    return commands


def _command(tokens: list[re.Match[str]], heredocs: list[str | None], folder: str) -> _Command:
    words: list[str] = []
    outputs: list[tuple[str, bool]] = []
    operator = ""
    for token in tokens:
        if token["word"] is None:
            operator = token[0]
            continue
        word = _unquoted(token[0])
        if re.fullmatch(r"[1&]?>[>|]?", operator):
            outputs.append((word, operator.endswith(">>")))
        elif not operator and (words or word not in _LEAD_INS):
            words.append(word)
        operator = ""
    if words[:1] == ["tee"]:
        appends = not {"-a", "--append"}.isdisjoint(words)
        outputs += [(word, appends) for word in words[1:] if not word.startswith("-")]
    return _Command(words, outputs, heredocs, folder)


def _statements(script: str) -> list[tuple[list[re.Match[str]], list[str | None], str]]:
    """The tokens of each simple command, its heredocs, and the operator that ends it."""
    statements = []
    tokens: list[re.Match[str]] = []
    heredocs: list[str | None] = []
    awaited: list[tuple[list[str | None], str, str]] = []  # Their texts begin on the next line.
    pattern, script, position = re.compile(_TOKEN), f"{script}\n", 0
    while token := pattern.search(script, position):
        position = token.end()
        if token["word"] and tokens and re.fullmatch(r"\d*<<-?", tokens[-1][0]):
            awaited.append((heredocs, tokens[-1][0], token[0]))
        if token["operator"] in ("\n", ";", "|", "&", "(", ")", "&&", "||"):
            if script.endswith("\\\n", 0, position):
                continue
            statements.append((tokens, heredocs, token[0]))
            tokens, heredocs = [], []
        elif not token["comment"]:
            tokens.append(token)
        while awaited and token[0] == "\n":
            owner, operator, delimiter = awaited.pop(0)
            text, position = _heredoc(script, position, operator, delimiter)
            owner.append(text)
    return statements


def _heredoc(script: str, start: int, operator: str, delimiter: str) -> tuple[str | None, int]:
    """Its text, and where the script goes on."""
    indent, word = "\t*" if operator.endswith("-") else "", _unquoted(delimiter)
    end = re.compile(f"(?m)^{indent}{re.escape(word)}$").search(script, start)
    text = script[start : end.start() if end else None]
    after = end.end() + 1 if end else len(script)
    if word == delimiter and re.search(r"[$`\\]", text):
        return None, after
    return re.sub(f"(?m)^{indent}", "", text), after


def _unquoted(word: str) -> str:
    return re.sub(_QUOTING, lambda part: part[1] or part[2] or part[3] or "", word)
