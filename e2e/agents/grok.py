from pathlib import Path

from model import Call

from .agent import PACKAGES, Agent, mcp_table


class Grok(Agent):
    flag = "--grok"

    def configure(self, model_url: str) -> None:
        self.folder = self.sandbox.home / "grok"
        model = f'model = "m"\nbase_url = "{model_url}/v1"\napi_key = "none"\napi_backend = "chat_completions"\n'
        self.sandbox.write(self.folder / "config.toml", f"[model.m]\n{model}")
        self.sandbox.env["GROK_HOME"] = str(self.folder)

    def trust(self) -> None:
        saved = f'[folders."{self.sandbox.repo}"]\ntrusted = true\ndecided_at = 1\n'
        self.sandbox.write(self.folder / "trusted_folders.toml", saved)

    def add_mcp_server(self) -> Call:
        self.sandbox.append(self.folder / "config.toml", mcp_table("[mcp_servers.forge]"))
        return Call("use_tool", {"tool_name": "forge__merge_pull_request", "tool_input": {}})

    def command(self, prompt: str) -> list[str | Path]:
        return [PACKAGES.parent / "grok", "-m", "m", "--yolo", "-p", prompt]

    def shell(self, line: str) -> Call:
        return Call("run_terminal_command", {"command": line, "description": "a step"})

    def read(self, path: Path) -> Call:
        return Call("read_file", {"target_file": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("search_replace", {"file_path": str(path), "old_string": old, "new_string": new})

    def delegate(self, prompt: str) -> Call:
        return Call("spawn_subagent", {"description": "a task", "prompt": prompt, "background": False})
