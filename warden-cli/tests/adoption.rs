//! Trying warden before trusting it, and running it for an organisation.

#![allow(clippy::unwrap_used, clippy::panic)]

#[allow(dead_code)]
#[path = "checkpoints/agent.rs"]
mod agent;
#[path = "../../warden-core/tests/common/mod.rs"]
mod common;

use agent::Agent;
use serde_json::{Value, json};

fn log(agent: &Agent) -> Vec<Value> {
    agent.run("warden log --json").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn observe_stops_nothing_keeps_a_checkpoint_and_reports_what_it_would_have_done() {
    let agent = Agent::new(&["feature", "dirty"], "");
    agent.set_policy("mode: observe\ncustom: [{id: no-date, command: date}]");
    for line in ["git reset --hard", "git push origin HEAD:main", "date"] {
        assert_eq!(agent.send(&agent.event(line)), "", "{line}");
        agent.call(line);
    }
    agent.run("warden undo src/cart.py && grep unsaved src/cart.py");
    let summary = agent.run("warden log --summary");
    for part in [
        "work.discard: 2 would have been denied\n  git reset --hard",
        "push.protected: 2 would have been asked about",
        "no-date",
    ] {
        assert!(summary.contains(part), "{summary}");
    }
}

#[test]
fn observe_loosens_only_what_its_layer_may() {
    let reviewed = "mkdir .warden && echo \"$POLICY\" > .warden/policy.yml && git add .warden && git commit -qm policy .warden && git push -q origin HEAD:main";
    let stopped =
        |agent: &Agent| ["git reset --hard", "git push -f"].map(|line| !agent.send(&agent.event(line)).is_empty());
    let team = Agent::new(&["feature", "dirty"], &format!("POLICY='mode: observe'; {reviewed}"));
    assert_eq!(stopped(&team), [true, false]);
    let person = Agent::new(&["feature", "dirty"], &format!("POLICY='presets: []'; {reviewed}"));
    person.set_policy("mode: observe");
    assert_eq!(stopped(&person), [false, true]);
    let unreviewed = Agent::new(&["feature", "dirty"], "mkdir .warden && echo 'mode: observe' > .warden/policy.yml");
    assert_eq!(stopped(&unreviewed), [true, true]);
}

#[test]
fn status_names_a_policy_that_only_observes_and_settings_that_do_nothing() {
    let agent = Agent::new(&["feature"], "mkdir .warden && echo 'presets: [solo]' > .warden/policy.yml");
    agent.set_policy("mode: observe");
    assert!(agent.attempt("warden status").1.contains("only observes, so calls are logged and not stopped"));
    agent.set_policy("");
    assert!(agent.attempt("warden status").1.contains("ignored: work.discard: allow in .warden/policy.yml"));
    assert!(agent.attempt("warden init --claude --preset solo 2>&1").1.contains("add --global"));
}

#[test]
fn a_call_that_is_declined_and_then_accepted_is_one_entry() {
    let agent = Agent::new(&["feature"], "echo more >> README.md && git stash -q");
    let mut declined = agent.event("git stash drop");
    declined["tool_use_id"] = "declined".into();
    assert!(agent.send(&declined).contains("work.drop"));
    agent.call("git stash drop");
    assert_eq!(agent.timeline().len(), 1);
}

#[test]
fn a_loss_on_a_protected_branch_can_be_undone_there() {
    let agent = Agent::new(&[""; 0], "echo idea > idea.md && echo 'BEGIN { system(\"rm idea.md\") }' > ../tidy.awk");
    agent.set_policy("presets: [protected]");
    agent.call(&agent::mending(&agent.call("awk -f ../tidy.awk")));
    assert_eq!(agent.run("cat idea.md"), "idea\n");
}

#[test]
fn warn_tells_the_person_and_decides_nothing() {
    let agent = Agent::new(&["feature"], "");
    agent.set_policy("rules: {push.force: warn}");
    let answer = agent.send(&agent.event("git push -f"));
    assert!(answer.contains("⚠ warden: `git push -f` would") && !answer.contains("permissionDecision"), "{answer}");
    assert_eq!(log(&agent)[0]["event"], "warn");
}

#[test]
fn solo_lets_pass_what_undo_brings_back_and_asks_about_the_rest() {
    let agent = Agent::new(&["feature", "spike", "dirty", "untracked", "dotenv"], "cp -a . ../before");
    agent.set_policy("presets: [solo]\ncopies: {call_mb: 1, exclude: [left-out.md]}");
    for line in ["git reset --hard", "git clean -fdx", "git branch -D spike/cache"] {
        assert_eq!(agent.send(&agent.event(line)), "", "{line}");
        agent.call(line);
        agent.run("warden undo && diff -r -x .git . ../before && git rev-parse spike/cache");
    }
    assert_eq!(agent.send(&agent.event("git push origin HEAD:main")), "");
    agent.run("head -c 2000000 /dev/urandom > large.bin");
    assert!(agent.send(&agent.event("git clean -fd")).contains("work.uncopied"));
}

#[test]
fn a_record_says_who_and_where_and_what_came_of_an_ask() {
    let agent = Agent::new(&["feature"], "");
    agent.send(&agent.event("gh pr merge 1"));
    agent.call("gh pr merge 2");
    let records = log(&agent);
    assert_eq!(records.iter().map(|record| record["outcome"].as_str().unwrap()).collect::<Vec<_>>(), ["", "ran"]);
    let fields = ["conversation", "source", "warden", "host"].map(|field| records[0][field].as_str().unwrap());
    assert_eq!(fields, ["s", "default", env!("CARGO_PKG_VERSION"), agent.run("uname -n").trim()]);
}

#[test]
fn replay_finds_the_persons_transcripts_and_judges_each_call_in_its_own_folder() {
    let agent = Agent::new(&["feature", "dirty"], "");
    assert!(agent.attempt("warden replay").1.contains("found no transcript"));
    let claude = |cwd: &std::path::Path| {
        let call = json!({"type": "tool_use", "name": "Bash", "input": {"command": "git reset --hard"}});
        json!({"type": "assistant", "cwd": cwd, "message": {"content": [call]}})
    };
    let arguments = json!({"cmd": "git checkout .", "workdir": "src"}).to_string();
    let codex = [
        json!({"type": "session_meta", "payload": {"cwd": agent.repo()}}),
        json!({"type": "response_item", "payload": {"type": "function_call", "name": "exec_command", "arguments": arguments}}),
    ];
    let files = [
        (
            ".claude/projects/shop/1.jsonl",
            format!("{}\n{}\n{{\"cut", claude(&agent.repo()), claude(&agent.root.join("gone"))),
        ),
        (".codex/sessions/2027/01/rollout.jsonl", format!("{}\n{}\n", codex[0], codex[1])),
    ];
    agent.write("home", &files.map(|(name, text)| (name.into(), text)).into());
    let printed = agent.run("cd ~ && warden replay");
    for part in [
        "shop/src: git checkout .",
        "no work to lose: 1.",
        "could not be read: 1.",
        "2 of 3 commands",
        "interrupted most calls.",
    ] {
        assert!(printed.contains(part), "{printed}");
    }
}

/// The machine-wide policy lies in a private mount namespace, so that this machine's own is never touched.
#[cfg(target_os = "linux")]
mod organisation {
    use super::*;

    fn with_policy(policy: &str) -> Agent {
        let agent = Agent::new(&["feature", "dirty"], "");
        agent.write("etc", &[("warden/policy.yml".into(), policy.into())].into());
        agent
    }

    /// All that the line prints there.
    fn on_machine(agent: &Agent, line: &str) -> String {
        agent.write("bin", &[("inside".into(), format!("mount --bind \"$ROOT/etc\" /etc || exit\n{line}"))].into());
        agent.attempt("unshare --map-root-user --mount sh ../bin/inside").1
    }

    fn decision(agent: &Agent, line: &str) -> String {
        on_machine(agent, &format!("warden explain '{line}'")).lines().next().unwrap().into()
    }

    #[test]
    fn nothing_loosens_a_lock_and_the_rest_are_defaults() {
        let agent = with_policy("rules: {push.protected: deny, forge.merge: deny}\nlocked: [push.*, work.discard]");
        assert_eq!(decision(&agent, "gh pr merge"), "deny");
        for own in [
            "presets: [solo]\nrules: {push.force: allow, forge.merge: allow, guard.fault: allow}",
            "mode: observe",
            "protected_branches: []\nwrappers: [git]\nrules: {forge.merge: warn}\nexceptions: [{rule: work.discard, paths: [src]}]",
        ] {
            agent.set_policy(own);
            let lines = ["git push origin HEAD:main", "git push -f", "git reset --hard", "if (", "gh pr merge"];
            assert_eq!(lines.map(|line| decision(&agent, line)), ["deny", "deny", "deny", "ask", "allow"], "{own}");
        }
        assert!(on_machine(&agent, "warden policy").contains("/etc/warden/policy.yml, locked"));
    }

    #[test]
    fn an_approval_does_not_lift_a_lock() {
        let agent = with_policy("locked: push.force");
        for (line, passes) in [("git push -f", false), ("git reset --hard", true)] {
            agent.write("bin", &[("event".into(), agent.event(line).to_string())].into());
            assert!(on_machine(&agent, "warden hook < ../bin/event").contains("\"deny\""));
            let journal = agent.guard().journal().unwrap();
            journal.approve(&journal.records().pop().unwrap()).unwrap();
            assert_eq!(on_machine(&agent, "warden hook < ../bin/event").is_empty(), passes, "{line}");
        }
    }

    #[test]
    fn an_exception_holds_until_it_expires() {
        for (day, wanted) in [("2999-01-01", "allow"), ("2020-01-01", "deny"), ("soon", "deny")] {
            let agent = with_policy(&format!(
                "locked: '*'\nexceptions: [{{rule: push.force, branches: [feat/*], expires: {day}}}]"
            ));
            assert_eq!(decision(&agent, "git push -f"), wanted, "{day}");
        }
    }

    #[test]
    fn it_can_ask_for_a_version_and_turn_auto_mode_off() {
        let agent = with_policy("min_version: 99.1\nrules: {guard.fault: deny}");
        assert!(on_machine(&agent, "warden explain ls").contains("needs warden 99.1 or later"));
        for (policy, grants) in [("min_version: 0.1.0", true), ("auto: {enabled: false}", false)] {
            let agent = with_policy(policy);
            agent.set_policy("auto: {enabled: true}");
            let mut prompt = agent.event("ls");
            prompt["hook_event_name"] = "PermissionRequest".into();
            agent.write("bin", &[("event".into(), prompt.to_string())].into());
            assert_eq!(on_machine(&agent, "warden hook < ../bin/event").contains("\"allow\""), grants, "{policy}");
        }
    }

    #[test]
    fn an_agent_may_not_change_it() {
        let printed = on_machine(&with_policy(""), "warden explain 'echo > /etc/warden/policy.yml'");
        assert!(printed.contains("guard.tamper"), "{printed}");
    }
}
