//! opencode, and any plugin that can only pass or block a call.

use serde_json::Value;

use super::Answer;
use crate::{Decision, Request, RequestError, Verdict};

pub fn request(event: Value) -> Result<Request, RequestError> {
    super::tool_call(event, "tool", "args").map(|request| request.can_ask(false))
}

pub fn answer(verdict: &Verdict) -> Answer {
    let exit_code = if verdict.decision == Decision::Allow { 0 } else { 2 };
    Answer { stderr: format!("{}\n", verdict.message), exit_code, ..Answer::default() }
}
