//! Judges each argument as a shell line in the current folder, on threads that share one guard.
//!
//!     cargo run --example judge -- 'git status' 'npm publish'

use warden_core::{Guard, PolicyError, Request};

fn main() -> Result<(), PolicyError> {
    let guard = Guard::new().with_policy("custom: [{id: no-publish, command: npm publish, decision: ask}]")?;
    std::thread::scope(|scope| {
        for line in std::env::args().skip(1) {
            let guard = &guard;
            scope.spawn(move || {
                let verdict = guard.judge(&Request::command(&line));
                println!("{}", format!("{}: {line}\n{}", verdict.decision, verdict.message).trim_end());
            });
        }
    });
    Ok(())
}
