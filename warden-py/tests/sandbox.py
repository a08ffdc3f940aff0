"""Throwaway repositories, as fixtures/README.md describes them."""

import os
import subprocess
import tomllib
from pathlib import Path

from warden import Guard

CHECKOUT = Path(__file__).parents[2]
FIXTURES = CHECKOUT / "fixtures"
STATES = tomllib.loads((FIXTURES / "states.toml").read_text())
WARDEN = CHECKOUT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/warden"


class Sandbox:
    """A folder with the repository `shop`, its remote `origin.git`, and a `home`."""

    def __init__(self, root, state=(), reviewed=None):
        self.root = root.resolve()
        self.repo = self.root / "shop"
        self.env = {
            "ROOT": str(self.root),
            "HOME": str(self.root / "home"),
            "PATH": f"{self.root / 'bin'}:{os.environ['PATH']}",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_EDITOR": "true",
        }
        self.repo.mkdir()
        self.run(STATES["base"])
        if reviewed:
            self.write("shop", reviewed)
            self.run("git add -A && git commit -qm policy && git push -q")
        for step in state:
            self.run(STATES[step])

    def guard(self, policy=None):
        return Guard(env=self.env, policy=policy)

    def start(self, *command, stdin=""):
        """Run a program in the repository, with nothing of this process's environment."""
        return subprocess.run(command, cwd=self.repo, env=self.env, input=stdin, capture_output=True, encoding="utf-8")

    def run(self, script):
        result = self.start("bash", "-ec", script)
        assert result.returncode == 0, f"{script}\n{result.stderr}"

    def write(self, folder, files):
        for name, text in files.items():
            path = self.root / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
