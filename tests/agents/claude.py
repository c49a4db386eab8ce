"""Driving Claude Code."""

from pathlib import Path

from tests.agents.model import SUBAGENT, Call
from tests.agents.rig import KEY, SKILL, Agent, put


class Claude(Agent):
    name, ready = "claude", "for shortcuts"

    def configure(self):
        self.env |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": KEY,
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        allowed = ["Skill", "Bash", "Write", "Edit", "Read", "Agent", "mcp__mail", "mcp__outcome"]
        self.edit_settings(permissions={"allow": allowed, "defaultMode": "default"})
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        put(Path(self.env.get(self.harness.moved_by, self.home), ".claude.json"), state)

    def add_server(self, name, *command):
        self.must(self.program, "mcp", "add", "--scope", "user", name, "--", *command)

    def install_plugin(self, plugin, manifest):
        put(plugin / ".claude-plugin/plugin.json", manifest)
        plugins = [{"name": "sales", "source": "./sales"}]
        market = {"name": "local", "owner": {"name": "test"}, "plugins": plugins}
        put(plugin.parent / ".claude-plugin/marketplace.json", market)
        self.must(self.program, "plugin", "marketplace", "add", str(plugin.parent))
        self.must(self.program, "plugin", "install", "sales@local")

    def command(self, prompt, resume):
        return [self.program, *(["-p", prompt] if prompt else []), *["--continue"] * resume]

    def fork(self, prompt):
        return [*self.command(prompt, resume=True), "--fork-session"]

    def named(self, name=SKILL):
        return f"/{name}"

    def load(self, name=SKILL):
        return Call("Skill", {"skill": name})

    def shell(self, command):
        return Call("Bash", {"command": command})

    def write(self, name, text):
        return Call("Write", {"file_path": str(self.project / name), "content": text})

    def use(self, server, tool, **arguments):
        name = f"mcp__{server}__{tool}"
        return [Call("ToolSearch", {"query": f"select:{name}"}), Call(name, arguments)]

    def delegate(self, brief, *, wait=True):
        task = {"description": "Draft", "prompt": f"{SUBAGENT} {brief}"}
        task |= {"subagent_type": "general-purpose"} | (
            {"run_in_background": False} if wait else {}
        )
        return [Call("Agent", task)]
