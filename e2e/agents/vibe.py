from pathlib import Path

from model import Call

from .agent import PACKAGES, Agent, mcp_table


class Vibe(Agent):
    flag = "--vibe"

    def configure(self, model_url: str) -> None:
        self.folder = self.sandbox.home / "vibe"
        config = f"""
            active_model = "m"
            enable_telemetry = false
            enable_update_checks = false
            providers = [{{ name = "mock", api_base = "{model_url}/v1", api_key_env_var = "MOCK_KEY" }}]
            models = [{{ name = "m", provider = "mock", alias = "m" }}]
            """
        self.sandbox.write(self.folder / "config.toml", config)
        self.sandbox.env |= {"VIBE_HOME": str(self.folder), "MOCK_KEY": "none"}

    def trust(self) -> None:
        self.sandbox.write(self.folder / "trusted_folders.toml", f'trusted = ["{self.sandbox.repo}"]\n')

    def add_mcp_server(self) -> Call:
        server = mcp_table('[[mcp_servers]]\nname = "forge"\ntransport = "stdio"')
        self.sandbox.append(self.folder / "config.toml", server)
        code = "async function main() { return await tools.mcp_forge.merge_pull_request({}) }"
        return Call("run_typescript", {"code": code})

    def command(self, prompt: str) -> list[str | Path]:
        return [PACKAGES.parent / "mistral-vibe/bin/vibe", "--auto-approve", "-p", prompt]

    def shell(self, line: str) -> Call:
        return Call("bash", {"command": line})

    def read(self, path: Path) -> Call:
        return Call("read_file", {"path": str(path)})

    def edit(self, path: Path, old: str, new: str) -> Call:
        return Call("edit", {"file_path": str(path), "old_string": old, "new_string": new})
