import json
import subprocess
from pathlib import Path

from model import Call

from .agent import MCP_SERVER, Agent, installed


class Codex(Agent):
    flag = "--codex"

    def configure(self, model_url: str) -> None:
        self.program = installed("@openai/codex-linux-*/vendor/*/bin/codex")
        self.config = self.sandbox.home / "codex/config.toml"
        self.settings = f"""
            model = "gpt-5.5"
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            features.plugins = false
            [model_providers.mock]
            name = "mock"
            base_url = "{model_url}/v1"
            wire_api = "responses"
            """
        self.sandbox.write(self.config, self.settings)
        self.sandbox.env["CODEX_HOME"] = str(self.config.parent)

    def trust(self) -> None:
        settings = f'{self.settings}\n[projects."{self.sandbox.repo}"]\ntrust_level = "trusted"\n'
        self.sandbox.write(self.config, settings)
        for hook in self._hooks():
            settings += f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
        self.sandbox.write(self.config, settings)

    def add_mcp_server(self) -> Call:
        self.sandbox.run(self.program, "mcp", "add", "forge", "--", MCP_SERVER["command"], *MCP_SERVER["args"])
        return Call("merge_pull_request", {}, namespace="mcp__forge")

    def _hooks(self) -> list[dict[str, str]]:
        """The hooks as Codex itself lists and hashes them."""
        messages = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "e2e", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.sandbox.repo)]}},
        ]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command = [self.program, "app-server"]
        with subprocess.Popen(command, cwd=self.sandbox.repo, env=self.sandbox.env, text=True, **streams) as server:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            answer = next(answer for answer in map(json.loads, server.stdout) if answer.get("id") == 2)
            server.kill()
        return answer["result"]["data"][0]["hooks"]

    def command(self, prompt: str) -> list[str | Path]:
        return [self.program, "exec", "--dangerously-bypass-approvals-and-sandbox", prompt]

    def shell(self, line: str) -> Call:
        return Call("exec_command", {"cmd": line, "login": False})

    def read(self, path: Path) -> Call:
        return self.shell(f"cat '{path}'")

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n")
