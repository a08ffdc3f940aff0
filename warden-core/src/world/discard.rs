//! Uncommitted content that a command overwrites or removes.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use bstr::{BStr, BString, ByteSlice};

use super::holders::Holders;
use super::{Among, Checkout, Content, World};
use crate::kinds;
use crate::repo::{Ignores, Pathspec, below, lineage};

/// Commits searched for a file's content before it counts as lost.
const HISTORY_SEARCHED: usize = 64;
/// Once this many files are known to be lost, the rest are counted without a search for copies.
const FILES_SEARCHED: usize = 50;
/// More untracked files than this are a data set. A refusal neither counts them all nor offers to stash them.
pub const UNTRACKED_COUNTED: usize = 1_000;

/// A checkout before and after a command. What that loses is worked out when first asked for.
pub struct Discard {
    pub before: Checkout,
    after: Checkout,
    world: World,
    pub scope: Pathspec,
    among: Among,
    first_lost: OnceCell<Vec<LostFile>>,
    all_lost: OnceCell<Vec<LostFile>>,
}

pub struct LostFile {
    pub path: BString,
    pub status: FileStatus,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileStatus {
    Edited,
    /// The index holds a version that the last commit does not.
    Staged,
    Untracked,
    Ignored,
}

impl Discard {
    /// `world` is the world after the command. `scope` and `among` say which files it can reach.
    pub fn new(before: Checkout, world: &World, scope: Pathspec, among: Among) -> Discard {
        let after = world.checkout(&before.repo);
        Discard {
            before,
            after,
            world: world.clone(),
            scope,
            among,
            first_lost: OnceCell::new(),
            all_lost: OnceCell::new(),
        }
    }

    /// The files whose content would be held nowhere.
    pub fn lost(&self) -> &[LostFile] {
        if self.loses_data_set() { self.all_lost.get_or_init(|| self.find_lost(usize::MAX)) } else { self.first_lost() }
    }

    /// As [`Discard::lost`], but of a data set only the start, since each file takes a look at the disk.
    pub fn first_lost(&self) -> &[LostFile] {
        self.first_lost.get_or_init(|| self.find_lost(UNTRACKED_COUNTED))
    }

    pub fn loses_data_set(&self) -> bool {
        self.first_lost().iter().filter(|file| file.status == FileStatus::Untracked).count() > UNTRACKED_COUNTED
    }

    /// Stops once it has found more untracked files than `most`.
    fn find_lost(&self, most: usize) -> Vec<LostFile> {
        let (before, after) = (&self.before, &self.after);
        let mut places = vec![(&before.index, &after.index), (&before.work, &after.work)];
        places.retain(|(before, after)| !before.is(after));

        let (committed, ignores) = (before.committed(), before.ignores(&[]));
        // Where no file changes, only a staged version can be lost, and finding those takes no scan.
        let changed =
            places.iter().filter(|_| !before.work.is(&after.work)).flat_map(|(before, after)| [*before, *after]);
        let snapshots: Vec<_> = changed.chain([&before.index, &committed]).collect();
        let (mut lost, mut overwritten) = (Vec::new(), Vec::new());
        let mut suspects = before.suspects(&snapshots, &self.scope, self.among);
        // A command that reaches only untracked files brings in no new ones.
        let arrivals = suspects.iter().filter(|_| self.among != Among::Untracked);
        let displaced: BTreeSet<_> = arrivals.flat_map(|path| self.displaced_by(path.as_ref())).collect();
        suspects.extend(displaced.iter().cloned());
        let work = displaced.iter().fold(after.work.clone(), |work, path| work.without(path.clone()));
        let remaining = Checkout { work, ..after.clone() };
        let holders = Holders::new(&self.world, &remaining, HISTORY_SEARCHED);
        let mut untracked = 0;
        for path in suspects {
            if untracked > most {
                break;
            }
            let at = path.as_bstr();
            let replaced = places.iter().filter_map(|(before, after)| {
                before.get(at).filter(|old| displaced.contains(at) || after.get(at).as_ref() != Some(old))
            });
            let mut replaced: Vec<_> = replaced.filter(|old| committed.get(at).as_ref() != Some(old)).collect();
            replaced.dedup();
            if replaced.is_empty() {
                continue;
            }
            let status = match (before.index.get(at), committed.get(at)) {
                (None, None) if ignores.is_ignored(at, false) => FileStatus::Ignored,
                (None, _) => FileStatus::Untracked,
                (staged, committed) if staged == committed => FileStatus::Edited,
                _ => FileStatus::Staged,
            };
            if status == FileStatus::Ignored {
                overwritten.push(path.clone());
            }
            let searched = lost.len() < FILES_SEARCHED;
            let counts = status != FileStatus::Ignored || kinds::is_secret_file(&before.repo.absolute(at));
            replaced.retain(|old| counts && self.is_work(at, old) && !(searched && holders.hold(at, old)));
            if !replaced.is_empty() {
                untracked += usize::from(status == FileStatus::Untracked);
                lost.push(LostFile { path, status });
            }
        }
        let swept = if self.among == Among::Tracked { Pathspec::of(overwritten) } else { self.scope.clone() };
        if untracked <= most && !swept.roots().is_empty() && !before.work.is(&after.work) {
            let goes = |path: &BStr| displaced.contains(path) || self.replaces(path);
            let mut data = before.repo.ignored_data(&swept, &Ignores::on_disk(&before.repo), &goes);
            let known: BTreeSet<_> = lost.iter().map(|file| file.path.clone()).collect();
            data.retain(|path| !known.contains(path) && !self.is_held(&holders, path.as_ref()));
            lost.extend(data.into_iter().map(|path| LostFile { path, status: FileStatus::Ignored }));
        }
        // What was not read cannot be said to be lost. The fault itself is reported.
        lost.retain(|_| before.repo.fault().is_none());
        lost
    }

    /// The untracked files that git removes to make room for a new file at `path`: those in a folder of that name, or one
    /// that stands where a folder is needed.
    fn displaced_by(&self, path: &BStr) -> Vec<BString> {
        let (before, after) = (&self.before, &self.after);
        if before.repo.work_dir.is_none()
            || !matches!(after.work.get(path), Some(Content::Object(_)))
            || before.work.has(path)
            || before.repo.is_submodule(path)
        {
            return Vec::new();
        }
        if before.repo.absolute(path).is_dir() {
            let mut inside = before.untracked(&Pathspec::of([path.into()]));
            inside.extend(before.repo.sample(path));
            return inside;
        }
        let is_untracked_file = |folder: &&BStr| matches!(before.work.get(folder), Some(Content::Untracked(_)));
        lineage(path).skip(1).find(is_untracked_file).map(BString::from).into_iter().collect()
    }

    /// Whether the command loses what is on disk at or below `path`, be that work or not.
    pub fn sweeps(&self, path: &BStr) -> bool {
        let holders = Holders::new(&self.world, &self.after, HISTORY_SEARCHED);
        let is_swept = |file: &BString| {
            let is_untracked = self.among != Among::Tracked && !self.before.index.has(file.as_ref());
            is_untracked
                && self.scope.matches(file.as_ref())
                && self.replaces(file.as_ref())
                && !self.is_held(&holders, file.as_ref())
        };
        self.lost().iter().any(|file| below(file.path.as_ref(), path).is_some())
            || self.before.repo.sample(path).iter().any(is_swept)
    }

    fn replaces(&self, path: &BStr) -> bool {
        let old = self.before.work.get(path);
        matches!(old, Some(Content::Untracked(_))) && self.after.work.get(path) != old
    }

    /// Whether the line first puts the file elsewhere. A large one is not read to see whether git has it.
    fn is_held(&self, holders: &Holders, path: &BStr) -> bool {
        let is_small =
            || crate::disk::size(&self.before.repo.absolute(path)).is_ok_and(|size| size <= crate::limits::FILE_BYTES);
        let may_be_saved =
            || self.world.changes() > 0 || self.after.stashes().len() != self.before.repo.reflog("refs/stash").len();
        self.before.work.get(path).is_some_and(|old| (is_small() || may_be_saved()) && holders.hold(path, &old))
    }

    /// Whether the command resets every tracked file, so that stashing all of them first changes nothing.
    pub fn leaves_clean(&self) -> bool {
        self.after.last_reset.as_ref().is_some_and(|work| work.is(&self.after.work) && !work.is(&self.before.work))
    }

    /// Fewer paths for the same files: each is replaced by the topmost folder in which the command leaves nothing.
    pub fn emptied_folders(&self, paths: &[BString]) -> Vec<BString> {
        let tops: BTreeSet<_> = paths.iter().filter_map(|path| lineage(path.as_ref()).nth(1)).collect();
        let left = self.after.untracked(&Pathspec::of(tops.into_iter().map(BString::from)));
        let occupied: BTreeSet<_> = left.iter().flat_map(|path| lineage(path.as_ref())).collect();
        let mut emptied = BTreeMap::new();
        let mut is_emptied = |folder: &BStr| {
            *emptied
                .entry(folder.to_owned())
                .or_insert_with(|| !occupied.contains(folder) && !self.before.tracks(&Pathspec::of([folder.into()])))
        };
        let topmost =
            |path: &BString| lineage(path.as_ref()).skip(1).find(|at| *at == path || is_emptied(at)).map(BString::from);
        paths.iter().filter_map(topmost).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn is_work(&self, path: &BStr, content: &Content) -> bool {
        let repo = &self.before.repo;
        match content {
            Content::Written(_) | Content::Intent | Content::Conflict => false,
            Content::Untracked(source) => {
                std::fs::symlink_metadata(repo.absolute(source.as_ref())).is_ok_and(|file| file.len() > 0)
            }
            Content::Object(id) if id.is_empty_blob() || repo.is_submodule(path) => false,
            // What git itself made of a merge can be made again. It records that as AUTO_MERGE.
            Content::Object(id) if repo.is_conflicted(path) || repo.operation().is_some() => {
                match repo.resolve("AUTO_MERGE") {
                    Some(merged) => repo.file_in(merged, path) != Some(*id),
                    None => !crate::disk::read(&repo.absolute(path)).is_ok_and(|text| text.contains_str("\n>>>>>>> ")),
                }
            }
            Content::Object(_) | Content::Merged => true,
        }
    }
}
