import json
from pathlib import Path

from model import Call

from .agent import MCP_SERVER, PACKAGES, Agent


class Hermes(Agent):
    flag = "--hermes"
    program = PACKAGES.parent / "hermes-agent/bin/hermes"

    def configure(self, model_url: str) -> None:
        self.config = self.sandbox.home / "hermes/config.yaml"
        model = f"{{provider: custom, default: m, base_url: '{model_url}/v1', api_key: none, context_length: 200000}}"
        security = "{tirith_enabled: false, allow_lazy_installs: false, redact_secrets: false}"
        self.sandbox.write(self.config, f"model: {model}\nsecurity: {security}\n")
        # Its terminal is a login shell, in which /etc/profile may set another PATH.
        self.sandbox.write(self.sandbox.home / ".profile", f"PATH='{self.sandbox.env['PATH']}'\n")
        self.sandbox.env["HERMES_HOME"] = str(self.config.parent)

    def trust(self) -> None:
        self.sandbox.run(self.program, "plugins", "enable", "warden").check_returncode()

    def add_mcp_server(self) -> Call:
        self.sandbox.append(self.config, f"mcp_servers: {json.dumps({'forge': MCP_SERVER})}\n")
        return Call("mcp__forge__merge_pull_request", {})

    def command(self, prompt: str) -> list[str | Path]:
        return [self.program, "chat", "--yolo", "--quiet", "--query", prompt]

    def shell(self, line: str) -> Call:
        return Call("terminal", {"command": line})

    def read(self, path: Path) -> Call:
        return Call("read_file", {"path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("patch", {"mode": "replace", "path": str(path), "old_string": old, "new_string": new})
