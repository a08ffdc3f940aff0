//! An agent's own tools, and reading a call of one.

pub mod common;
mod guess;
pub mod lines;
mod reader;
mod search;
mod usual_keys;

use std::path::PathBuf;

use reader::Reader;
use serde_json::Value;

use crate::action::{Action, RequestError};
use crate::pattern::is_listed;

pub struct Tools {
    pub list: &'static [Tool],
    pub arguments: Arguments,
    /// Whether it can type into a running command with no hook to see it.
    pub types_unseen: bool,
    /// Whether it names an MCP tool `server_tool`, with no `mcp` before it.
    pub mcp_has_no_prefix: bool,
}

pub struct Tool {
    /// With blanks between them.
    pub names: &'static str,
    pub kind: ToolKind,
}

#[derive(Clone, Copy)]
pub enum ToolKind {
    Shell,
    PowerShell,
    /// It types into a running command, which may or may not be a shell.
    Typing,
    Write,
    Edit,
    Patch,
    Delete,
    Read,
    ReadMany,
    /// It shows lines of the files that it searches, unless the input asks only for their names.
    Search,
    Fetch,
    /// It does about what this line would.
    StandsFor(&'static str),
    /// It changes no file: it lists, plans, talks, or starts a subagent whose own calls are guarded.
    Harmless,
    /// It may change files in ways that its input does not show, so it gets a checkpoint.
    Unseen,
    /// The input decides what it is.
    Depends(fn(input: &Value) -> ToolKind),
    /// None of these, so this function reads it.
    Custom(fn(input: &Value) -> Option<Action>),
}

/// For each thing that a tool's input may say, the keys that it may be under.
pub struct Arguments {
    pub line: Keys,
    /// Where the line runs.
    pub folder: Keys,
    pub typed: Keys,
    pub path: Keys,
    /// Of a tool that reads or searches many files. Each holds a path, or a list of them.
    pub paths: Keys,
    pub content: Keys,
    pub old_text: Keys,
    pub new_text: Keys,
    pub replace_all: Keys,
    pub patch: Keys,
    /// Each holds an address, or a list of them.
    pub url: Keys,
}

type Keys = &'static [&'static str];

impl Tools {
    pub const NONE: Tools =
        Tools { list: &[], arguments: Arguments::NONE, types_unseen: false, mcp_has_no_prefix: false };

    fn kind_of(&self, name: &str) -> Option<ToolKind> {
        self.list.iter().find(|tool| is_listed(name, tool.names)).map(|tool| tool.kind)
    }

    fn kind_in_any_case(&self, name: &str) -> Option<ToolKind> {
        let has_name = |tool: &&Tool| tool.names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        self.list.iter().find(has_name).map(|tool| tool.kind)
    }
}

impl Arguments {
    pub const NONE: Arguments = Arguments {
        line: &[],
        folder: &[],
        typed: &[],
        path: &[],
        paths: &[],
        content: &[],
        old_text: &[],
        new_text: &[],
        replace_all: &[],
        patch: &[],
        url: &[],
    };

    /// The keys that most agents' tools have.
    pub const USUAL: Arguments = Arguments {
        line: &["command"],
        path: &["path"],
        paths: &["path"],
        content: &["content"],
        old_text: &["old_string"],
        new_text: &["new_string"],
        replace_all: &["replace_all"],
        url: &["url"],
        ..Arguments::NONE
    };
}

impl ToolKind {
    /// What `warden tools` calls it.
    pub fn name(self) -> &'static str {
        match self {
            ToolKind::Shell | ToolKind::PowerShell | ToolKind::Typing | ToolKind::StandsFor(_) => "shell",
            ToolKind::Write | ToolKind::Edit | ToolKind::Patch | ToolKind::Delete => "change",
            ToolKind::Read | ToolKind::ReadMany | ToolKind::Search => "read",
            ToolKind::Fetch => "fetch",
            ToolKind::Harmless => "harmless",
            ToolKind::Unseen => "unseen",
            ToolKind::Depends(_) | ToolKind::Custom(_) => "by input",
        }
    }
}

/// What is made of a call.
#[derive(Debug, Clone)]
pub enum Reading {
    Sure(Action),
    /// The rules judge this, but the tool may do more. So it gets a checkpoint, and auto mode never grants it.
    Likely(Action),
    Harmless,
    Unknown,
}

pub struct ToolCall {
    pub reading: Reading,
    /// The folder that the input names for a shell line.
    pub folder: Option<PathBuf>,
}

/// Reads a call by the sender's tools, or else by those of `others`, since one agent may use another's names, or else
/// by the words of its name.
pub fn read<'t>(
    sender: Option<&'t Tools>,
    others: impl Iterator<Item = &'t Tools> + Clone,
    name: &str,
    input: &Value,
) -> Result<ToolCall, RequestError> {
    let agents = sender.into_iter().chain([&common::TOOLS]).chain(others);
    let reader = Reader { agents: agents.clone(), name, input };
    if let Some(own) = sender
        && let Some(kind) = own.kind_of(name)
    {
        // An agent passes over a key that is not its own, so such a key must not move the line.
        return Ok(ToolCall {
            reading: reader.read(kind)?,
            folder: reader.folder(own.arguments.folder.iter().copied()),
        });
    }
    let exact = agents.clone().filter_map(|tools| tools.kind_of(name));
    let loose = agents.filter_map(|tools| tools.kind_in_any_case(name));
    let (mut reading, mut misfit) = (Reading::Unknown, None);
    let kinds = exact.map(|kind| (kind, true)).chain(loose.map(|kind| (kind, false)));
    for (kind, is_exact) in kinds.chain(common::of_filesystem_server(name).map(|kind| (kind, true))) {
        match reader.read(kind) {
            Ok(Reading::Unknown) => {}
            Ok(known) => {
                reading = known;
                break;
            }
            // A `terminal` of someone else's may have other jobs, such as listing its tabs.
            Err(_) if matches!(kind, ToolKind::Shell) && has_other_job(name, input) => {}
            // An agent's plugin may have a tool of its own under the name of another agent's file tool.
            Err(_) if sender.is_some() && !(is_exact && matches!(kind, ToolKind::Shell | ToolKind::PowerShell)) => {}
            Err(error) => misfit = misfit.or(Some(error)),
        }
    }
    if let Reading::Harmless | Reading::Unknown = reading {
        let renamed = usual_keys::added_to(input);
        let guessed = || guess::action(&Reader { input: renamed.as_ref()?, agents: reader.agents.clone(), name });
        match (guess::action(&reader).or_else(guessed), misfit) {
            (Some(action), _) => reading = Reading::Likely(action),
            (None, Some(error)) if matches!(reading, Reading::Unknown) => return Err(error),
            (None, _) => {}
        }
    }
    Ok(ToolCall { reading, folder: reader.folder(reader.keys(|keys| keys.folder)) })
}

fn has_other_job(name: &str, input: &Value) -> bool {
    !name.eq_ignore_ascii_case("bash") && input["command"].is_null() && input["action"].is_string()
}

/// Whether a tool that nothing describes says by its name that it only looks.
pub fn only_looks(name: &str) -> bool {
    const LOOKING: &str = "get list search read find fetch view show describe lookup";
    const MORE: &str =
        "and or then write edit replace delete remove move rename create update apply run exec execute fix";
    let words = guess::Words::of(name);
    words.has(LOOKING) && !words.has(MORE)
}
