//! Each agent's event to a request, and a verdict to that agent's answer.

mod claude;
mod opencode;

use serde_json::Value;

use crate::request::Caller;
use crate::{Guard, Request, RequestError, Verdict, limits};

/// The dialect of a hook's events and answers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Claude Code's hook events, answered as JSON on stdout.
    #[default]
    Claude,
    /// `{tool, args, cwd}`, answered by exit code: 0, or 2 with the message on stderr.
    Opencode,
}

impl std::str::FromStr for Format {
    type Err = RequestError;

    fn from_str(name: &str) -> Result<Format, RequestError> {
        match name {
            "claude" => Ok(Format::Claude),
            "opencode" => Ok(Format::Opencode),
            _ => Err(RequestError(format!("unknown format `{name}`: use claude or opencode"))),
        }
    }
}

/// What a hook process hands back to the agent. No objection is all empty, with exit code 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// For standard output.
    pub stdout: String,
    /// For standard error.
    pub stderr: String,
    /// The process's exit code.
    pub exit_code: u8,
}

impl Guard {
    /// Judges an agent's raw event. One that is no tool call is allowed, and one that cannot be read is a `guard.fault`.
    pub fn judge_event(&self, event: &[u8], format: Format) -> Verdict {
        let fault = |cause: String, request: Request| self.fault(&cause, &request.can_ask(format == Format::Claude));
        if event.len() > limits::EVENT_BYTES {
            return fault(format!("the event is over {} bytes", limits::EVENT_BYTES), Request::command(""));
        }
        let event = match serde_json::from_slice::<Value>(event.strip_prefix("\u{feff}".as_bytes()).unwrap_or(event)) {
            Ok(event) => event,
            Err(error) => return fault(format!("the event is not JSON: {error}"), Request::command("")),
        };
        let has = |key| event.get(key).is_some_and(|marker| !marker.is_null());
        let caller = if has("agent_id") {
            Caller::Helper
        } else if has("agent_type") {
            Caller::AgentRun
        } else {
            Caller::Main
        };
        let place =
            Request { caller, ..Request::command("").cwd(event.get("cwd").and_then(Value::as_str).unwrap_or(".")) };
        let request = match format {
            Format::Claude => claude::request(event),
            Format::Opencode => opencode::request(event).map(Some),
        };
        match request {
            Ok(Some(request)) => self.judge(&Request { caller, ..request }),
            Ok(None) => Verdict::new(Vec::new(), Vec::new(), crate::verdict::Audience::Person, false),
            Err(error) => fault(error.to_string(), place),
        }
    }

    /// Judges an agent's raw event, and answers in that agent's own dialect.
    pub fn answer(&self, event: &[u8], format: Format) -> Answer {
        let verdict = self.judge_event(event, format);
        match format {
            _ if verdict.message.is_empty() => Answer::default(),
            Format::Claude => claude::answer(&verdict),
            Format::Opencode => opencode::answer(&verdict),
        }
    }
}

/// The call in an event that has the tool's name and its input under these keys.
fn tool_call(mut event: Value, name_key: &str, input_key: &str) -> Result<Request, RequestError> {
    let input = event.get_mut(input_key).map(Value::take).unwrap_or_default();
    let name = event
        .get(name_key)
        .and_then(Value::as_str)
        .ok_or_else(|| RequestError(format!("the event has no `{name_key}`")))?;
    let cwd = match event.get("cwd") {
        None | Some(Value::Null) => ".",
        Some(cwd) => cwd.as_str().ok_or_else(|| RequestError("the event's `cwd` is not text".into()))?,
    };
    Ok(Request::tool(name, input)?.cwd(cwd))
}
