//! Each class of call through each interface of the command, in a large repository.

use std::io::{BufRead, BufReader, Write};
use std::iter::repeat_n;
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};

use crate::common::{self, Sandbox};
use crate::race::{WARDEN, classes, percentile, policy, race, run, tool_call};

const ROUNDS: usize = 501;
/// For calls that scan the work tree.
const SLOW_ROUNDS: usize = 21;
const SCANNING: &[&str] = &[
    "git commit -am x",
    "git restore docs",
    "rm -rf lib/1",
    "git reset --hard",
    "git checkout .",
    "git clean -fd",
    "git add -A",
    "git stash -u && git reset --hard",
];

pub fn time(files: usize, peers: &[String]) {
    let sandbox = Sandbox::new(&["feature"]);
    sandbox.run(&format!("FILES={files}\n{}", common::states()["large"]));
    by_class(&sandbox, &format!("{files} files"), peers);
    let hook = format!("{} hook", *WARDEN);
    println!("\n{:<36} {:>8} {:>8}", "", "ms", "÷ git");
    for line in SCANNING {
        beside_git(&sandbox, line, &hook, "git status --porcelain", &json!({"command": line}));
    }
    for (verb, git) in [("commit --dry-run", "git commit --all --dry-run"), ("push", "git push")] {
        beside_git(&sandbox, &format!("warden {verb}"), &format!("{} {verb}", *WARDEN), git, &Value::Null);
    }
    for rules in [5, 30] {
        sandbox.write("shop", &[(".warden/policy.yml".into(), policy(rules))].into());
        sandbox.run("git add .warden && git commit -qm policy .warden && git push -q origin HEAD HEAD:main");
        by_class(&sandbox, &format!("{files} files, {rules} rules"), peers);
    }
}

fn medians(commands: &[(&Sandbox, &str)], request: &Value, rounds: usize) -> Vec<f64> {
    race(commands, repeat_n(request, rounds)).iter().map(|times| percentile(times, 50)).collect()
}

fn beside_git(sandbox: &Sandbox, name: &str, command: &str, git: &str, request: &Value) {
    let times = medians(&[(sandbox, command), (sandbox, git)], request, SLOW_ROUNDS);
    println!("{name:<36} {:>8.2} {:>8.2}", times[0], times[0] / times[1]);
}

fn by_class(sandbox: &Sandbox, title: &str, peers: &[String]) {
    let hook = format!("{} hook", *WARDEN);
    let commands: Vec<_> = [&hook].into_iter().chain(peers).map(|command| (sandbox, command.as_str())).collect();
    println!("\n{title:<24} {:>10} {:>10} {:>10}   hook ÷ each peer", "replay ms", "MCP ms", "hook ms");
    for (class, request) in classes() {
        let rounds = if request.to_string().len() > 1_000 { SLOW_ROUNDS } else { ROUNDS };
        let times = medians(&commands, &request, rounds);
        let ratios: Vec<_> = times[1..].iter().map(|peer| format!("{:.2}", times[0] / peer)).collect();
        let (name, input) = tool_call(sandbox, &request);
        let entry =
            json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "name": name, "input": input}]}});
        let (replayed, all) =
            run(sandbox, &format!("{} replay --json -", *WARDEN), &format!("{entry}\n").repeat(rounds));
        assert!(replayed.status.success());
        let served =
            request.get("command").map_or_else(String::new, |line| format!("{:.3}", explained(sandbox, line, rounds)));
        println!("{class:<24} {:>10.3} {served:>10} {:>10.3}   {}", all / rounds as f64, times[0], ratios.join(" "));
    }
}

/// The median time of the MCP server's `explain` tool.
fn explained(sandbox: &Sandbox, line: &Value, rounds: usize) -> f64 {
    let mut server = sandbox.command(&WARDEN).arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |id: usize, method: &str, params: Value| {
        let message = format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        let start = Instant::now();
        input.write_all(message.as_bytes()).unwrap();
        assert!(output.next().unwrap().unwrap().contains("\"result\""));
        start.elapsed().as_secs_f64() * 1e3
    };
    let client = json!({"name": "benchmark", "version": "1"});
    ask(0, "initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
    let call = json!({"name": "explain", "arguments": {"command": line}});
    let mut times: Vec<_> = (1..=rounds).map(|id| ask(id, "tools/call", call.clone())).collect();
    drop(input);
    server.wait().unwrap();
    times.sort_by(f64::total_cmp);
    percentile(&times, 50)
}
