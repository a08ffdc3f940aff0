//! The Rust side of `warden-node/benches/bindings.js`.
//!
//! For each JSON list of requests on stdin, prints a list of the microseconds that each took to judge.

use std::hint::black_box;
use std::io;
use std::time::Instant;

use warden_core::{Guard, Request};

fn main() -> io::Result<()> {
    let guard = Guard::new();
    let time = |request: &Request| {
        let start = Instant::now();
        black_box(guard.judge(request));
        start.elapsed().as_secs_f64() * 1e6
    };
    for batch in io::stdin().lines() {
        let requests: Vec<Request> = serde_json::from_str(&batch?)?;
        println!("{}", serde_json::Value::from_iter(requests.iter().map(time)));
    }
    Ok(())
}
