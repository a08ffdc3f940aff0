//! The Rust side of `warden-node/benches/bindings.js`.
//!
//! For each JSON list of shell lines on stdin, prints a list of the microseconds that each took to judge.

use std::hint::black_box;
use std::io;
use std::time::Instant;

use warden_core::{Guard, Request};

fn main() -> io::Result<()> {
    let (guard, cwd) = (Guard::new(), std::env::current_dir()?);
    let time = |line: &String| {
        let start = Instant::now();
        black_box(guard.judge(&Request::command(line).cwd(&cwd)));
        start.elapsed().as_secs_f64() * 1e6
    };
    for batch in io::stdin().lines() {
        let lines: Vec<String> = serde_json::from_str(&batch?)?;
        println!("{}", serde_json::Value::from_iter(lines.iter().map(time)));
    }
    Ok(())
}
