"""A real agent in a scratch home of its own, with our hook and a scripted model."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from core.harnesses import harness_named
from core.home import Home
from tests.agents.model import ScriptedModel
from tests.support.command import OUTCOME

HERE = Path(__file__).parent
KEY = "made-up-key-for-a-mock"
SKILL = "cold-email"


def only(*names):
    return pytest.mark.parametrize("agent", names, indirect=True)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
    return path


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


class Agent:
    """Each subclass configures its program, and spells the calls that its model would make."""

    name = ""
    ready = ""  # What its screen shows when it waits for a prompt.

    def __init__(self, root, moved=False):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run these through run.sh"
        self.root, self.home, self.project = root, root / "home", root / "home" / "project"
        self.harness = harness_named(self.name)
        self.program = str(Path(os.environ["AGENTS_DIR"], "node_modules/.bin", self.name))
        self.model = ScriptedModel()
        self.outcome_home = Home(self.home / ".local/share/outcome-review", self.home)
        self.outbox, self.runs, self.screen = root / "outbox.jsonl", [], None
        self.env = self._environment(moved)
        self.config = self.harness.config_folder(self.home, self.env)
        self.settings = self.config / Path(self.harness.setup.settings_file).name
        for folder in (self.project, self.config):
            folder.mkdir(parents=True)
        self.run("git", "init", "-q")
        self.configure()
        self.install_hook()
        spy = [sys.executable, "-IS", f"{HERE}/spy_hook.py", f"{root}/spy.jsonl"]
        self._add_hook(shlex.join(spy))

    def _environment(self, moved):
        for folder in ("tmp", "bin"):
            (self.root / folder).mkdir()
        (self.root / "bin/outcome").symlink_to(OUTCOME)
        (self.root / "bin/node").symlink_to(shutil.which("node"))
        return {
            "HOME": str(self.home),
            "TMPDIR": f"{self.root}/tmp",
            "PATH": f"{self.root}/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "SHELL": "/bin/bash",
            "DO_NOT_TRACK": "1",
        } | ({self.harness.moved_by: f"{self.home}/moved"} if moved else {})

    def close(self):
        if self.screen:
            self.screen.close()
        self.model.shutdown()

    def run(self, *command):
        options = {"input": "", "text": True, "timeout": 180, "capture_output": True}
        done = subprocess.run(command, env=self.env, cwd=self.project, check=False, **options)
        self.runs.append(done)
        return done

    def must(self, *command):
        done = self.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def outcome(self, *words):
        return json.loads(self.must(OUTCOME, *words, "--json"))

    def doctor(self):
        return self.run(OUTCOME, "doctor").stdout

    def install_hook(self, *flags):
        self.outcome("hook", "install", "--harness", self.name, *flags)

    def edit_settings(self, **changes):
        settings = json.loads(self.settings.read_text()) if self.settings.exists() else {}
        put(self.settings, settings | changes)
        return settings

    def _add_hook(self, command):
        hooks = self.edit_settings()["hooks"]
        hooks[self.harness.setup.event].append({"hooks": [{"type": "command", "command": command}]})
        self.edit_settings(hooks=hooks)

    def add_skill(self, folder=None, text="Be brief. TEXT-A"):
        file = (folder or self.project / self.harness.skill_folders[0]) / SKILL / "SKILL.md"
        self.skill = put(file, f"---\nname: {SKILL}\ndescription: Write emails.\n---\n{text}\n")

    def add_mail(self):
        self.add_server("mail", sys.executable, f"{HERE}/mail_server.py", str(self.outbox))

    def add_plugin(self, hooks):
        """A plugin named `sales` with the skill, installed by the agent's own commands."""
        plugin = self.home / "market" / "sales"
        self.add_skill(plugin / "skills")
        put(plugin / "hooks/hooks.json", {"hooks": hooks})
        self.install_plugin(plugin, {"name": "sales", "version": "1.0.0"})

    def finish(self, text):
        """A subagent's last step."""
        return text

    def turn(self, prompt, *steps, sub=(), resume=False):
        self.model.main[:], self.model.sub[:] = steps, sub
        if not self.screen:
            self.must(*self.command(prompt, resume))
            assert not self.model.main
            return
        before = len(self.stops())
        self.screen.send(prompt)
        self.screen.wait(lambda: len(self.stops()) > before and not self.model.main)
        time.sleep(1.5)

    def open_screen(self):
        self.screen = Screen(self)
        self.screen.open()

    def stops(self):
        return rows(self.root / "spy.jsonl")

    def entries(self):
        time.sleep(0.5)  # Leave the turn to the hook's own worker, as in real use.
        self.outcome("sync")
        assert rows(self.outcome_home.errors) == []
        return self.outcome("list")

    def credits(self):
        return [entry["skills"] for entry in self.entries()]

    def was_sent(self, text):
        """Whether the model's last request held it."""
        return text in json.dumps(self.model.requests[-1], ensure_ascii=False)


class Screen:
    """The agent's interactive mode, in a tmux server of its own."""

    def __init__(self, agent):
        self._agent = agent
        self._folder = tempfile.TemporaryDirectory()  # A socket's path must be short.

    def open(self):
        command = shlex.join(self._agent.command(None, resume=False))
        self._tmux("new-session", "-d", "-x", "150", "-y", "50", command)
        self.wait(lambda: self.shows(f"{self._agent.ready}|esc to decline|Trust all"))
        time.sleep(5)
        if self.shows("Trust all"):  # Codex asks about new hooks.
            self.press("Down")
            self.press("Enter")
            self.wait(lambda: self.shows(self._agent.ready))
            time.sleep(3)
        if self.shows("esc to decline"):  # Claude Code offers its auto mode.
            self.press("Escape")

    def close(self):
        self._tmux("kill-server")
        self._folder.cleanup()

    def shows(self, pattern):
        return re.search(pattern, self._tmux("capture-pane", "-p"))

    def press(self, key):
        self._tmux("send-keys", key)
        time.sleep(2)

    def send(self, prompt):
        asked = len(self._agent.model.requests)
        self._tmux("send-keys", "-l", prompt)
        time.sleep(1)
        for _ in range(20):  # On a busy machine, Codex takes an early Enter for part of a paste.
            self.press("Enter")
            if len(self._agent.model.requests) > asked:
                return

    def wait(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, self._tmux("capture-pane", "-p")
            time.sleep(0.3)

    def _tmux(self, *words):
        server = ["-f", os.devnull, "-S", f"{self._folder.name}/tmux"]
        return self._agent.run("tmux", *server, *words).stdout
