//! An agent cannot remove what `init` has written.

use serde_json::Value;
use warden_core::wiring::AGENTS;

use crate::machine::{Machine, all_agents};

#[test]
fn removing_any_file_that_init_writes_is_tampering() {
    let machine = Machine::new();
    for (scope, folder) in [("--project", "."), ("--global", "../home")] {
        machine.run(0, &format!("warden init {scope} {}", all_agents()));
        let written = machine.0.run(&format!("grep -rl warden {folder} --exclude-dir={{.git,state}}"));
        assert!(written.lines().count() >= AGENTS.len() - 3, "{written}");
        for file in written.lines() {
            machine.says(3, &format!("warden explain 'rm {file}'"), "guard.tamper");
        }
    }
}

#[test]
fn each_suggestion_that_spares_the_wiring_leaves_it_when_it_runs() {
    let machine = Machine::new();
    machine.0.run("mkdir -p ../tpl/.claude && echo '{}' | tee ../tpl/.claude/settings.json > ../tpl/new.txt");
    machine.run(0, "warden init --claude");
    for (set_up, line, check) in [
        ("echo x > new.txt", "git stash -u", "test ! -e new.txt"),
        ("echo x > src/new.txt", "git -C src stash push -u -m wip", "test ! -e src/new.txt"),
        ("true", "cp -r ../tpl/. .", "test -e new.txt"),
        ("true", "git clean -fd", "test ! -e new.txt"),
        (
            "mkdir -p .git/info && echo .claude >> .git/info/exclude; mkdir target; touch target/a",
            "git clean -fdX",
            "test ! -e target",
        ),
        ("echo x > new.txt", "git stash --all", "test ! -e new.txt"),
    ] {
        machine.0.run(set_up);
        let explained = machine.0.bash("-c", &format!("warden explain --json '{line}'"));
        let verdict: Value = serde_json::from_slice(&explained.stdout).unwrap();
        let instead = verdict["findings"][0]["instead"].as_str().unwrap_or_else(|| panic!("{line}: {verdict}"));
        machine.run(0, &format!("{instead} && {check} && warden status --claude"));
    }
}
