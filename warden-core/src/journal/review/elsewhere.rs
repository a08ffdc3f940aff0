//! Whether content that has left its place lives on somewhere else.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::BStr;

use super::comparison::Comparison;
use crate::inode::{Form, Inode};
use crate::journal::keep::Purpose;
use crate::journal::keep::gather::Gatherer;
use crate::journal::store::checkpoint::is_among;
use crate::journal::store::item::{Item, State};
use crate::policy::CopyLimits;
use crate::repo::{ObjectId, Pathspec, Repo};
use crate::{disk, limits};

/// Commits searched for a file's content.
const HISTORY_SEARCHED: usize = 64;

#[derive(PartialEq)]
pub enum Whereabouts {
    /// The call has put it at another path, or in a commit or a stash.
    NewPlace,
    /// git had it already.
    Git,
    Nowhere,
}

/// Each kind of place is read once, when first needed.
pub struct Elsewhere<'a> {
    comparison: &'a Comparison<'a>,
    arrivals: OnceCell<Vec<Arrival>>,
    new_trees: OnceCell<Vec<ObjectId>>,
    old_trees: OnceCell<Vec<ObjectId>>,
    indexed: OnceCell<BTreeSet<ObjectId>>,
    moves_arrived: OnceCell<bool>,
}

/// Something in the work tree that was not there, or not so, before the call.
struct Arrival {
    path: PathBuf,
    inode: Inode,
    id: OnceCell<Option<ObjectId>>,
}

impl<'a> Elsewhere<'a> {
    pub fn new(comparison: &'a Comparison<'a>) -> Self {
        let (arrivals, new_trees, old_trees, indexed, moves_arrived) = Default::default();
        Elsewhere { comparison, arrivals, new_trees, old_trees, indexed, moves_arrived }
    }

    /// A script may go on to remove what it has moved, so its word counts only while all that is still there.
    pub fn is_moved_as_said(&self, path: &Path) -> bool {
        let intent = &self.comparison.checkpoint.intent;
        let have_arrived = || intent.moved_to.iter().all(|to| Inode::at(&to.as_path()).is_some());
        is_among(&intent.moved, path) && (!intent.is_opaque || *self.moves_arrived.get_or_init(have_arrived))
    }

    /// Only if it `may_have_moved` is the work tree searched.
    pub fn find(&self, item: &Item, may_have_moved: bool) -> Whereabouts {
        let Comparison { journal, repo, .. } = self.comparison;
        let is_renamed = |arrival: &Arrival| {
            let now = arrival.inode.stamp;
            item.stamp.is_some_and(|old| (old.number, old.modified, old.size) == (now.number, now.modified, now.size))
        };
        if may_have_moved && self.arrivals_like(item.stamp.map(|stamp| stamp.size)).iter().any(is_renamed) {
            return Whereabouts::NewPlace;
        }
        let (id, size) = match &item.state {
            State::Tracked { version, .. } | State::Staged { version: Some(version), .. } => (Some(version.id), None),
            State::File { content, .. } if content.size > 0 => {
                (journal.read_content(content).ok().and_then(|bytes| repo.blob_id(&bytes)), Some(content.size))
            }
            _ => (None, None),
        };
        let Some(id) = id else { return Whereabouts::Nowhere };
        let is_copy = |arrival: &Arrival| {
            let hash = || repo.blob_id(&disk::read_start(&arrival.path, limits::CHECKPOINT_BYTES).ok()?);
            arrival.inode.form == Form::File && *arrival.id.get_or_init(hash) == Some(id)
        };
        let is_tracked = matches!(item.state, State::Tracked { .. });
        let size = size.or_else(|| Some(repo.blob(id).filter(|_| may_have_moved)?.len() as u64));
        if may_have_moved && self.arrivals_like(size).iter().any(is_copy) {
            return Whereabouts::NewPlace;
        }
        if is_tracked || !repo.has_object(id) {
            return if is_tracked { Whereabouts::Git } else { Whereabouts::Nowhere };
        }
        let is_in = |trees: &[ObjectId]| trees.iter().any(|tree| repo.file_in(*tree, &item.path) == Some(id));
        // A commit that the call has made may have the same tree as the one before it.
        if is_in(self.comparison.base_tree().as_slice()) || is_in(self.old_trees()) {
            Whereabouts::Git
        } else if is_in(self.new_trees()) {
            if may_have_moved { Whereabouts::NewPlace } else { Whereabouts::Git }
        } else if self.indexed.get_or_init(|| repo.indexed_ids().collect()).contains(&id) {
            Whereabouts::Git
        } else {
            Whereabouts::Nowhere
        }
    }

    fn arrivals_like(&self, size: Option<u64>) -> &[Arrival] {
        let Some(size) = size else { return &[] };
        let all = self.arrivals.get_or_init(|| self.comparison.arrivals());
        let up_to = |limit: u64| all.partition_point(|arrival| arrival.inode.stamp.size < limit);
        all.get(up_to(size)..up_to(size + 1)).unwrap_or_default()
    }

    fn new_trees(&self) -> &[ObjectId] {
        let comparison = self.comparison;
        self.new_trees.get_or_init(|| trees(&comparison.repo, &tips(&comparison.repo), &comparison.old_tips()))
    }

    /// Of the commits that were there before the call, and that something still reaches.
    fn old_trees(&self) -> &[ObjectId] {
        self.old_trees.get_or_init(|| {
            let (repo, tips) = (&self.comparison.repo, tips(&self.comparison.repo));
            let mut all = trees(repo, &tips, &[]);
            all.extend(tips.iter().filter_map(|tip| repo.root_tree(*tip)));
            all.retain(|tree| !self.new_trees().contains(tree));
            all
        })
    }
}

impl Comparison<'_> {
    /// By size.
    fn arrivals(&self) -> Vec<Arrival> {
        let (environment, checkpoint) = (&self.journal.environment, self.checkpoint);
        let limits = CopyLimits::default();
        let mut gatherer =
            Gatherer { purpose: Purpose::Precaution, limits: &limits, environment, earlier: None, drafts: Vec::new() };
        let wholes = checkpoint
            .areas
            .iter()
            .filter(|area| area.is_whole() && self.area.root.as_path().starts_with(area.root.as_path()));
        if let Some(outermost) = wholes.min_by_key(|area| area.root.len()) {
            gatherer.add(&outermost.repo(environment), &Pathspec::everything());
        }
        let items = checkpoint.areas.iter().flat_map(|area| area.items.iter().map(move |item| (area, item)));
        let before: std::collections::BTreeMap<_, _> =
            items.filter_map(|(area, item)| Some((area.absolute(&item.path), item.stamp?))).collect();
        let mut arrivals = Vec::new();
        for draft in gatherer.drafts {
            let found = draft.files.into_iter().map(|file| (draft.repo.absolute(file.path.as_ref()), file.inode));
            let new = found.filter(|(path, inode)| before.get(path) != Some(&inode.stamp));
            arrivals.extend(new.map(|(path, inode)| Arrival { path, inode, id: OnceCell::new() }));
        }
        arrivals.sort_by_key(|arrival| arrival.inode.stamp.size);
        arrivals
    }

    /// Whether one of the latest commits that `tips` reach has this content at `path`.
    pub(super) fn is_in_history(&self, path: &BStr, id: ObjectId, tips: &[ObjectId]) -> bool {
        self.repo.has_object(id)
            && trees(&self.repo, tips, &[]).iter().any(|tree| self.repo.file_in(*tree, path) == Some(id))
    }
}

/// HEAD, the branches and the stashes.
fn tips(repo: &Repo) -> Vec<ObjectId> {
    let branches = repo.references("refs/heads/").into_iter().map(|(_, tip)| tip);
    let stashes = repo.reflog("refs/stash").into_iter().map(|stash| stash.id);
    repo.resolve("HEAD").into_iter().chain(branches).chain(stashes).collect()
}

fn trees(repo: &Rc<Repo>, tips: &[ObjectId], hidden: &[ObjectId]) -> Vec<ObjectId> {
    repo.commits(tips, hidden, HISTORY_SEARCHED).into_iter().filter_map(|commit| repo.root_tree(commit)).collect()
}
