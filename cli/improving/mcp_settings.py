"""Registering `outcome mcp` with an agent, so that it starts on this ledger from any shell."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any, Protocol

from core.errors import OutcomeError
from core.harnesses.hooks import users_hooks
from core.harnesses.model import Harness
from core.harnesses.settings_file import Place, SettingsFile, read_text, write_text
from core.home import Home
from core.settings import is_only_in_environment
from core.transcripts.jsonl import Row
from core.transcripts.steps import object_in

NAME = "outcome"


class _Settings(Protocol):
    path: Path

    def get(self, *place: str) -> Any: ...
    def put(self, place: Place, value: object) -> None: ...
    def remove(self, place: Place) -> None: ...
    def remove_if_empty(self, place: Place) -> None: ...
    def save(self) -> bool: ...


class _TomlFile:
    def __init__(self, path: Path) -> None:
        import tomlkit

        self.path, self._read = path, read_text(path)
        try:
            self._document = tomlkit.parse(self._read)
        except tomlkit.exceptions.TOMLKitError as error:
            raise OutcomeError(f"{path}: not valid TOML ({error}). Fix it and try again.") from None

    def get(self, *place: str) -> Any:
        value: Any = self._document.unwrap()
        for key in place:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def put(self, place: Place, value: object) -> None:
        table: Any = self._document
        for depth, key in enumerate(place[:-1], 1):
            if key not in table:
                for inner in reversed(place[depth:]):
                    value = {inner: value}
                table[key] = value
                return
            if not isinstance(table := table[key], dict):
                raise OutcomeError(f'{self.path}: "{key}" is not a table. Fix it and try again.')
        if table.get(place[-1]) != value:
            table[place[-1]] = value

    def remove(self, place: Place) -> None:
        table: Any = self._document
        for key in place[:-1]:
            table = table[key]
        del table[place[-1]]

    def remove_if_empty(self, place: Place) -> None:
        if self.get(*map(str, place)) == {}:
            self.remove(place)

    def save(self) -> bool:
        if (text := self._document.as_string()) != self._read:
            write_text(self.path, text)
        return text != self._read


def install(harness: Harness, home: Home) -> Path:
    """What the user has added to an earlier registration stays."""
    settings, place = _settings_of(harness, home), (harness.setup.servers.table, NAME)
    before = registration(harness, home) or {}
    arguments = before.get("args")
    others = {k: v for k, v in object_in(before, "env").items() if k != "OUTCOME_ENV_FILE"}
    wanted = {
        "command": _program(),
        "args": arguments if isinstance(arguments, list) and arguments[:1] == ["mcp"] else ["mcp"],
        **{key: before.get(key, value) for key, value in harness.setup.servers.options.items()},
        "env": others | _places(home),
    }
    for key, value in wanted.items():
        settings.put((*place, key), value)
    for key, value in harness.setup.servers.settings.items():
        if settings.get(key) is None:
            settings.put((key,), value)
    settings.save()
    return settings.path


def uninstall(harness: Harness, home: Home) -> Path | None:
    """The file that the server was taken out of, or None if it was not there."""
    settings, table = _settings_of(harness, home), harness.setup.servers.table
    if settings.get(table, NAME) is not None:
        settings.remove((table, NAME))
        settings.remove_if_empty((table,))
    for key, value in harness.setup.servers.settings.items():
        if settings.get(key) == value:
            settings.remove((key,))
    return settings.path if settings.save() else None


def registration(harness: Harness, home: Home) -> Row | None:
    found = _settings_of(harness, home).get(harness.setup.servers.table, NAME)
    return found if isinstance(found, dict) else None


def is_sure_of(home: Home, server: Row) -> bool:
    """Whether a registration leads to this home, whatever the agent's shell hands on."""
    given = object_in(server, "env")
    return all(given.get(name) == path for name, path in _places(home).items())


def servers_home() -> Home:
    """An agent may start the server without the shell's variables. Its hook was told them."""
    home = Home.locate()
    if not os.environ.get("OUTCOME_HOME"):
        for _, hook in users_hooks(home.user):
            if hook.home.is_absolute():
                return Home(hook.home, env_file=home.chosen_env_file or hook.env_file)
    return home


def note_shells_ledger(home: Home) -> None:
    """So that a server that is not handed the address knows that the default is not the ledger."""
    if is_only_in_environment(home, "database_url"):
        home.ledger_in_shell.touch()
    else:
        home.ledger_in_shell.unlink(missing_ok=True)


def _settings_of(harness: Harness, home: Home) -> _Settings:
    file = harness.setup.servers.file(home.user)
    if file.suffix == ".toml":
        return _TomlFile(file)
    return SettingsFile(file, takes_comments=harness.setup.takes_comments)


def _program() -> str:
    beside_python = shutil.which("outcome", path=sysconfig.get_path("scripts"))
    return beside_python or os.path.abspath(sys.argv[0])


def _places(home: Home) -> dict[str, str]:
    paths = {"OUTCOME_HOME": home.path, "OUTCOME_ENV_FILE": home.chosen_env_file}
    return {name: str(path) for name, path in paths.items() if path}
