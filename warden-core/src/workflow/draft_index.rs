//! A copy of the index under git's own lock, which takes the index's place only if it is kept.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Result, VerbError};

pub(super) struct DraftIndex {
    index: PathBuf,
    lock: PathBuf,
    /// Once it is, a file at `lock` is another process's.
    is_kept: bool,
}

impl DraftIndex {
    pub fn new(git_dir: &Path) -> Result<DraftIndex> {
        let (index, lock) = (git_dir.join("index"), git_dir.join("index.lock"));
        let copy = File::create_new(&lock).map_err(|cause| unwritable(&lock, &cause))?;
        let draft = DraftIndex { index, lock, is_kept: false };
        if draft.has_original() {
            copy_with_time(&draft.index, copy).map_err(|cause| unwritable(&draft.lock, &cause))?;
        }
        Ok(draft)
    }

    /// A new repository has no index yet.
    pub fn has_original(&self) -> bool {
        self.index.exists()
    }

    /// Has a git command work on the copy.
    pub fn used_by(&self, mut git: Command) -> Command {
        git.env("GIT_INDEX_FILE", &self.lock);
        git
    }

    pub fn keep(mut self) -> Result<()> {
        self.is_kept = true;
        fs::rename(&self.lock, &self.index).map_err(|cause| unwritable(&self.lock, &cause))
    }
}

impl Drop for DraftIndex {
    fn drop(&mut self) {
        if !self.is_kept {
            let _ = fs::remove_file(&self.lock);
        }
    }
}

/// git compares each file's time with the index's own, to know which entries it may trust.
fn copy_with_time(index: &Path, mut copy: File) -> io::Result<()> {
    let mut original = File::open(index)?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(original.metadata()?.modified()?)
}

fn unwritable(lock: &Path, cause: &io::Error) -> VerbError {
    VerbError::Failed(format!("{} cannot be written: {cause}", lock.display()))
}
