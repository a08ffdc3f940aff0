//! What a person waits for in a day's work: a packed repository of 5,000 files, with a reviewed preset.

use std::iter::repeat_n;

use serde_json::json;

use crate::common::{self, Sandbox};
use crate::race::{WARDEN, event, event_after, percentile, race, run};
use crate::{Options, lines};

const ROUNDS: usize = 1_001;
const SAMPLES: usize = 1_000;
const READING: &[&str] = &["git status --short | head -20", "grep -rn total src", "cat README.md", "ls -la"];

pub fn time(options: &Options) {
    let policy = [(".warden/policy.yml".into(), "presets: [protected]\n".into())].into();
    let sandbox = Sandbox::with_reviewed(&policy, &["feature"]);
    sandbox.run(&format!("FILES=5000\n{}", common::states()["large"]));
    let hook = format!("{} hook", *WARDEN);
    let commands: Vec<_> =
        [&hook].into_iter().chain(&options.peer).map(|command| (&sandbox, command.as_str())).collect();
    println!("\n{:<32} {:>8}   ÷ each peer", "a line that only reads", "ms");
    for line in READING {
        let times = race(&commands, repeat_n(&json!({"command": line}), ROUNDS));
        let medians: Vec<_> = times.iter().map(|times| percentile(times, 50)).collect();
        let ratios: Vec<_> = medians[1..].iter().map(|peer| format!("{:.2}", medians[0] / peer)).collect();
        println!("{line:<32} {:>8.3}   {}", medians[0], ratios.join(" "));
    }
    let both = |request| {
        let events = [event(&sandbox, request), event_after(&sandbox, request)];
        events.iter().map(|event| run(&sandbox, &hook, event).1).sum()
    };
    let mut times: Vec<f64> = lines::sample(&options.corpus, SAMPLES).iter().map(both).collect();
    times.sort_by(f64::total_cmp);
    let [median, slow] = [50, 95].map(|percent| percentile(&times, percent));
    println!("before and after a real line: {median:.2} ms at the median, {slow:.2} ms at the 95th percentile");
}
