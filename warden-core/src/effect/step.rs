//! One effect, with the command that has it and the world of its moment.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Effect, FileEffect, GitEffect, Operation, ProcessEffect, RemoteEffect, Run, Trail};
use crate::repo::Repo;
use crate::shell::Span;
use crate::world::{Variables, World};

pub struct Step {
    pub effect: Effect,
    /// The world just before the command.
    pub world: World,
    pub origin: Rc<Origin>,
    /// Whether the effect rests on the worst value of an unknown word.
    pub guessed: bool,
    /// Whether it is an undo's, and only puts back what was there.
    pub restores: bool,
}

/// The command that has an effect.
pub struct Origin {
    /// The command, as a refusal quotes it. `None` for a tool that takes no line.
    pub command: Option<String>,
    /// Its place in the line.
    pub span: Option<Span>,
    pub trail: Trail,
    /// A safer command that does the same job.
    pub instead: Option<String>,
    /// Whether that command makes a stash.
    pub adds_stash: bool,
    /// The variables that it would run with.
    pub variables: Variables,
    pub cwd: Rc<Path>,
    pub verb: Option<Verb>,
}

/// warden's own verb for the job that a command does.
pub struct Verb {
    pub job: Job,
    /// Whether the verb does just what the command would.
    pub is_same: bool,
    /// The verb with the command's arguments, if they can be carried over.
    pub line: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Commit,
    Push,
    Sync,
    Forge,
}

impl Step {
    /// The steps of each command in turn.
    pub fn by_command(steps: &[Step]) -> impl Iterator<Item = &[Step]> + Clone {
        steps.chunk_by(|one, other| Rc::ptr_eq(&one.origin, &other.origin))
    }

    pub fn file(&self) -> Option<&FileEffect> {
        if let Effect::File(effect) = &self.effect { Some(effect) } else { None }
    }

    pub fn git(&self) -> Option<&GitEffect> {
        if let Effect::Git(effect) = &self.effect { Some(effect) } else { None }
    }

    pub fn remote(&self) -> Option<&RemoteEffect> {
        if let Effect::Remote(effect) = &self.effect { Some(effect) } else { None }
    }

    pub fn operation(&self) -> Option<&Operation> {
        if let RemoteEffect::Operate(operation) = self.remote()? { Some(operation) } else { None }
    }

    pub fn process(&self) -> Option<&ProcessEffect> {
        if let Effect::Process(effect) = &self.effect { Some(effect) } else { None }
    }

    pub fn run(&self) -> Option<&Run> {
        if let ProcessEffect::Run(run) = self.process()? { Some(run) } else { None }
    }

    /// The file or folder that is written, removed, moved or given other permissions.
    pub fn changed_path(&self) -> Option<&Path> {
        self.file()?.changed_path()
    }

    /// The repository in which the effect lands.
    pub fn repo(&self) -> Option<Rc<Repo>> {
        let here = || self.world.repo_at(&self.origin.cwd);
        match &self.effect {
            Effect::File(FileEffect::Read { path, .. }) => self.world.repo_at(path.parent()?),
            Effect::File(FileEffect::ReadBelow(selection)) => self.world.repo_at(&selection.folder),
            Effect::File(effect) => effect.changed_path().map_or_else(here, |path| self.world.repo_at(path)),
            Effect::Git(effect) => effect.repo().cloned().or_else(here),
            Effect::Remote(RemoteEffect::Push(push)) => push.repo.clone(),
            Effect::Remote(_) | Effect::Process(_) | Effect::Fault(_) => here(),
        }
    }

    /// The files that the effect is about.
    pub fn paths(&self) -> Vec<PathBuf> {
        match &self.effect {
            Effect::File(FileEffect::Read { path, .. }) => vec![path.clone()],
            Effect::File(effect) => effect.changed_path().into_iter().map(Into::into).collect(),
            Effect::Git(effect) => effect.paths(),
            Effect::Process(ProcessEffect::Disclose(disclosure)) => disclosure.path.iter().cloned().collect(),
            Effect::Remote(_) | Effect::Process(_) | Effect::Fault(_) => Vec::new(),
        }
    }

    /// The branch that is pushed to or dropped, or else the one that is checked out where the effect lands.
    pub fn branch(&self) -> Option<String> {
        let branch = if let Some(RemoteEffect::Push(push)) = self.remote() {
            push.branch.clone()
        } else if let Some(GitEffect::Drop(dropped)) = self.git()
            && let Some(branch) = dropped.name.strip_prefix("refs/heads/")
        {
            Some(branch)
        } else {
            self.world.checkout(&self.repo()?).branch()
        };
        branch?.known().map(Into::into)
    }
}
