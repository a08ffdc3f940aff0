//! Writing warden into agents' settings, taking it out again, and checking that it holds there.
//!
//! [`Wiring::init`] and [`Wiring::uninstall`] only work out what to change. [`Change::apply`] writes it.

mod agents;
mod auto;
mod change;
mod hook_command;
mod jsonc;
mod mcp;
mod obstacles;
mod plugin;

mod program;
mod remote;
mod settings;
mod starter;
mod status;

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use agents::Method;
pub use agents::{AGENTS, Agent};
pub use change::{Change, Outcome};
pub use status::{Check, Health};

use crate::repo::Repo;

use crate::{Environment, Guard, PolicyReport, disk, process};

const PATIENCE: std::time::Duration = std::time::Duration::from_secs(20);

/// Whose settings are meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The repository's.
    Project,
    /// The person's, which hold in every folder.
    Global,
}

/// What to wire, and how.
pub struct Options {
    /// The agents.
    pub agents: Vec<&'static Agent>,
    /// Whose settings to change.
    pub scope: Scope,
    /// The preset of a starter policy.
    pub preset: Option<String>,
    /// Whether an agent is told the conventions at its start.
    pub hint: bool,
    /// Whether `warden mcp` is registered too.
    pub mcp: bool,
    /// Whether auto mode is turned on, in the person's own policy.
    pub auto: bool,
}

/// What a hook or a plugin is written with.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wire {
    program: String,
    hint: bool,
    fail_closed: bool,
}

/// What a file holds of warden.
enum Found {
    Nothing,
    /// What some `warden init` wrote.
    Own(Wire),
    /// Something that a person wrote or changed, with the command that it runs before every tool call, if that is known.
    Changed(Option<String>),
}

/// The agents of one person in one project.
pub struct Wiring {
    environment: Arc<Environment>,
    guard: Guard,
    /// The root of the work tree, or else the folder itself.
    project: PathBuf,
    executable: PathBuf,
}

impl Wiring {
    /// For the project that `folder` is in. `executable` is the `warden` that agents are to run.
    pub fn new(environment: Environment, folder: &Path, executable: &Path) -> Wiring {
        let guard = Guard::with_environment(environment.clone());
        let (environment, folder) = (Arc::new(environment), disk::physical(folder));
        let project = repo_at(&guard, &folder).and_then(|repo| repo.work_dir.clone());
        Wiring { environment, guard, project: project.unwrap_or(folder), executable: executable.into() }
    }

    /// Whether the project is the home folder, whose settings the agents read as the person's own.
    pub fn is_in_home(&self) -> bool {
        crate::places::home(&self.environment).as_ref() == Some(&self.project)
    }

    /// The agents that are installed, or have settings here.
    pub fn present(&self) -> Vec<&'static Agent> {
        AGENTS.iter().filter(|agent| agent.is_present(self)).collect()
    }

    /// What it takes to wire the agents, a change for each file.
    ///
    /// # Errors
    /// If the preset is unknown, or there is no home folder for global settings.
    pub fn init(&self, options: &Options) -> io::Result<Vec<Change>> {
        let starter = options.preset.as_deref().map(|preset| starter::Starter::new(self, preset, options.scope));
        let starter = starter.transpose()?;
        let guard = starter.as_ref().and_then(starter::Starter::guard_once_written).unwrap_or(&self.guard);
        let wire = Wire {
            program: program::name(self, options.scope)?,
            hint: options.hint,
            fail_closed: self.fails_closed(guard, options.scope),
        };
        let wired = |agent: &&'static Agent| match agent.package_list(self, options.scope) {
            Some(list) => Ok(Change::of(agent.title, list, |text| Ok(Outcome::from(text.map(Into::into))))),
            None => self.change(agent, options.scope, Some(&wire)),
        };
        let changes = starter.iter().map(|starter| Ok(starter.write())).chain(options.agents.iter().map(wired));
        changes.chain(self.extras(options, Some(&wire.program))).collect()
    }

    /// What it takes to remove what [`Wiring::init`] wrote with these options.
    ///
    /// # Errors
    /// As for [`Wiring::init`].
    pub fn uninstall(&self, options: &Options) -> io::Result<Vec<Change>> {
        let starter =
            options.preset.iter().map(|preset| Ok(starter::Starter::new(self, preset, options.scope)?.remove()));
        let changes = starter.chain(options.agents.iter().map(|agent| self.change(agent, options.scope, None)));
        let tidy = |change: Change| match options.scope {
            Scope::Project => change.with_folders_below(&self.project),
            Scope::Global => change,
        };
        changes.chain(self.extras(options, None)).map(|change| change.map(tidy)).collect()
    }

    /// The MCP server and auto mode, put in with `program` or else taken out.
    fn extras(&self, options: &Options, program: Option<&str>) -> Vec<io::Result<Change>> {
        let agents = options.agents.iter().filter(|_| options.mcp);
        let servers = agents.filter_map(|agent| self.register(agent, options.scope, program)).map(Ok);
        servers.chain(options.auto.then(|| self.set_auto(program.is_some()))).collect()
    }

    /// What the person must still do before `agent` runs the wiring in `scope`.
    pub fn remaining_step(&self, agent: &Agent, scope: Scope) -> Option<String> {
        self.obstacle(agent, scope).map(|obstacle| format!("{}: {}", obstacle.cause, obstacle.mend))
    }

    /// Runs a program in the project, for a bounded time.
    fn run(&self, program: &str, arguments: &[&str], input: &str) -> io::Result<process::Output> {
        let mut command = process::command(program, &self.project, &self.environment);
        command.args(arguments).env("NO_COLOR", "1").stdin(process::input(input)?);
        process::run(command, &process::Limits { timeout: Some(PATIENCE), ..Default::default() })
    }

    fn repo(&self) -> Option<Rc<Repo>> {
        repo_at(&self.guard, &self.project)
    }

    /// The change that leaves the agent's file with `wire`, or with nothing of warden.
    fn change(&self, agent: &'static Agent, scope: Scope, wire: Option<&Wire>) -> io::Result<Change> {
        let path = agent.file(self, scope).ok_or_else(no_home)?;
        Ok(Change::of(agent.title, path, |text| match agent.find(text)? {
            Found::Changed(_) => Ok(Outcome::Kept("someone has changed warden's part of it".into())),
            _ => agent.rewrite(text, wire).map(Outcome::from),
        }))
    }

    fn fails_closed(&self, guard: &Guard, scope: Scope) -> bool {
        // One repository's policy has no say in the settings for all of them.
        let folder = if scope == Scope::Project { Some(&*self.project) } else { self.project.ancestors().last() };
        let PolicyReport { rules, .. } = guard.policy(folder.unwrap_or(&self.project));
        rules.iter().any(|rule| rule.name == crate::rules::FAULT.id && rule.value == "deny")
    }
}

impl Agent {
    fn find(&self, text: Option<&str>) -> Result<Found, String> {
        match (&self.method, text) {
            (_, None) => Ok(Found::Nothing),
            (Method::Hooks(hooks), Some(text)) => hooks.find(self.format, text),
            (Method::Plugin(_), Some(text)) => Ok(plugin::find(text)),
        }
    }

    /// The file's text with `wire`, or with nothing of warden. `None` is no file.
    fn rewrite(&self, text: Option<&str>, wire: Option<&Wire>) -> Result<Option<String>, String> {
        match (&self.method, wire) {
            (Method::Hooks(hooks), Some(wire)) => hooks.add(self.format, text, wire).map(Some),
            (Method::Hooks(hooks), None) => text.map_or(Ok(None), |text| hooks.remove(self.format, text)),
            (Method::Plugin(plugin), wire) => Ok(wire.map(|wire| plugin.file(text, wire))),
        }
    }
}

fn repo_at(guard: &Guard, folder: &Path) -> Option<Rc<Repo>> {
    guard.in_folder(folder, |context| context.repo.clone())
}

fn no_home() -> io::Error {
    io::Error::other("there is no home folder for your own settings: set HOME")
}

fn sha256(text: &str) -> String {
    format!("sha256:{}", crate::journal::sha256(text.as_bytes()))
}
