//! What a call would do. Rules see these, never shell text.

use std::path::PathBuf;
use std::rc::Rc;

use bstr::BString;

use crate::repo::Repo;
use crate::shell::Span;
use crate::world::{Checkout, Discard, Dropped, World};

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
    pub instead: Option<Instead>,
}

/// A safer command that does the same job, with its own effects in the same place on the line.
pub struct Instead {
    pub line: String,
    pub steps: Vec<Step>,
}

pub enum Effect {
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
        discard: Discard,
        deliberate: bool,
    },
    Drop(Dropped),
    /// git changes a checkout's files, index or HEAD.
    ChangeCheckout(Rc<Repo>),
    /// Untracked files enter the index: by name, or swept up by a folder or a pattern.
    Stage {
        repo: Rc<Repo>,
        named: Vec<BString>,
        strays: Vec<Stray>,
    },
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
    /// git's hooks would not run, for the cause given.
    SkipHooks(String),
    /// The refs that mirror origin are made to show something else, in the way given.
    RepointOrigin(String),
    /// warden is taken out of an agent or off the machine.
    Uninstall,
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
}
