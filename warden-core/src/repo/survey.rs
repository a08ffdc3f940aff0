//! One quick pass over a work tree: where it may differ from the index.
//!
//! Each tracked file costs one system call. A folder is listed only if it may have changed since the last survey.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use bstr::{BStr, BString, ByteSlice};

use super::index::positions_at;
use super::index_file::{Entry, IndexFile};
use super::pathspec::{join, lineage, parent};
use super::{Pathspec, Repo};
use crate::inode::{self, Form, Inode, Nanos, OpenFolder, SECOND};

/// Entries that a thread takes at a time.
const SHARE: usize = 128;
const FOLDERS_IN_SHARE: usize = 8;
/// With fewer shares than this for each, another thread costs more than it saves.
const SHARES_PER_THREAD: usize = 6;
/// Files asked for their mode, to learn the usual one.
const MODE_SAMPLES: usize = 5;

#[derive(Default)]
pub struct Survey {
    /// The tracked files that the index does not describe in full.
    pub suspects: Vec<Suspect>,
    /// The tracked folders that do not have the usual mode.
    pub odd_folders: Vec<(BString, Inode)>,
    pub submodules: Vec<BString>,
    pub listing: Listing,
    pub modes: UsualModes,
}

pub struct Suspect {
    pub path: BString,
    /// `None` if it is missing.
    pub inode: Option<Inode>,
    pub likeness: Likeness,
}

/// How a file's content compares with the index, as far as can be told without reading it.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Same,
    Unsure,
    Different,
}

/// What the tracked folders hold besides tracked files.
#[derive(Default, Clone)]
pub struct Listing {
    /// The topmost untracked files and folders, ignored or not.
    pub untracked: Vec<BString>,
    /// While the index stays the same, the list is right for each folder that has not changed since this time.
    pub since: Nanos,
}

/// git stores no modes but the executable bit. The rest follows from that of a plain file, which this holds.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct UsualModes(u32);

impl Default for UsualModes {
    fn default() -> Self {
        UsualModes(0o644)
    }
}

impl UsualModes {
    pub fn of_file(self, is_executable: bool) -> u32 {
        if is_executable { self.of_folder() } else { self.0 }
    }

    pub fn of_folder(self) -> u32 {
        self.0 | (self.0 & 0o444) >> 2
    }

    fn sampled(root: &Path, entries: &[Entry]) -> UsualModes {
        let samples = entries.iter().step_by(entries.len().div_ceil(MODE_SAMPLES).max(1));
        let inodes = samples.filter_map(|entry| Inode::at(&root.join(entry.path.to_path_lossy())));
        let mut modes: Vec<_> =
            inodes.filter(|inode| inode.form == Form::File).map(|inode| inode.mode & 0o666).collect();
        modes.sort();
        modes.get(modes.len() / 2).map_or_else(UsualModes::default, |mode| UsualModes(*mode))
    }
}

/// What one thread found among some entries.
#[derive(Default)]
struct Share<'i> {
    suspects: Vec<Suspect>,
    submodules: Vec<BString>,
    folders: Vec<(&'i BStr, Folder)>,
}

#[derive(Clone, Copy)]
struct Folder {
    inode: Option<Inode>,
    /// Whether a file in it is the very one that the index saw, so that no other folder has taken its place.
    is_original: bool,
}

impl Repo {
    /// `earlier` is the listing of a survey of the same scope, made under the same index.
    pub fn survey(&self, scope: &Pathspec, earlier: Option<&Listing>) -> Survey {
        let (root, started, index) = (self.root(), inode::now(), self.index());
        let positions = index.map(|index| shares(index, scope)).unwrap_or_default();
        let entries = |positions: &Range<usize>| {
            index.into_iter().flat_map(|index| index.entries(positions.clone())).collect::<Vec<_>>()
        };
        let samples = positions.iter().step_by(positions.len().div_ceil(MODE_SAMPLES).max(1)).flat_map(entries);
        let modes = UsualModes::sampled(root, &samples.collect::<Vec<_>>());
        let written = index.map_or(0, |index| inode::nanos(index.written));
        let (mut survey, mut folders) = (Survey { modes, ..Survey::default() }, BTreeMap::new());
        for share in in_parallel(&positions, |positions| look_at(&entries(positions), root, written, modes)) {
            survey.suspects.extend(share.suspects);
            survey.submodules.extend(share.submodules);
            folders.extend(share.folders);
        }
        survey.suspects.sort_by(|one, other| one.path.cmp(&other.path));
        survey.suspects.dedup_by(|one, other| one.path == other.path);

        let mut above: Vec<&BStr> = folders.keys().filter_map(|folder| parent(folder)).collect();
        above.dedup();
        for folder in above.into_iter().flat_map(lineage).chain([BStr::new("")]) {
            folders
                .entry(folder)
                .or_insert_with(|| Folder { inode: Inode::at(&self.absolute(folder)), is_original: false });
        }
        let is_whole = scope.names("".into());
        folders
            .retain(|path, folder| folder.inode.is_some_and(|it| it.is_folder()) && (is_whole || scope.matches(path)));

        let (mut stale, mut newest) = (Vec::new(), 0);
        for (path, folder) in &folders {
            let Some(inode) = folder.inode else { continue };
            newest = newest.max(inode.stamp.changed);
            if !folder.is_original || earlier.is_none_or(|earlier| inode.stamp.changed >= earlier.since) {
                stale.push(*path);
            }
            if inode.mode != survey.modes.of_folder() {
                survey.odd_folders.push(((*path).into(), inode));
            }
        }
        let is_tracked = |path: &BStr| folders.contains_key(path) || index.is_some_and(|index| has_file(index, path));
        let list = |stale: &&[&BStr]| -> Vec<BString> {
            stale.iter().flat_map(|folder| children(root, folder)).filter(|path| !is_tracked(path.as_ref())).collect()
        };
        let mut untracked = in_parallel(&stale.chunks(FOLDERS_IN_SHARE).collect::<Vec<_>>(), list).concat();
        untracked.retain(|path| !is_tracked(self.as_indexed(path.clone()).as_ref()));
        let is_fresh = |folder: &BStr| folders.contains_key(folder) && stale.binary_search(&folder).is_err();
        let known = earlier.iter().flat_map(|earlier| &earlier.untracked);
        untracked.extend(known.filter(|path| parent(path.as_ref()).is_some_and(is_fresh)).cloned());
        untracked.extend(scope.roots().into_iter().filter(|top| !is_tracked(top)).map(BString::from));
        // A folder that stands in the place of a tracked file is not tracked.
        let usurpers = survey.suspects.iter().filter(|suspect| suspect.inode.is_some_and(|inode| inode.is_folder()));
        untracked.extend(usurpers.map(|suspect| suspect.path.clone()));
        untracked.sort();
        untracked.dedup();
        // The folders' own times go by the file system's clock, which on a network may lag behind this machine's.
        survey.listing = Listing { untracked, since: newest.min(started - 2 * SECOND) };
        survey
    }
}

/// The positions of the entries in `scope`, a share at a time.
fn shares(index: &IndexFile, scope: &Pathspec) -> Vec<Range<usize>> {
    let runs = scope.roots().into_iter().flat_map(|root| positions_at(index, root));
    runs.flat_map(|run| run.clone().step_by(SHARE).map(move |start| start..run.end.min(start + SHARE))).collect()
}

fn has_file(index: &IndexFile, path: &BStr) -> bool {
    let at = index.position(|other| other < path);
    index.entries(at..at + 1).any(|entry| entry.path == path)
}

fn children(root: &Path, folder: &BStr) -> impl Iterator<Item = BString> {
    let names = fs::read_dir(root.join(folder.to_path_lossy())).into_iter().flatten().flatten();
    let paths = names.map(move |child| join(folder, child.file_name().as_encoded_bytes().into()));
    paths.filter(|path| path != ".git")
}

/// `written` is the time of the index.
fn look_at<'i>(entries: &[Entry<'i>], root: &Path, written: Nanos, modes: UsualModes) -> Share<'i> {
    let mut share = Share::default();
    let folder_of = |entry: &Entry<'i>| parent(entry.path).unwrap_or_default();
    for siblings in entries.chunk_by(|one, other| folder_of(one) == folder_of(other)) {
        let path = siblings.first().map(folder_of).unwrap_or_default();
        let open = OpenFolder::at(&root.join(path.to_path_lossy()));
        let mut folder = Folder { inode: open.as_ref().and_then(OpenFolder::own_inode), is_original: false };
        for entry in siblings {
            let name = entry.path.get(path.len() + usize::from(!path.is_empty())..).unwrap_or_default();
            let inode = open.as_ref().and_then(|open| open.inode(name));
            if entry.is_submodule() {
                share.submodules.push(entry.path.into());
                continue;
            }
            let likeness = inode.map_or(Likeness::Different, |inode| likeness(entry, &inode, written));
            folder.is_original |= likeness == Likeness::Same;
            let is_described = inode.map_or(entry.is_skipped(), |inode| {
                likeness == Likeness::Same
                    && (inode.form == Form::Link || inode.mode == modes.of_file(entry.is_executable()))
            });
            if !is_described {
                share.suspects.push(Suspect { path: entry.path.into(), inode, likeness });
            }
        }
        share.folders.push((path, folder));
    }
    share
}

fn likeness(entry: &Entry, inode: &Inode, written: Nanos) -> Likeness {
    let (recorded, stamp) = (entry.stat(), inode.stamp);
    let nanos = |time: gix_index::entry::stat::Time| Nanos::from(time.secs) * SECOND + Nanos::from(time.nsecs);
    // git records a size of 0 for a file that it is unsure of.
    if entry.is_conflicted() || entry.is_intent() || (recorded.size != 0 && recorded.size != stamp.size as u32) {
        return Likeness::Different;
    }
    let is_same = recorded.size == stamp.size as u32
        && nanos(recorded.mtime) == stamp.modified
        && (cfg!(not(unix)) || (nanos(recorded.ctime) == stamp.changed && recorded.ino == stamp.number as u32));
    // A file as new as the index may have changed again within the same tick of the clock.
    if is_same && stamp.modified < written { Likeness::Same } else { Likeness::Unsure }
}

/// The results of `work` on each share, in any order.
fn in_parallel<T: Sync, R: Send>(shares: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker =
        || std::iter::from_fn(|| shares.get(next.fetch_add(1, Ordering::Relaxed))).map(&work).collect::<Vec<R>>();
    let useful = shares.len() / SHARES_PER_THREAD;
    if useful < 2 {
        return worker();
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(useful);
    std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, worker).ok()).collect();
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}
