from pathlib import Path

from model import Call

from .agent import MCP_SERVER, PACKAGES, Agent, installed


class Copilot(Agent):
    flag = "--copilot"

    def configure(self, model_url: str) -> None:
        self.folder = self.sandbox.home / "copilot"
        self.sandbox.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_HOME": str(self.folder),
            "COPILOT_PROVIDER_BASE_URL": f"{model_url}/v1",
            "COPILOT_PROVIDER_API_KEY": "none",
            "COPILOT_MODEL": "m",
            # It unpacks itself there, which is slow.
            "XDG_CACHE_HOME": str(PACKAGES.parent / "cache"),
        }

    def trust(self) -> None:
        self.sandbox.write(self.folder / "config.json", {"trustedFolders": [str(self.sandbox.repo)]})

    def add_mcp_server(self) -> Call:
        self.sandbox.write(self.folder / "mcp-config.json", {"mcpServers": {"forge": {**MCP_SERVER, "tools": ["*"]}}})
        return Call("forge-merge_pull_request", {})

    def command(self, prompt: str) -> list[str | Path]:
        return [installed("@github/copilot-linux-*/copilot"), "--allow-all", "-p", prompt]

    def read(self, path: Path) -> Call:
        return Call("view", {"path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("edit", {"path": str(path), "old_str": old, "new_str": new})

    def delegate(self, prompt: str) -> Call:
        task = {"description": "a task", "prompt": prompt, "agent_type": "general-purpose"}
        return Call("task", {**task, "name": "helper", "mode": "sync"})
