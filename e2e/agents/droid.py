from pathlib import Path

from model import Call

from .agent import MCP_SERVER, Agent, installed


class Droid(Agent):
    flag = "--droid"

    def configure(self, model_url: str) -> None:
        self.folder = self.sandbox.home / "droid/.factory"
        model = {"model": "m", "id": "custom:m", "displayName": "m", "apiKey": "none"}
        model |= {"baseUrl": f"{model_url}/v1", "provider": "generic-chat-completion-api"}
        self.sandbox.write(self.folder / "settings.json", {"customModels": [model], "enableDroidShield": False})
        self.sandbox.env["FACTORY_HOME_OVERRIDE"] = str(self.folder.parent)
        self.sandbox.env["FACTORY_DROID_AUTO_UPDATE_ENABLED"] = "false"

    def add_mcp_server(self) -> Call:
        self.sandbox.write(self.folder / "mcp.json", {"mcpServers": {"forge": {"type": "stdio", **MCP_SERVER}}})
        return Call("forge___merge_pull_request", {})

    def command(self, prompt: str) -> list[str | Path]:
        program = installed("@factory/cli-linux-*/bin/droid")
        return [program, "exec", "--skip-permissions-unsafe", "-m", "custom:m", prompt]

    def shell(self, line: str) -> Call:
        return Call("Execute", {"command": line, "summary": "a step"})

    def read(self, path: Path) -> Call:
        return Call("Read", {"file_path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("Edit", {"file_path": str(path), "old_str": old, "new_str": new})
