//! Undo and redo: choosing an entry of the timeline, and putting back what it has.

mod diff;
mod files;
mod git;
mod history;
mod list;
mod restore;

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use history::History;
pub use list::{TimelineEntry, TimelineItem};
use restore::Restorer;

use super::store::item::{Realm, State};
use super::store::timeline::{Cause, Change, Entry};
use super::{Journal, Record};
use crate::disk::{self, absolute};
use crate::panics;

/// What to undo. By default, it is the latest call in the checkout that destroyed something and is not undone yet.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Undo {
    /// A folder in the checkout.
    pub cwd: PathBuf,
    /// An entry of the timeline.
    pub id: Option<String>,
    /// Only this file or folder, from `cwd`. With no `id`, it comes from the latest call that changed it.
    pub path: Option<PathBuf>,
    /// Only say what would be done.
    #[serde(alias = "dryRun")]
    pub dry_run: bool,
}

impl Default for Undo {
    fn default() -> Undo {
        Undo::in_folder(".")
    }
}

impl Undo {
    /// For the checkout that holds `cwd`.
    pub fn in_folder(cwd: impl Into<PathBuf>) -> Undo {
        Undo { cwd: cwd.into(), id: None, path: None, dry_run: false }
    }

    fn only(&self) -> Option<PathBuf> {
        let path = disk::normalize(&absolute(&self.cwd).join(self.path.as_ref()?));
        // A link at the end is the thing meant.
        Some(
            path.parent()
                .zip(path.file_name())
                .map_or_else(|| path.clone(), |(folder, name)| disk::physical(folder).join(name)),
        )
    }
}

/// What an undo or a redo did, or would do.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Undone {
    /// The entry that was undone.
    pub id: String,
    /// Its call.
    pub line: String,
    /// The files, branches and stashes that are back.
    pub restored: Vec<String>,
    /// What was taken away, since it was not there before.
    pub removed: Vec<String>,
    /// What could not be put back, each with the cause.
    pub blocked: Vec<String>,
    /// The id of the entry that holds what was in their place.
    pub replaced: Option<String>,
}

/// A file that an undo would write or remove.
pub(crate) struct Restoration {
    pub path: PathBuf,
    pub is_removed: bool,
    /// What it would hold, if that is a small text.
    pub text: Option<String>,
}

impl Journal {
    /// Puts back what a call removed or overwrote. What is in the way is first kept, so that [`Journal::redo`] can
    /// bring it back. A path that cannot be restored does not stop the rest, and is listed in [`Undone::blocked`].
    ///
    /// # Errors
    /// If there is nothing to undo, or what is in the way cannot be kept.
    pub fn undo(&self, undo: &Undo) -> io::Result<Undone> {
        self.reverse(undo, |history| self.chosen(history, undo.id.as_deref(), undo.only().as_deref()))
    }

    /// Reverses the checkout's latest undo that is not reversed yet, or the one with the `id` given.
    ///
    /// # Errors
    /// As for [`Journal::undo`].
    pub fn redo(&self, redo: &Undo) -> io::Result<Undone> {
        self.reverse(redo, |history| history.last_undo(redo.id.as_deref()))
    }

    /// Reads the words after `warden undo`: an id, a path, or both.
    pub fn undo_named(&self, cwd: PathBuf, words: &[impl AsRef<OsStr>]) -> Undo {
        let is_id = |word: &str| {
            let has_form = word.len() == super::ID_LENGTH && word.bytes().all(|byte| byte.is_ascii_hexdigit());
            let is_path = |entry: &Entry| entry.changes.iter().any(|change| change.path().starts_with(cwd.join(word)));
            let is_listed =
                |entries: Vec<Entry>| entries.iter().any(|entry| entry.id == word) || !entries.iter().any(is_path);
            words.len() > 1 || (has_form && is_listed(self.entries()))
        };
        let id = words.first().and_then(|word| word.as_ref().to_str()).filter(|word| is_id(word));
        let path = words.get(usize::from(id.is_some())).map(|word| word.as_ref().into());
        Undo { id: id.map(Into::into), path, cwd, dry_run: false }
    }

    /// The files that an undo or a redo would change. If it is not `is_exact`, those of any that could be meant.
    pub(crate) fn restorations(&self, undo: &Undo, is_redo: bool, is_exact: bool) -> Vec<Restoration> {
        let (id, only) = (undo.id.as_deref(), undo.only());
        let history = self.history(&absolute(&undo.cwd), id, false);
        let entries: Vec<&Entry> = match (is_exact, is_redo) {
            (false, _) if let Some(id) = id.filter(|_| !is_redo) => history.find(id).into_iter().collect(),
            (false, _) => history.entries.iter().filter(|entry| history.is_here(entry) || only.is_some()).collect(),
            (true, true) => history.last_undo(id).into_iter().collect(),
            (true, false) => self.chosen(&history, id, only.as_deref()).into_iter().collect(),
        };
        let changes = entries.into_iter().flat_map(|entry| selected(entry, only.as_deref()));
        let files = changes
            .filter(|change| change.item.realm() == Realm::Files && !matches!(change.item.state, State::Folder { .. }));
        // To put back a nested repository that is gone changes nothing that warden relies on.
        let files = files.filter(|change| !change.root.ends_with(b"/.git") || change.root.as_path().exists());
        let restorer = Restorer::new(self, true);
        let restoration = |change: &Change| {
            let is_small = change.item.content().is_none_or(|content| content.size <= crate::limits::FILE_BYTES);
            let is_file = matches!(change.item.state, State::File { .. } | State::Tracked { .. });
            let bytes = if is_file && is_small { restorer.stored_bytes(change).ok() } else { None };
            let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
            Restoration { path: change.path(), is_removed: change.item.state == State::Absent, text }
        };
        files.filter(|change| !is_exact || !restorer.is_in_place(change)).map(restoration).collect()
    }

    fn chosen<'h>(&self, history: &'h History, id: Option<&str>, only: Option<&Path>) -> io::Result<&'h Entry> {
        if let Some(id) = id {
            let entry = history.find(id)?;
            let has_path = selected(entry, only).next().is_some();
            return if has_path { Ok(entry) } else { Err(io::Error::other(format!("{id} has nothing at that path"))) };
        }
        let restorer = Restorer::new(self, true);
        let latest = |counts: &dyn Fn(&Entry, &Change) -> bool| {
            history.undoable(only).find(|entry| {
                selected(entry, only).any(|change| {
                    counts(entry, change) && !history.is_undone(entry, change) && !restorer.is_in_place(change)
                })
            })
        };
        let found = if only.is_some() {
            latest(&|_, _| true)
        } else {
            // Scratch files, and what no call is known to have done, come only when there is nothing else.
            latest(&|entry, change| entry.cause == Cause::Call && change.destroys())
                .or_else(|| latest(&|_, change| change.fate <= super::Fate::Overwritten))
        };
        let place = if only.is_some() { "at that path" } else { "here" };
        found.ok_or_else(|| {
            io::Error::other(format!("there is nothing to undo {place}; see `warden undo --list --all`"))
        })
    }

    fn reverse(&self, undo: &Undo, choose: impl FnOnce(&History) -> io::Result<&Entry>) -> io::Result<Undone> {
        panics::as_error(|| {
            let _hold = if undo.dry_run { None } else { self.hold().ok() };
            let history = self.history(&absolute(&undo.cwd), undo.id.as_deref(), !undo.dry_run);
            let entry = choose(&history)?;
            let (undone, reversal) =
                Restorer::new(self, undo.dry_run).restore(entry, history.made_at(entry), undo.only().as_deref())?;
            if !undo.dry_run {
                let event = if matches!(reversal.cause, Cause::Redo { .. }) { "redo" } else { "undo" };
                let _ = self.log(Record::of_entry(event, &reversal));
            }
            Ok(undone)
        })
    }
}

/// The changes at or below `only`, with the folders above it and a database's companions.
fn selected<'e>(entry: &'e Entry, only: Option<&Path>) -> impl Iterator<Item = &'e Change> {
    let is_at = move |change: &Change, only: &Path| {
        let is_companion = || {
            let rest = change
                .path()
                .as_os_str()
                .as_encoded_bytes()
                .strip_prefix(only.as_os_str().as_encoded_bytes())
                .map(Vec::from);
            rest.is_some_and(|rest| crate::kinds::DATABASE_COMPANIONS.iter().any(|end| end.as_bytes() == rest))
        };
        match change.item.realm() {
            Realm::Refs => change.root.as_path().starts_with(only),
            Realm::Files | Realm::Index => change.path().starts_with(only) || is_companion(),
        }
    };
    let has_any = only.is_none_or(|only| entry.changes.iter().any(|change| is_at(change, only)));
    entry.changes.iter().filter(move |change| {
        let is_above = |only: &Path| {
            matches!(change.item.state, State::Folder { .. })
                && change.fate == super::Fate::Incidental
                && only.starts_with(change.path())
        };
        has_any && only.is_none_or(|only| is_at(change, only) || is_above(only))
    })
}
