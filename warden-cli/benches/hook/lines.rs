//! Real lines in a small repository.

use std::path::Path;

use serde_json::Value;

use crate::Options;
use crate::common::Sandbox;
use crate::race::{WARDEN, percentile, race, with_policy};

const SAMPLES: usize = 3_000;
const STATE: &[&str] = &["feature", "packed"];

/// `count` requests from all over the corpus.
pub fn sample(corpus: &Path, count: usize) -> Vec<Value> {
    let corpus = std::fs::read_to_string(corpus).unwrap();
    let lines: Vec<_> = corpus.lines().collect();
    let spread = lines.iter().step_by((lines.len() / count).max(1)).cycle().take(count);
    spread.map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn time(options: &Options) {
    let empty = ["/bin/true", "/usr/bin/true"].into_iter().find(|path| Path::new(path).exists()).unwrap();
    let (plain, small, large) = (Sandbox::new(STATE), with_policy(5, STATE), with_policy(30, STATE));
    let hook = format!("{} hook", *WARDEN);
    let mut commands = vec![(&plain, empty), (&plain, &hook), (&small, &hook), (&large, &hook)];
    commands.extend(options.peer.iter().map(|peer| (&plain, peer.as_str())));
    let names = [empty, "warden", "warden, 5 rules", "warden, 30 rules"].into_iter();
    let names = names.chain(options.peer.iter().filter_map(|peer| peer.rsplit('/').next()));
    let times = race(&commands, sample(&options.corpus, SAMPLES).iter());
    println!("\n{:<26} {:>10} {:>8} {:>8} {:>10}", "program", "median ms", "p90", "p99", "÷ empty");
    for (name, own) in names.zip(&times) {
        let [median, p90, p99] = [50, 90, 99].map(|percent| percentile(own, percent));
        println!("{name:<26} {median:>10.3} {p90:>8.3} {p99:>8.3} {:>10.2}", median / percentile(&times[0], 50));
    }
}
