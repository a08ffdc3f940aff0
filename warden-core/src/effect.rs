//! What a call would do. Rules see these, never shell text.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::BString;

use crate::repo::Repo;
use crate::shell::Span;
use crate::world::{Checkout, Discard, Dropped, Variables, World};

/// One effect, and the command that has it.
pub struct Step {
    pub effect: Effect,
    /// The world just before the command.
    pub world: World,
    pub origin: Rc<Origin>,
    /// Whether the effect rests on the worst value of an unknown word.
    pub guessed: bool,
}

pub struct Origin {
    /// The command, as a refusal quotes it. `None` for a tool that takes no line.
    pub command: Option<String>,
    /// Its place in the line.
    pub span: Option<Span>,
    /// A safer command that does the same job.
    pub instead: Option<String>,
    /// Whether that command makes a stash.
    pub adds_stash: bool,
    /// The variables that it would run with.
    pub variables: Variables,
    pub cwd: Rc<Path>,
    /// Whether the command is in a script file, where only definite findings count.
    pub in_file: bool,
}

pub enum Effect {
    /// A program starts, whether or not warden knows it.
    Run {
        program: String,
        /// The program as the line writes it, with any folder.
        spelled: String,
        arguments: Vec<String>,
        variables: Variables,
    },
    /// A variable is used that the line has not set itself.
    UseVariable(String),
    Fetch(String),
    Read {
        path: PathBuf,
        exposure: Exposure,
    },
    /// `text` is all that the file holds afterwards, as far as that is known.
    Write {
        path: PathBuf,
        text: String,
    },
    /// With `contents`, all that is in the folder goes and the folder stays.
    Remove {
        path: PathBuf,
        recursive: bool,
        contents: bool,
    },
    /// A file or folder leaves its place, and its content lives on elsewhere.
    Move {
        from: PathBuf,
    },
    /// A recursive removal of something that could be anything.
    RemoveUnknown,
    Permissions {
        path: PathBuf,
        recursive: bool,
        unexecutable: bool,
    },
    /// Uncommitted content is overwritten or removed. It is `deliberate` when the command is aimed at that very content.
    Discard {
        discard: Box<Discard>,
        deliberate: bool,
    },
    Drop(Box<Dropped>),
    /// git changes a checkout's files, index or HEAD.
    ChangeCheckout(Rc<Repo>),
    /// A commit lands on HEAD. If it is `from_upstream`, none is made unless the branch has commits of its own.
    Commit {
        checkout: Checkout,
        from_upstream: bool,
    },
    /// Untracked files enter the index: by name, or swept up by a folder or a pattern.
    Stage {
        repo: Rc<Repo>,
        named: Vec<BString>,
        strays: Vec<Stray>,
        blanket: bool,
    },
    /// The line counts on the stashes' numbers: it applies or removes one.
    UseStashList,
    /// A stash is popped or dropped.
    TakeStash {
        checkout: Checkout,
        made_on: Option<String>,
    },
    Push(Push),
    Forge {
        act: ForgeAct,
        what: String,
    },
    /// A change on the forge that is not known to be a read, under the ticket that the line names.
    ForgeWrite {
        ticket: Option<String>,
        repository: Option<String>,
    },
    /// A ticket gets these labels, with commas between them.
    Label(String),
    CreateBranch {
        checkout: Checkout,
        name: String,
    },
    /// A raw command for a job that warden has a verb for. `is_same` says whether the verb does just what it would.
    Raw {
        job: Job,
        is_same: bool,
        instead: Option<String>,
        repo: Option<Rc<Repo>>,
    },
    /// git's hooks would not run, for the cause given.
    SkipHooks {
        cause: String,
        repo: Option<Rc<Repo>>,
    },
    /// The refs that mirror origin are made to show something else, in the way given.
    RepointOrigin(String),
    /// warden is taken out of an agent or off the machine.
    Uninstall,
    /// A refused call is let through.
    Approve,
    RunDownload,
    PipeToRoot,
    /// The call could not be judged, for the cause given.
    Fault(String),
}

/// Where a file's content goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Exposure {
    /// Into a program, which may or may not pass it on.
    Used,
    Copied,
    /// To the agent.
    Shown,
    /// Off this machine.
    Sent,
}

/// Something that a blanket add would stage and that does not belong in a commit.
pub struct Stray {
    pub path: BString,
    pub what: &'static str,
}

/// One ref that a push updates.
pub struct Push {
    pub repo: Option<Rc<Repo>>,
    pub remote: String,
    /// `None` for a tag or another ref that is no branch. May hold unknown text.
    pub branch: Option<String>,
    pub mode: PushMode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PushMode {
    FastForward,
    /// `unseen` counts the commits that it would overwrite and that were never on the local branch.
    Lease {
        unseen: usize,
    },
    Force,
    Delete,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ForgeAct {
    Merge,
    Destroy,
    Review,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Commit,
    Push,
    Sync,
    Forge,
}

impl Effect {
    /// Whether it changes nothing by itself.
    pub fn is_passive(&self) -> bool {
        matches!(self, Effect::Run { .. } | Effect::UseVariable(_) | Effect::Fetch(_) | Effect::Read { .. })
    }
    /// The file or folder that is written, removed, moved or given other permissions.
    pub fn changed_path(&self) -> Option<&Path> {
        match self {
            Effect::Write { path, .. }
            | Effect::Remove { path, .. }
            | Effect::Move { from: path }
            | Effect::Permissions { path, .. } => Some(path),
            _ => None,
        }
    }
}

impl Step {
    /// The repository in which the effect lands.
    pub fn repo(&self) -> Option<Rc<Repo>> {
        match &self.effect {
            Effect::Discard { discard, .. } => Some(discard.before.repo.clone()),
            Effect::Drop(dropped) => Some(dropped.checkout().repo.clone()),
            Effect::ChangeCheckout(repo) | Effect::Stage { repo, .. } => Some(repo.clone()),
            Effect::Commit { checkout, .. }
            | Effect::CreateBranch { checkout, .. }
            | Effect::TakeStash { checkout, .. } => Some(checkout.repo.clone()),
            Effect::Push(push) => push.repo.clone(),
            Effect::SkipHooks { repo: Some(repo), .. } | Effect::Raw { repo: Some(repo), .. } => Some(repo.clone()),
            Effect::Read { path, .. } => self.world.repo_at(path.parent()?),
            effect => self.world.repo_at(effect.changed_path().unwrap_or(&self.origin.cwd)),
        }
    }

    /// The files that the effect is about.
    pub fn paths(&self) -> Vec<PathBuf> {
        match &self.effect {
            Effect::Read { path, .. } => vec![path.clone()],
            Effect::Discard { discard, .. } => {
                discard.lost().iter().map(|file| discard.before.repo.absolute(file.path.as_ref())).collect()
            }
            Effect::Drop(dropped) => {
                dropped.lost().paths.iter().map(|path| dropped.checkout().repo.absolute(path.as_ref())).collect()
            }
            Effect::Stage { repo, named, strays, .. } => named
                .iter()
                .chain(strays.iter().map(|stray| &stray.path))
                .map(|path| repo.absolute(path.as_ref()))
                .collect(),
            effect => effect.changed_path().into_iter().map(Into::into).collect(),
        }
    }

    /// The branch that is pushed to or dropped, or else the one that is checked out where the effect lands.
    pub fn branch(&self) -> Option<String> {
        let branch = match &self.effect {
            Effect::Push(push) => push.branch.clone(),
            Effect::Drop(dropped) if let Some(branch) = dropped.name.strip_prefix("refs/heads/") => Some(branch.into()),
            _ => self.world.checkout(&self.repo()?).branch(),
        };
        branch.filter(|branch| crate::world::hidden::is_known(branch))
    }
}
