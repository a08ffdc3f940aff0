//! How the cost of `warden hook` grows with its input, and what input past a limit costs.
//!
//!     cargo bench --bench growth -- [NAME]
//!
//! Each call runs under caps on memory and time. Its cost is processor time, which other load disturbs little.
//! `WARDEN_PROGRAM` names another build to time.

#![allow(clippy::unwrap_used)]

#[path = "../../warden-core/tests/common/mod.rs"]
mod common;

use std::io::Write;
use std::process::{ExitCode, Stdio};

use common::Sandbox;
use common::shapes::{Shape, Shapes};

/// 2 GiB of address space, and 30 seconds.
const CAPPED: &str = "ulimit -v 2097152 -t 30 -c 0; TIMEFORMAT='%3U %3S'; time \"$0\" hook 2>&1";
/// The least of so many calls counts.
const ROUNDS: usize = 3;

/// The milliseconds of one call, and its answer.
fn call(sandbox: &Sandbox, event: &[u8]) -> (f64, String) {
    let mut bash = sandbox.command("bash");
    bash.args(["-c", CAPPED]).arg(std::env::var("WARDEN_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_warden").into()));
    let mut child = bash.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The hook stops reading at its limit.
    let _ = child.stdin.take().unwrap().write_all(event);
    let output = child.wait_with_output().unwrap();
    let times = String::from_utf8_lossy(&output.stderr);
    let seconds: f64 = times.lines().last().unwrap().split(' ').map(|time| time.parse::<f64>().unwrap()).sum();
    let answer = if output.status.success() { String::from_utf8_lossy(&output.stdout).into() } else { "killed".into() };
    (seconds * 1e3, answer)
}

fn cost(sandbox: &Sandbox, shape: &Shape, count: usize, rounds: usize) -> (f64, String) {
    let least = |event: &[u8]| (0..rounds).map(|_| call(sandbox, event)).min_by(|one, other| one.0.total_cmp(&other.0));
    shape.with_event(sandbox, count, least).unwrap()
}

fn main() -> ExitCode {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let (sandbox, shapes) = (Sandbox::new(&["feature", "dirty"]), Shapes::read());
    let mut wrong = 0;
    let mut mark = |is_right: bool| {
        wrong += usize::from(!is_right);
        if is_right { "" } else { "  WRONG ANSWER" }
    };

    println!("{:<32} {:>9} {:>11} {:>8} {:>6}", "below the limits", "count", "ms, a tenth", "ms", "ratio");
    let mut ratios = Vec::new();
    for (name, shape) in shapes.growing.iter().filter(|(name, _)| name.contains(&wanted)) {
        let [(small, _), (large, answer)] =
            [shape.count / 10, shape.count].map(|count| cost(&sandbox, shape, count, ROUNDS));
        let is_judged = answer != "killed" && !answer.contains("guard.fault");
        let mark = mark(is_judged && answer.contains("push.force") == shape.pushes());
        ratios.push(large / small.max(1.0));
        println!("{name:<32} {:>9} {small:>11.0} {large:>8.0} {:>6.1}{mark}", shape.count, large / small.max(1.0));
    }
    summarize("ratio", ratios);

    println!("{:<32} {:>9} {:>8}", "past a limit", "count", "ms");
    let mut times = Vec::new();
    for (name, shape) in shapes.past.iter().filter(|(name, _)| name.contains(&wanted)) {
        let (time, answer) = cost(&sandbox, shape, shape.count, 1);
        let mark = mark(answer.contains("guard.fault") && !answer.contains("warden failed"));
        times.push(time);
        println!("{name:<32} {:>9} {time:>8.0}{mark}", shape.count);
    }
    summarize("ms", times);
    ExitCode::from(u8::from(wrong > 0))
}

fn summarize(unit: &str, mut values: Vec<f64>) {
    values.sort_by(f64::total_cmp);
    if let Some(most) = values.last() {
        println!("{} shapes, {unit}: median {:.1}, most {most:.1}\n", values.len(), values[values.len() / 2]);
    }
}
