from pathlib import Path

from model import Call

from .agent import MCP_SERVER, Agent, installed


class Cline(Agent):
    flag = "--cline"

    def configure(self, model_url: str) -> None:
        self.folder, self.program = self.sandbox.home / "cline", installed("@cline/cli-linux-*/bin/cline")
        # On a busy machine its four seconds may not do to load a plugin, and it then goes on without.
        self.sandbox.env |= {"CLINE_DIR": str(self.folder), "CLINE_PLUGIN_IMPORT_TIMEOUT_MS": "60000"}
        provider = ["-p", "openai-compatible", "-k", "none", "-m", "m", "-b", f"{model_url}/v1"]
        self.sandbox.run(self.program, "auth", *provider).check_returncode()

    def add_mcp_server(self) -> Call:
        servers = {"mcpServers": {"forge": MCP_SERVER}}
        self.sandbox.write(self.folder / "data/settings/cline_mcp_settings.json", servers)
        return Call("forge__merge_pull_request", {})

    def command(self, prompt: str) -> list[str | Path]:
        # It takes a single word for a subcommand, and gives up after three refusals unless told otherwise.
        return [self.program, "--act", "--auto-approve", "true", "--retries", "9", f"do {prompt}"]

    def shell(self, line: str) -> Call:
        return Call("run_commands", {"commands": [line]})

    def read(self, path: Path) -> Call:
        return Call("read_files", {"files": [{"path": str(path)}]})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("editor", {"path": str(path), "old_text": old, "new_text": new})

    def delegate(self, prompt: str) -> Call:
        return Call("spawn_agent", {"systemPrompt": "Help.", "task": prompt})
