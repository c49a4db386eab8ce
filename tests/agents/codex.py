"""Driving Codex."""

import json
import shutil
import subprocess

from tests.agents.model import SUBAGENT, Call
from tests.agents.rig import KEY, SKILL, Agent, put

_CONFIG = """\
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
[analytics]
enabled = false
[feedback]
enabled = false
[features]
daemon_updates = false
remote_plugin = false
apps = false
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
[projects."{project}"]
trust_level = "trusted"
"""


class Codex(Agent):
    name, ready = "codex", "GPT-.* · ~"
    trusts_hooks = True

    def configure(self):
        self.env["MOCK_KEY"] = KEY
        put(self.config / "config.toml", _CONFIG.format(url=self.model.url, project=self.project))

    def close(self):
        super().close()
        shutil.rmtree(self.config / "packages", ignore_errors=True)  # Its daemon copies 400 MB.

    def add_config(self, *lines):
        with (self.config / "config.toml").open("a") as config:
            config.write("\n" + "\n".join(lines) + "\n")

    def trust_hooks(self):
        """What a user does in /hooks: the hash of each hook goes into config.toml."""
        trusted = (self.config / "config.toml").read_text()
        for hook in self._ask_server("hooks/list", cwds=[str(self.project)])["data"][0]["hooks"]:
            if (table := f'[hooks.state."{hook["key"]}"]') not in trusted:
                self.add_config(table, f'trusted_hash = "{hook["currentHash"]}"')

    def _ask_server(self, method, **params):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        hello = {"clientInfo": {"name": "test", "version": "1"}}
        command = [self.program, "app-server"]
        with subprocess.Popen(
            command, env=self.env, cwd=self.project, text=True, **pipes
        ) as server:
            for key, (name, given) in enumerate([("initialize", hello), (method, params)]):
                server.stdin.write(json.dumps({"id": key, "method": name, "params": given}) + "\n")
                server.stdin.flush()
                answer = next(row for row in map(json.loads, server.stdout) if row.get("id") == key)
        return answer["result"]

    def add_server(self, name, *command):
        """Nobody is there to approve a call, and the model's first one comes at once."""
        self.must(self.program, "mcp", "add", name, "--", *command)
        file, table = self.config / "config.toml", f"[mcp_servers.{name}]\n"
        options = (
            'default_tools_approval_mode = "approve"\nrequired = true\nstartup_timeout_sec = 90\n'
        )
        file.write_text(file.read_text().replace(table, table + options))

    def install_plugin(self, plugin, manifest):
        put(plugin / ".codex-plugin/plugin.json", manifest)
        plugins = [{"name": "sales", "source": {"source": "local", "path": "./sales"}}]
        market = {"name": "local", "plugins": plugins}
        put(plugin.parent / ".agents/plugins/marketplace.json", market)
        self.must(self.program, "plugin", "marketplace", "add", str(plugin.parent))
        self.must(self.program, "plugin", "add", "sales@local")

    def command(self, prompt, resume):
        if prompt is None:
            return [self.program]
        if self.trusts_hooks and not resume:
            self.trust_hooks()
        return [self.program, "exec", *["resume", "--last"] * resume, prompt]

    def fork(self, prompt):
        return [self.program, "exec", "fork", self.stops()[-1]["payload"]["session_id"], prompt]

    def named(self, name=SKILL):
        return f"${name}"

    def load(self, name=SKILL):
        return self.shell(f"cat {self.skill.parents[1]}/{name}/SKILL.md")

    def shell(self, command):
        return _tool("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def write(self, name, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return _tool(
            "apply_patch", f"*** Begin Patch\n*** Add File: {name}\n{lines}*** End Patch\n"
        )

    def use(self, server, tool, **arguments):
        return [_tool(f"mcp__{server}__{tool}", arguments)]

    def delegate(self, brief):
        task = {"task_name": "draft", "message": f"{SUBAGENT} {brief}", "fork_turns": "all"}
        wait = Call("wait_agent", {"timeout_ms": 30_000}, "collaboration")
        return [Call("spawn_agent", task, "collaboration"), wait]


def _tool(name, arguments):
    """The default model is offered its tools only through a JavaScript `exec` tool."""
    return Call("exec", f"text(await tools.{name}({json.dumps(arguments)}))", "functions")
