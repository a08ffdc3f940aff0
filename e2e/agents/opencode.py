import json
import subprocess
from pathlib import Path
from urllib.request import Request, urlopen

from model import Call

from .agent import MCP_SERVER, Agent, installed


def fetch(url: str, body: object, seconds: int = 300) -> dict[str, str]:
    request = Request(url, json.dumps(body).encode(), {"content-type": "application/json"})
    with urlopen(request, timeout=seconds) as answer:
        return json.load(answer)


class Opencode1(Agent):
    flag = "--opencode"

    def configure(self, model_url: str) -> None:
        options = {"baseURL": f"{model_url}/v1", "apiKey": "none"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        config = {"provider": {"mock": provider}, "model": "mock/m"}
        self.sandbox.write(self.sandbox.home / ".config/opencode/opencode.json", config)
        for name in "AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "CLAUDE_CODE":
            self.sandbox.env[f"OPENCODE_DISABLE_{name}"] = "1"
        self.sandbox.env["npm_config_offline"] = "true"

    def add_mcp_server(self) -> Call:
        server = {"type": "local", "command": [MCP_SERVER["command"], *MCP_SERVER["args"]]}
        self.sandbox.write(self.sandbox.repo / "opencode.json", {"mcp": {"forge": server}})
        return Call("forge_merge_pull_request", {})

    def load_by_name(self, package: str) -> None:
        self.sandbox.write(self.sandbox.repo / "opencode.json", {"plugin": [package]})

    def command(self, prompt: str) -> list[str | Path]:
        return [installed("opencode-linux-*/bin/opencode"), "run", "--auto", prompt]

    def run_with_prompts(self, prompt: str) -> str:
        """Through the server, as the terminal interface does: `run` rejects a prompt before a plugin can answer it."""
        self.sandbox.write(self.sandbox.repo / "opencode.json", {"permission": {"bash": "ask"}})
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command = [self.command("")[0], "serve", "--port", "0"]
        with subprocess.Popen(command, cwd=self.sandbox.repo, env=self.sandbox.env, text=True, **streams) as server:
            try:
                url = next(line for line in server.stdout if "http://" in line).split()[-1]
                session = fetch(f"{url}/session", {})["id"]
                messages = f"{url}/session/{session}/message"
                # Its first answer is slow, which must not pass for a prompt that is waiting.
                fetch(messages, {"parts": [{"type": "text", "text": "hello"}]})
                return str(fetch(messages, {"parts": [{"type": "text", "text": prompt}]}, seconds=20))
            except TimeoutError:
                return "still waiting"
            finally:
                server.kill()

    def read(self, path: Path) -> Call:
        return Call("read", {"filePath": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("edit", {"filePath": str(path), "oldString": old, "newString": new})

    def delegate(self, prompt: str) -> Call:
        return Call("task", {"description": "a task", "prompt": prompt, "subagent_type": "general"})


class Opencode2(Opencode1):
    def add_mcp_server(self) -> Call:
        super().add_mcp_server()
        return Call("execute", {"code": "return await tools.forge.merge_pull_request({})"})

    def command(self, prompt: str) -> list[str | Path]:
        return [installed("@opencode/cli-linux-*/bin/opencode"), "run", "--standalone", "--auto", prompt]

    def run_with_prompts(self, prompt: str) -> str:
        self.sandbox.write(self.sandbox.repo / "opencode.json", {"permission": {"bash": "ask"}})
        return self.sandbox.run(*(word for word in self.command(prompt) if word != "--auto")).stdout

    def shell(self, line: str) -> Call:
        return Call("shell", {"command": line})

    def read(self, path: Path) -> Call:
        return Call("read", {"path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("edit", {"path": str(path), "oldString": old, "newString": new})

    def delegate(self, prompt: str) -> Call:
        return Call("subagent", {"description": "a task", "prompt": prompt, "agent": "general"})
