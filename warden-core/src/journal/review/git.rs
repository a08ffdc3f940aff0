//! What has become of a checkpoint's refs, stashes and staged versions.

use std::rc::Rc;
use std::sync::Arc;

use super::comparison::Comparison;
use super::elsewhere::{Elsewhere, Whereabouts};
use crate::inode::Inode;
use crate::journal::store::checkpoint::Area;
use crate::journal::store::item::{Item, Realm, State};
use crate::journal::store::timeline::{Change, Fate};
use crate::policy::Policies;
use crate::repo::{ObjectId, Target};
use crate::world::{Commit, Dropped, World};

impl Comparison<'_> {
    /// `files` are the changes to the area's files.
    pub(super) fn git(&self, files: &[Change]) -> Vec<Change> {
        let refs = self.area.items.iter().filter(|item| item.realm() == Realm::Refs);
        let mut changes: Vec<Change> = if self.is_gone() {
            // Where the git folder has been copied, they come back with that.
            let is_copied =
                self.checkpoint.areas.iter().any(|area| area.stores.is_some() && self.has_git_folder_in(area));
            let fate = if is_copied { Fate::Incidental } else { Fate::Removed };
            let gone = |item: &Item| Change { is_loss: !is_copied && item.tip().is_some(), ..self.change(item, fate) };
            refs.map(gone).collect()
        } else {
            let stashes = std::cell::LazyCell::new(|| self.repo.reflog("refs/stash"));
            let changed = refs.filter_map(|item| match item.state {
                State::Stash { commit, .. } if stashes.iter().any(|stash| stash.id == commit) => None,
                State::Stash { commit, .. } => Some(self.stash_change(item, commit)),
                _ => self.ref_change(item),
            });
            changed.collect()
        };
        for change in &mut changes {
            change.packs.clone_from(&self.area.packs);
        }
        if !self.is_gone() && self.has_index_changed() {
            let returns = self.does_head_return(&changes);
            let staged = self.area.items.iter().filter_map(|item| self.staged_change(item, files));
            changes.extend(staged.filter(|change| returns || change.destroys()));
        }
        changes
    }

    fn has_git_folder_in(&self, other: &Area) -> bool {
        let folder = other.root.as_path();
        let is_linked = || {
            self.area.scan.as_ref().is_some_and(|scan| folder.starts_with(scan.common_dir.as_path().join("worktrees")))
        };
        folder.parent() == Some(&self.area.root.as_path()) || is_linked()
    }

    /// Whether it was a checkout, and is none any more.
    pub(super) fn is_gone(&self) -> bool {
        self.area.scan.as_ref().is_some_and(|scan| scan.commit.is_some()) && !self.repo.git_dir.join("HEAD").exists()
    }

    pub(super) fn base_tree(&self) -> Option<ObjectId> {
        self.repo.root_tree(self.area.scan.as_ref()?.commit()?)
    }

    pub(super) fn has_head_moved(&self) -> bool {
        self.area.scan.as_ref().is_some_and(|scan| scan.commit() != self.repo.resolve("HEAD"))
    }

    pub(super) fn has_index_changed(&self) -> bool {
        let now = || Inode::at(&self.repo.git_dir.join("index")).map(|inode| inode.stamp);
        self.area.scan.as_ref().is_some_and(|scan| scan.index != now())
    }

    /// Whether HEAD is at the checkpoint's commit once these changes are undone. New commits are never taken back.
    pub(super) fn does_head_return(&self, changes: &[Change]) -> bool {
        let head = self.area.items.iter().find(|item| item.realm() == Realm::Refs && *item.path == "HEAD");
        let Some(State::Ref { target: Some(target) }) = head.map(|item| &item.state) else {
            return !self.has_head_moved();
        };
        let name = if target.starts_with("refs/") { target } else { "HEAD" };
        changes.iter().any(|change| change.item.realm() == Realm::Refs && *change.item.path == name)
            || self.repo.resolve(name) == self.area.scan.as_ref().and_then(|scan| scan.commit())
    }

    pub(super) fn old_tips(&self) -> Vec<ObjectId> {
        // A file that the call names has an area of its own, beside that of its whole checkout.
        let areas = self.checkpoint.areas.iter().filter(|area| area.root == self.area.root);
        let commits = areas.clone().filter_map(|area| area.scan.as_ref()?.commit());
        areas.flat_map(|area| &area.items).filter_map(Item::tip).chain(commits).collect()
    }

    pub(super) fn is_made_by_call(&self, commit: ObjectId) -> bool {
        let mut known = self.old_tips();
        known.extend(self.repo.references("refs/remotes/").into_iter().map(|(_, tip)| tip));
        // Each of these may have been pushed since, so the reflog has the last word.
        let is_committed = || {
            self.repo.reflog("HEAD").first().is_some_and(|last| last.id == commit && last.message.starts_with("commit"))
        };
        !self.repo.commits(&[commit], &known, 1).is_empty() || is_committed()
    }

    fn dropped(&self, item: &Item, fate: Fate, is_loss: bool) -> Change {
        let is_named = item.tip().is_some_and(|tip| self.checkpoint.intent.dropped.contains(&tip.to_string()));
        let is_named = is_named || !self.checkpoint.intent.is_opaque;
        Change { is_loss, is_named, ..Change::new(&self.area.root, item.clone(), fate) }
    }

    fn stash_change(&self, item: &Item, commit: ObjectId) -> Change {
        let is_loss = self.loses_content(item, commit);
        self.dropped(item, if is_loss { Fate::Removed } else { Fate::Moved }, is_loss)
    }

    fn ref_change(&self, item: &Item) -> Option<Change> {
        let name = item.path.to_string();
        let now = self.repo.reference(&name);
        let left = now.as_ref().map(Target::to_string);
        if item.state == (State::Ref { target: left.clone() }) {
            return None;
        }
        let Some(tip) = item.tip() else { return Some(Change { left, ..self.dropped(item, Fate::Incidental, false) }) };
        let reaches = |from: ObjectId, to| self.repo.has_object(to) && self.repo.commits(&[to], &[from], 1).is_empty();
        // A rebase may leave behind a commit below the tip.
        let mut dropped = self.checkpoint.intent.dropped.iter().filter_map(|id| ObjectId::from_hex(id.as_bytes()).ok());
        let is_dropped = dropped.any(|dropped| dropped == tip || reaches(tip, dropped));
        let is_renamed = || {
            let is_new = |name: &str| !self.area.items.iter().any(|item| *item.path == name);
            self.repo.references("refs/heads/").iter().any(|(name, other)| *other == tip && is_new(name))
        };
        let fate = match now {
            None if is_renamed() => Fate::Moved,
            None => Fate::Removed,
            Some(Target::Object(now)) if reaches(now, tip) => return None,
            Some(Target::Object(now)) if name != "HEAD" && reaches(tip, now) => Fate::Reverted,
            _ if !is_dropped && self.is_rewritten(&name, tip) => return None,
            _ => Fate::Overwritten,
        };
        let change = self.dropped(item, fate, self.loses_content(item, tip));

        let fate = if fate == Fate::Overwritten && !change.is_loss && !is_dropped { Fate::Incidental } else { fate };
        Some(Change { left, fate, ..change })
    }

    /// Amending and rebasing are not drops.
    fn is_rewritten(&self, name: &str, tip: ObjectId) -> bool {
        let log = self.repo.reflog(name);
        let mut since = log.iter().take_while(|entry| entry.id != tip).peekable();
        let is_rewrite = |message: &str| {
            ["commit", "rebase", "pull", "merge", "cherry-pick"].iter().any(|verb| message.starts_with(verb))
        };
        since.peek().is_some() && since.all(|entry| is_rewrite(&entry.message))
    }

    /// By the same measure as `work.drop`.
    fn loses_content(&self, item: &Item, tip: ObjectId) -> bool {
        if !self.repo.has_object(tip) {
            return true;
        }
        let environment = &self.journal.environment;
        let policies =
            Policies::new(environment.clone(), Vec::new(), Arc::default(), Arc::default(), self.repo.root().into());
        let world = World::new(environment.clone(), Rc::new(policies));
        let commit = Commit::Real(self.repo.commit(tip).map_or(tip, |commit| commit.id));
        !Dropped::new(item.path.to_string().into(), commit, &world.checkout(&self.repo), &world).lost().paths.is_empty()
    }

    fn staged_change(&self, item: &Item, files: &[Change]) -> Option<Change> {
        let State::Staged { version, .. } = item.state else { return None };
        let now = self.repo.index_version(&item.path);
        if now == version {
            return None;
        }
        // Where the file had the same content, its own change tells of the loss.
        let is_in_file = |other: &Item| {
            other.path == item.path && other.realm() == Realm::Files && other.content() == item.content()
        };
        let is_told = files.iter().any(|file| is_in_file(&file.item));
        let is_held = || {
            version.is_none_or(|version| self.repo.file_holds(&item.path, version.id))
                || Elsewhere::new(self).find(item, false) != Whereabouts::Nowhere
        };
        if is_told || is_held() {
            return Some(self.change(item, Fate::Incidental));
        }
        let committed = self.base_tree().and_then(|tree| self.repo.version_in(tree, &item.path));
        let fate = if now == committed { Fate::Reverted } else { Fate::Overwritten };
        Some(Change { is_loss: fate == Fate::Reverted, ..self.change(item, fate) })
    }
}
