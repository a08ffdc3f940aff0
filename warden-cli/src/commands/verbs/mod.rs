//! The verbs' arguments, and how their results are printed.

mod report;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::{Args, Subcommand};
pub use report::{Outcome, Report};
use warden_core::Guard;
use warden_core::workflow::{CheckOptions, CommitOptions, Started, SyncStep, VerbError, Workflow};

use super::write_json;

#[derive(Subcommand)]
pub enum Verb {
    /// Stage the work tree and commit it. Refuses strays, protected branches and conflicts
    Commit(With<Commit>),
    /// Push the current branch and set its upstream. Never a protected branch, never a bare force
    Push(With<Push>),
    /// Fetch and rebase onto the base branch. On a conflict, list only the files
    Sync(With<Sync>),
    /// Run the checks of .warden/check.yml, and print only what fails
    Check(With<Check>),
    /// Make a branch and a worktree for a topic, and start an agent pinned to it
    Start(With<Start>),
    /// Switch to a ticket's branch, or open, comment on or label a ticket
    Ticket(With<Ticket>),
    /// Rerun a workflow run on the forge
    Rerun(With<Rerun>),
}

/// A verb's own arguments, and those that all verbs take.
#[derive(Args)]
pub struct With<T: Args> {
    #[command(flatten)]
    own: T,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Run as if in this folder
    #[arg(long, short = 'C', value_name = "FOLDER", default_value = ".", global = true)]
    cwd: PathBuf,
}

#[derive(Args)]
pub struct Commit {
    /// The message. Without one, a conventional message is made from the changed paths
    #[arg(long, short, allow_hyphen_values = true)]
    message: Vec<String>,
    /// Take the index as it is, and stage nothing
    #[arg(long)]
    staged: bool,
    /// The conventional type, such as fix
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// The conventional scope
    #[arg(long)]
    scope: Option<String>,
    /// Text below the subject
    #[arg(long, allow_hyphen_values = true)]
    body: Option<String>,
    /// The footer, in the place of the branch's ticket
    #[arg(long, allow_hyphen_values = true)]
    refs: Option<String>,
    /// Mark the change as breaking
    #[arg(long)]
    breaking: bool,
    /// Show the files and the message, and commit nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Args)]
pub struct Push {
    /// Rewrite the remote's branch, but never over a commit that this branch has not had
    #[arg(long)]
    force_with_lease: bool,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Sync {
    /// The branch of origin to rebase onto. By default, the integration branch or origin's default
    #[arg(long)]
    base: Option<String>,
    /// Go on once the conflicts are resolved and staged
    #[arg(long = "continue")]
    proceed: bool,
    /// Put the branch back as it was
    #[arg(long)]
    abort: bool,
}

#[derive(Args)]
pub struct Check {
    /// One check. Without a name, all run
    name: Option<String>,
    /// Run them in a fresh clone of HEAD
    #[arg(long)]
    clean: bool,
    /// Only warn of new functions that have no comment
    #[arg(long, conflicts_with_all = ["name", "clean"])]
    comments: bool,
}

#[derive(Args)]
pub struct Start {
    /// What the work is about. It names the branch
    topic: String,
    /// Switch this checkout to the branch, and make no worktree
    #[arg(long)]
    in_repo: bool,
    /// The agent's command
    #[arg(last = true)]
    agent: Vec<String>,
}

#[derive(Args)]
#[command(subcommand_negates_reqs = true)]
pub struct Ticket {
    /// The ticket whose branch to switch to
    #[arg(required = true)]
    number: Option<u64>,
    #[command(subcommand)]
    change: Option<TicketChange>,
}

#[derive(Subcommand)]
enum TicketChange {
    /// Open a ticket that waits to be validated
    New {
        #[arg(allow_hyphen_values = true)]
        title: String,
        /// Its description
        #[arg(long, default_value = "", allow_hyphen_values = true)]
        body: String,
    },
    /// Comment on a ticket
    Comment {
        number: u64,
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Add labels to a ticket. Those that validate it or tell its status are a person's to set
    Label {
        number: u64,
        #[arg(required = true)]
        labels: Vec<String>,
    },
}

#[derive(Args)]
pub struct Rerun {
    /// The run's id
    id: u64,
    /// Only its failed jobs
    #[arg(long)]
    failed: bool,
}

impl Verb {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        match self {
            Verb::Commit(verb) => verb.run(out, |workflow, own| {
                let Commit { message, staged, kind, scope, body, refs, breaking, dry_run } = own;
                let message = (!message.is_empty()).then(|| message.join("\n\n"));
                Ok(workflow
                    .commit(&CommitOptions { message, staged, kind, scope, body, refs, breaking, dry_run })?
                    .outcome())
            }),
            Verb::Push(verb) => verb.run(out, |workflow, own| Ok(workflow.push(own.force_with_lease)?.outcome())),
            Verb::Sync(verb) => verb
                .run(out, |workflow, own| Ok(workflow.sync(&sync_step(own.base, own.proceed, own.abort))?.outcome())),
            Verb::Check(verb) if verb.own.comments => {
                verb.run(out, |workflow, _| Ok(workflow.uncommented()?.outcome()))
            }
            Verb::Check(verb) => verb.run(out, |workflow, own| {
                let progress = |name: &str| {
                    drop(io::stderr().is_terminal().then(|| writeln!(io::stderr(), "… {}", super::one_line(name))))
                };
                Ok(workflow.check(&CheckOptions { name: own.name, clean: own.clean }, progress)?.outcome())
            }),
            Verb::Start(verb) => {
                let (agent, mut place) = (verb.own.agent.clone(), None);
                let code = verb
                    .run(out, |workflow, own| Ok(place.insert(workflow.start(&own.topic, own.in_repo)?).outcome()))?;
                out.flush()?;
                place
                    .zip(agent.split_first())
                    .map_or(Ok(code), |(place, (program, arguments))| launch(&place, program, arguments))
            }
            Verb::Ticket(verb) => verb.run(out, |workflow, own| {
                Ok(match own.change {
                    None => workflow.ticket(own.number.unwrap_or_default())?.outcome(),
                    Some(TicketChange::New { title, body }) => workflow.new_ticket(&title, &body)?.outcome(),
                    Some(TicketChange::Comment { number, text }) => workflow.comment(number, &text)?.outcome(),
                    Some(TicketChange::Label { number, labels }) => workflow.label(number, &labels)?.outcome(),
                })
            }),
            Verb::Rerun(verb) => verb.run(out, |workflow, own| Ok(workflow.rerun(own.id, own.failed)?.outcome())),
        }
    }
}

pub fn sync_step(base: Option<String>, proceed: bool, abort: bool) -> SyncStep {
    match (proceed, abort) {
        (_, true) => SyncStep::Abort,
        (true, _) => SyncStep::Continue,
        _ => SyncStep::Start(base),
    }
}

/// A flag that is set when this process is asked to end. The verbs' children have no terminal, so they get no Ctrl-C of their own.
pub fn interruption() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, flag.clone())?;
    signal_hook::consts::TERM_SIGNALS
        .iter()
        .try_for_each(|signal| signal_hook::flag::register(*signal, flag.clone()).map(drop))?;
    Ok(flag)
}

impl<T: Args> With<T> {
    fn run(
        self,
        out: &mut impl Write,
        verb: impl FnOnce(&Workflow, T) -> Result<Outcome, VerbError>,
    ) -> io::Result<u8> {
        let interrupted = interruption()?;
        let result = Workflow::new(Guard::new(), &self.cwd)
            .and_then(|workflow| verb(&workflow.interrupted_by(interrupted), self.own));
        let (is_error, outcome) = (result.is_err(), result.unwrap_or_else(|error| Outcome::of_error(&error)));
        let line =
            std::env::args_os().skip(1).fold("warden".to_owned(), |line, word| line + " " + &word.to_string_lossy());
        Guard::new().log_verb(&self.cwd, &line, outcome.text.lines().next().unwrap_or_default());
        match (self.json, is_error) {
            (true, _) => write_json(out, &outcome.json)?,
            (false, true) => writeln!(io::stderr(), "{}", outcome.text)?,
            (false, false) => writeln!(out, "{}", outcome.text)?,
        }
        Ok(outcome.exit_code)
    }
}

/// Hands this process over to the agent, so that its terminal and its signals are its own.
fn launch(place: &Started, program: &str, arguments: &[String]) -> io::Result<u8> {
    let mut agent = place.command(program);
    agent.args(arguments);
    #[cfg(unix)]
    let result = Err(std::os::unix::process::CommandExt::exec(&mut agent));
    #[cfg(not(unix))]
    let result = agent.status().map(|status| u8::from(!status.success()));
    result.map_err(|cause| io::Error::other(format!("{program} cannot be started: {cause}")))
}
