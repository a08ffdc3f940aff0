//! What warden stores for the person: checkpoints and the timeline, the log, one-time approvals, and what each agent
//! has taken in.
//!
//! Before a call, `keep` takes a checkpoint. After it, `review` compares that with what there is now, and adds what
//! went to the timeline. `undo` puts an entry of the timeline back. `store` has the formats that they share.
//!
//! All of it is in `$XDG_STATE_HOME/warden`, private to the user. A file is written whole or not at all, so many hooks
//! may run at once, and one may be killed at any point.

mod agents;
mod approvals;
mod asks;
mod keep;
mod log;
mod privacy;
mod review;
mod store;
mod undo;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

pub use approvals::APPROVAL_MINUTES;
pub(crate) use approvals::fingerprint;
#[cfg(feature = "wiring")]
pub(crate) use keep::uncovered;
pub(crate) use keep::{Kept, Reach, Upcoming, foreseen_shortfall, keep};
pub use log::{EVENTS, Record};
pub(crate) use store::slot::CallKey;
pub use store::timeline::Fate;
pub(crate) use undo::Restoration;
pub use undo::{TimelineEntry, TimelineItem, Undo, Undone};

use crate::hash::sha256;
use crate::inode::{self, Nanos};
use crate::{Environment, disk, places};

/// The version of the log's and the approvals' formats.
const VERSION: u32 = 1;
const DAY: Duration = Duration::from_secs(86_400);
const ID_LENGTH: usize = 8;

/// The person's stored state.
#[derive(Debug, Clone)]
pub struct Journal {
    folder: PathBuf,
    environment: Arc<Environment>,
}

impl Journal {
    pub(crate) fn new(environment: &Arc<Environment>) -> io::Result<Journal> {
        let folder = places::state_folder(environment).ok_or_else(|| io::Error::other("HOME is not set"))?;
        Ok(Journal { folder, environment: environment.clone() })
    }

    /// Where all of it is stored.
    pub fn folder(&self) -> &std::path::Path {
        &self.folder
    }

    /// A folder of the journal, made if it is missing.
    fn made(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.folder.join(name);
        privacy::make_folder(&self.folder, &folder, &self.environment).map(|()| folder)
    }

    /// A private file that goes again unless it is given a name.
    fn new_file(&self, folder: &str) -> io::Result<NamedTempFile> {
        NamedTempFile::new_in(self.folder.join(folder)).or_else(|_| NamedTempFile::new_in(self.made(folder)?))
    }

    fn put_bytes(&self, folder: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.new_file(folder)?;
        file.write_all(bytes)?;
        file.persist(self.folder.join(folder).join(name))?;
        Ok(())
    }

    fn put(&self, folder: &str, name: &str, value: &impl serde::Serialize) -> io::Result<()> {
        self.put_bytes(folder, name, &serde_json::to_vec(value)?)
    }

    /// Adds a line of JSON to a file in one write, so that it does not mix with another hook's.
    fn add_line(&self, name: &str, value: &impl serde::Serialize) -> io::Result<()> {
        let mut file = self.open("", name)?;
        // A write that was cut short must not take this line with it.
        let mut last = *b"\n";
        let _ = file.seek(SeekFrom::End(-1)).and_then(|_| file.read(&mut last));
        let mut line = if last == *b"\n" { Vec::new() } else { vec![b'\n'] };
        serde_json::to_writer(&mut line, value)?;
        line.push(b'\n');
        file.write_all(&line)
    }

    fn get<T: serde::de::DeserializeOwned>(&self, folder: &str, name: &str) -> Option<T> {
        serde_json::from_slice(&disk::read_start(&self.folder.join(folder).join(name), u64::MAX).ok()?).ok()
    }

    /// Opens a file to add to it.
    fn open(&self, folder: &str, name: &str) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.read(true).append(true).create(true);
        options.open(self.folder.join(folder).join(name)).or_else(|_| options.open(self.made(folder)?.join(name)))
    }

    fn files(&self, folder: &str) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten().map(|entry| entry.path())
    }
}

fn is_older(file: &Path, age: Duration) -> bool {
    file.metadata()
        .and_then(|file| file.modified())
        .is_ok_and(|written| written.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// RFC 3339 in UTC, which sorts as text.
fn timestamp(time: SystemTime) -> String {
    humantime::format_rfc3339_millis(time).to_string()
}

fn timestamp_of(time: Nanos) -> String {
    timestamp(SystemTime::UNIX_EPOCH + Duration::from_nanos(time.unsigned_abs()))
}

/// For a checkpoint or an entry of the timeline.
fn new_id() -> String {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    let unique = format!("{} {} {}", inode::now(), std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
    sha256(unique.as_bytes()).chars().take(ID_LENGTH).collect()
}
