//! Any text as a shell line, and as a PowerShell line.

#![no_main]

use serde_json::json;
use warden_core::Request;
use warden_fuzz::{SANDBOX, check, judge};

libfuzzer_sys::fuzz_target!(|line: &str| {
    judge(line);
    let request = Request::tool("powershell", json!({"command": line})).unwrap();
    check(&SANDBOX.guard().judge(&request.cwd(SANDBOX.repo())));
});
