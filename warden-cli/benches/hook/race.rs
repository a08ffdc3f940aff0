//! Processes that take turns, so that the machine's load falls on all alike.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Output, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

use serde_json::{Value, json};

use crate::common::Sandbox;

/// A copy, as an installer makes one. The kernel caches a file that the linker has just written in smaller pieces.
pub static WARDEN: LazyLock<String> = LazyLock::new(|| {
    let copy = format!("{}/warden", env!("CARGO_TARGET_TMPDIR"));
    let _ = std::fs::remove_file(&copy);
    std::fs::copy(std::env::var("WARDEN_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_warden").into()), &copy).unwrap();
    copy
});

/// A preset, and this many custom rules of all kinds.
pub fn policy(rules: usize) -> String {
    let rule = |n: usize| {
        let matcher = match n % 5 {
            0 | 1 => format!("command: tool{n} delete --context prod"),
            2 => format!("write: [\"db/part{n}/**\"]"),
            3 => format!("read: [\"data/{n}/*.csv\"]"),
            _ => format!("regex: 'ship{n}\\s+--env\\s+prod(?!.*--dry-run)'"),
        };
        format!("  - id: rule-{n}\n    {matcher}\n    decision: ask\n    reason: this needs a person to agree\n")
    };
    format!("presets: [protected]\ncustom:\n{}", (0..rules).map(rule).collect::<String>())
}

pub fn with_policy(rules: usize, state: &[&str]) -> Sandbox {
    Sandbox::with_reviewed(&[(".warden/policy.yml".into(), policy(rules))].into(), state)
}

/// A request for each class of call.
pub fn classes() -> BTreeMap<String, Value> {
    let megabyte = "one line of a text that is forty long ..\\n".repeat(25_000);
    serde_json::from_str(&include_str!("../classes.json").replace("%MEGABYTE%", &megabyte)).unwrap()
}

/// Claude Code's tool for a request, and its input.
pub fn tool_call(sandbox: &Sandbox, request: &Value) -> (&'static str, Value) {
    match request["edit"].as_str() {
        Some(file) => {
            ("Edit", json!({"file_path": sandbox.repo().join(file), "old_string": "first", "new_string": "1st"}))
        }
        None => ("Bash", json!({"command": request["command"]})),
    }
}

pub fn event(sandbox: &Sandbox, request: &Value) -> String {
    let (tool, input) = tool_call(sandbox, request);
    json!({"session_id": "s", "hook_event_name": "PreToolUse", "cwd": sandbox.repo(), "tool_name": tool, "tool_input": input})
        .to_string()
}

/// The event for the end of the same call.
pub fn event_after(sandbox: &Sandbox, request: &Value) -> String {
    let mut event: Value = serde_json::from_str(&event(sandbox, request)).unwrap();
    event["hook_event_name"] = "PostToolUse".into();
    event["tool_response"] = json!({"stdout": "ok\n", "stderr": ""});
    event.to_string()
}

/// What `command` printed, and the milliseconds from its start until it had exited.
pub fn run(sandbox: &Sandbox, command: &str, input: &str) -> (Output, f64) {
    let mut words = command.split(' ');
    let mut process = sandbox.command(words.next().unwrap());
    process.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let start = Instant::now();
    let mut child = process.spawn().unwrap();
    // A program that reads nothing may have gone already.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    (child.wait_with_output().unwrap(), start.elapsed().as_secs_f64() * 1e3)
}

/// Each command's times, sorted. A different one goes first each time.
pub fn race<'r>(commands: &[(&Sandbox, &str)], requests: impl Iterator<Item = &'r Value>) -> Vec<Vec<f64>> {
    let mut times = vec![Vec::new(); commands.len()];
    for (round, request) in requests.enumerate() {
        for turn in (0..commands.len()).map(|turn| (turn + round) % commands.len()) {
            let (sandbox, command) = commands[turn];
            times[turn].push(run(sandbox, command, &event(sandbox, request)).1);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    times
}

pub fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted[sorted.len() * percent / 100]
}
