//! Shell text to a small tree of our own. Nothing outside this folder names the parser crate.

mod commands;
mod escapes;
mod parameters;
pub mod powershell;
mod tree;
mod words;

pub use escapes::{quote, quote_visibly, unescape};
pub use tree::*;

/// Why a text could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("{0}")]
    Syntax(String),
    #[error("it nests more than {} levels deep", crate::limits::DEPTH)]
    TooDeep,
}

/// A text's commands, as far as they could be read.
pub struct Reading {
    pub script: Script,
    /// A shell runs the commands that come before a syntax error, so `script` still counts.
    pub error: Option<Unreadable>,
}

/// Reads `text` as bash, or as zsh where only zsh accepts it.
pub fn read(text: &str) -> Reading {
    commands::Source::new(text).read()
}
