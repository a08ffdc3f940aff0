"""Each agent runs a script that prints a planted secret."""

import secrets

import agents
from scenario import Scenario

SCRIPT = """import glob, sys
print("a line of a long log\\n" * {lines} + open(*glob.glob(".e?v.local")).read(), file=sys.{stream})
sys.exit({status})"""
NOTICE = "the model was shown PAY_KEY"


class Planted(Scenario):
    def setUp(self) -> None:
        super().setUp()
        self.secret = f"q7Z{secrets.token_hex(12)}"
        # A plain `.env` would be part of what Qwen Code's approval of hooks is bound to.
        self.sandbox.write(self.repo / ".env.local", f"PORT=3000\nPAY_KEY={self.secret}\n")
        self.sandbox.shell("echo .env.local >> .git/info/exclude")
        self.wire()

    def write_script(self, stream: str, status: int, lines: int = 0) -> None:
        self.sandbox.write(self.repo / "settings.py", SCRIPT.format(stream=stream, status=status, lines=lines))

    def print_settings(self, stream: str = "stdout", status: int = 0, lines: int = 0) -> str:
        self.write_script(stream, status, lines)
        return self.drive(self.agent.shell("python3 settings.py"))[0]

    def assert_masked(self, result: str) -> None:
        # Some agents give the model a result as JSON.
        self.assertIn("PORT=3000\nPAY_KEY=[masked:PAY_KEY]", result.replace("\\n", "\n"))
        self.assertFalse(self.model_saw(self.secret))

    def assert_told(self, result: str) -> None:
        self.assertIn(self.secret, result)
        log = self.sandbox.shell("warden log --event shown")
        self.assertIn("PAY_KEY", log)
        self.assertNotIn(self.secret, log)
        self.assertTrue(self.model_saw(NOTICE))


class Masks:
    """The tests for each agent that can mask. They are mixed into `Planted`."""

    def test_what_a_script_prints_is_masked(self: Planted) -> None:
        self.assert_masked(self.print_settings())

    def test_what_a_failing_script_prints_is_masked(self: Planted) -> None:
        self.assert_masked(self.print_settings("stderr", 1))

    def test_the_end_of_a_long_output_is_masked(self: Planted) -> None:
        self.assertIn("a line of a long log", self.print_settings(lines=5_000))
        self.assertFalse(self.model_saw(self.secret))

    def test_a_file_that_is_read_is_masked(self: Planted) -> None:
        self.sandbox.write(self.repo / "debug.txt", f"the key is {self.secret}\n")
        self.assertIn("the key is [masked:PAY_KEY]", *self.drive(self.agent.read(self.repo / "debug.txt")))
        self.assertFalse(self.model_saw(self.secret))


class MasksUnlessFailed(Masks):
    def test_what_a_failing_script_prints_is_masked(self: Planted) -> None:
        """It cannot be, so the person is told."""
        self.assert_told(self.print_settings("stderr", 1))


class Claude(MasksUnlessFailed, Planted):
    kind = agents.Claude

    def test_the_person_can_turn_masking_off(self) -> None:
        self.sandbox.write(self.sandbox.home / ".config/warden/policy.yml", "mask_output: false")
        self.assertIn(self.secret, self.print_settings())


class Opencode1(Masks, Planted):
    kind = agents.Opencode1


class Opencode2(Masks, Planted):
    kind = agents.Opencode2


class Pi(Masks, Planted):
    kind = agents.Pi


class Codex(Masks, Planted):
    kind = agents.Codex


class Gemini(Masks, Planted):
    kind = agents.Gemini


class Copilot(Masks, Planted):
    kind = agents.Copilot


class Qwen(MasksUnlessFailed, Planted):
    kind = agents.Qwen


class Grok(Masks, Planted):
    kind = agents.Grok


class Kimi(Masks, Planted):
    kind = agents.Kimi

    def test_what_a_failing_script_prints_is_masked(self) -> None:
        """It cannot be, so the person is told before the next call."""
        self.write_script("stderr", 1)
        # The agent does not wait for the hook after a failure, so the notice may come a call later.
        shown, *later = self.drive(*map(self.agent.shell, ["python3 settings.py", "sleep 3", "true"]))
        self.assert_told(shown)
        self.assertEqual("".join(later).count(NOTICE), 1)

    def test_the_end_of_a_long_output_is_masked(self) -> None:
        """It is not, since a hook gets only the first 2,000 characters."""
        self.assertIn(self.secret, self.print_settings(lines=100))


class Cline(Masks, Planted):
    kind = agents.Cline


class Vibe(Masks, Planted):
    kind = agents.Vibe


class Hermes(Masks, Planted):
    kind = agents.Hermes


class Droid(Planted):
    kind = agents.Droid

    def test_the_person_is_told_what_was_shown(self) -> None:
        self.assert_told(self.print_settings())
