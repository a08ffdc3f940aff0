//! Claude Code.

use serde_json::{Value, json};

use super::Answer;
use crate::{Decision, Request, RequestError, Verdict};

/// `None` for an event that comes before no tool call.
pub fn request(event: Value) -> Result<Option<Request>, RequestError> {
    match event.get("hook_event_name").and_then(Value::as_str) {
        None | Some("PreToolUse") => super::tool_call(event, "tool_name", "tool_input").map(Some),
        Some(_) => Ok(None),
    }
}

/// An explicit allow would skip the person's own prompt, so an allow carries at most a warning.
pub fn answer(verdict: &Verdict) -> Answer {
    let mut answer = match verdict.decision {
        Decision::Allow => json!({"systemMessage": verdict.message}),
        decision => json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": verdict.message,
        }}),
    };
    if verdict.decision != Decision::Allow && !verdict.warnings.is_empty() {
        answer["systemMessage"] = verdict.warnings.join("\n").into();
    }
    Answer { stdout: format!("{answer}\n"), ..Answer::default() }
}
