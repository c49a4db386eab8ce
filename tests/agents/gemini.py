"""Driving Gemini CLI."""

from tests.agents.model import SUBAGENT, Call
from tests.agents.rig import KEY, SKILL, Agent, put


class Gemini(Agent):
    name, ready = "gemini", "Type your message"

    def configure(self):
        self.env |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": KEY}
        self.edit_settings(
            security={"auth": {"selectedType": "gemini-api-key"}},
            general={"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            privacy={"usageStatisticsEnabled": False},
            telemetry={"enabled": False},
            model={"name": "gemini-2.5-pro"},
        )
        put(self.config / "trustedFolders.json", {str(self.home): "TRUST_FOLDER"})

    def add_server(self, name, program, *arguments):
        self.must(self.program, "mcp", "add", "--scope", "user", name, program, *arguments)

    def install_plugin(self, plugin, manifest):
        put(plugin / "gemini-extension.json", manifest)
        self.must(self.program, "extensions", "install", str(plugin), "--consent")

    def command(self, prompt, resume):
        asking = ["-p", prompt] if prompt else []
        return [self.program, "--yolo", *asking, *["-r", "latest"] * resume]

    def named(self, name=SKILL):
        return f"/{name}"

    def load(self, name=SKILL):
        return Call("activate_skill", {"name": name})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def write(self, name, text):
        return Call("write_file", {"file_path": str(self.project / name), "content": text})

    def use(self, server, tool, **arguments):
        return [Call(f"mcp_{server}_{tool}", arguments)]

    def delegate(self, brief):
        return [Call("invoke_agent", {"agent_name": "generalist", "prompt": f"{SUBAGENT} {brief}"})]

    def finish(self, text):
        return Call("complete_task", {"result": {"response": text}})
