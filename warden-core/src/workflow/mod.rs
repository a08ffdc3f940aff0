//! The verbs: commit, push, sync, check, start and tickets.
//!
//! They run the real git and gh, so hooks, signing and credentials work, and they never wait on an editor or a prompt.
//! Each first has the guard judge it, as the hook would, and refuses on a deny. An ask was the hook's to raise.

mod check;
mod comments;
mod commit;
mod draft_index;
mod message;
mod push;
mod start;
mod sync;
mod ticket;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use check::{CheckOptions, CheckResult, Checked};
pub use comments::Uncommented;
pub use commit::{CommitOptions, Committed};
pub use push::Pushed;
pub use start::Started;
pub use sync::{SyncStep, Synced};
pub use ticket::{Done, TicketBranch};

use crate::process::{self, Limits, Output};
use crate::world::{Checkout, Conventions};
use crate::{Decision, Guard, Request, Verdict, panics};

/// Lines of a program's output that a result keeps.
const OUTPUT_LINES: usize = 40;
const LINE_CHARS: usize = 400;

/// Why a verb did not do its job. Nothing was changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VerbError {
    /// The policy denies it.
    #[error("{}", .0.message)]
    Denied(Box<Verdict>),
    /// The verb itself refuses, whatever the policy says.
    #[error("✖ warden: {0}")]
    Refused(String),
    /// git, gh or the input failed.
    #[error("warden: {0}")]
    Failed(String),
    /// The flag given to [`Workflow::interrupted_by`] was set.
    #[error("warden: interrupted")]
    Interrupted,
}

impl From<panics::Panic> for VerbError {
    fn from(panic: panics::Panic) -> VerbError {
        VerbError::Failed(panic.to_string())
    }
}

type Result<T> = std::result::Result<T, VerbError>;

/// The verbs, in one checkout.
#[derive(Debug, Clone)]
pub struct Workflow {
    guard: Guard,
    root: PathBuf,
    interrupted: Arc<AtomicBool>,
}

impl Workflow {
    /// The verbs for the checkout that holds `folder`.
    ///
    /// # Errors
    /// If there is none.
    pub fn new(guard: Guard, folder: impl AsRef<Path>) -> Result<Workflow> {
        panics::as_error(|| {
            let folder = folder.as_ref();
            let root = guard.in_folder(folder, |context| context.repo.as_ref()?.work_dir.clone());
            let root = root
                .filter(|_| folder.is_dir())
                .ok_or_else(|| VerbError::Failed(format!("{} is not in a git work tree", folder.display())))?;
            Ok(Workflow { guard, root, interrupted: Arc::default() })
        })
    }

    /// Once `flag` is set, the running verb ends its children and fails.
    #[must_use]
    pub fn interrupted_by(self, flag: Arc<AtomicBool>) -> Workflow {
        Workflow { interrupted: flag, ..self }
    }

    /// Has the guard judge `line`, the command that this verb is.
    fn enforce(&self, line: &str) -> Result<()> {
        let mut verdict = self.guard.judge(&Request::command(line).cwd(&self.root));
        verdict.findings.retain(|finding| finding.decision == Decision::Deny);
        let denied = Verdict::new(verdict.findings, Vec::new(), crate::verdict::Audience::Person, false);
        if denied.decision == Decision::Deny { Err(VerbError::Denied(Box::new(denied))) } else { Ok(()) }
    }

    /// Asks about the checkout as it is now, and the conventions in force in it.
    fn look<T>(&self, question: impl FnOnce(&Checkout, &dyn Conventions) -> T) -> Result<T> {
        let answer = self.guard.in_folder(&self.root, |context| {
            context.world.checkout_at(context.cwd).map(|checkout| question(&checkout, context.world.conventions()))
        });
        answer.ok_or_else(|| VerbError::Failed(format!("{} is no longer a git work tree", self.root.display())))
    }

    /// The current branch, if work belongs on it. `job` is for the refusal.
    fn own_branch(&self, job: &str) -> Result<String> {
        let refusal = |place: &str| {
            VerbError::Refused(format!("no {job} on {place}. Start a branch first, with `git switch -c <topic>`."))
        };
        self.look(|checkout, conventions| match checkout.branch().map(|branch| branch.shown()) {
            None if checkout.operation() == Some("rebase") => {
                Err(VerbError::Refused("a rebase is under way. Finish it with `warden sync --continue`.".into()))
            }
            None => Err(refusal("a detached HEAD")),
            Some(branch) if conventions.protects(&checkout.repo, &branch) => {
                Err(refusal(&format!("{branch}, a protected branch")))
            }
            Some(branch) => Ok(branch),
        })?
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = process::command(program, &self.root, &self.guard.environment);
        command.args(arguments);
        self.on_own_checkout(command)
    }

    /// The verb acts on the checkout that was judged, whatever a surrounding git hook has exported.
    fn on_own_checkout(&self, mut command: Command) -> Command {
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"] {
            command.env_remove(name);
        }
        command
    }

    fn run(&self, command: Command, tail: Option<usize>) -> Result<Output> {
        let program = command.get_program().to_string_lossy().into_owned();
        process::run(command, &Limits { interrupted: Some(&self.interrupted), tail, timeout: None }).map_err(|cause| {
            match cause.kind() {
                io::ErrorKind::Interrupted => VerbError::Interrupted,
                io::ErrorKind::NotFound => VerbError::Failed(format!("{program} is not installed, or not on the PATH")),
                _ => VerbError::Failed(format!("{program} cannot be run: {cause}")),
            }
        })
    }

    /// The stdout of a command that must succeed.
    fn output(&self, command: Command) -> Result<String> {
        let name = std::iter::once(command.get_program())
            .chain(command.get_args().take(1))
            .map(|word| word.to_string_lossy())
            .collect::<Vec<_>>()
            .join(" ");
        match self.run(command, None)? {
            output if output.succeeded() => Ok(output.stdout.trim_end_matches('\n').into()),
            output => Err(VerbError::Failed(format!("{name} failed: {}", last_lines(&output.stderr, OUTPUT_LINES)))),
        }
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        self.output(self.command("git", arguments))
    }

    fn git_succeeds(&self, arguments: &[&str]) -> Result<bool> {
        Ok(self.run(self.command("git", arguments), None)?.succeeded())
    }

    /// The files that are in conflict.
    fn conflicts(&self) -> Result<Vec<String>> {
        self.git(&["diff", "--name-only", "--diff-filter=U", "-z"]).map(|list| paths(&list))
    }

    fn require_remote(&self, remote: &str) -> Result<()> {
        match self.look(|checkout, _| checkout.config(format!("remote.{remote}.url")).is_empty())? {
            true => Err(VerbError::Failed(format!(
                "there is no remote named {remote}. Add it with `git remote add {remote} <url>`."
            ))),
            false => Ok(()),
        }
    }

    /// A name that git takes for a branch, and not for an option or a pattern.
    fn is_branch_name(&self, name: &str) -> Result<bool> {
        Ok(!name.starts_with('-')
            && name != "HEAD"
            && self.git_succeeds(&["check-ref-format", &format!("refs/heads/{name}")])?)
    }
}

fn paths(separated_by_nul: &str) -> Vec<String> {
    separated_by_nul.split_terminator('\0').map(Into::into).collect()
}

/// The end of a program's output as a terminal would leave it, without colours and with long lines cut.
fn last_lines(output: &str, count: usize) -> String {
    let plain = |line: &str| {
        let mut pieces = line.rsplit('\r').find(|part| !part.is_empty()).unwrap_or_default().split('\u{1b}');
        let first = pieces.next().unwrap_or_default();
        let rest = pieces.map(|piece| piece.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |split| split.1));
        std::iter::once(first)
            .chain(rest)
            .flat_map(str::chars)
            .filter(|c| !c.is_control() || *c == '\t')
            .take(LINE_CHARS)
            .collect::<String>()
    };
    let mut lines: Vec<_> = output.trim_end().lines().rev().take(count).map(plain).collect();
    lines.reverse();
    lines.join("\n")
}

/// Lower-case words joined by hyphens, with accents folded, cut at a hyphen within 40 characters.
fn slug(text: &str) -> String {
    let plain = deunicode::deunicode(text).to_lowercase();
    let whole =
        plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match whole.get(..=40) {
        Some(start) => start.rsplit_once('-').map_or(start.split_at(40).0, |split| split.0).into(),
        None => whole,
    }
}
