//! Any bytes as each agent's event, and as a request in JSON.

#![no_main]

use warden_core::{Format, Request};
use warden_fuzz::{SANDBOX, check};

libfuzzer_sys::fuzz_target!(
    // An event that names no folder is judged in this process's own.
    init: std::env::set_current_dir(SANDBOX.repo()).unwrap(),
    |event: &[u8]| {
        use Format::*;
        let guard = SANDBOX.guard();
        for format in [Claude, Codex, Gemini, Copilot, Cursor, Opencode, Pi] {
            check(&guard.judge_event(event, format));
        }
        if let Ok(request) = serde_json::from_slice::<Request>(event) {
            check(&guard.judge(&request));
        }
    }
);
