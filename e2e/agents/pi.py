from pathlib import Path

from model import Call

from .agent import MCP_SERVER, PACKAGES, Agent


class Pi(Agent):
    flag = "--pi"

    def configure(self, model_url: str) -> None:
        self.folder = self.sandbox.home / "pi"
        provider = {
            "baseUrl": f"{model_url}/v1",
            "api": "openai-completions",
            "apiKey": "none",
            "models": [{"id": "m"}],
        }
        self.sandbox.write(self.folder / "models.json", {"providers": {"mock": provider}})
        self.sandbox.env |= {"PI_CODING_AGENT_DIR": str(self.folder), "PI_OFFLINE": "1", "PI_TELEMETRY": "0"}

    def trust(self) -> None:
        self.sandbox.write(self.folder / "trust.json", {str(self.sandbox.repo): True})

    def add_mcp_server(self) -> Call:
        self.sandbox.write(self.folder / "mcp.json", {"mcpServers": {"forge": {**MCP_SERVER, "exposure": "direct"}}})
        return Call("mcp__forge__merge_pull_request", {})

    def load_by_name(self, package: str) -> None:
        self.sandbox.run(PACKAGES / ".bin/pi", "install", package).check_returncode()

    def command(self, prompt: str) -> list[str | Path]:
        return [PACKAGES / ".bin/pi", "--provider", "mock", "--model", "m", "-p", prompt]

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("edit", {"path": str(path), "edits": [{"oldText": old, "newText": new}]})
