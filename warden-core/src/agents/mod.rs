//! What warden knows about each agent. Each has one [`Agent`] record in `records/`.

// Only `warden init` and `warden status` read much of a record.
#![cfg_attr(not(feature = "wiring"), allow(dead_code))]

// What a record is made of.
pub mod agent;
pub mod dialect;
pub mod event;
mod format;
pub mod hook_command;
pub mod hooks;
mod managed;
mod masking;
mod schema;
pub mod settings;
pub mod site;
pub mod start;
pub mod tools;

// What several agents share.
mod claude_hooks;
mod editors;
mod plugin_protocol;

// The agents.
mod records;

use std::ffi::OsStr;

use serde_json::Value;

pub use agent::Agent;
pub use dialect::Answer;
use event::Event;
pub use format::Format;
pub use records::AGENTS;

use crate::action::RequestError;

/// The agent that sent `event` to a hook that was wired for `format`.
pub fn sender(format: Format, event: &Event) -> &'static Agent {
    let owner = AGENTS.iter().copied().find(|agent| agent.format == format).unwrap_or(&records::claude::AGENT);
    // Some agents run another's hooks too, and any may be wired by the bare hook. Then the event itself must tell.
    let may_send = |agent: &&Agent| format == Format::default() || agent.also_runs.contains(&format);
    let mut others = AGENTS.iter().copied().filter(|agent| agent.format != format).filter(may_send);
    others.find(|agent| (agent.recognises)(event)).unwrap_or(owner)
}

/// Whether the event shows that `sender` itself is guarded, and is not another's that speaks its dialect.
pub fn is_own_event(sender: &Agent, event: &Event) -> bool {
    sender.format != Format::default() || (sender.recognises)(event)
}

/// What a tool call does.
pub fn read_tool_call(sender: Option<&Agent>, name: &str, input: &Value) -> Result<tools::ToolCall, RequestError> {
    tools::read(sender.map(|agent| &agent.tools), AGENTS.iter().map(|agent| &agent.tools), name, input)
}

/// Whether a file or folder of this name in a work tree holds settings of some agent. Case is ignored.
pub fn holds_settings(name: &OsStr) -> bool {
    AGENTS.iter().flat_map(|agent| agent.names_in_project()).any(|known| name.eq_ignore_ascii_case(known))
}

/// The files in which the agents keep their logins, from the home folder.
pub fn credentials() -> impl Iterator<Item = &'static str> {
    AGENTS.iter().flat_map(|agent| agent.credentials).copied()
}

impl std::str::FromStr for Format {
    type Err = RequestError;

    fn from_str(name: &str) -> Result<Format, RequestError> {
        Format::all().find(|format| format.name() == name).ok_or_else(|| {
            let names: Vec<_> = Format::all().map(Format::name).collect();
            RequestError(format!("unknown format `{name}`: use {}", names.join(", ")))
        })
    }
}

impl Format {
    /// Every agent's format.
    pub fn all() -> impl Iterator<Item = Format> {
        AGENTS.iter().map(|agent| agent.format)
    }
}
