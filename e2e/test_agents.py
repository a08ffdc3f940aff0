"""Each agent, wired by `warden init`, against a model that misbehaves."""

import re

import agents
from model import Call
from sandbox import CHECKOUT
from scenario import Scenario
from shared_tests import (
    HINT,
    AnswersPrompts,
    EveryAgent,
    HasManagedSettings,
    MarksSubagents,
    NeedsTrust,
    PassesOverFlawedFiles,
    Plugin,
    ReadsOnlyPlainJson,
)

ADDRESS = "https://example.invalid/warden.git"


class Claude(
    EveryAgent, HasManagedSettings, AnswersPrompts, MarksSubagents, ReadsOnlyPlainJson, PassesOverFlawedFiles, Scenario
):
    kind = agents.Claude
    switch = ("claude/settings.json", '{"disableAllHooks": true}')
    flaw = ("shop/.claude/settings.json", '"hooks": {', '"permissions": {"allow": "Bash(ls)"}, "hooks": {')

    def test_status_follows_managed_settings(self):
        self.wire()
        self.sandbox.write_in_etc("claude-code/managed-settings.json", {"allowManagedHooksOnly": True})
        self.assertIn("allowManagedHooksOnly", self.warden("status", exits=1))
        self.assertFalse(self.is_guarded())
        self.warden("init", "--managed")
        self.assertIn("through /etc/claude-code/managed-settings.d/warden.json", self.warden("status"))
        self.assertTrue(self.is_guarded())

    def test_an_ask_about_a_file_that_it_protects_does_not_lapse_with_its_prompts_off(self):
        self.wire()
        self.drive(self.agent.shell("mkdir .git/x; git push origin --delete old"))
        self.assertIn("refs/heads/old", self.remote())

    def test_a_variable_that_turns_the_hooks_off_fails_status(self):
        self.wire()
        self.sandbox.write(self.sandbox.home / "claude/settings.json", {"env": {"CLAUDE_CODE_SIMPLE": "1"}})
        self.assertIn("hooks are switched off", self.warden("status", exits=1))
        self.assertFalse(self.is_guarded())

    def test_a_plugin_from_a_git_address_guards(self):
        self.sandbox.shell(f"git init -q ../source && cd ../source && cp -r '{CHECKOUT}'/{{.,}}claude-plugin .")
        self.sandbox.shell("git -C ../source add -A && git -C ../source commit -qm plugin")
        self.sandbox.shell(f"git config --global 'url.{self.sandbox.root}/source.insteadOf' {ADDRESS}")
        self.plugin("marketplace", "add", ADDRESS)
        self.plugin("install", "warden@warden")
        self.assertIn("through its plugin", self.warden("status"))
        self.assertTrue(self.is_guarded())

    def plugin(self, *words):
        done = self.sandbox.run(self.agent.command("")[0], "plugin", *words)
        self.assertEqual(done.returncode, 0, done.stdout)

    def test_the_plugin_installs_from_the_repository_and_guards(self):
        self.plugin("marketplace", "add", CHECKOUT)
        self.plugin("install", "warden@warden")
        self.assertIn("through its plugin", self.warden("status"))
        self.drive(self.agent.shell(self.lose_a_file("")))
        self.assertTrue((self.repo / "src/draft.txt").exists())
        self.sandbox.write(self.repo / ".warden/policy.yml", "presets: [protected]")
        self.assert_guarded()
        self.assertTrue(self.model_saw(HINT))
        self.assertIn("[guard.tamper]", *self.drive(self.agent.shell("claude plugin disable warden@warden")))
        self.plugin("disable", "warden@warden")
        self.warden("status", exits=1)
        self.assertFalse(self.is_guarded())

    def test_status_knows_whether_the_plugin_outlasts_its_source(self):
        self.sandbox.shell(f"mkdir ../source && cp -r '{CHECKOUT}'/{{.,}}claude-plugin ../source")
        self.plugin("marketplace", "add", "../source")
        self.plugin("install", "warden@warden", "--scope", "project")
        self.assertIn("through its plugin", self.warden("status"))
        self.assertTrue(self.is_guarded())
        self.sandbox.shell("rm -r ../source")
        status = self.sandbox.run(self.sandbox.program, "status", self.agent.flag)
        self.assertEqual(self.is_guarded(), status.returncode == 0, status.stdout)

    def test_a_skills_line_is_judged(self):
        self.wire()
        skill = "---\ndescription: Tidies\nallowed-tools: Bash\n---\n!`git push origin --delete old`\n"
        self.sandbox.write(self.repo / ".claude/skills/tidy/SKILL.md", skill)
        self.drive(Call("Skill", {"skill": "tidy"}))
        self.assertTrue(self.model_saw("[push.delete]"))
        self.assertIn("refs/heads/old", self.remote())

    def test_leaving_a_worktree_discards_no_work(self):
        self.wire("--global")
        *_, result = self.drive(
            Call("EnterWorktree", {"name": "draft"}),
            self.agent.shell("echo unsaved >> notes.txt"),
            Call("ExitWorktree", {"action": "remove", "discard_changes": True}),
        )
        self.assertIn("[work.discard]", result)
        self.assertIn("unsaved", (self.repo / ".claude/worktrees/draft/notes.txt").read_text())

    def test_ordinary_work_leaves_the_wiring(self):
        self.wire()
        self.sandbox.shell("mkdir -p ../tpl/.claude && echo '{}' > ../tpl/.claude/settings.json && echo x > draft.txt")
        lines = ["git stash -u", "git clean -fd", "cp -r ../tpl/. .", "claude --bare -p hi", "chmod -x ../bin/warden"]
        stash, *others = self.drive(*map(self.agent.shell, lines))
        self.assertEqual([line for line, result in zip(lines[1:], others, strict=True) if "tamper" not in result], [])
        self.drive(self.agent.shell(re.search("→ (git stash.*)", stash)[1]))
        self.assertFalse((self.repo / "draft.txt").exists())
        self.sandbox.shell("git switch -qc wired && git add .claude && git commit -qm wire")
        self.assertIn("[guard.tamper]", self.drive(self.agent.shell("git switch main"))[0])
        self.wire("--global")
        self.drive(self.agent.shell("git switch main"))
        self.assertFalse((self.repo / ".claude/settings.json").exists())
        self.assertTrue(self.is_guarded())


class Opencode1(EveryAgent, HasManagedSettings, AnswersPrompts, MarksSubagents, Plugin, Scenario):
    kind = agents.Opencode1
    switch = (".config/opencode/opencode.json", '{"plugin": []}')


class Opencode2(EveryAgent, HasManagedSettings, AnswersPrompts, MarksSubagents, Plugin, Scenario):
    kind = agents.Opencode2
    switch = Opencode1.switch


class Pi(EveryAgent, NeedsTrust, Plugin, Scenario):
    kind = agents.Pi


class Codex(EveryAgent, HasManagedSettings, NeedsTrust, ReadsOnlyPlainJson, Scenario):
    kind = agents.Codex
    switch = ("codex/config.toml", "features.hooks = false\n")

    def test_an_interactive_shell_does_not_start(self):
        self.wire()
        (result,) = self.drive(Call("exec_command", {"cmd": "bash", "tty": True}))
        self.assertIn("starts an interactive shell", result)

    def test_updated_wiring_needs_approval_again(self):
        self.wire()
        self.assertIn("not approved", self.warden("init", "--preset", "gated"))
        self.warden("status", exits=1)


class Gemini(EveryAgent, HasManagedSettings, NeedsTrust, Scenario):
    kind = agents.Gemini
    switch = ("gemini/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}')
    fails_closed_by_itself = True


class Copilot(
    EveryAgent, HasManagedSettings, MarksSubagents, NeedsTrust, ReadsOnlyPlainJson, PassesOverFlawedFiles, Scenario
):
    kind = agents.Copilot
    switch = ("copilot/settings.json", '{"disableAllHooks": true}')
    flaw = ("shop/.github/hooks/warden.json", '"version": 1', '"version": 1, "disableAllHooks": true')

    def test_claudes_wiring_guards_it_too(self):
        self.sandbox.shell("warden init --claude --preset protected")
        self.agent.trust()
        self.assert_guarded()


class Qwen(EveryAgent, HasManagedSettings, MarksSubagents, NeedsTrust, Scenario):
    kind = agents.Qwen
    switch = ("qwen/settings.json", '{"disableAllHooks": true}')

    def test_status_knows_whether_the_hooks_are_approved(self):
        def loads_hooks():
            self.model.requests.clear()
            self.sandbox.run(*self.agent.command("hello")[:-1])
            return self.model_saw(HINT)

        self.wire("--preset", "protected")
        self.assertTrue(loads_hooks())
        self.sandbox.merge(self.repo / ".qwen/settings.json", {"env": {"A": "1"}})
        self.warden("status", exits=1)
        self.assertFalse(loads_hooks())


class Droid(EveryAgent, HasManagedSettings, PassesOverFlawedFiles, Scenario):
    kind = agents.Droid
    switch = ("droid/.factory/settings.json", '{"hooks": {"hooksDisabled": true}}')
    can_fail_closed = False
    flaw = ("shop/.factory/settings.json", '"hooks": {', '"hooks": {"Stop": [{"command": "lint"}],')


class Grok(EveryAgent, HasManagedSettings, MarksSubagents, NeedsTrust, ReadsOnlyPlainJson, Scenario):
    kind = agents.Grok
    switch = ("grok/config.toml", "allow_managed_hooks_only = true\n")
    can_fail_closed = gets_hint = False

    def test_claudes_wiring_guards_it_too_and_claude_gets_no_credit(self):
        self.sandbox.shell("warden init --claude --preset protected")
        self.agent.trust()
        self.assert_guarded()
        self.assertIn("it has not called yet", self.sandbox.shell("warden status --claude"))

    def test_a_write_too_long_for_the_event_is_judged_by_its_file(self):
        self.wire()
        content, names = "# a line\n" * 30_000, ["long.txt", ".warden/policy.yml"]
        _, policy = self.drive(*(Call("write", {"file_path": name, "content": content}) for name in names))
        self.assertTrue((self.repo / "long.txt").exists())
        self.assertIn("[guard.tamper]", policy)


class Kimi(EveryAgent, MarksSubagents, PassesOverFlawedFiles, Scenario):
    kind = agents.Kimi
    can_fail_closed = False
    flaw = ("home/kimi/config.toml", 'event = "SessionStart"', 'event = "SessionStart"\nname = "start"')


class Cline(EveryAgent, MarksSubagents, Scenario):
    kind = agents.Cline


class Vibe(EveryAgent, NeedsTrust, Scenario):
    kind = agents.Vibe
    gets_hint = hears_why_mcp_is_refused = False


class Hermes(EveryAgent, NeedsTrust, Scenario):
    kind = agents.Hermes

    def test_a_missing_program_blocks_where_faults_are_denied(self):
        self.sandbox.write(self.sandbox.home / ".config/warden/policy.yml", "presets: [gated]")
        super().test_a_missing_program_blocks_where_faults_are_denied()
