//! The `warden` program, run as agents and people run it. `WARDEN_PROGRAM` names another build to test.

#![allow(clippy::unwrap_used)]

#[path = "../../warden-core/tests/common/mod.rs"]
mod common;

use std::io::Write;
use std::process::Stdio;

use common::Sandbox;
use serde_json::{Value, json};

/// The exit code, stdout and stderr. A crash fails the test, also one that the hook turns into an answer.
#[track_caller]
fn warden(sandbox: &Sandbox, arguments: &[&str], stdin: &str) -> (i32, String, String) {
    let program = std::env::var("WARDEN_PROGRAM").unwrap_or_else(|_| env!("CARGO_BIN_EXE_warden").into());
    let mut command = sandbox.command(&program);
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    common::assert_no_crash(&output, &arguments.join(" "));
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn claude(sandbox: &Sandbox, tool: &str, input: Value) -> String {
    json!({"hook_event_name": "PreToolUse", "cwd": sandbox.repo(), "tool_name": tool, "tool_input": input}).to_string()
}

#[test]
fn every_fixture_gets_its_verdict() {
    common::cases::check_all(|sandbox, request| {
        let (code, stdout, stderr) = warden(sandbox, &["explain", "--json", "--request", &request.to_string()], "");
        let verdict: Value = serde_json::from_str(&stdout).unwrap();
        let exit_codes = json!({"allow": 0, "deny": 2, "ask": 3});
        assert_eq!((&json!(code), &*stderr), (&exit_codes[verdict["decision"].as_str().unwrap()], ""), "{request}");
        verdict
    });
}

#[test]
fn claude_gets_silence_or_exactly_its_own_json() {
    let sandbox = Sandbox::new(&["feature", "dirty"]);
    let silent = (0, String::new(), String::new());
    assert_eq!(warden(&sandbox, &["hook"], &claude(&sandbox, "Bash", json!({"command": "git status"}))), silent);
    assert_eq!(warden(&sandbox, &["hook"], &claude(&sandbox, "Agent", json!({"prompt": "git push -f"}))), silent);
    assert_eq!(warden(&sandbox, &["hook"], r#"{"hook_event_name": "SessionStart", "source": "startup"}"#), silent);

    let event =
        format!("\u{feff}{}\r\n", claude(&sandbox, "Bash", json!({"command": "git fetch && git reset --hard"})));
    let (code, stdout, stderr) = warden(&sandbox, &["hook", "--format", "claude"], &event);
    let reason = "✖ warden: `git reset --hard` would discard edits to src/cart.py. [work.discard]\n\
                  → git stash push -m warden-backup && git reset --hard\n\
                  Nothing on this line ran.";
    let answer = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}});
    assert_eq!((code, serde_json::from_str::<Value>(&stdout).unwrap(), stderr), (0, answer, String::new()));
}

#[test]
fn claude_is_asked_about_an_unreadable_event_and_its_helper_is_denied() {
    let sandbox = Sandbox::new(&["feature"]);
    let decision = |event: &str| {
        serde_json::from_str::<Value>(&warden(&sandbox, &["hook"], event).1).unwrap()["hookSpecificOutput"]["permissionDecision"].clone()
    };
    let merge = claude(&sandbox, "Bash", json!({"command": "gh pr merge 1"}));
    assert_eq!(decision("not json"), "ask");
    assert_eq!(decision(&merge), "ask");
    assert_eq!(decision(&merge.replacen('{', r#"{"agent_type": "","#, 1)), "deny");
}

#[test]
fn opencode_is_answered_by_exit_code() {
    let sandbox = Sandbox::new(&["worktrees", "dotenv"]);
    let hook = |tool: &str, args: Value| {
        warden(
            &sandbox,
            &["hook", "--format", "opencode"],
            &json!({"tool": tool, "args": args, "cwd": sandbox.repo()}).to_string(),
        )
    };
    assert_eq!(
        hook("bash", json!({"command": "git push", "workdir": "../wt-search"})),
        (0, String::new(), String::new())
    );
    let (code, stdout, stderr) = hook("bash", json!({"command": "git push"}));
    assert_eq!((code, stdout.as_str()), (2, ""));
    assert!(stderr.contains("[push.protected]") && stderr.contains("ask your user"), "{stderr}");
    assert_eq!(hook("read", json!({"filePath": ".env"})).0, 2);
    assert_eq!(
        hook("apply_patch", json!({"patchText": "*** Begin Patch\n*** Add File: .env\n+A=1\n*** End Patch\n"})).0,
        2
    );
    assert_eq!(hook("edit", json!({"filePath": "README.md", "oldString": "first", "newString": "second"})).0, 0);
    assert_eq!(warden(&sandbox, &["hook", "--format", "opencode"], "{").0, 2);
}

#[test]
fn an_ordinary_line_starts_no_process() {
    let sandbox = Sandbox::new(&["feature", "dirty"]);
    sandbox.run("printf '#!/bin/sh\\n: > %s/ran\\n' \"$ROOT\" > ../bin/git && chmod +x ../bin/git");
    for (line, code) in
        [("ls", 0), ("git status", 0), ("git add -A && git commit -m x && git push", 0), ("git reset --hard", 2)]
    {
        let mut explain = sandbox.command(env!("CARGO_BIN_EXE_warden"));
        let output = explain.env("PATH", sandbox.root.join("bin")).args(["explain", line]).output().unwrap();
        common::assert_no_crash(&output, line);
        assert_eq!(output.status.code(), Some(code), "{line}");
    }
    assert!(!sandbox.root.join("ran").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_judgement_that_hangs_gives_way_to_a_fault_when_the_alarm_rings() {
    // warden starts git to read a reftable. This one rings the alarm early, and does not answer.
    let sandbox = Sandbox::new(&["feature", "dirty", "reftable"]);

    sandbox.run("printf '#!/bin/sh\\nkill -ALRM $PPID; exec /bin/sleep 2\\n' > ../bin/git && chmod +x ../bin/git");
    let event = claude(&sandbox, "Bash", json!({"command": "git reset --hard"}));
    let (code, stdout, _) = warden(&sandbox, &["hook"], &event);
    let answer: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((code, &answer["hookSpecificOutput"]["permissionDecision"]), (0, &json!("ask")));
    assert!(stdout.contains("takes too long"), "{stdout}");
}

#[test]
fn explain_underlines_the_command_and_exits_by_the_decision() {
    let sandbox = Sandbox::new(&["feature"]);
    let expected = "deny\n\npush.force: deny (default)\n  echo é && git push -f\n            ^^^^^^^^^^^\n  \
                    `git push -f` would force-push over whatever feat/export holds.\n  → git push --force-with-lease\n\n\
                    Effects:\n  run echo\n  run git\n  force-push to branch feat/export\n";
    assert_eq!(warden(&sandbox, &["explain", "echo é && git push -f"], ""), (2, expected.into(), String::new()));
    assert_eq!(warden(&sandbox, &["explain", "gh pr merge"], "").0, 3);
    assert_eq!(warden(&sandbox, &["explain", "ls"], "").0, 0);
}

#[test]
fn explain_gives_the_steps_and_the_repository_as_json() {
    let sandbox = Sandbox::new(&["feature", "dirty"]);
    let explanation: Value =
        serde_json::from_str(&warden(&sandbox, &["explain", "--json", "git push -f"], "").1).unwrap();
    let push = json!({"group": "remote", "kind": "push", "remote": "origin", "branch": "feat/export", "protected": false, "mode": "force"});
    assert_eq!(explanation["action"], json!({"kind": "command", "line": "git push -f"}));
    assert_eq!(explanation["steps"].as_array().unwrap().last().unwrap()["effect"], push);
    assert_eq!(explanation["repository"]["root"], json!(sandbox.repo()));
    assert_eq!(explanation["uncommitted"]["edited"], json!(["src/cart.py"]));
}

#[test]
fn errors_exit_with_one_and_name_their_cause() {
    let sandbox = Sandbox::empty();
    let cases: [(&[&str], &str); 6] = [
        (&["frobnicate"], "frobnicate"),
        (&["hook", "--format", "other"], "possible values: claude"),
        (&["rules", "push.farce"], "no rule `push.farce`"),
        (&["explain", "-C", "missing", "ls"], "missing is not a folder"),
        (&["replay", "missing.jsonl"], "missing.jsonl"),
        (&["replay", "-"], "line 2 is not of the form"),
    ];
    for (arguments, cause) in cases {
        let (code, _, stderr) = warden(&sandbox, arguments, "{\"command\": \"ls\"}\nls\n");
        assert!(code == 1 && stderr.contains(cause), "{arguments:?}: {code} {stderr}");
    }
}

#[test]
fn replay_sums_up_by_rule() {
    let sandbox = Sandbox::new(&["feature"]);
    let lines = "\u{feff}{\"command\": \"ls\"}\r\n\r\n{\"command\": \"ls; git push -f\", \"source\": \"a\"}\r\n{\"command\": \"gh pr merge\"}\r\n{\"command\": \"pwd\"}";
    let expected = "2 of 4 commands would be stopped (50.00%): 1 denied, 1 asked.\nAuto mode would approve 2.\n\nforge.merge: 1\n  line 4: gh pr merge\n\npush.force: 1\n  line 3: git push -f\n";
    assert_eq!(warden(&sandbox, &["replay", "-"], lines), (0, expected.into(), String::new()));
}

#[test]
fn rules_lists_each_rule_and_shows_its_manual() {
    let sandbox = Sandbox::empty();
    assert_eq!(warden(&sandbox, &["rules"], "").1.lines().count(), warden_core::RULES.len());
    assert!(warden(&sandbox, &["rules", "push.force"], "").1.contains("Silent on:\n  git push --force-with-lease"));
}
