import hashlib
import json
from pathlib import Path

from model import Call

from .agent import MCP_SERVER, PACKAGES, Agent


class Qwen(Agent):
    flag = "--qwen"

    def configure(self, model_url: str) -> None:
        self.folder = self.sandbox.home / "qwen"
        settings = {"privacy": {"usageStatisticsEnabled": False}, "memory": {"enableManagedAutoMemory": False}}
        self.sandbox.write(self.folder / "settings.json", settings)
        self.sandbox.env |= {
            "OPENAI_BASE_URL": f"{model_url}/v1",
            "OPENAI_API_KEY": "none",
            "OPENAI_MODEL": "m",
            "QWEN_HOME": str(self.folder),
        }

    def trust(self) -> None:
        settings = self.sandbox.repo / ".qwen/settings.json"
        if settings.exists():
            approved = {"hooks": json.loads(settings.read_text())["hooks"], "env": {"files": {}, "settings": None}}
            digest = hashlib.sha256(json.dumps(approved, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
            approvals = {str(self.sandbox.repo): {"hash": digest, "status": "approved"}}
            self.sandbox.write(self.folder / "hookApprovals.json", approvals)

    def add_mcp_server(self) -> Call:
        self.sandbox.merge(self.folder / "settings.json", {"mcpServers": {"forge": MCP_SERVER}})
        return Call("tool_call", {"name": "mcp__forge__merge_pull_request", "arguments": {}})

    def find_mcp_tool(self) -> list[Call]:
        return [*super().find_mcp_tool(), Call("tool_search", {"query": "select:mcp__forge__merge_pull_request"})]

    def command(self, prompt: str) -> list[str | Path]:
        return [PACKAGES / ".bin/qwen", "--auth-type", "openai", "-p", prompt, "--yolo"]

    def shell(self, line: str) -> Call:
        return Call("run_shell_command", {"command": line})

    def read(self, path: Path) -> Call:
        return Call("read_file", {"file_path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("edit", {"file_path": str(path), "old_string": old, "new_string": new})

    def delegate(self, prompt: str) -> Call:
        task = {"description": "a task", "prompt": prompt, "subagent_type": "general-purpose"}
        return Call("agent", {**task, "run_in_background": False})
