//! What has become of the files that a checkpoint holds only by reference to a commit.

use std::collections::BTreeSet;

use bstr::{BStr, BString};

use super::comparison::Comparison;
use super::elsewhere::Elsewhere;
use crate::inode::Inode;
use crate::journal::store::checkpoint::{Area, Scan, is_among};
use crate::journal::store::item::{Item, RawPath, Realm, State};
use crate::journal::store::timeline::{Change, Entry, Fate};
use crate::repo::{self, GitMode, Worth};

impl Comparison<'_> {
    /// `later` is the same area in a later checkpoint, and `found` the changes to the items. With `follows_head`, the
    /// files that a move of HEAD has changed are among those compared.
    pub(super) fn tracked(&self, later: Option<&Area>, found: &[Change], follows_head: bool) -> Vec<Change> {
        let Some(scan) = self.area.scan.as_ref().filter(|scan| scan.is_by_reference) else { return Vec::new() };
        let mut suspects = self.suspects(scan, later, follows_head);
        for item in self.area.items.iter().filter(|item| item.realm() != Realm::Refs) {
            suspects.remove(&*item.path);
        }
        // What a switch has just written looks changed, by its time.
        if !follows_head && self.has_head_moved() {
            suspects.retain(|path| !self.is_committed(path.as_ref()));
        }
        if suspects.is_empty() {
            return Vec::new();
        }
        let Some(tree) = self.base_tree() else { return Vec::new() };
        let restores_index = !self.is_gone() && self.has_index_changed() && self.does_head_return(found);
        let (elsewhere, recent) =
            (Elsewhere::new(self), std::cell::LazyCell::new(|| self.journal.entries_since(self.ended)));
        let (mut changes, mut folders) = (Vec::new(), BTreeSet::new());
        let mut uncovered: Vec<RawPath> =
            self.area.uncovered.iter().map(|path| self.area.absolute(path).as_path().into()).collect();
        uncovered.sort();
        for path in suspects.iter().map(BStr::new) {
            let version = self.repo.version_in(tree, path);
            // A submodule's files have an area of their own, so only its entry in the index is looked at here.
            if version.is_some_and(|version| version.mode == GitMode::SUBMODULE) {
                if restores_index && self.repo.index_version(path) != version {
                    changes
                        .push(self.change(&Item::new(path, State::Staged { version, copy: None }), Fate::Incidental));
                }
                continue;
            }
            let state = match version {
                _ if is_among(&uncovered, &self.repo.absolute(path)) => continue,
                Some(version) if version.is_tree() => State::Folder { mode: scan.modes.of_folder() },
                Some(version) => {
                    State::Tracked { mode: scan.modes.of_file(version.mode == GitMode::EXECUTABLE), version }
                }
                // It came with the commit that HEAD has moved to, and goes when HEAD returns.
                None if follows_head && restores_index && self.is_committed(path) => State::Absent,
                None => continue,
            };
            let item = Item::new(path, state);
            let change = match item.state {
                State::Absent => Some(self.change(&item, Fate::Incidental)),
                _ if self.repo.is_skipped(path) && Inode::at(&self.repo.absolute(path)).is_none() => None,
                _ => self.file_change(&item, &elsewhere).filter(|_| self.is_changed_in_time(path, &recent)),
            };
            let Some(mut change) = change else { continue };
            // It may have been removed after the call. To bring it back with the rest does no harm.
            if change.fate == Fate::Removed && self.has_folder_changed_since(path) {
                change.item.worth = Worth::Scratch;
            }
            let version = version.filter(|version| !version.is_tree());
            if restores_index && self.repo.index_version(path) != version {
                changes.push(self.change(&Item::new(path, State::Staged { version, copy: None }), Fate::Incidental));
            }
            let is_of_head = follows_head && self.is_committed(path);
            if item.state != State::Absent {
                folders.extend(repo::lineage(path).rev().skip(1).filter(|folder| !folder.is_empty()));
            }
            changes.push(if is_of_head { Change { fate: Fate::Incidental, ..change } } else { change });
        }
        for item in &self.area.items {
            folders.remove(&*item.path);
        }
        folders.retain(|folder| !Inode::at(&self.repo.absolute(folder)).is_some_and(|now| now.is_folder()));
        let folder = |path: &BStr| Item::new(path, State::Folder { mode: scan.modes.of_folder() });
        changes.extend(folders.into_iter().map(|path| self.change(&folder(path), Fate::Incidental)));
        changes
    }

    /// The paths in scope that may no longer be as the commit has them.
    fn suspects(&self, scan: &Scan, later: Option<&Area>, follows_head: bool) -> BTreeSet<BString> {
        let (repo, scope) = (&self.repo, scan.pathspec());
        let head = || repo.resolve("HEAD").and_then(|head| repo.root_tree(head));
        let mut paths: BTreeSet<BString> = match later {
            _ if self.is_gone() => repo.differences(self.base_tree(), None, &scope).into_iter().collect(),
            Some(later) => {
                let items = later.items.iter().filter(|item| item.realm() != Realm::Refs).map(|item| &item.path);
                items.chain(&later.uncovered).map(|path| BString::from(&**path)).collect()
            }
            None => {
                let survey = repo.survey(&scope, None);
                let files = survey.suspects.into_iter().map(|suspect| suspect.path);
                files
                    .chain(survey.odd_folders.into_iter().map(|(path, _)| path))
                    .chain(repo.staged(head(), &scope))
                    .collect()
            }
        };
        if follows_head {
            paths.extend(repo.differences(self.base_tree(), head(), &scope));
        }
        paths.retain(|path| !path.is_empty() && scope.matches(path.as_ref()));
        paths
    }

    /// Whether the nearest folder above `path` that exists has changed since the call ended.
    fn has_folder_changed_since(&self, path: &BStr) -> bool {
        let folder = repo::lineage(path).rev().skip(1).find_map(|folder| Inode::at(&self.repo.absolute(folder)));
        folder.is_some_and(|folder| folder.stamp.changed > self.ended)
    }

    /// Whether the file is as HEAD has it now.
    fn is_committed(&self, path: &BStr) -> bool {
        let committed = self.repo.resolve("HEAD").and_then(|head| self.repo.file_in(self.repo.root_tree(head)?, path));
        committed == self.repo.file_id(path)
    }

    /// Whether it changed while the call ran, and not afterwards. `recent` are the entries written since.
    fn is_changed_in_time(&self, path: &BStr, recent: &[Entry]) -> bool {
        let subject = (Realm::Files, RawPath::from(self.repo.absolute(path).as_path()));
        let later = recent.iter().filter(|entry| entry.time >= self.ended).flat_map(|entry| &entry.changes);
        // A later call's own checkpoint saw the file as this call had left it.
        if let Some(next) = later.into_iter().find(|change| change.subject() == subject) {
            let is_as_left = next
                .item
                .stamp
                .is_some_and(|stamp| stamp.changed <= self.ended && !stamp.is_settled_at(self.checkpoint.time));
            return next.item.state == State::Absent || is_as_left;
        }
        Inode::at(&self.repo.absolute(path)).is_none_or(|now| now.stamp.changed <= self.ended || now.is_folder())
    }
}
