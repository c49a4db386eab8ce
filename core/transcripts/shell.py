"""What a shell command did to files and skills, as far as its text shows. Nothing is run."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from core.transcripts.steps import (
    Appended,
    Change,
    LoadedSkill,
    Opened,
    Studied,
    ToolCall,
    Touched,
    WrittenFile,
)

_SKILL_FILE = "SKILL.md"
_TOKEN = r"""(?xs)
    (?P<comment>\#[^\n]*)
  | (?P<operator>\d*<<<|\d*<<-?|[\d&]?>>|\d*[<>]&|[\d&]?>\|?|<|&&|\|\||[\n;|&()])
  | (?P<word>(?:[^\s'"\\<>;|&()]++|\\[^\n]|(?<=\$)'(?:[^'\\]++|\\.)*+'|'[^']*+'
        |"(?:[^"\\]++|\\.)*+")++)
"""
_QUOTING = r"""(?s)\$'((?:[^'\\]|\\.)*)'|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)"""
_QUOTED_HEREDOC = r""""\$\(cat <<-? ?['"]?(\w+)['"]?\n"""  # How agents pass a long argument.
# Five words in a row, or a sentence of a script that has no spaces.
_PROSE = r" (?:[^\W\d_]++[,.?!]? ){4}|[\u3040-\u9fff\u0e00-\u0e7f]{12}"
_INTERPRETER = r"python[\d.]*|node|deno|bun|ruby|perl|php|(?:ba|z)?sh"
_SUBCOMMAND = r"[\w+./~$][\w+./:{}-]*"  # Or the path of a script.
_EXPANSION = r"\$\{[^{}]*\}|\$\w+"
_LEAD_INS = frozenset({"do", "then", "else", "{", "sudo", "command"})
_PRINTERS = frozenset({"cat", "sed", "head", "tail", "nl", "bat", "less", "more", "awk"})
_ECHOES = frozenset({"echo", "printf"})
_NO_SENDERS = frozenset({
    *_PRINTERS, *_ECHOES, "tee", "git", "gh", "glab", "jj", "hg", "svn", "grep", "rg", "ag", "jq",
    "find", "test", "[", "[[", "patch", "apply_patch", "pytest", "psql", "sqlite3", "mysql",
    "outcome", "claude", "codex", "gemini", "pbcopy", "xclip", "wl-copy", "wc",
})  # fmt: skip


class _Command(NamedTuple):
    words: list[str]
    outputs: list[tuple[str, bool]]  # Where it prints to, and whether it appends.
    heredocs: list[str | None]  # None for one whose text the shell fills in.
    folder: str


def deeds_of(script: str, folder: str, *, succeeded: bool) -> Iterator[Change | ToolCall]:
    """The files that it wrote from its own text, and the programs to which it handed prose."""
    writes = ("<<" in script or "echo" in script or "printf" in script) and (
        ">" in script or "tee" in script
    )
    if writes or (succeeded and re.search(_PROSE, script)):
        for command in _commands(script, folder):
            yield from _changes(command, succeeded)
            if succeeded and (call := _as_call(command)):
                yield call


def _changes(command: _Command, succeeded: bool) -> Iterator[Change]:
    """From a heredoc, or by `echo` or `printf`."""
    program = command.words[0]
    if program in _ECHOES or (command.heredocs and program in ("cat", "tee")):
        text = command.heredocs[-1] if command.heredocs and succeeded else None
        for name, appends in command.outputs:
            path = _path(command.folder, name)
            if path.startswith("/dev/") or (appends and not command.heredocs):
                continue
            if text is None or "*" in path:
                yield Touched(path)
            else:
                yield Appended(path, text) if appends else WrittenFile(path, text)


def _as_call(command: _Command) -> ToolCall | None:
    """`mail send --to X Y` as a tool named "mail send", with `to`, `args` and `stdin`."""
    program, *rest = command.words
    program = os.path.basename(program)
    runs_code = re.fullmatch(_INTERPRETER, program) and (not rest or rest[0].startswith("-"))
    if program in _NO_SENDERS or runs_code:
        return None
    name = [program, *takewhile(lambda word: re.fullmatch(_SUBCOMMAND, word), rest)]
    arguments: dict[str, object] = {}
    others, option = [], ""
    for word in rest[len(name) - 1 :]:
        if named := re.fullmatch(r"(?s)--?([A-Za-z][\w-]*)(=.*)?", word):
            option = "" if named[2] else named[1]
            arguments[named[1]] = named[2][1:] if named[2] else True
        elif option:
            arguments[option], option = word, ""
        else:
            others.append(word)
    arguments |= {"args": others} if others else {}
    arguments |= {"stdin": command.heredocs[-1]} if any(command.heredocs[-1:]) else {}
    texts = (text for text in (*others, *arguments.values()) if isinstance(text, str))
    has_prose = any(re.search(_PROSE, text) for text in texts)
    return ToolCall(" ".join(map(_own_name, name)), arguments) if has_prose else None


def _own_name(path: str) -> str:
    """A script's and its skill's. The folders above, such as `~/github`, say nothing of its job."""
    return "/".join([part for part in path.split("/") if part not in ("scripts", "bin")][-2:])


def skills_read_by(script: str, folder: str, output: str) -> Iterator[Opened | Studied]:
    """For a harness whose model loads a skill by printing its file."""
    if "outcome" in script and re.search(r"\boutcome\S? (?:brief|diff|explain)\b", script):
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
    for tokens, heredocs, ending in _statements(_with_arguments_filled_in(script)):
        command = _command(tokens, heredocs or piped, folder)
        piped = _printed(command) if ending == "|" else []
        if command.words[:1] == ["cd"]:
            folder = _path(folder, command.words[-1] if command.words[1:] else "~")
        elif command.words:
            commands.append(command)
    return commands


def _with_arguments_filled_in(script: str) -> str:
    parts: list[str] = []
    position = 0
    while opening := re.compile(_QUOTED_HEREDOC).search(script, position):
        closing = re.compile(rf'\n\t*{opening[1]}\n\s*\)"').search(script, opening.end())
        if not closing:
            break
        text = script[opening.end() : closing.start()].replace("'", "'\\''")
        parts += (script[position : opening.start()], f"'{text}'")
        position = closing.end()
    return "".join(parts) + script[position:]


def _printed(command: _Command) -> list[str | None]:
    match command.words:
        case ["cat"]:
            return command.heredocs
        case ["echo", text] if not re.search(r"\$[A-Za-z_({]", text):
            return [f"{text}\n"]
        case ["echo", "-e", text] | ["printf", text] if not re.search(r"\$[A-Za-z_({]", text):
            return [_unescaped(text)]
    return []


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
        elif operator == "<<<":
            heredocs = [f"{word}\n"]
        elif not operator and (words or not (word in _LEAD_INS or re.match(r"\w+=", word))):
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
    return re.sub(_QUOTING, _unquoted_part, word)


def _unquoted_part(part: re.Match[str]) -> str:
    with_escapes, in_single, in_double, escaped = part.groups("")
    in_double = re.sub(r'\\([$`"\\])', r"\1", in_double)
    return _unescaped(with_escapes) + in_single + in_double + escaped


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), text)
