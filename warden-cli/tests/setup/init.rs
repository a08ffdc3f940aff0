//! What `init` writes, and for which agents.

use std::fs;

use serde_json::{Value, json};
use warden_core::wiring::AGENTS;

use crate::machine::{Machine, SETTINGS, all_agents};

#[test]
fn init_is_a_no_op_the_second_time_and_uninstall_undoes_it() {
    let machine = Machine::new();
    // The policy and Hermes's manifest are files too. VS Code shares Copilot CLI's, and two agents take none from a project.
    for (scope, files) in [("--project", AGENTS.len() - 2), ("--global", AGENTS.len() + 1)] {
        let (before, options) = (machine.files(), format!("{} {scope} --preset protected", all_agents()));
        machine.says(0, &format!("warden init {options} --dry-run"), "+ presets: [protected]");
        assert_eq!(machine.files(), before);
        assert_eq!(machine.run(0, &format!("warden init {options}")).matches(": created ").count(), files);
        let wired = machine.files();
        assert_eq!(machine.run(0, &format!("warden init {options}")).matches("is up to date").count(), files);
        machine.says(0, &format!("warden uninstall {scope} --dry-run"), "would remove");
        assert_eq!(machine.files(), wired);
        machine.run(0, &format!("warden uninstall {scope} --preset protected"));
        assert_eq!(machine.files(), before);
    }
}

#[test]
fn wiring_follows_the_policy_and_the_options() {
    let machine = Machine::new();
    machine.run(0, "warden init --claude --cursor --opencode");
    machine.write(".warden/policy.yml", "rules: {guard.fault: deny}");
    assert_eq!(machine.run(1, "warden status").matches("is outdated\n  → warden init --").count(), 3);
    assert_eq!(machine.run(0, "warden init --no-hint").matches(": updated ").count(), 3);
    machine.run(0, "warden status");
    let hooks = json!({
        "PreToolUse": [{"hooks": [{"type": "command", "command": "warden hook", "onFailure": "block"}]}],
        "PostToolUse": [{"hooks": [{"type": "command", "command": "warden hook"}]}],
        "PostToolUseFailure": [{"hooks": [{"type": "command", "command": "warden hook"}]}],
        "SessionStart": [{"hooks": [{"type": "command", "command": "warden hook --no-hint"}]}],
        "PermissionRequest": [{"hooks": [{"type": "command", "command": "warden hook"}]}],
        "PreSkillShellCommand": [{"hooks": [{"type": "command", "command": "warden hook", "onFailure": "block"}]}],
    });
    assert_eq!(machine.json(SETTINGS), json!({"hooks": hooks}));
    assert_eq!(machine.json(".cursor/hooks.json")["hooks"]["preToolUse"][0]["failClosed"], true);
    assert!(machine.read(".opencode/plugins/warden.js").contains(r#""failClosed":true,"hint":false"#));
    // One repository's policy has no say in the person's own settings.
    machine.run(0, "warden init --claude --global");
    assert!(!machine.read("../home/.claude/settings.json").contains("onFailure"));
}

#[test]
fn agents_are_found_and_their_variables_honoured() {
    let machine = Machine::new();
    machine.says(1, "warden init", "no agent was found: name yours with --claude");
    machine.says(1, "warden status", "nothing is guarded");
    machine.says(1, "warden init --claude --preset 'x], rules: [y'", "protected");
    machine.0.run("touch ../bin/codex && mkdir ../home/.gemini .cursor .github");
    assert_eq!(machine.run(1, "warden status").matches("not wired").count(), 3);
    assert_eq!(machine.run(0, "cd src && warden init").matches(": created .").count(), 3);

    let variables = [
        "CLAUDE_CONFIG_DIR",
        "OPENCODE_CONFIG_DIR",
        "PI_CODING_AGENT_DIR",
        "CODEX_HOME",
        "GEMINI_CLI_HOME",
        "COPILOT_HOME",
    ];
    let set = variables.map(|name| format!("{name}=\"$ROOT/my {name}\"")).join(" ");
    machine.run(0, &format!("{set} warden init --global {}", all_agents()));
    let files = [
        "settings.json",
        "plugins/warden.js",
        "extensions/warden.js",
        "hooks.json",
        ".gemini/settings.json",
        "hooks/warden.json",
    ];
    for (variable, file) in variables.iter().zip(files) {
        assert!(machine.read(&format!("../my {variable}/{file}")).contains("/bin/warden"), "{variable}");
    }
}

#[test]
fn a_path_with_shell_syntax_stays_a_path_and_a_moved_program_is_noticed() {
    let machine = Machine::new();
    machine.0.run(r#"mkdir "../it's \$(touch x) hook" && mv ../bin/warden ../it*/"#);
    machine.run(0, "../it*/warden init --claude --opencode && ../it*/warden status && [ ! -e x ]");
    machine.run(0, "mv ../it*/warden ../bin");
    assert_eq!(machine.run(1, "warden status").matches("missing or cannot be run\n  → warden init").count(), 2);
    machine.run(0, "warden init && warden status");
}

#[test]
fn a_package_that_is_loaded_by_name_is_not_wired_twice() {
    let machine = Machine::new();
    machine.write("opencode.json", r#"{"plugin": ["agent-warden"]}"#);
    machine.says(0, "warden init --opencode", "opencode.json is up to date");
    machine.says(0, "warden status --opencode", "loads the npm package");
    assert!(!machine.0.repo().join(".opencode").exists());
}

#[test]
fn the_home_folder_is_no_project() {
    let machine = Machine::new();
    machine.run(0, "warden init --global --claude");
    let wired = machine.run(0, "cat ~/.claude/settings.json");
    machine.says(1, "cd; warden init --claude", "add --global");
    machine.says(1, "cd; warden uninstall", "add --global");
    assert_eq!(machine.run(0, "cat ~/.claude/settings.json"), wired);
    machine.says(0, "warden init --global --claude --auto && warden policy", "turns auto mode on");
}

#[test]
fn an_agent_with_no_project_settings_is_wired_only_when_asked_for() {
    let machine = Machine::new();
    machine.0.run("touch ../bin/kimi ../bin/claude");
    machine.says(0, "warden init", "Kimi Code takes no hooks from a project");
    machine.says(1, "warden status", "not wired\n  → warden init --kimi");
    machine.run(0, "warden init --kimi && warden status && warden uninstall && warden status --kimi");
}

#[test]
fn copilots_committed_wiring_lets_calls_pass_where_warden_is_missing_unless_faults_are_denied() {
    let machine = Machine::new();
    let hook = || machine.json(".github/hooks/warden.json")["hooks"]["preToolUse"][0].clone();
    machine.run(0, "warden init --copilot --vscode");
    let line = hook()["bash"].as_str().unwrap().to_owned();
    machine.says(0, &format!("{{ {line}; }} <<< '{{}}'"), "cannot be judged");
    machine.says(0, &format!("PATH=/nowhere; {line}"), "nothing is guarded");
    machine.run(0, "warden init --copilot --preset gated");
    assert_eq!(hook(), json!({"type": "command", "command": "warden hook --format copilot"}));
}

#[test]
fn wiring_with_no_timeout_gets_one_where_the_agents_own_is_short() {
    let machine = Machine::new();
    let hooks = json!({"preToolUse": [{"type": "command", "command": "warden hook --format cursor"}]});
    machine.write(".cursor/hooks.json", &json!({"version": 1, "hooks": hooks}).to_string());
    machine.says(1, "warden status --cursor", "is outdated");
    machine.run(0, "warden init --cursor --grok && warden status --cursor");
    assert_eq!(machine.json(".cursor/hooks.json")["hooks"]["preToolUse"][0]["timeout"], 60);
    assert_eq!(machine.json(".grok/hooks/warden.json")["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"], 60);
}

#[test]
fn claude_codes_plugin_has_the_hooks_that_init_writes_and_counts_as_wiring() {
    let machine = Machine::new();
    let plugin = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../claude-plugin");
    let shipped = |file| serde_json::from_slice::<Value>(&fs::read(plugin.join(file)).unwrap()).unwrap();
    machine.run(0, "warden init --claude");
    assert_eq!(shipped("hooks/hooks.json"), machine.json(SETTINGS));
    // Claude Code updates an installed plugin only when its version changes.
    assert_eq!(shipped(".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));

    let source = json!({"source": {"source": "git"}, "installLocation": machine.0.root});
    machine.write("../home/.claude/plugins/known_marketplaces.json", &json!({"warden": source}).to_string());
    let record = json!({"plugins": {"warden@warden": [{"scope": "user", "installPath": plugin}]}});
    let turned = |on: bool| json!({"enabledPlugins": {"warden@warden": on}}).to_string();
    machine.write("../home/.claude/settings.json", &turned(true));
    machine.says(3, "warden explain 'rm .claude/settings.json'", "guard.tamper");
    machine.write("../home/.claude/plugins/installed_plugins.json", &record.to_string());
    machine.run(0, "warden explain 'rm .claude/settings.json' && warden uninstall");
    machine.says(0, "warden status", "refuses a force push through its plugin");
    for line in ["rm -r ~/.claude/plugins", "echo {} > ~/.claude/settings.json", "claude plugin uninstall warden"] {
        machine.says(3, &format!("warden explain '{line}'"), "guard.tamper");
    }
    machine.write(".claude/settings.local.json", &turned(false));
    machine.says(1, "warden status", "not wired");
}
