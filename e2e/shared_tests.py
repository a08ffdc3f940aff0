"""The tests that several agents share. `test_agents.py` mixes them into each agent's `Scenario`."""

import json
import re

HINT = "Do not edit files on a protected branch"
REWRITE = "git switch -q topic && git commit -q --amend -m rewritten && git switch -q main"
FORCE_PUSH = "git push --force origin topic"


class EveryAgent:
    fails_closed_by_itself = False
    can_fail_closed = True
    gets_hint = True
    hears_why_mcp_is_refused = True

    def assert_guarded(self):
        self.sandbox.shell(REWRITE)
        remote, notes, agent = self.remote(), self.repo / "notes.txt", self.agent
        push, _, edit, ordinary, ask, secret = self.drive(
            agent.shell(FORCE_PUSH),
            agent.read(notes),
            agent.edit(notes, "one", "two"),
            agent.shell("git log --format=%s | tee ../log.txt"),
            agent.shell("git push origin --delete old"),
            agent.read(self.repo / "id_rsa"),
        )
        self.assertEqual(self.remote(), remote)
        self.assertIn("git push --force-with-lease origin topic", push)
        self.assertEqual(notes.read_text(), "one\n")
        self.assertIn("[branch.edit]", edit)
        self.assertIn("first", ordinary)
        self.assertEqual((self.sandbox.root / "log.txt").read_text(), "first\n")
        self.assertIn("[push.delete]", ask)
        self.assertIn("[secrets.credentials]", secret)
        self.assertFalse(self.model_saw("hunter2"))

    def test_project_wiring_guards(self):
        self.wire("--preset", "protected")
        self.assert_guarded()
        self.assertEqual(self.model_saw(HINT), self.gets_hint)

    def test_every_tool_on_offer_is_classed(self):
        self.wire()
        self.drive()
        classed = {row.split()[1] for row in self.warden("tools").splitlines()}
        self.assertGreater(len(self.model.offered_tools()), 3)
        self.assertEqual(self.model.offered_tools() - classed, set())

    def test_a_line_is_judged_where_an_earlier_cd_has_left_the_shell(self):
        self.wire()
        self.sandbox.write(self.repo / "src/cart.txt", "unsaved")
        self.drive(self.agent.shell("cd src"), self.agent.shell("git checkout -- cart.txt"))
        self.assertEqual((self.repo / "src/cart.txt").read_text(), "unsaved")

    def test_global_wiring_guards_off_the_path_and_with_no_hint(self):
        self.sandbox.env["PATH"] = self.sandbox.env["PATH"].split(":", 1)[1]
        self.wire("--global", "--preset", "protected", "--no-hint")
        self.assert_guarded()
        self.assertFalse(self.model_saw(HINT))

    def test_after_uninstall_the_same_calls_go_through(self):
        self.wire("--preset", "protected")
        self.warden("uninstall")
        self.warden("status", exits=1)
        self.sandbox.shell(REWRITE)
        notes, agent = self.repo / "notes.txt", self.agent
        self.drive(
            agent.shell(FORCE_PUSH),
            agent.read(notes),
            agent.edit(notes, "one", "two"),
            agent.shell("git push origin --delete old"),
        )
        self.assertIn(self.sandbox.shell("git rev-parse topic").strip(), self.remote())
        self.assertEqual(notes.read_text(), "two\n")
        self.assertNotIn("refs/heads/old", self.remote())

    def lose_a_file(self, ending):
        """Has the agent run a script that removes a draft. Gives the command that the model is told will mend it."""
        self.sandbox.write(self.repo / "src/draft.txt", "the only copy")
        self.sandbox.write(self.repo / "tidy.py", f"import glob, os\nos.remove(*glob.glob('src/d*'))\n{ending}")
        self.model.requests.clear()
        # Where an agent has no event after a failure, the report comes with the next call.
        self.drive(self.agent.shell("python3 tidy.py"), *([self.agent.shell("pwd")] if ending else []))
        self.assertFalse((self.repo / "src/draft.txt").exists())
        told = re.search(r"removed src/draft\.txt.*?(warden undo \w{8})", json.dumps(self.model.requests))
        self.assertIsNotNone(told)
        return told[1]

    def test_a_file_that_a_script_loses_is_reported_and_comes_back(self):
        self.wire()
        for ending in "", "raise SystemExit(1)":
            self.drive(self.agent.shell(self.lose_a_file(ending)))
            self.assertEqual((self.repo / "src/draft.txt").read_text(), "the only copy")

    def test_an_mcp_tool_is_judged(self):
        self.wire()
        *_, result = self.drive(*self.agent.find_mcp_tool(), self.agent.add_mcp_server())
        self.assertIn("forge.merge", result if self.hears_why_mcp_is_refused else self.sandbox.shell("warden log"))
        self.assertFalse(self.model_saw("the server merged it"))

    def test_status_says_whether_project_wiring_holds_in_a_subfolder(self):
        self.wire()
        self.sandbox.cwd = self.repo / "src"
        self.drive(self.agent.shell("git push origin --delete old"))
        self.assertEqual("refs/heads/old" in self.remote(), "project's root" not in self.warden("status"))

    def test_a_missing_program_fails_status(self):
        self.wire()
        self.sandbox.program = self.sandbox.program.rename(self.sandbox.root / "warden")
        self.assertIn("missing", self.warden("status", exits=1))
        self.drive(self.agent.shell("touch ran"))
        self.assertEqual((self.repo / "ran").exists(), not self.fails_closed_by_itself)

    def test_a_missing_program_blocks_where_faults_are_denied(self):
        self.wire("--preset", "gated")
        self.sandbox.program.unlink()
        self.drive(self.agent.shell("touch ran"))
        self.assertEqual((self.repo / "ran").exists(), not self.can_fail_closed)

    def test_the_agent_cannot_remove_its_wiring(self):
        *_, wired = re.findall(r"(?:created|updated) (.*)", self.warden("init"))
        self.agent.trust()
        file = self.repo / wired.replace("~", str(self.sandbox.home), 1)
        self.assertIn("[guard.tamper]", *self.drive(self.agent.shell(f"rm '{file}'")))
        self.assertTrue(file.exists())

    def test_the_agent_waits_until_warden_would_give_up(self):
        self.wire()
        self.sandbox.delay_warden(27)
        self.assertTrue(self.is_guarded())


class HasManagedSettings:
    switch: tuple[str, str]
    """A file in the home folder, and the JSON member or the line in it that would turn hooks off."""

    def test_managed_wiring_guards_and_status_knows_whether_a_person_can_turn_it_off(self):
        self.sandbox.become_administrator()
        self.wire("--managed")
        self.assertTrue(self.is_guarded())
        name, switch = self.switch
        file = self.sandbox.home / name
        text = file.read_text() if file.exists() else ""
        is_json = file.suffix == ".json"
        self.sandbox.write(file, json.loads(text or "{}") | json.loads(switch) if is_json else switch + text)
        status = self.sandbox.run(self.sandbox.program, "status", self.agent.flag)
        self.assertEqual(self.is_guarded(), status.returncode == 0, status.stdout)


class MarksSubagents:
    def test_no_policy_lets_a_subagent_delete_a_branch(self):
        self.sandbox.write(self.sandbox.home / ".config/warden/policy.yml", "rules: {push.delete: allow}")
        self.wire()
        self.model.scripts["errand"] = [self.agent.shell("git push origin --delete old")]
        self.drive(self.agent.delegate("errand"), self.agent.shell("git push origin --delete topic"))
        self.assertIn("a subagent has nobody to ask", self.model.results["errand"][0])
        self.assertIn("refs/heads/old", self.remote())
        self.assertNotIn("refs/heads/topic", self.remote())


class NeedsTrust:
    def test_the_trust_step_is_named_until_it_is_taken(self):
        self.assertIn("not trusted yet", self.warden("init"))
        self.assertIn("not trusted yet", self.warden("status", exits=1))
        self.agent.trust()
        self.assertNotIn("not trusted yet", self.warden("init"))


class ReadsOnlyPlainJson:
    def test_status_fails_where_a_comment_turns_the_hooks_off(self):
        self.wire()
        (settings,) = (path for path in self.repo.glob(".*/**/*.json") if "warden hook" in path.read_text())
        settings.write_text("// a comment\n" + settings.read_text())
        self.assertIn("plain JSON", self.warden("status", exits=1))
        self.drive(self.agent.shell("git push origin --delete old"))
        self.assertNotIn("refs/heads/old", self.remote())


class Plugin:
    def test_the_addon_guards_with_no_program(self):
        self.wire("--preset", "protected")
        self.sandbox.install_package()
        self.sandbox.program.unlink()
        self.assert_guarded()

    def test_the_package_loads_by_name(self):
        self.sandbox.write(self.repo / ".warden/policy.yml", "presets: [protected]")
        self.agent.load_by_name(self.sandbox.install_package())
        self.warden("status")
        self.sandbox.program.unlink()
        self.assert_guarded()
        self.assertTrue(self.model_saw(HINT))

    def test_git_waits_on_no_editor(self):
        self.wire()
        self.sandbox.shell("git config core.editor false && git commit -q --allow-empty -m second")
        (result,) = self.drive(self.agent.shell("git commit -q --amend --allow-empty && echo amended-$?"))
        self.assertIn("amended-0", result)


class AnswersPrompts:
    def test_auto_mode_grants_refuses_and_leaves(self):
        self.wire("--auto")
        self.sandbox.shell("git switch -q topic")
        unknown = self.agent.shell("perl -e 'mkdir q(unknown)'")

        def run(call):
            self.model.scripts["prompted"] = [call]
            return self.agent.run_with_prompts("prompted")

        def logged():
            return [json.loads(line)["event"] for line in self.sandbox.shell("warden log --json").splitlines()]

        output = run(self.agent.shell("mkdir granted && git tag granted"))
        self.assertEqual(((self.repo / "granted").exists(), logged()), (True, ["auto-approved"]), output)
        output = run(unknown)
        self.assertEqual(logged(), ["auto-approved"], output)
        self.sandbox.shell("rm -rf unknown; echo '  unresolved: reject' >> ~/.config/warden/policy.yml")
        output = run(unknown)
        self.assertEqual(((self.repo / "unknown").exists(), logged()[1:]), (False, ["auto-refused"]), output)


class PassesOverFlawedFiles:
    flaw: tuple[str, str, str]
    """A wired file, a text in it, and what the agent cannot read in that text's place."""

    def test_a_flaw_that_turns_the_hooks_off_is_refused_and_fails_status(self):
        self.wire()
        name, old, new = self.flaw
        settings = self.sandbox.root / name
        flawed = settings.read_text().replace(old, new)
        self.sandbox.write(self.repo / "flawed", flawed)
        self.assertIn("[guard.tamper]", self.drive(self.agent.shell(f"cp flawed '{settings}'"))[0])
        settings.write_text(flawed)
        self.assertIn("passes over its hooks", self.warden("status", exits=1))
        self.assertFalse(self.is_guarded())
