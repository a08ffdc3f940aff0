//! A file for each agent. It has one [`Agent`] record, and a line in [`AGENTS`].

pub mod claude;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod droid;
mod gemini;
mod grok;
mod hermes;
mod kimi;
mod opencode;
mod pi;
mod qwen;
mod vibe;
mod vscode;

use super::Agent;

/// Every agent that warden can be wired into.
#[rustfmt::skip]
pub static AGENTS: &[&Agent] = &[
    &claude::AGENT,
    &opencode::AGENT,
    &pi::AGENT,
    &codex::AGENT,
    &gemini::AGENT,
    &copilot::AGENT,
    &cursor::AGENT,
    &grok::AGENT,
    &vscode::AGENT,
    &qwen::AGENT,
    &droid::AGENT,
    &kimi::AGENT,
    &cline::AGENT,
    &vibe::AGENT,
    &hermes::AGENT,
];
