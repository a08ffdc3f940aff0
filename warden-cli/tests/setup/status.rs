//! What `status` finds.

use serde_json::{Value, json};
use warden_core::wiring::AGENTS;

use crate::machine::{Machine, SETTINGS, all_agents};

#[test]
fn status_names_what_keeps_the_guard_from_holding() {
    let machine = Machine::new();
    machine.run(0, "warden init --claude && warden status");
    let settings = machine.read(SETTINGS);
    machine.write(SETTINGS, &format!("// mine\n{settings}"));
    machine.says(1, "warden status", "Claude Code does not read a file with comments");
    machine.write(SETTINGS, &settings);
    for (file, text, report) in [
        (".claude/settings.local.json", r#"{"disableAllHooks": true}"#, "remove `disableAllHooks` from"),
        (".warden/policy.yml", "rules: {push.farce: deny}", ".warden/policy.yml:1"),
        ("lefthook.yml", "pre-commit: {}", "git hooks: declared, but not installed\n  → lefthook install\n"),
        (".codex/config.toml", "", "Codex: not wired\n  → warden init --codex\n"),
    ] {
        machine.write(file, text);
        machine.says(1, "warden status", report);
        machine.run(0, &format!("rm -rf {file} .codex && warden status"));
    }
    machine.says(0, "warden init --codex", "not trusted yet");
    let checks: Value = serde_json::from_str(&machine.run(1, "warden status --json")).unwrap();
    assert_eq!([&checks[0]["health"], &checks[1]["subject"], &checks[1]["health"]], ["holds", "Codex", "fails"]);

    machine.0.run("mv ../bin/warden ../real && printf '#!/bin/sh\\n' > ../bin/warden && chmod +x ../bin/warden");
    machine.says(1, "../real status --claude", "does not refuse a force push");
}

#[test]
fn status_runs_no_command_that_a_repository_chose() {
    let machine = Machine::new();
    machine.0.run("printf '#!/bin/sh\\n: > ran\\n' > warden && chmod +x warden");
    for command in [": > ran; warden hook", "./warden hook", &format!("{}/warden hook", machine.0.repo().display())] {
        let hooks = json!({"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]});
        machine.write(SETTINGS, &json!({"hooks": hooks}).to_string());
        machine.says(1, "warden status", "was not run");
        assert!(!machine.0.repo().join("ran").exists());
    }
}

#[test]
fn every_agent_is_refused_the_force_push_that_status_sends() {
    let machine = Machine::new();
    for agent in AGENTS {
        // The wrapper keeps what the hook answers.
        machine.0.run("[ -e ../real ] || mv ../bin/warden ../real; ln -f ../real ../bin/warden");
        machine.run(0, &format!("warden init --{}", agent.format));
        machine.0.run(
            r#"rm ../bin/warden && printf '#!/bin/sh\n../real "$@" > ../answer 2>&1\n' > ../bin/warden && chmod +x ../bin/warden"#,
        );
        machine.run(1, &format!("../real status --{}", agent.format));
        assert!(machine.run(0, "cat ../answer; rm ../answer").contains("[push.force]"), "{}", agent.title);
    }
}

#[test]
fn status_finds_each_agents_switch_in_the_file_that_counts() {
    let machine = Machine::new();
    machine.run(0, &format!("warden init {}", all_agents()));
    for (agent, file, text) in [
        ("claude", "../home/.claude/settings.json", r#"{"disableAllHooks": true}"#),
        ("claude", "../home/.claude/settings.json", r#"{"env": {"CLAUDE_CODE_SIMPLE": "1"}}"#),
        ("codex", "../home/.codex/config.toml", "features = { hooks = false }"),
        ("gemini", "../home/.gemini/settings.json", r#"{"hooksConfig": {"disabled": ["warden hook"]}}"#),
        ("copilot", ".github/copilot/settings.json", r#"{"disableAllHooks": true}"#),
        ("vscode", ".vscode/settings.json", r#"{"chat.useHooks": false,}"#),
        ("qwen", "../home/.qwen/settings.json", r#"{"disableAllHooks": true}"#),
        ("droid", ".factory/hooks.json", r#"{"hooksDisabled": true}"#),
        ("cline", "../home/.cline/data/settings/global-settings.json", r#"{"disabledPlugins": ["/a/warden.js"]}"#),
        ("hermes", "../home/.hermes/config.yaml", "plugins:\n  enabled: [warden]\n  disabled:\n  - warden\n"),
    ] {
        machine.write(file, text);
        machine.says(1, &format!("warden status --{agent}"), "hooks are switched off");
    }
    machine.write("../home/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    machine.write(".claude/settings.local.json", r#"{"disableAllHooks": false}"#);
    machine.run(0, "warden status --claude");
    machine.says(1, "CLAUDE_CODE_SAFE_MODE=1 warden status --claude", "unset CLAUDE_CODE_SAFE_MODE");
}

#[test]
fn status_fails_on_a_file_that_the_agent_passes_over_and_finds_wiring_in_another() {
    let machine = Machine::new();
    machine.run(0, "warden init --claude");
    let wired = machine.read(SETTINGS);
    machine.write(SETTINGS, &wired.replacen('{', r#"{"permissions": {"allow": "Bash(ls)"},"#, 1));
    machine.says(1, "warden status", "since `permissions.allow` is not a list");
    machine.write(".claude/settings.local.json", &wired);
    machine.says(0, "warden status", "refuses a force push through .claude/settings.local.json");
    machine.write("../home/.claude/remote-settings.json", r#"{"allowManagedHooksOnly": true}"#);
    machine.says(1, "warden status", "`allowManagedHooksOnly` in ~/.claude/remote-settings.json");
}

#[test]
fn remote_status_names_the_gaps_in_branch_protection() {
    let machine = Machine::new();
    machine.run(0, "warden init --claude");
    machine.says(1, "warden status --remote", "gh could not be run");
    let forge = |rules: Value, classic: Result<Value, &str>, protected: bool| {
        let classic =
            classic.map_or_else(|error| format!("echo 'gh: {error}' >&2; exit 1"), |json| format!("echo '{json}'"));
        let script = format!(
            "#!/bin/sh\ncase $2 in\n*/rules/branches/main*) echo '{rules}';;\n*/main/protection) {classic};;\n\
             */branches/main) echo '{{\"protected\": {protected}}}';;\n*) echo '{{\"default_branch\": \"main\"}}';;\nesac\n"
        );
        machine.write("../gh", &script);
        machine.0.run("install ../gh ../bin/gh");
    };
    let classic = |admins: bool| {
        let off = json!({"enabled": false});
        Ok(
            json!({"allow_force_pushes": off, "allow_deletions": off, "required_pull_request_reviews": {}, "enforce_admins": {"enabled": admins}}),
        )
    };
    let rules = |kinds: &[&str]| Value::from_iter(kinds.iter().map(|kind| json!({"type": kind})));
    let (unprotected, hidden) = (|| Err("Branch not protected (HTTP 404)"), || Err("Not Found (HTTP 404)"));
    for (rules, classic, protected, code, report) in [
        (rules(&["deletion"]), unprotected(), true, 1, "main is open to force pushes, pushes with no pull request\n"),
        (rules(&["deletion", "non_fast_forward", "pull_request"]), hidden(), true, 0, "✔ Remote: main"),
        (rules(&[]), classic(true), true, 0, "✔ Remote: main"),
        (rules(&[]), classic(false), true, 1, "open to admins"),
        (rules(&[]), hidden(), true, 0, "only an admin can see"),
        (rules(&[]), hidden(), false, 1, "open to force pushes, deletion"),
        (rules(&[]), Err("API rate limit exceeded (HTTP 403)"), true, 1, "rate limit"),
    ] {
        forge(rules, classic, protected);
        machine.says(code, "warden status --remote", report);
    }
}
