//! How an agent words its events, and the answers that it understands.

use serde_json::Value;

use super::event::Event;
use super::masking::Masking;
use crate::Verdict;
use crate::action::{Action, Caller, RequestError};

/// An agent that is much like another takes the other's dialect, and replaces what differs.
pub struct Dialect {
    pub moment: fn(&Event) -> Moment,
    /// The call that an event is about. A tool is left as an [`Action::Tool`], for the agents' tool lists to read.
    pub call: fn(&Event) -> Result<Action, RequestError>,
    /// Where the agent is working.
    pub folder: fn(&Event) -> Option<&str>,
    /// The keys that may hold the id of the conversation, which its subagents share.
    pub run_keys: &'static [&'static str],
    /// The key of the id that the events before and after a call share. With none, the call itself tells.
    pub call_key: &'static str,
    /// JSON pointers to the flags by which a call says that it is not waited for.
    pub background_flags: &'static [&'static str],
    /// The key that marks a subagent's event.
    pub helper_key: &'static str,
    /// The key that marks the event of a run which was started as a named agent.
    pub named_agent_key: &'static str,
    /// Whether an ask is sure to end with a person or in a refusal.
    pub can_ask: fn(&Event) -> bool,
    /// Whether it may answer an ask itself all the same, with yes, if the call changes a file.
    pub waives_ask_on_files: fn(&Event) -> bool,
    pub answer_call: fn(&Event, &Verdict) -> Answer,
    /// The answer after a call, which puts a message before the model and the person. Most calls have none.
    pub answer_after: fn(&Event, message: Option<&str>) -> Answer,
    pub masking: Masking,
    /// Whether it waits for the answer after a call that fails. If not, a secret that was shown is told before the next.
    pub hears_failures: bool,
    /// The answer at the start, which puts a hint before the model.
    pub answer_start: fn(hint: &str) -> Answer,
    /// The call that a permission prompt is about, if that is known.
    pub prompted_call: fn(&Event) -> Option<Action>,
    pub answer_prompt: fn(&Ruling) -> Answer,
}

impl Dialect {
    pub fn run_id<'e>(&self, event: &'e Event) -> &'e str {
        self.run_keys.iter().find_map(|key| event.text(key)).unwrap_or_default()
    }

    pub fn caller(&self, event: &Event) -> Caller {
        // Kimi Code gives its main agent an id too.
        if event.has(self.helper_key) && event.text(self.helper_key) != Some("main") {
            Caller::Helper
        } else if event.has(self.named_agent_key) {
            Caller::AgentRun
        } else {
            Caller::Main
        }
    }
}

/// When an event was sent.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Start,
    BeforeTool,
    /// A tool has run, or has failed.
    AfterTool,
    /// The agent is about to ask its user for permission.
    Prompt,
    Other,
}

/// What to do with a permission prompt.
#[derive(Debug, PartialEq)]
pub enum Ruling {
    Grant,
    /// With the message for the agent.
    Refuse(String),
    Leave,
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

impl Answer {
    pub(super) fn json(value: &Value) -> Answer {
        Answer { stdout: format!("{value}\n"), ..Answer::default() }
    }

    pub(super) fn on_stderr(message: &str, exit_code: u8) -> Answer {
        let stderr = message.lines().flat_map(|line| [line, "\n"]).collect();
        Answer { stderr, exit_code, ..Answer::default() }
    }
}
