//! What the fuzz targets share. Their input is only ever judged, never run.

#[path = "../../tests/common/mod.rs"]
mod common;

use std::sync::LazyLock;

use common::Sandbox;
use warden_core::{Request, Verdict};

/// A repository with something of every kind to lose.
pub static SANDBOX: LazyLock<Sandbox> =
    LazyLock::new(|| Sandbox::new(&["feature", "spike", "aliases", "stash", "dirty", "staged", "untracked", "dotenv"]));

/// The guard turns a panic into a finding, which here is a crash.
pub fn check(verdict: &Verdict) {
    let failed = "This call cannot be judged: warden failed";
    assert!(!verdict.findings.iter().any(|finding| finding.reason.starts_with(failed)), "{verdict:?}");
}

pub fn judge(line: &str) -> Verdict {
    let verdict = SANDBOX.guard().explain(&Request::command(line).cwd(SANDBOX.repo())).verdict;
    check(&verdict);
    // Front ends slice the line by these.
    let mut spans = verdict.findings.iter().filter_map(|finding| finding.span);
    assert!(spans.all(|[start, end]| line.get(start..end).is_some()), "{verdict:?}");
    verdict
}
