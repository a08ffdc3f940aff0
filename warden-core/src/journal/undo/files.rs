//! Putting back files, links and folders.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use bstr::{BString, ByteSlice};

use super::restore::{Ready, Restorer};
use crate::inode::{Form, Inode};
use crate::journal::store::contents::copy_and_hash;
use crate::journal::store::item::{Item, State};
use crate::journal::store::timeline::{Change, Fate};
use crate::limits;
use crate::repo::{self, GitMode};

impl Restorer<'_> {
    pub(super) fn is_file_in_place(&self, change: &Change) -> bool {
        match Inode::at(&change.path()) {
            Some(now) => change.item.has_mode_of(&now) && change.item.has_content_of(&self.repo(change), &now),
            None => change.item.state == State::Absent,
        }
    }

    /// Keeps what is in the place of `change`. The error says why it cannot be put back.
    pub(super) fn displaced_files(&self, change: &Change, earlier: &[Ready]) -> io::Result<Vec<Change>> {
        let path = change.path();
        // Nothing is written through a link that has taken a folder's place.
        let obstacle = path.ancestors().skip(1).find(|folder| Inode::at(folder).is_some_and(|it| !it.is_folder()));
        let is_remade = |folder: &Path| earlier.iter().any(|step| step.change.path() == folder);
        let now = match obstacle {
            Some(folder) if !is_remade(folder) => {
                return Err(io::Error::other(format!("{} is not a folder", folder.display())));
            }
            Some(_) => None,
            None => Inode::at(&path),
        };
        let named = |item, fate| Change { is_named: true, ..Change::new(&change.root, item, fate) };
        let Some(now) = now else {
            return Ok(vec![named(Item::new(change.item.path.clone(), State::Absent), Fate::Incidental)]);
        };
        let is_folder = matches!(change.item.state, State::Folder { .. });
        let is_other_form = now.is_folder() != is_folder && change.item.state != State::Absent;
        if now.form == Form::Special || (is_other_form && now.stamp.changed > self.ended && !self.is_redo) {
            return Err(io::Error::other(if now.is_folder() {
                "a folder is in its place"
            } else {
                "something newer is in its place"
            }));
        }
        let (mut displaced, mut pending) = (Vec::new(), vec![(BString::from(&*change.item.path), now)]);
        while let Some((at, inode)) = pending.pop() {
            let fate = if change.item.state == State::Absent { Fate::Removed } else { Fate::Overwritten };
            let mut item = named(Item::new(at.clone(), State::Absent), fate);
            if inode.is_folder() && is_other_form {
                for child in fs::read_dir(item.path())? {
                    let child = child?;
                    let inside = repo::join(at.as_ref(), child.file_name().as_encoded_bytes().into());
                    pending.extend(Inode::at(&child.path()).map(|inode| (inside, inode)));
                }
            }
            if displaced.len() > limits::CHECKPOINT_FILES {
                return Err(io::Error::other("a large folder is in its place"));
            }
            if !self.dry_run
                && let Some(state) = self.journal.store_state(&item.path(), &inode)?
            {
                (item.item.state, item.item.stamp, item.is_loss) = (state, Some(inode.stamp), !inode.is_folder());
                displaced.push(item);
            }
        }
        Ok(displaced)
    }

    pub(super) fn put_file(&self, step: &Ready) -> io::Result<()> {
        let (path, state) = (step.change.path(), &step.change.item.state);
        let (now, folder) = (Inode::at(&path), path.parent().unwrap_or(&path));
        match (state, now) {
            (State::Absent, Some(now)) if now.is_folder() => return remove_if_empty(&path),
            (State::Absent, _) => return fs::remove_file(&path),
            (State::Folder { .. }, Some(now)) if !now.is_folder() => fs::remove_file(&path)?,
            _ => {}
        }
        if let State::Folder { mode } = state {
            fs::create_dir_all(&path)?;
            // It gets its own mode once its files are in it.
            return set_mode(&path, mode | 0o700);
        }
        fs::create_dir_all(folder)?;
        let new = tempfile::Builder::new().prefix(".warden").make_in(folder, |new| self.write(step.change, new))?;
        if now.is_some_and(|now| now.is_folder()) {
            fs::remove_dir_all(&path)?;
        }
        Ok(new.persist(&path)?)
    }

    fn write(&self, change: &Change, new: &Path) -> io::Result<()> {
        let fill = |mode: u32, write: &dyn Fn(&mut File) -> io::Result<()>| {
            let mut file = File::create_new(new)?;
            let written = set_mode(new, mode).and_then(|()| write(&mut file));
            written.inspect_err(|_| drop(fs::remove_file(new)))
        };
        match &change.item.state {
            State::Link { target } => link(&target.as_path(), new),
            State::Tracked { version, .. } if version.mode == GitMode::LINK => {
                link(&self.stored_bytes(change)?.to_path_lossy(), new)
            }
            State::Tracked { mode, version } => {
                let bytes = self.checked_out(change, *version)?;
                fill(*mode, &|file| file.write_all(&bytes))
            }
            State::File { mode, content } => fill(*mode, &|file| {
                let copied = copy_and_hash(File::open(self.journal.content_path(content))?, file)?;
                if copied == *content { Ok(()) } else { Err(io::Error::other("its copy is damaged")) }
            }),
            _ => Ok(()),
        }
    }

    /// The content as the store or git has it.
    pub(super) fn stored_bytes(&self, change: &Change) -> io::Result<Vec<u8>> {
        let of_git = |id| self.repo(change).blob(id).ok_or_else(|| io::Error::other("git no longer has it"));
        match &change.item.state {
            State::File { content, .. } | State::Staged { copy: Some(content), .. } => {
                self.journal.read_content(content)
            }
            State::Tracked { version, .. } | State::Staged { version: Some(version), .. } => of_git(version.id),
            State::Link { target } => Ok(target.to_vec()),
            _ => Ok(Vec::new()),
        }
    }

    /// From the inside out, since a mode may shut a folder.
    pub(super) fn set_folder_modes(&self, changes: &[&Change]) {
        for change in changes.iter().rev() {
            if let State::Folder { mode } = change.item.state
                && Inode::at(&change.path()).is_some_and(|now| now.is_folder() && now.mode != mode)
                && crate::disk::physical(&change.path()) == change.path()
            {
                let _ = set_mode(&change.path(), mode);
            }
        }
    }
}

/// What has been put in the folder since is not this undo's to take.
fn remove_if_empty(folder: &Path) -> io::Result<()> {
    fs::remove_dir(folder)
        .or_else(|cause| if cause.kind() == io::ErrorKind::DirectoryNotEmpty { Ok(()) } else { Err(cause) })
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

fn link(target: &Path, new: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, new);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_file(target, new);
}
