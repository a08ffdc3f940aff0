//! git's large binary files, of which a call needs only a few pages.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::SystemTime;

pub use memmap2::Mmap as Mapped;

use crate::disk;

/// A regular file's bytes, and when it was written.
pub fn map(file: &Path) -> io::Result<(Mapped, SystemTime)> {
    disk::size(file)?;
    let file = File::open(file)?;
    let found = file.metadata()?;
    // SAFETY: git replaces these files by a rename, and never writes into one.
    #[allow(unsafe_code)]
    let bytes = unsafe { memmap2::MmapOptions::new().len(found.len() as usize).map(&file) }?;
    Ok((bytes, found.modified()?))
}

pub fn number(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_be_bytes)
}
