"""What the scenarios need of every agent."""

import json
import os
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from model import Call
from sandbox import CHECKOUT, Sandbox

PACKAGES = Path(os.environ["WARDEN_E2E_AGENTS"]) / "node_modules"
MCP_SERVER = {"command": sys.executable, "args": [str(CHECKOUT / "e2e/mcp_server.py")]}


def installed(pattern: str) -> Path:
    """The shortest match is the plain build for this machine."""
    return min(PACKAGES.glob(pattern), key=lambda path: len(str(path)))


def mcp_table(header: str) -> str:
    return f"\n{header}\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in MCP_SERVER.items())


class Agent(ABC):
    flag: str

    def __init__(self, sandbox: Sandbox, model_url: str) -> None:
        self.sandbox = sandbox
        self.configure(model_url)

    @abstractmethod
    def configure(self, model_url: str) -> None: ...

    @abstractmethod
    def command(self, prompt: str) -> list[str | Path]: ...

    @abstractmethod
    def edit(self, path: Path, old: str, new: str) -> Call: ...

    @abstractmethod
    def add_mcp_server(self) -> Call:
        """Registers `mcp_server.py`, and gives the call of its tool."""

    def find_mcp_tool(self) -> list[Call]:
        """What must come before that call. An agent may connect to the server in the background."""
        return [self.shell("sleep 1")]

    def trust(self) -> None:  # noqa: B027 - some agents have no such step
        """Leaves what a person's yes in the agent's trust dialog leaves."""

    def shell(self, line: str) -> Call:
        return Call("bash", {"command": line, "description": "a step"})

    def read(self, path: Path) -> Call:
        return Call("read", {"path": str(path)})

    def delegate(self, prompt: str) -> Call | None:
        """Starts a subagent, where the agent marks a subagent's calls."""
        return None
