//! Times the whole `warden hook` process, interleaved with the programs that it is compared with.
//!
//!     cargo bench --bench hook -- lines [--corpus FILE] [--peer COMMAND]...
//!     cargo bench --bench hook -- scans [--files N]...

#![allow(clippy::unwrap_used)]

#[path = "../../warden-core/tests/common/mod.rs"]
mod common;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Instant;

use clap::Parser;
use common::Sandbox;
use serde_json::{Value, json};

const WARDEN: &str = concat!(env!("CARGO_BIN_EXE_warden"), " hook");
const SAMPLES: usize = 3_000;

#[derive(Parser)]
struct Options {
    /// `lines` or `scans`. Both run if neither is given
    part: Option<String>,
    /// JSON Lines with a `command` field. The lines are judged, never run
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lines.jsonl"))]
    corpus: PathBuf,
    /// Another guard's hook command
    #[arg(long)]
    peer: Vec<String>,
    /// Sizes of the repositories that are scanned
    #[arg(long, default_values = ["5000", "50000"])]
    files: Vec<usize>,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// Milliseconds from starting `command` until it has exited.
fn time(sandbox: &Sandbox, command: &str, line: &str) -> f64 {
    let event = json!({"session_id": "s", "hook_event_name": "PreToolUse", "cwd": sandbox.repo(), "tool_name": "Bash", "tool_input": {"command": line}});
    let (event, mut words) = (event.to_string(), command.split(' '));
    let mut process = sandbox.command(words.next().unwrap());
    process.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let start = Instant::now();
    let mut child = process.spawn().unwrap();
    // A program that reads nothing may have gone already.
    let _ = child.stdin.take().unwrap().write_all(event.as_bytes());
    child.wait_with_output().unwrap();
    start.elapsed().as_secs_f64() * 1e3
}

/// Each command's times, sorted. The commands take turns, and a different one goes first each time.
fn race<'l>(commands: &[(&Sandbox, &str)], lines: impl Iterator<Item = &'l str>) -> Vec<Vec<f64>> {
    let mut times = vec![Vec::new(); commands.len()];
    for (round, line) in lines.enumerate() {
        for turn in (0..commands.len()).map(|turn| (turn + round) % commands.len()) {
            times[turn].push(time(commands[turn].0, commands[turn].1, line));
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    times
}

fn percentile(times: &[f64], percent: usize) -> f64 {
    times[times.len() * percent / 100]
}

/// A preset, and 30 custom rules of all kinds.
fn policy() -> String {
    let rule = |n: usize| {
        let matcher = match n % 5 {
            0 | 1 => format!("command: tool{n} delete --context prod"),
            2 => format!("write: [\"db/part{n}/**\"]"),
            3 => format!("read: [\"data/{n}/*.csv\"]"),
            _ => format!("regex: 'ship{n}\\s+--env\\s+prod(?!.*--dry-run)'"),
        };
        format!("  - id: rule-{n}\n    {matcher}\n    decision: ask\n    reason: this needs a person to agree\n")
    };
    format!("presets: [protected]\ncustom:\n{}", (0..30).map(rule).collect::<String>())
}

fn lines(options: &Options) {
    let corpus = std::fs::read_to_string(&options.corpus).unwrap();
    let corpus: Vec<Value> = corpus.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let spread = corpus.iter().step_by((corpus.len() / SAMPLES).max(1)).cycle().take(SAMPLES);
    let empty = ["/bin/true", "/usr/bin/true"].into_iter().find(|path| Path::new(path).exists()).unwrap();
    let plain = Sandbox::new(&["feature", "packed"]);
    let reviewed = Sandbox::with_reviewed(&[(".warden/policy.yml".into(), policy())].into(), &["feature", "packed"]);
    let mut commands = vec![(&plain, empty), (&plain, WARDEN), (&reviewed, WARDEN)];
    commands.extend(options.peer.iter().map(|peer| (&plain, peer.as_str())));
    let times = race(&commands, spread.map(|record| record["command"].as_str().unwrap()));
    println!("\n{:<26} {:>10} {:>8} {:>8} {:>10}", "program", "median ms", "p90", "p99", "÷ empty");
    for ((sandbox, command), own) in commands.iter().zip(&times) {
        let name = format!(
            "{}{}",
            command.rsplit('/').next().unwrap(),
            if sandbox.root == reviewed.root { ", 30 rules" } else { "" }
        );
        let [median, p90, p99] = [50, 90, 99].map(|percent| percentile(own, percent));
        println!("{name:<26} {median:>10.3} {p90:>8.3} {p99:>8.3} {:>10.2}", median / percentile(&times[0], 50));
    }
}

fn scans(files: usize) {
    let sandbox = Sandbox::new(&["feature"]);
    for n in 0..files {
        let folder = sandbox.repo().join(format!("lib/{}/{}", n / 500, n / 20 % 25));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("file{n}.py")), format!("value = {n}\n")).unwrap();
    }
    sandbox
        .run("git add -A && git -c gc.auto=0 commit -qm many && git gc -q && git push -q && sleep 2 && git status -s");
    sandbox.run("echo edit >> src/cart.py && echo staged >> lib/0/0/file0.py && git add lib && echo new > notes.md && sleep 1 && git status -s");
    println!("\n{:<36} {:>10} {:>14}", format!("{files} files"), "median ms", "÷ git status");
    let lines = [
        "ls",
        "git push",
        "git commit -am x",
        "git restore docs",
        "git checkout -- src/cart.py",
        "rm -rf lib/1",
        "git reset --hard",
        "git checkout .",
        "git clean -fd",
        "git add -A",
        "git stash -u && git reset --hard",
    ];
    for line in lines {
        let times = race(&[(&sandbox, "git status --porcelain"), (&sandbox, WARDEN)], std::iter::repeat_n(line, 21));
        println!(
            "{line:<36} {:>10.2} {:>14.2}",
            percentile(&times[1], 50),
            percentile(&times[1], 50) / percentile(&times[0], 50)
        );
    }
}

fn main() {
    let options = Options::parse();
    if options.part.as_deref() != Some("scans") {
        lines(&options);
    }
    if options.part.as_deref() != Some("lines") {
        options.files.iter().copied().for_each(scans);
    }
}
