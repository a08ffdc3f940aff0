//! What has become of the files, links and folders among a checkpoint's items.

use std::collections::BTreeSet;
use std::fs;

use bstr::{BStr, BString, ByteSlice};

use super::comparison::Comparison;
use super::elsewhere::{Elsewhere, Whereabouts};
use crate::inode::{Form, Inode};
use crate::journal::store::checkpoint::is_among;
use crate::journal::store::contents::content_of;
use crate::journal::store::item::{Item, Realm, State};
use crate::journal::store::timeline::{Change, Fate};
use crate::kinds::{self, DATABASE_COMPANIONS};
use crate::repo::{self, ObjectId, Repo, Worth};

/// A larger file is not read to see whether it is back at a committed version.
const REVERTED_BYTES: u64 = 16 << 20;

impl Item {
    /// Whether what is on disk now, with this `inode`, has the item's content. Its mode is not compared.
    pub(in crate::journal) fn has_content_of(&self, repo: &Repo, inode: &Inode) -> bool {
        let path = repo.absolute(&self.path);
        match (&self.state, inode.form) {
            (State::Folder { .. }, Form::Folder) => true,
            (State::Link { target }, Form::Link) => {
                fs::read_link(path).is_ok_and(|now| now.as_os_str() == target.as_path().as_os_str())
            }
            (State::File { content, .. }, Form::File) => {
                content.size == inode.stamp.size && content_of(&path).is_ok_and(|now| now == *content)
            }
            (State::Tracked { version, .. }, Form::File | Form::Link) => {
                (version.mode == repo::GitMode::LINK) == (inode.form == Form::Link)
                    && repo.file_holds(&self.path, version.id)
            }
            _ => false,
        }
    }

    pub(in crate::journal) fn has_mode_of(&self, inode: &Inode) -> bool {
        match self.state {
            State::Folder { mode } | State::File { mode, .. } | State::Tracked { mode, .. } => {
                mode == inode.mode || inode.form == Form::Link
            }
            _ => true,
        }
    }
}

impl Comparison<'_> {
    pub(super) fn files(&self) -> Vec<Change> {
        if self.area.stores.is_some() && !self.is_git_folder_broken() {
            return Vec::new();
        }
        let items = self.area.items.iter().filter(|item| item.realm() == Realm::Files && item.state != State::Absent);
        let elsewhere = Elsewhere::new(self);
        let mut changes: Vec<_> = items.filter_map(|item| self.file_change(item, &elsewhere)).collect();
        self.add_database_companions(&mut changes);
        self.settle_folders(&mut changes);
        changes
    }

    /// git changes its own files all the time. They are put back only if the repository no longer works without them.
    fn is_git_folder_broken(&self) -> bool {
        let is_readable = |repo: Repo| {
            let mut commits = self.area.stores.iter().flatten().filter_map(|id| ObjectId::from_hex(id.as_bytes()).ok());
            repo.common_dir.join("refs").is_dir() && commits.all(|id| repo.has_object(id))
        };
        !Repo::open(self.area.root.as_path().into(), None, &self.journal.environment).is_some_and(is_readable)
    }

    pub(super) fn file_change(&self, item: &Item, elsewhere: &Elsewhere) -> Option<Change> {
        let path = self.area.absolute(&item.path);
        let now = Inode::at(&path);
        let is_untouched = |now: &Inode| item.stamp == Some(now.stamp) && now.stamp.is_settled_at(self.checkpoint.time);
        let fate = match (&item.state, now) {
            (_, None) => Fate::Removed,
            (_, Some(now)) if is_untouched(&now) => return None,
            (_, Some(now)) if item.has_content_of(&self.repo, &now) => {
                return if item.has_mode_of(&now) { None } else { Some(self.change(item, Fate::Overwritten)) };
            }
            (State::Folder { .. }, _) => Fate::Removed,
            (_, Some(now)) if now.is_folder() => Fate::Removed,
            (_, Some(now)) if now.form == Form::File && now.stamp.size == 0 => Fate::Emptied,
            _ if !self.is_aimed_at(item) && self.is_reverted(item) => Fate::Reverted,
            _ => Fate::Overwritten,
        };
        let mut change = self.change(item, fate);
        let has_substance = item.worth > Worth::Scratch && item.content().is_some_and(|content| content.size > 0);
        if fate == Fate::Overwritten {
            change.is_loss = has_substance && is_among(&self.checkpoint.intent.doomed, &path);
        } else if elsewhere.is_moved_as_said(&path) && !self.is_aimed_at(item) {
            (change.fate, change.is_named) = (Fate::Moved, true);
        } else if item.worth > Worth::Scratch {
            match elsewhere.find(item, !self.is_aimed_at(item)) {
                Whereabouts::NewPlace => change.fate = Fate::Moved,
                Whereabouts::Git => {}
                Whereabouts::Nowhere if fate == Fate::Reverted && self.differs_only_in_blanks(item) => {
                    change.fate = Fate::Overwritten
                }
                Whereabouts::Nowhere => change.is_loss = has_substance && !self.is_of_git_alone(item),
            }
        }
        Some(change)
    }

    /// What git made itself: the text of a conflict, and of a nested repository all but its objects.
    fn is_of_git_alone(&self, item: &Item) -> bool {
        if self.area.stores.is_some() {
            return !item.path.starts_with(b"objects/");
        }
        let is_tracked = self.base_tree().is_some_and(|tree| self.repo.file_in(tree, &item.path).is_some());
        let text = item.content().filter(|_| is_tracked).and_then(|content| self.journal.read_content(content).ok());
        text.is_some_and(|text| text.contains_str("\n=======\n") && text.contains_str("\n>>>>>>> "))
    }

    /// Whether the file is back at a version that git had before the call.
    fn is_reverted(&self, item: &Item) -> bool {
        if item.worth != Worth::Work || item.content().is_none_or(|old| old.size > REVERTED_BYTES) {
            return false;
        }
        let Some(base) = self.area.scan.as_ref().and_then(|scan| scan.commit()) else { return false };
        let at = |commit| self.repo.file_in(self.repo.root_tree(commit)?, &item.path);
        let staged = self.area.items.iter().find_map(|other| match other.state {
            State::Staged { version, .. } if other.path == item.path => version.map(|version| version.id),
            _ => None,
        });
        let head = self.repo.resolve("HEAD").filter(|head| *head != base && !self.is_made_by_call(*head));
        let versions: Vec<_> = [at(base), staged, head.and_then(at)].into_iter().flatten().collect();
        if versions.is_empty() && head.is_none() {
            return false;
        }
        let Ok(now) = crate::disk::read_start(&self.area.absolute(&item.path), REVERTED_BYTES) else { return false };
        let Some(id) = self.repo.blob_id(&now) else { return false };
        let has_crlf_twin =
            || now.contains_str("\r\n") && versions.iter().any(|id| self.repo.file_holds(&item.path, *id));
        // `git checkout HEAD~2 -- file` leaves an older version, which it also stages.
        let is_older =
            || self.has_index_changed() && !self.has_head_moved() && self.is_in_history(&item.path, id, &[base]);
        versions.contains(&id) || has_crlf_twin() || is_older()
    }

    /// A formatter may take a file back to its committed form.
    fn differs_only_in_blanks(&self, item: &Item) -> bool {
        let without_blanks = |mut text: Vec<u8>| {
            text.retain(|byte| !byte.is_ascii_whitespace());
            text
        };
        let old = item.content().and_then(|old| self.journal.read_content(old).ok());
        let now = crate::disk::read_start(&self.area.absolute(&item.path), REVERTED_BYTES).ok();
        old.map(without_blanks) == now.map(without_blanks)
    }

    /// A database and the files beside it are one thing: a newer log over an older database would corrupt it.
    fn add_database_companions(&self, changes: &mut Vec<Change>) {
        let files = || self.area.items.iter().filter(|item| matches!(item.state, State::File { .. }));
        for database in files().filter(|item| kinds::is_database_path(&item.path.as_path())) {
            let names: Vec<BString> = DATABASE_COMPANIONS
                .iter()
                .map(|end| [database.path.as_bytes(), end.as_bytes()].concat().into())
                .collect();
            let kept = |name: &BStr| files().find(|item| *item.path == *name);
            let is_logged_to = |name: &BString| {
                let is_log = name.ends_with(b"wal") && kept(name.as_ref()).is_none();
                let is_covered = !self.area.uncovered.iter().any(|path| **path == *name);
                let now = Inode::at(&self.repo.absolute(name.as_ref())).filter(|_| is_log && is_covered);
                now.is_some_and(|now| now.stamp.size > 0)
            };
            let has_changed = |change: &Change| {
                change.item.path == database.path
                    || (names.iter().any(|name| *change.item.path == *name) && !change.item.path.ends_with(b"-shm"))
            };
            let is_touched = changes.iter().any(has_changed) || names.iter().any(is_logged_to);
            // Closing a database takes its log in, and removes it.
            changes.retain(|change| {
                !names.iter().any(|name| *change.item.path == *name)
                    || (change.is_named && self.is_aimed_at(&change.item))
            });
            if !is_touched {
                continue;
            }
            if !changes.iter().any(|change| change.item.path == database.path) {
                changes.push(self.change(database, Fate::Overwritten));
            }
            for name in names {
                if !changes.iter().any(|change| *change.item.path == name) {
                    let item = kept(name.as_ref()).cloned().unwrap_or_else(|| Item::new(name, State::Absent));
                    changes.push(self.change(&item, Fate::Incidental));
                }
            }
        }
    }

    /// A folder that went with its files says nothing more than they do, and tools take empty ones away in passing.
    fn settle_folders(&self, changes: &mut [Change]) {
        let holders: BTreeSet<BString> =
            changes.iter().filter_map(|change| repo::parent(&change.item.path)).map(Into::into).collect();
        for change in changes.iter_mut().filter(|change| matches!(change.item.state, State::Folder { .. })) {
            if change.fate != Fate::Overwritten && holders.contains(&*change.item.path) {
                change.fate = Fate::Incidental;
            } else if change.fate == Fate::Removed && !self.is_aimed_at(&change.item) {
                change.item.worth = Worth::Scratch;
            }
        }
    }
}
