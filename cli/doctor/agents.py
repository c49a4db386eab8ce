"""Checks of what we have put into the agents' settings, and of whether it works."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cli.doctor.findings import Finding, Seen, failed, ok, warning
from cli.doctor.machine import age_of
from cli.improving import mcp_settings
from core.errors import OutcomeError
from core.harnesses import all_harnesses, hooks
from core.harnesses.model import Harness, Registration
from core.home import Home
from core.projects.identity import find_project
from core.settings import is_only_in_environment
from core.transcripts.steps import text_in

QUIET_AFTER = timedelta(days=14)
ERRORS_WITHIN = timedelta(days=1)


def check_hook(home: Home, roots: list[Path], folder: Path, *, optional: bool) -> Iterator[Finding]:
    project, here = find_project(folder, home.user).root, folder.resolve()
    installs: list[Finding] = []
    for harness in all_harnesses():
        found = {root: _check_installs(home, harness, root) for root in (*roots, here)}
        installs += (finding for findings in found.values() for finding in findings)
        if found.get(project) and not (found[here] or found[home.user] or harness.setup.finds_root):
            facts = {"agent": harness.title, "file": project / harness.setup.settings_file}
            installs.append(warning(Seen.HOOK_NOT_HERE, harness=harness.key, **facts))
    if not installs:
        yield (warning if optional else failed)(Seen.HOOK_MISSING)
        return
    yield from installs
    if is_only_in_environment(home, "database_url"):
        yield warning(Seen.HOOK_UNSAVED_DATABASE, file=home.env_file)
    yield _check_last_fired(home)
    if errors := _recent_errors(home):
        yield warning(Seen.HOOK_ERRORS, count=len(errors), last=errors[-1], file=home.errors)


def check_servers(home: Home) -> Iterator[Finding]:
    """An agent needs none."""
    for harness in all_harnesses():
        try:
            server = mcp_settings.registration(harness, home)
        except OutcomeError as error:
            yield warning(Seen.MCP_UNREADABLE, cause=str(error))
            continue
        if server is None:
            continue
        facts = {"harness": harness.key, "file": harness.setup.servers.file(home.user)}
        if not shutil.which(program := text_in(server, "command")):
            yield failed(Seen.MCP_BROKEN, gone=program, **facts)
        elif not mcp_settings.is_sure_of(home, server):
            yield warning(Seen.MCP_UNSURE, **facts)
        else:
            yield ok(Seen.MCP_INSTALLED, agent=harness.title, **facts)


def _check_installs(home: Home, harness: Harness, root: Path) -> list[Finding]:
    try:
        found = hooks.registrations(harness, root)
        return [_check_install(home, harness, root, ours) for ours in found]
    except OutcomeError as error:
        return [warning(Seen.HOOK_UNREADABLE, cause=str(error))]


def _check_install(home: Home, harness: Harness, root: Path, ours: Registration) -> Finding:
    project = None if root == home.user else root
    place: dict[str, object] = {
        "harness": harness.key,
        "agent": harness.title,
        "file": ours.file,
        "project": project,
    }
    if (call := hooks.parse_command(ours.hook["command"])) and (
        fault := _check_paths(home, call, place)
    ):
        return fault
    settings, config = hooks.settings_of(harness, root), harness.config_folder(home.user)
    if setting := harness.setup.off_switch(settings.get(), config):
        return failed(Seen.HOOK_DISABLED, setting=setting, file=settings.path)
    if harness.setup.is_in_container(settings.get()):
        return warning(Seen.HOOK_IN_CONTAINER, **place)
    if not harness.setup.trusts(config, ours):
        return warning(Seen.HOOK_UNTRUSTED, **place)
    if ours.plugin:
        return ok(Seen.HOOK_IN_PLUGIN, plugin=ours.plugin, **place)
    return ok(Seen.HOOK_INSTALLED, **place)


def _check_paths(
    home: Home, call: hooks.InstalledPaths, place: dict[str, object]
) -> Finding | None:
    its_settings = Home(call.home, env_file=call.env_file).env_file
    # A plugin's command may name its own folder by a variable that the harness fills in.
    paths = (path for path in (call.python, call.script) if path.is_absolute())
    if gone := next((path for path in paths if not path.exists()), None):
        return failed(Seen.HOOK_BROKEN, gone=gone, **place)
    if call.home.is_absolute() and call.home.resolve() != home.path.resolve():
        return failed(Seen.HOOK_OTHER_HOME, its_home=call.home, **place)
    if its_settings.is_absolute() and its_settings.resolve() != home.env_file.resolve():
        return failed(Seen.HOOK_OTHER_SETTINGS, its_settings=its_settings, **place)
    return None


def _check_last_fired(home: Home) -> Finding:
    if not home.last_fired.exists():
        return warning(Seen.HOOK_NEVER_FIRED)
    age = age_of(home.last_fired)
    return warning(Seen.HOOK_QUIET, age=age) if age > QUIET_AFTER else ok(Seen.HOOK_FIRED, age=age)


def _recent_errors(home: Home) -> list[str]:
    lines = home.errors.read_bytes().splitlines() if home.errors.exists() else []
    since, errors = datetime.now(UTC) - ERRORS_WITHIN, []
    for line in lines:
        with suppress(ValueError, KeyError, TypeError):  # A full disk leaves half a line.
            row = json.loads(line)
            if datetime.fromisoformat(row["ts"]) >= since:
                errors.append(str(row["error"]))
    return errors
