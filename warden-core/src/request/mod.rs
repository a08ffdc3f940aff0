//! What an agent is about to do.

mod tools;
mod wire;

use std::io;
use std::path::PathBuf;

use serde_json::Value;

/// One tool call to judge.
///
/// As JSON it has exactly one of `command`, `powershell`, `write` (with an optional `content`), `edit`, `read`, `patch`,
/// `fetch` and `tool` (with its `input`), and the optional `cwd`, `helper` and `can_ask`.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(try_from = "wire::Wire")]
pub struct Request {
    pub(crate) action: Action,
    pub(crate) cwd: PathBuf,
    pub(crate) caller: Caller,
    pub(crate) can_ask: bool,
    /// The agent's own name for the tool.
    pub(crate) tool: Option<String>,
    /// The folder that the tool's own input names.
    pub(crate) tool_folder: Option<PathBuf>,
}

/// Why some data is not a request.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RequestError(pub(crate) String);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Caller {
    Main,
    /// A main run that was started as a named agent. It is a helper unless the person says otherwise.
    AgentRun,
    Helper,
}

#[derive(Debug, Clone)]
pub(crate) enum Action {
    Command(String),
    /// A shell line whose programs the agent can then type into, with no hook to see it.
    Terminal(String),
    PowerShell(String),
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
    Patch(String),
    Fetch(String),
    Tool {
        name: String,
        input: Value,
    },
    /// One tool call on several files or addresses.
    Several(Vec<Action>),
}

#[derive(Debug, Clone)]
pub(crate) struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

impl Action {
    pub fn line(&self) -> Option<&str> {
        if let Action::Command(line) | Action::Terminal(line) | Action::PowerShell(line) = self {
            Some(line)
        } else {
            None
        }
    }

    /// The call in a line of text.
    pub fn summary(&self) -> String {
        match self {
            Action::Command(line) | Action::Terminal(line) | Action::PowerShell(line) => line.clone(),
            Action::Write { path, .. } => format!("write {}", path.display()),
            Action::Edit { path, .. } => format!("edit {}", path.display()),
            Action::Delete(path) => format!("delete {}", path.display()),
            Action::Read(path) => format!("read {}", path.display()),
            Action::Patch(text) => text.lines().filter(|line| line.starts_with("*** ")).collect::<Vec<_>>().join(" "),
            Action::Fetch(url) => format!("fetch {url}"),
            Action::Tool { name, input } => format!("{name} {input}"),
            Action::Several(actions) => actions.iter().map(Action::summary).collect::<Vec<_>>().join(", "),
        }
    }
}

impl Request {
    fn new(action: Action) -> Request {
        Request { action, cwd: ".".into(), caller: Caller::Main, can_ask: true, tool: None, tool_folder: None }
    }

    /// A shell line.
    pub fn command(line: impl Into<String>) -> Request {
        Request::new(Action::Command(line.into()))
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

    /// A tool call as an agent makes it. The agents' own shell and file tools are known by their names.
    ///
    /// # Errors
    /// If such a tool's input lacks its command or its path.
    pub fn tool(name: &str, input: Value) -> Result<Request, RequestError> {
        let (action, folder) = tools::action(name, input)?;
        Ok(Request { tool: Some(name.into()), tool_folder: folder, ..Request::new(action) }.cwd("."))
    }

    /// Sets the folder that the call runs in. By default it is this process's own.
    #[must_use]
    pub fn cwd(self, folder: impl Into<PathBuf>) -> Request {
        Request { cwd: self.tool_folder.iter().fold(folder.into(), |folder, inner| folder.join(inner)), ..self }
    }

    /// Checks the folder. A mistyped one would be judged as having no repository, where nearly anything passes.
    ///
    /// # Errors
    /// If it is missing, or no folder. The message names it.
    pub fn in_existing_folder(self) -> io::Result<Request> {
        let found = self
            .cwd
            .metadata()
            .and_then(|found| found.is_dir().then_some(()).ok_or(io::ErrorKind::NotADirectory.into()));
        found.map_err(|cause| {
            io::Error::new(cause.kind(), format!("{} is not a folder: {cause}", self.cwd.display()))
        })?;
        Ok(self)
    }

    /// Stands for any call in `folder`, where only the place matters.
    pub(crate) fn any_in(folder: impl Into<PathBuf>) -> Request {
        Request::command("").cwd(folder)
    }

    /// Marks the call as a helper's (a subagent's). A helper has nobody to ask, so an ask becomes a deny.
    #[must_use]
    pub fn helper(self, helper: bool) -> Request {
        Request { caller: if helper { Caller::Helper } else { Caller::Main }, ..self }
    }

    /// Says whether an ask can reach a person. If not, it becomes a deny that tells the agent to ask its user.
    #[must_use]
    pub fn can_ask(self, can_ask: bool) -> Request {
        Request { can_ask, ..self }
    }

    pub(crate) fn with_unseen_input(self) -> Request {
        match self.action {
            Action::Command(line) => Request { action: Action::Terminal(line), ..self },
            _ => self,
        }
    }
}
