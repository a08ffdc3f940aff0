//! An area of a checkpoint while it is being made.

use std::collections::BTreeSet;
use std::rc::Rc;

use bstr::{BStr, BString, ByteSlice};

use crate::inode::{Form, Inode};
use crate::journal::store::checkpoint::Area;
use crate::journal::store::item::{Item, State};
use crate::repo::{self, Likeness, Pathspec, Repo, Version, WalkEntry, Worth};
use crate::{kinds, limits};

/// A larger log is not copied.
const LOG_BYTES: u64 = 1 << 20;

/// Why something is copied.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The call is sure to destroy it.
    Rescue,
    /// The call could.
    Precaution,
}

/// An area whose files are yet to be stored.
pub struct Draft {
    pub repo: Rc<Repo>,
    pub area: Area,
    pub files: Vec<Candidate>,
    /// The paths at which the index differs from HEAD.
    pub staged: Vec<BString>,
    /// The folders that had too much in them.
    pub unfinished: Vec<WalkEntry>,
    pub is_nested: bool,
    /// The worth of the files that are as HEAD has them, where those are copied.
    pub committed: Worth,
}

pub struct Candidate {
    pub path: BString,
    pub inode: Inode,
    pub worth: Worth,
    /// Whether the person has asked for it, whatever its size.
    pub is_included: bool,
    /// The committed version that it may equal.
    pub committed: Option<(Version, Likeness)>,
}

impl Purpose {
    pub fn most_entries(self) -> usize {
        if self == Purpose::Rescue { limits::EXPANSION } else { limits::CHECKPOINT_FILES }
    }
}

impl Draft {
    pub fn empty(repo: &Rc<Repo>) -> Draft {
        let area = Area { root: repo.root().into(), ..Area::default() };
        Draft {
            repo: repo.clone(),
            area,
            files: Vec::new(),
            staged: Vec::new(),
            unfinished: Vec::new(),
            is_nested: false,
            committed: Worth::Work,
        }
    }

    /// Adds the suspects, the staged files, and with a scope in `all` every tracked file in it.
    pub fn add_tracked(&mut self, suspects: Vec<repo::Suspect>, all: Option<&Pathspec>) {
        let repo = &self.repo;
        let mut others: BTreeSet<&BStr> = self.staged.iter().map(|path| path.as_bstr()).collect();
        others.extend(all.into_iter().flat_map(|scope| repo.tracked(scope)).flat_map(repo::lineage));
        others.retain(|path| !path.is_empty() && !repo.is_submodule(path));
        for suspect in suspects {
            let is_committed = !others.remove(suspect.path.as_bstr());
            match suspect.inode.filter(|inode| !inode.is_folder()) {
                Some(inode) => {
                    let version =
                        repo.index_version(suspect.path.as_ref()).filter(|_| is_committed && inode.form == Form::File);
                    let committed = version.map(|version| (version, suspect.likeness));
                    let is_as_committed = || {
                        let may_be = suspect.likeness != Likeness::Different && !self.staged.contains(&suspect.path);
                        may_be
                            && repo
                                .indexed(suspect.path.as_ref())
                                .is_some_and(|id| repo.file_holds(suspect.path.as_ref(), id))
                    };
                    let worth =
                        if self.committed != Worth::Work && is_as_committed() { self.committed } else { Worth::Work };
                    self.files.push(Candidate { committed, ..Candidate::new(suspect.path, inode, worth) });
                }
                // A folder in its place is found among the untracked files.
                None if suspect.inode.is_some() => {}
                None => self.area.items.push(Item::new(suspect.path, State::Absent)),
            }
        }
        // git knows a folder only by its files, and these may have been the last.
        let missing = self.area.items.iter().filter_map(|item| repo::parent(&item.path));
        let emptied: BTreeSet<&BStr> = missing.flat_map(|folder| repo::lineage(folder).skip(1)).collect();
        for folder in emptied.into_iter().filter(|folder| !others.contains(folder)) {
            let inode = Inode::at(&repo.absolute(folder)).filter(Inode::is_folder);
            self.files.extend(inode.map(|inode| Candidate::new(folder.into(), inode, Worth::Work)));
        }
        for path in others {
            match Inode::at(&repo.absolute(path)) {
                // One that has left the index is found among the untracked files.
                Some(inode) if !inode.is_folder() && repo.indexed(path).is_none() => {}
                Some(inode) => {
                    let is_staged = self.staged.binary_search_by(|staged| staged.as_bstr().cmp(path)).is_ok();
                    self.files.push(Candidate::new(
                        path.into(),
                        inode,
                        if is_staged { Worth::Work } else { self.committed },
                    ));
                }
                None => self.area.items.push(Item::new(path, State::Absent)),
            }
        }
    }
}

impl Candidate {
    pub fn new(path: BString, inode: Inode, worth: Worth) -> Candidate {
        Candidate { path, inode, worth, is_included: false, committed: None }
    }

    pub fn is_long_log(&self) -> bool {
        let name = || crate::disk::name(&self.path.to_path_lossy()).to_ascii_lowercase();
        self.worth == Worth::Scratch && self.inode.stamp.size > LOG_BYTES && kinds::is_log(&name())
    }
}
