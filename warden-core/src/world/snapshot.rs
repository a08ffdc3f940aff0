//! A tree of files, as a function from a path to its content.
//!
//! A git command makes new snapshots out of old ones without reading anything. Only a question about a path does.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use bstr::{BStr, BString};
use rpds::RedBlackTreeMap as Map;

use crate::repo::{self, ObjectId, Repo};
use crate::value::Value;

const FEW_ORIGINS: usize = 64;

#[derive(Clone, PartialEq)]
pub enum Content {
    Object(ObjectId),
    /// The untracked file or nested repository on disk at this path, not hashed yet.
    Untracked(BString),
    /// Text that the line itself writes.
    Written(Rc<Value>),
    /// What git makes of a stash and a staged version of the same file.
    Merged,
    /// In the index: a file added with `git add -N`, with no content yet.
    Intent,
    /// In the index: a file whose sides are not merged yet.
    Conflict,
}

#[derive(Clone)]
pub(super) enum Change {
    Gone,
    Content(Content),
    /// What another snapshot has at and below another path.
    Copy(Snapshot, BString),
}

#[derive(Clone)]
pub struct Snapshot(Rc<Node>);

struct Node {
    source: Source,
    depth: usize,
    /// Kept where it is small, so that a long line does not trace each snapshot back to the start.
    origins: OnceCell<Origins>,
}

type Rule = dyn Fn(&BStr) -> Option<Content>;

enum Source {
    Empty,
    Tree(Rc<Repo>, ObjectId),
    Index(Rc<Repo>),
    Disk(Rc<Repo>),
    Changed { base: Snapshot, changes: Map<BString, Change> },
    Derived { inputs: Vec<Snapshot>, rule: Box<Rule>, answers: RefCell<BTreeMap<BString, Option<Content>>> },
}

/// What some snapshots are made from. They can differ from the commit on disk only where one of these does.
#[derive(Default)]
pub(super) struct Origins {
    pub trees: BTreeSet<ObjectId>,
    pub index: bool,
    pub disk: bool,
    /// Whether files were taken out.
    pub removal: bool,
    pub written: BTreeSet<BString>,
}

impl Content {
    pub fn id(&self, repo: &Repo) -> Option<ObjectId> {
        match self {
            Content::Object(id) => Some(*id),
            Content::Untracked(path) => repo.file_id(path.as_ref()),
            _ => None,
        }
    }
}

impl Snapshot {
    fn new(source: Source, depth: usize) -> Snapshot {
        Snapshot(Rc::new(Node { source, depth, origins: OnceCell::new() }))
    }

    pub fn empty() -> Snapshot {
        Snapshot::new(Source::Empty, 0)
    }

    pub(super) fn tree(repo: &Rc<Repo>, tree: ObjectId) -> Snapshot {
        Snapshot::new(Source::Tree(repo.clone(), tree), 0)
    }

    pub(super) fn index(repo: &Rc<Repo>) -> Snapshot {
        Snapshot::new(Source::Index(repo.clone()), 0)
    }

    pub(super) fn disk(repo: &Rc<Repo>) -> Snapshot {
        Snapshot::new(Source::Disk(repo.clone()), 0)
    }

    /// This snapshot, with what `other` has (or lacks) at the chosen paths.
    pub fn taking(&self, other: &Snapshot, chosen: impl Fn(&BStr) -> bool + 'static) -> Snapshot {
        let (kept, taken) = (self.clone(), other.clone());
        Snapshot::derived(vec![self.clone(), other.clone()], move |path| {
            if chosen(path) { taken.get(path) } else { kept.get(path) }
        })
    }

    /// The same paths, each with `content`.
    pub fn as_only(&self, content: Content) -> Snapshot {
        let paths = self.clone();
        Snapshot::derived(vec![self.clone()], move |path| paths.has(path).then(|| content.clone()))
    }

    fn derived(inputs: Vec<Snapshot>, rule: impl Fn(&BStr) -> Option<Content> + 'static) -> Snapshot {
        let depth = inputs.iter().map(Snapshot::depth).max().unwrap_or(0) + 1;
        Snapshot::new(Source::Derived { inputs, rule: Box::new(rule), answers: RefCell::default() }, depth)
    }

    pub(super) fn with(&self, path: BString, change: Change) -> Snapshot {
        let (base, mut changes) = match &self.0.source {
            Source::Changed { base, changes } => (base.clone(), changes.clone()),
            _ => (self.clone(), Map::new()),
        };
        let inside = repo::join(path.as_ref(), "".into());
        let stale =
            changes.range(inside.clone()..).map(|(path, _)| path.clone()).take_while(|path| path.starts_with(&inside));
        for stale in stale.collect::<Vec<_>>() {
            changes.remove_mut(&stale);
        }
        let copied = if let Change::Copy(source, _) = &change { source.depth() } else { 0 };
        let depth = self.depth().max(base.depth() + 1).max(copied + 1);
        Snapshot::new(Source::Changed { base, changes: changes.insert(path, change) }, depth)
    }

    /// This snapshot, with what it has at `from` also at `to`.
    pub fn copying(&self, from: BString, to: BString) -> Snapshot {
        self.with(to, Change::Copy(self.clone(), from))
    }

    pub fn without(&self, path: BString) -> Snapshot {
        self.with(path, Change::Gone)
    }

    pub fn depth(&self) -> usize {
        self.0.depth
    }

    pub fn is(&self, other: &Snapshot) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.0.source, Source::Index(_) | Source::Disk(_))
    }

    /// Whether a git command had a part in making it.
    pub fn is_derived(&self) -> bool {
        match &self.0.source {
            Source::Changed { base, .. } => base.is_derived(),
            _ => !self.is_on_disk(),
        }
    }

    /// Whether a command has removed the file or folder at `path`, and no git command has run since.
    pub(super) fn is_removed(&self, path: &BStr) -> bool {
        let Source::Changed { changes, .. } = &self.0.source else { return false };
        matches!(repo::lineage(path).rev().find_map(|at| changes.get(at)), Some(Change::Gone))
    }

    pub fn has(&self, path: &BStr) -> bool {
        self.get(path).is_some()
    }

    pub fn get(&self, path: &BStr) -> Option<Content> {
        match &self.0.source {
            Source::Empty => None,
            Source::Tree(repo, tree) => repo.file_in(*tree, path).map(Content::Object),
            Source::Index(repo) if repo.is_conflicted(path) => Some(Content::Conflict),
            Source::Index(repo) if repo.is_intent(path) => Some(Content::Intent),
            Source::Index(repo) => repo.indexed(path).map(Content::Object),
            Source::Disk(repo) if repo.indexed(path).is_some() => repo.file_id(path).map(Content::Object),
            Source::Disk(repo) => {
                let file = repo.absolute(path);
                let found =
                    std::fs::symlink_metadata(&file).is_ok_and(|found| !found.is_dir() || file.join(".git").exists());
                found.then(|| Content::Untracked(path.into()))
            }
            Source::Changed { base, changes } => {
                match repo::lineage(path).rev().find_map(|at| Some((at, changes.get(at)?))) {
                    None => base.get(path),
                    Some((at, Change::Content(content))) if at == path => Some(content.clone()),
                    Some((at, Change::Copy(source, from))) => source.get(moved(path, at, from.as_ref())?.as_ref()),
                    Some(_) => None,
                }
            }
            Source::Derived { rule, answers, .. } => {
                let known = answers.borrow().get(path).cloned();
                known.unwrap_or_else(|| {
                    let answer = rule(path);
                    answers.borrow_mut().insert(path.into(), answer.clone());
                    answer
                })
            }
        }
    }

    /// The bytes of a small file.
    pub(super) fn read(&self, repo: &Repo, path: &BStr) -> Option<Vec<u8>> {
        let on_disk = |path: &BStr| match path.strip_prefix(b".git/") {
            Some(_) => crate::disk::read(&repo.common_dir.join("info/exclude")).ok(),
            None => crate::disk::read(&repo.absolute(path)).ok(),
        };
        if matches!(self.0.source, Source::Disk(_)) {
            return on_disk(path);
        }
        match self.get(path) {
            Some(Content::Written(text)) => Some(text.shown().into()),
            _ if path.starts_with(b".git/") => on_disk(path),
            Some(Content::Untracked(path)) => on_disk(path.as_ref()),
            Some(Content::Object(id)) => repo.blob(id).or_else(|| on_disk(path)),
            _ => None,
        }
    }
}

/// Where `path` ends up when `from` is moved to `to`.
pub(super) fn moved(path: &BStr, from: &BStr, to: &BStr) -> Option<BString> {
    repo::below(path, from).map(|rest| if rest.is_empty() { to.into() } else { repo::join(to, rest) })
}

impl Origins {
    pub fn of(snapshots: &[&Snapshot]) -> Origins {
        let mut all = Origins::default();
        for snapshot in snapshots {
            let own = Origins::traced(snapshot);
            all.add(&own);
            if own.written.len() + own.trees.len() <= FEW_ORIGINS {
                let _ = snapshot.0.origins.set(own);
            }
        }
        all
    }

    fn add(&mut self, other: &Origins) {
        self.trees.extend(&other.trees);
        self.written.extend(other.written.iter().cloned());
        self.index |= other.index;
        self.disk |= other.disk;
        self.removal |= other.removal;
    }

    fn traced(snapshot: &Snapshot) -> Origins {
        let (mut origins, mut seen) = (Origins::default(), BTreeSet::new());
        let mut pending = vec![snapshot];
        while let Some(snapshot) = pending.pop() {
            match &snapshot.0.source {
                _ if !seen.insert(Rc::as_ptr(&snapshot.0)) => {}
                _ if let Some(known) = snapshot.0.origins.get() => origins.add(known),
                Source::Empty => origins.removal = true,
                Source::Tree(_, tree) => drop(origins.trees.insert(*tree)),
                Source::Index(_) => origins.index = true,
                Source::Disk(_) => origins.disk = true,
                Source::Derived { inputs, .. } => pending.extend(inputs),
                Source::Changed { base, changes } => {
                    origins.written.extend(changes.keys().cloned());
                    origins.removal = true;
                    pending.push(base);
                }
            }
        }
        origins
    }
}
