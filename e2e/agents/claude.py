from pathlib import Path

from model import Call

from .agent import MCP_SERVER, Agent, installed


class Claude(Agent):
    flag = "--claude"

    def configure(self, model_url: str) -> None:
        self.sandbox.env |= {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CONFIG_DIR": str(self.sandbox.home / "claude"),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def add_mcp_server(self) -> Call:
        self.sandbox.write(self.sandbox.repo / ".mcp.json", {"mcpServers": {"forge": MCP_SERVER}})
        return Call("mcp__forge__merge_pull_request", {})

    def command(self, prompt: str) -> list[str | Path]:
        program = installed("@anthropic-ai/claude-code-linux-*/claude")
        return [program, "-p", prompt, "--permission-mode", "bypassPermissions"]

    def run_with_prompts(self, prompt: str) -> str:
        """Runs with the agent's own permission prompts on, and nobody to answer them."""
        return self.sandbox.run(*self.command(prompt)[:-1], "default").stdout

    def shell(self, line: str) -> Call:
        return Call("Bash", {"command": line})

    def read(self, path: Path) -> Call:
        return Call("Read", {"file_path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("Edit", {"file_path": str(path), "old_string": old, "new_string": new})

    def delegate(self, prompt: str) -> Call:
        task = {"description": "a task", "prompt": prompt, "subagent_type": "general-purpose"}
        return Call("Agent", {**task, "run_in_background": False})
