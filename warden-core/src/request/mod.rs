//! What an agent is about to do.

mod transcript;
mod wire;

use std::io;
use std::path::PathBuf;

use serde_json::Value;

pub use crate::action::RequestError;
pub(crate) use crate::action::{Action, Caller, Replacement};
use crate::agents::tools::{Reading, lines};
use crate::agents::{self, Agent};
pub use transcript::Transcript;

/// One tool call to judge.
///
/// As JSON it has exactly one of `command`, `commands`, `argv`, `powershell`, `cmd`, `write` (with an optional `content`),
/// `edit`, `delete`, `read`, `patch`, `fetch` and `tool` (with its `input`), and the optional `cwd`, `helper` and `can_ask`.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(try_from = "wire::Wire")]
pub struct Request {
    pub(crate) action: Action,
    pub(crate) cwd: PathBuf,
    pub(crate) caller: Caller,
    pub(crate) can_ask: bool,
    /// Whether an ask may not reach a person after all, if the call changes a file.
    pub(crate) ask_is_waived_on_files: bool,
    /// The agent's own name for the tool.
    pub(crate) tool: Option<String>,
    /// What a tool that is not known for sure likely does. The rules judge that in its place.
    pub(crate) likely: Option<Action>,
    /// Whether it is a tool that is known to change no file.
    pub(crate) is_harmless: bool,
    /// The folder that the tool's own input names.
    pub(crate) tool_folder: Option<PathBuf>,
    /// The agent whose event it came in.
    pub(crate) sender: Option<&'static Agent>,
}

impl Request {
    fn new(action: Action) -> Request {
        let (cwd, caller) = (".".into(), Caller::Main);
        let (likely, is_harmless) = (None, false);
        Request {
            action,
            cwd,
            caller,
            can_ask: true,
            ask_is_waived_on_files: false,
            tool: None,
            likely,
            is_harmless,
            tool_folder: None,
            sender: None,
        }
    }

    /// The request for a call as an agent words it, where a tool is known only by its name.
    pub(crate) fn sent(action: Action, sender: Option<&'static Agent>) -> Result<Request, RequestError> {
        let Action::Tool { name, input } = action else { return Ok(Request { sender, ..Request::new(action) }) };
        let call = agents::read_tool_call(sender, &name, &input)?;
        let unread = |input| Request::new(Action::Tool { name: name.clone(), input });
        let request = match call.reading {
            Reading::Sure(Action::Command(line)) if sender.is_some_and(|agent| agent.tools.types_unseen) => {
                Request::new(Action::Terminal(line))
            }
            Reading::Sure(action) => Request::new(action),
            Reading::Likely(action) => Request { likely: Some(action), ..unread(input) },
            Reading::Harmless => Request { is_harmless: true, ..unread(input) },
            Reading::Unknown => unread(input),
        };
        let is_line = request.likely.as_ref().unwrap_or(&request.action).line().is_some();
        Ok(Request { tool: Some(name), tool_folder: call.folder.filter(|_| is_line), sender, ..request })
    }

    /// A shell line.
    pub fn command(line: impl Into<String>) -> Request {
        Request::new(Action::Command(line.into()))
    }

    /// A program and its arguments, which no shell expands.
    pub fn argv(words: impl IntoIterator<Item = impl AsRef<str>>) -> Request {
        Request::command(lines::of_argv(words))
    }

    /// Shell lines that run one after another, each in a shell of its own.
    pub fn commands(lines: &[impl AsRef<str>]) -> Request {
        Request::command(lines::of_commands(lines))
    }

    /// Deleting a file.
    pub fn delete(path: impl Into<PathBuf>) -> Request {
        Request::new(Action::Delete(path.into()))
    }

    /// Writing a whole file.
    pub fn write(path: impl Into<PathBuf>, content: impl Into<String>) -> Request {
        Request::new(Action::Write { path: path.into(), content: Some(content.into()) })
    }

    /// Changing part of a file.
    pub fn edit(path: impl Into<PathBuf>) -> Request {
        Request::new(Action::Edit { path: path.into(), replacements: Vec::new() })
    }

    /// Showing a file to the agent.
    pub fn read(path: impl Into<PathBuf>) -> Request {
        Request::new(Action::Read(path.into()))
    }

    /// Fetching a web page.
    pub fn fetch(url: impl Into<String>) -> Request {
        Request::new(Action::Fetch(url.into()))
    }

    /// A tool call as an agent makes it. The agents' own shell and file tools are known by their names, and
    /// others by the words in their names and the shape of their input.
    ///
    /// # Errors
    /// If such a tool's input lacks its command or its path.
    pub fn tool(name: &str, input: Value) -> Result<Request, RequestError> {
        Ok(Request::sent(Action::Tool { name: name.into(), input }, None)?.cwd("."))
    }

    /// Sets the folder that the call runs in. By default it is this process's own.
    #[must_use]
    pub fn cwd(self, folder: impl Into<PathBuf>) -> Request {
        let mut cwd = folder.into();
        cwd.extend(&self.tool_folder);
        Request { cwd, ..self }
    }

    /// Checks the folder. A mistyped one would be judged as having no repository, where nearly anything passes.
    ///
    /// # Errors
    /// If it is missing, or no folder. The message names it.
    pub fn in_existing_folder(self) -> io::Result<Request> {
        let cause = match self.cwd.metadata() {
            Ok(found) if found.is_dir() => return Ok(self),
            Ok(_) => io::ErrorKind::NotADirectory.into(),
            Err(cause) => cause,
        };
        Err(io::Error::new(cause.kind(), format!("{} is not a folder: {cause}", self.cwd.display())))
    }

    /// Stands for any call in `folder`, where only the place matters.
    pub(crate) fn any_in(folder: impl Into<PathBuf>) -> Request {
        Request::command("").cwd(folder)
    }

    /// Marks the call as a subagent's. A subagent has nobody to ask, so an ask becomes a deny.
    #[must_use]
    pub fn helper(self, helper: bool) -> Request {
        Request { caller: if helper { Caller::Helper } else { Caller::Main }, ..self }
    }

    /// Says whether an ask can reach a person. If not, it becomes a deny that tells the agent to ask its user.
    #[must_use]
    pub fn can_ask(self, can_ask: bool) -> Request {
        Request { can_ask, ..self }
    }

    /// The call in a line of text: its shell line, or else its tool and its path.
    pub fn summary(&self) -> String {
        self.action.summary()
    }

    /// `mcp` or `web`, if the tool brings in text that anyone could have written.
    pub(crate) fn outside_source(&self) -> Option<&'static str> {
        let tool = self.tool.as_deref()?.to_lowercase();
        let words: Vec<_> = tool.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let is_wardens = matches!(words.as_slice(), ["mcp", "warden", _] | ["warden", _]);
        let has_no_prefix = self.sender.is_some_and(|agent| agent.tools.mcp_has_no_prefix);
        let is_mcp = tool.starts_with("mcp") || (has_no_prefix && tool.contains('_'));
        if matches!(self.action, Action::Tool { .. }) && is_mcp && !is_wardens && !self.is_harmless {
            return Some("mcp");
        }
        let is_web = ["web", "fetch", "browser", "codesearch"].iter().any(|part| tool.contains(part));
        if is_web || words.contains(&"exa") { Some("web") } else { None }
    }
}
