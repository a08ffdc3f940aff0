from pathlib import Path

from model import Call

from .agent import MCP_SERVER, PACKAGES, Agent


class Kimi(Agent):
    flag = "--kimi"

    def configure(self, model_url: str) -> None:
        self.folder = self.sandbox.home / "kimi"
        config = f"""
            default_model = "m"
            telemetry = false
            providers.mock = {{ type = "openai", base_url = "{model_url}/v1", api_key = "none" }}
            models.m = {{ provider = "mock", model = "m", max_context_size = 200000 }}
            """
        self.sandbox.write(self.folder / "config.toml", config)
        self.sandbox.env |= {"KIMI_CODE_HOME": str(self.folder), "XDG_CACHE_HOME": str(PACKAGES.parent / "cache")}

    def add_mcp_server(self) -> Call:
        self.sandbox.write(self.folder / "mcp.json", {"mcpServers": {"forge": MCP_SERVER}})
        return Call("mcp__forge__merge_pull_request", {})

    def command(self, prompt: str) -> list[str | Path]:
        return [PACKAGES / ".bin/kimi", "-p", prompt]

    def shell(self, line: str) -> Call:
        return Call("Bash", {"command": line})

    def read(self, path: Path) -> Call:
        return Call("Read", {"path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("Edit", {"path": str(path), "old_string": old, "new_string": new})

    def delegate(self, prompt: str) -> Call:
        return Call("Agent", {"description": "a task", "prompt": prompt, "run_in_background": False})
