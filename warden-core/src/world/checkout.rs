//! One checkout's HEAD, index and files, and its repository's refs, stashes and config.

use std::collections::BTreeSet;
use std::rc::Rc;

use bstr::{BStr, BString};
use rpds::{List, RedBlackTreeMap as Map};

use super::snapshot::{Origins, moved};
use super::{Commit, Content, Snapshot};
use crate::repo::{Ignores, Pathspec, Repo, Target, below};
use crate::value::Value;

#[derive(Clone, PartialEq)]
pub enum Head {
    Branch(Value),
    Detached(Commit),
}

#[derive(Clone)]
pub struct Stash {
    pub commit: Commit,
    /// The branch that it was made on.
    pub branch: Option<Value>,
}

/// Which files a question is about. Each kind takes a scan of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    Tracked,
    Untracked,
    All,
}

/// The line's changes to what all worktrees of a repository share.
#[derive(Clone, Default)]
pub struct Shared {
    refs: Map<Value, Option<Commit>>,
    stashes: Option<Rc<[Stash]>>,
    config: Map<Value, Option<Value>>,
    /// After a fetch, a name that is missing now may exist.
    pub fetched: bool,
    /// Whether a hook manager has installed its hooks.
    pub hooks_installed: bool,
}

#[derive(Clone)]
pub struct Checkout {
    pub repo: Rc<Repo>,
    pub shared: Shared,
    pub index: Snapshot,
    pub work: Snapshot,
    /// Whether the line has ended the merge or rebase that was under way.
    pub concluded: bool,
    /// Whether the line has staged files that may be untracked on disk.
    pub has_added: bool,
    /// Whether the line has switched to a branch that was there before.
    pub has_switched: bool,
    /// Whether the line has made the checkout sparse, so that a missing file may be no change.
    pub has_gone_sparse: bool,
    /// The files as the line's latest hard reset left them.
    pub last_reset: Option<Snapshot>,
    /// The index as it was when a command on the line stopped on a conflict.
    pub stopped_at: Option<Snapshot>,
    /// The line's own moves of HEAD, latest first.
    pub heads: List<Head>,
    /// The commits that the line has moved HEAD away from, latest first.
    pub left: List<Commit>,
    /// The line's copies and moves of files, latest first.
    pub copies: List<(BString, BString)>,
}

/// The full name of a local branch.
pub fn branch_ref(branch: &Value) -> Value {
    "refs/heads/" + branch
}

impl Checkout {
    pub fn on_disk(repo: &Rc<Repo>) -> Checkout {
        Checkout {
            repo: repo.clone(),
            shared: Shared::default(),
            index: Snapshot::index(repo),
            work: Snapshot::disk(repo),
            concluded: false,
            has_added: false,
            has_switched: false,
            has_gone_sparse: false,
            last_reset: None,
            stopped_at: None,
            heads: List::new(),
            left: List::new(),
            copies: List::new(),
        }
    }

    pub(super) fn head_on_disk(&self) -> Option<Head> {
        self.repo.reference("HEAD").map(|target| match target {
            Target::Symbolic(name) => Head::Branch(name.strip_prefix("refs/heads/").unwrap_or(&name).into()),
            Target::Object(id) => Head::Detached(Commit::Real(id)),
        })
    }

    pub fn head(&self) -> Option<Head> {
        self.heads.first().cloned().or_else(|| self.head_on_disk())
    }

    pub fn branch(&self) -> Option<Value> {
        if let Head::Branch(name) = self.head()? { Some(name) } else { None }
    }

    /// `None` on a branch with no commit yet.
    pub fn tip(&self) -> Option<Commit> {
        match self.head()? {
            Head::Branch(name) => self.branch_tip(&name),
            Head::Detached(commit) => Some(commit),
        }
    }

    pub fn committed(&self) -> Snapshot {
        self.tip().map_or_else(Snapshot::empty, |tip| tip.tree(&self.repo))
    }

    /// The index as a commit would have it, without the files added with `git add -N`.
    pub fn staged(&self) -> Snapshot {
        let index = self.index.clone();
        self.index.taking(&self.committed(), move |path| index.get(path) == Some(Content::Intent))
    }

    pub fn set_head(&mut self, head: Head) {
        self.leave_tip();
        self.heads.push_front_mut(head);
    }

    /// Moves the current branch, or a detached HEAD.
    pub fn set_tip(&mut self, commit: Commit) {
        match self.branch() {
            Some(branch) => {
                self.leave_tip();
                self.set_ref(&branch_ref(&branch), Some(commit));
            }
            None => self.set_head(Head::Detached(commit)),
        }
    }

    fn leave_tip(&mut self) {
        if let Some(tip) = self.tip() {
            self.left.push_front_mut(tip);
        }
    }

    pub fn operation(&self) -> Option<&'static str> {
        self.repo.operation().filter(|_| !self.concluded)
    }

    pub fn reference(&self, name: &Value) -> Option<Commit> {
        self.shared.refs.get(name).cloned().unwrap_or_else(|| self.repo.resolve(name.known()?).map(Commit::Real))
    }

    pub fn branch_tip(&self, branch: &Value) -> Option<Commit> {
        self.reference(&branch_ref(branch))
    }

    pub fn set_ref(&mut self, name: &Value, commit: Option<Commit>) {
        self.shared.refs.insert_mut(name.clone(), commit);
    }

    /// The refs whose names start with `prefix`, which ends in `/`.
    pub fn references(&self, prefix: &str) -> Vec<(Value, Commit)> {
        let on_disk = self.repo.references(prefix).into_iter().map(|(name, id)| (name.into(), Commit::Real(id)));
        let changed = self.shared.refs.iter().filter(|(name, _)| name.starts_with(prefix));
        let changed = changed.filter_map(|(name, commit)| Some((name.clone(), commit.clone()?)));
        on_disk.filter(|(name, _)| !self.shared.refs.contains_key::<Value>(name)).chain(changed).collect()
    }

    /// The commits that the line has pointed HEAD, a ref or a stash at.
    pub(super) fn planned_tips(&self) -> Vec<Commit> {
        let stashes = self.shared.stashes.iter().flat_map(|stashes| stashes.iter().map(|stash| stash.commit.clone()));
        self.shared.refs.values().flatten().cloned().chain(stashes).chain(self.tip()).collect()
    }

    /// Newest first.
    pub fn stashes(&self) -> Vec<Stash> {
        if let Some(stashes) = &self.shared.stashes {
            return stashes.to_vec();
        }
        let made_on = |message: &str| {
            let rest = message.strip_prefix("WIP on ").or(message.strip_prefix("On "))?;
            Some(rest.split_once(':')?.0.into())
        };
        let log = self.repo.reflog("refs/stash").into_iter();
        log.map(|entry| Stash { commit: Commit::Real(entry.id), branch: made_on(&entry.message) }).collect()
    }

    pub fn set_stashes(&mut self, stashes: Vec<Stash>) {
        self.shared.stashes = Some(stashes.into());
    }

    /// `key` is spelled as by [`Config::key`](crate::repo::Config::key).
    pub fn config(&self, key: impl Into<Value>) -> Vec<Value> {
        let key = key.into();
        match (self.shared.config.get(&key), key.known()) {
            (Some(changed), _) => changed.iter().cloned().collect(),
            (None, Some(key)) => self.repo.config().all(key).map(Into::into).collect(),
            (None, None) => Vec::new(),
        }
    }

    pub fn set_config(&mut self, key: Value, value: Option<Value>) {
        self.shared.config.insert_mut(key, value);
    }

    /// The remote, and the branch on it, that `branch` follows.
    pub fn upstream(&self, branch: &Value) -> Option<(Value, Value)> {
        let merge = self.config("branch." + branch + ".merge").pop()?;
        let remote = self.config("branch." + branch + ".remote").pop()?;
        Some((remote, merge.strip_prefix("refs/heads/").unwrap_or(merge)))
    }

    /// The remote to which `warden push` sends the current branch.
    pub fn push_remote(&self) -> Value {
        let keys = ["branch." + &self.branch().unwrap_or_default() + ".pushremote", "remote.pushdefault".into()];
        keys.iter().find_map(|key| self.config(key).pop()).unwrap_or_else(|| "origin".into())
    }

    pub fn set_upstream(&mut self, branch: &Value, remote: &Value, there: &Value) {
        self.set_config("branch." + branch + ".remote", Some(remote.clone()));
        self.set_config("branch." + branch + ".merge", Some(branch_ref(there)));
    }

    /// Makes the index and every tracked file what `tree` has, as `git reset --hard` does.
    pub fn reset_hard(&mut self, tree: &Snapshot) {
        let (index, target, repo) = (self.index.clone(), tree.clone(), self.repo.clone());
        self.work = self.work.taking(tree, move |path| (index.has(path) || target.has(path)) && !repo.is_skipped(path));
        self.index = tree.clone();
        self.last_reset = Some(self.work.clone());
    }

    /// Brings the index and the files from the last commit to `tree`, and carries uncommitted changes along.
    pub fn carry_to(&mut self, tree: &Snapshot) {
        let (old, index, work) = (self.committed(), self.index.clone(), self.work.clone());
        let is_clean = move |path: &BStr| old.get(path) == index.get(path) && index.get(path) == work.get(path);
        self.index = self.index.taking(tree, is_clean.clone());
        self.work = self.work.taking(tree, is_clean);
    }

    /// Whether git would refuse to go from the last commit to `tree`, because a change stands in the way.
    pub fn obstructs(&self, tree: &Snapshot) -> bool {
        let (committed, ignores) = (self.committed(), self.ignores(&[]));
        self.differences(&committed, tree, &Pathspec::everything()).iter().any(|path| {
            let path = path.as_ref();
            let edited = self.work.has(path) && self.work.get(path) != self.index.get(path);
            let in_the_way = edited && (self.index.has(path) || !ignores.is_ignored(path, false));
            !self.same(&self.index, tree, path) && (in_the_way || !self.same(&self.index, &committed, path))
        })
    }

    /// Whether a tracked file in `scope` has a staged or an unstaged change that git sees.
    pub fn is_dirty(&self, scope: &Pathspec) -> bool {
        let is_edit = |path: &BStr| {
            self.index.has(path) && !self.repo.is_overlooked(path) && (!self.has_gone_sparse || self.work.has(path))
        };
        !self.differences(&self.committed(), &self.index, scope).is_empty()
            || self.differences(&self.index, &self.work, scope).iter().any(|path| is_edit(path.as_ref()))
    }

    pub fn is_conflicted(&self, path: &BStr) -> bool {
        self.index.get(path) == Some(Content::Conflict)
    }

    pub fn has_conflict(&self) -> bool {
        self.stopped_at.as_ref().is_some_and(|index| index.is(&self.index))
            || self.repo.unsettled().any(|path| self.is_conflicted(path))
    }

    /// `git stash` fails on a conflict, and on a file added with `git add -N`.
    pub fn blocks_stash(&self) -> bool {
        let blocks = |path: &BStr| matches!(self.index.get(path), Some(Content::Conflict | Content::Intent));
        let added = || {
            self.suspects(&[&self.index], &Pathspec::everything(), Among::All).iter().any(|path| blocks(path.as_ref()))
        };
        self.repo.unsettled().any(blocks) || (!self.index.is_on_disk() && added())
    }

    pub fn copy_file(&mut self, from: BString, to: BString) {
        self.work = self.work.copying(from.clone(), to.clone());
        self.copies.push_front_mut((from, to));
    }

    /// Where the line has moved things from that are now at or below `paths`.
    pub fn moved_from(&self, paths: &[BString]) -> Vec<BString> {
        let mut sources = Vec::new();
        for (from, to) in &self.copies {
            let source = |path: &BString| match below(to.as_ref(), path.as_ref()) {
                Some(_) => Some(from.clone()),
                None => moved(path.as_ref(), to.as_ref(), from.as_ref()),
            };
            let found: BTreeSet<_> = paths.iter().chain(&sources).filter_map(source).collect();
            sources.extend(found.into_iter().filter(|path| self.work.is_removed(path.as_ref())));
        }
        sources
    }

    /// The ignore rules of the files as they are now, with `extra` patterns above them.
    pub fn ignores(&self, extra: &[String]) -> Ignores {
        let (work, repo) = (self.work.clone(), self.repo.clone());
        Ignores::new(self.repo.clone(), Some(Box::new(move |path| work.read(&repo, path))), extra)
    }

    /// Paths in `scope`, among which are all where `snapshots` differ from the commit on disk.
    pub fn suspects(&self, snapshots: &[&Snapshot], scope: &Pathspec, among: Among) -> BTreeSet<BString> {
        let origins = Origins::of(snapshots);
        let repo = &self.repo;
        let base = repo.resolve("HEAD").and_then(|head| repo.root_tree(head));
        let scan = |scope: &Pathspec, among: Among| {
            let mut paths: BTreeSet<_> =
                origins.trees.iter().flat_map(|tree| repo.differences(base, Some(*tree), scope)).collect();
            paths.extend(if origins.index || origins.disk { repo.staged(base, scope) } else { BTreeSet::new() });
            paths.extend(if origins.disk && among != Among::Untracked { repo.modified(scope) } else { Vec::new() });
            if origins.disk && among != Among::Tracked {
                // These come sorted, and a set takes them far faster all at once.
                paths.append(&mut repo.untracked(scope, &Checkout::on_disk(repo).ignores(&[])).into_iter().collect());
            }
            paths
        };
        // Once the line has added to the index or removed from it, what is tracked is not what is tracked on disk.
        let is_widened = self.has_added || (among == Among::Untracked && Origins::of(&[&self.index]).removal);
        let mut paths = scan(scope, if is_widened { Among::All } else { among });
        let written = Pathspec::of(origins.written.iter().filter(|path| scope.reaches(path.as_ref())).cloned());
        paths.extend(origins.written.iter().cloned().chain(repo.tracked(&written).map(Into::into)));
        for (from, to) in self.copies.reverse().iter() {
            let source = Pathspec::of([from.clone()]);
            let at_source = scan(&source, Among::All).into_iter().chain(repo.tracked(&source).map(Into::into));
            let at_source: Vec<_> = at_source.chain(paths.iter().cloned()).collect();
            paths.extend(at_source.iter().filter_map(|path| moved(path.as_ref(), from.as_ref(), to.as_ref())));
        }
        paths.retain(|path| scope.matches(path.as_ref()) && !path.starts_with(b".git/"));
        paths
    }

    /// The paths in `scope` at which two snapshots differ.
    pub fn differences(&self, one: &Snapshot, other: &Snapshot, scope: &Pathspec) -> Vec<BString> {
        let suspects = self.suspects(&[one, other], scope, Among::Tracked).into_iter();
        suspects.filter(|path| !self.same(one, other, path.as_ref())).collect()
    }

    pub fn same(&self, one: &Snapshot, other: &Snapshot, path: &BStr) -> bool {
        let (one, other) = (one.get(path), other.get(path));
        let id = |content: &Option<Content>| content.as_ref()?.id(&self.repo);
        one == other || (one.is_some() && other.is_some() && id(&one).is_some_and(|one| Some(one) == id(&other)))
    }

    /// The files in `scope` that the index lacks. Of the ignored ones, only those that no build makes again.
    pub fn untracked(&self, scope: &Pathspec) -> Vec<BString> {
        if !self.is_changed() {
            return self.repo.untracked(scope, &self.ignores(&[]));
        }
        let suspects = self.suspects(&[&self.index, &self.work], scope, Among::Untracked).into_iter();
        suspects.filter(|path| !self.index.has(path.as_ref()) && self.work.has(path.as_ref())).collect()
    }

    /// Whether the line has changed the index or the files.
    pub fn is_changed(&self) -> bool {
        !self.index.is_on_disk() || !self.work.is_on_disk()
    }

    /// Whether the index has any file in `scope`.
    pub fn tracks(&self, scope: &Pathspec) -> bool {
        self.repo.tracked(scope).any(|path| self.index.has(path))
            || (!self.index.is_on_disk()
                && self
                    .suspects(&[&self.index, &Snapshot::index(&self.repo)], scope, Among::All)
                    .iter()
                    .any(|path| self.index.has(path.as_ref())))
    }
}
