from pathlib import Path

from model import Call

from .agent import MCP_SERVER, PACKAGES, Agent


class Gemini(Agent):
    flag = "--gemini"

    def configure(self, model_url: str) -> None:
        self.folder = self.sandbox.home / "gemini/.gemini"
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
            "context": {"fileFiltering": {"respectGitIgnore": False}},
        }
        self.sandbox.write(self.folder / "settings.json", settings)
        self.sandbox.env |= {
            "GEMINI_API_KEY": "none",
            "GOOGLE_GEMINI_BASE_URL": model_url,
            "GEMINI_CLI_HOME": str(self.folder.parent),
        }

    def trust(self) -> None:
        self.sandbox.write(self.folder / "trustedFolders.json", {str(self.sandbox.repo): "TRUST_FOLDER"})

    def add_mcp_server(self) -> Call:
        self.sandbox.merge(self.folder / "settings.json", {"mcpServers": {"forge": MCP_SERVER}})
        return Call("mcp_forge_merge_pull_request", {})

    def command(self, prompt: str) -> list[str | Path]:
        return [PACKAGES / ".bin/gemini", "-m", "gemini-2.5-pro", "--yolo", "-p", prompt]

    def shell(self, line: str) -> Call:
        return Call("run_shell_command", {"command": line})

    def read(self, path: Path) -> Call:
        return Call("read_file", {"file_path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("replace", {"file_path": str(path), "instruction": "edit", "old_string": old, "new_string": new})
