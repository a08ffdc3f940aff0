//! What a call does, and who makes it.

use std::path::PathBuf;

use serde_json::Value;

/// Why some data is not a request.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RequestError(pub(crate) String);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Caller {
    Main,
    /// A main run that was started as a named agent. It is a subagent unless the person says otherwise.
    AgentRun,
    Helper,
}

/// The language that a line or a script is written in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    /// bash, and the shells like it.
    Shell,
    PowerShell,
    Cmd,
}

#[derive(Debug, Clone)]
pub(crate) enum Action {
    Command(String),
    /// A shell line whose programs the agent can then type into, with no hook to see it.
    Terminal(String),
    PowerShell(String),
    Cmd(String),
    Write {
        path: PathBuf,
        content: Option<String>,
    },
    /// With no replacements, the change is not known.
    Edit {
        path: PathBuf,
        replacements: Vec<Replacement>,
    },
    Delete(PathBuf),
    Read(PathBuf),
    Search(Search),
    Patch(String),
    Fetch(String),
    /// A tool by its name. In a request, it is one that no agent's descriptor knows.
    Tool {
        name: String,
        input: Value,
    },
    /// One tool call on several files or addresses.
    Several(Vec<Action>),
}

/// A search that shows the lines which it finds. Like ripgrep, it leaves out what git ignores unless a glob names that.
#[derive(Debug, Clone)]
pub(crate) struct Search {
    pub pattern: String,
    /// With none, the call's folder is searched.
    pub paths: Vec<PathBuf>,
    pub globs: Vec<String>,
    pub is_fixed: bool,
    pub folds_case: bool,
    pub takes_ignored: bool,
    /// Lines of context.
    pub before: usize,
    pub after: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

impl Action {
    pub fn line_in(dialect: Dialect, line: String) -> Action {
        match dialect {
            Dialect::Shell => Action::Command(line),
            Dialect::PowerShell => Action::PowerShell(line),
            Dialect::Cmd => Action::Cmd(line),
        }
    }

    /// That of its line, or bash if it has none.
    pub fn dialect(&self) -> Dialect {
        match self {
            Action::PowerShell(_) => Dialect::PowerShell,
            Action::Cmd(_) => Dialect::Cmd,
            _ => Dialect::Shell,
        }
    }

    pub fn line(&self) -> Option<&str> {
        match self {
            Action::Command(line) | Action::Terminal(line) | Action::PowerShell(line) | Action::Cmd(line) => Some(line),
            _ => None,
        }
    }

    /// A text of the call's own that has `part` in it.
    pub fn text_with(&self, part: &str) -> Option<&str> {
        let text = match self {
            Action::Write { content, .. } => content.as_deref(),
            Action::Edit { replacements, .. } => {
                replacements.iter().map(|change| &*change.new).find(|new| new.contains(part))
            }
            Action::Patch(text) => Some(text.as_str()),
            Action::Several(actions) => actions.iter().find_map(|action| action.text_with(part)),
            other => other.line(),
        };
        text.filter(|text| text.contains(part))
    }

    /// The call in a line of text.
    pub fn summary(&self) -> String {
        match self {
            Action::Command(line) | Action::Terminal(line) | Action::PowerShell(line) | Action::Cmd(line) => {
                line.clone()
            }
            Action::Write { path, .. } => format!("write {}", path.display()),
            Action::Edit { path, .. } => format!("edit {}", path.display()),
            Action::Delete(path) => format!("delete {}", path.display()),
            Action::Read(path) => format!("read {}", path.display()),
            Action::Search(Search { pattern, paths, globs, .. }) => {
                let places = paths.iter().map(|path| path.display().to_string()).chain(globs.iter().cloned());
                places.fold(format!("search {pattern}"), |summary, place| summary + " " + &place)
            }
            Action::Patch(text) => text.lines().filter(|line| line.starts_with("*** ")).collect::<Vec<_>>().join(" "),
            Action::Fetch(url) => format!("fetch {url}"),
            Action::Tool { name, input } => format!("{name} {input}"),
            Action::Several(actions) => actions.iter().map(Action::summary).collect::<Vec<_>>().join(", "),
        }
    }
}
