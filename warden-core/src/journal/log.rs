//! The log: a JSON line for each stop, fault, approval, verb, loss and undo.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::store::timeline::{Cause, Entry};
use super::{Journal, VERSION, timestamp};
use crate::limits::start_of;
use crate::panics;
use crate::secrets::Secrets;

/// The current file, then the older ones.
const FILES: [&str; 4] = ["log.jsonl", "log.1.jsonl", "log.2.jsonl", "log.3.jsonl"];
const FILE_BYTES: u64 = 5 << 20;
const LINE_BYTES: usize = 4_000;
const NAMES_LOGGED: usize = 20;

/// The kinds of record.
pub const EVENTS: &[&str] = &[
    "ask",
    "deny",
    "warn",
    "would-ask",
    "would-deny",
    "fault",
    "auto-approved",
    "auto-refused",
    "approved",
    "verb",
    "loss",
    "shown",
    "undo",
    "redo",
];

/// One thing that happened.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Record {
    /// Of the format.
    pub version: u32,
    /// RFC 3339, in UTC.
    pub time: String,
    /// One of [`EVENTS`].
    pub event: String,
    /// Names the call in its folder, for `warden approve`. For a loss or an undo, its entry in the timeline.
    pub id: String,
    /// The dialect of the hook's event.
    pub agent: String,
    /// The agent's id for the conversation.
    pub conversation: String,
    /// Whether the call came from a subagent.
    pub helper: bool,
    /// The top of the work tree, or else the call's folder.
    pub repository: PathBuf,
    /// The rules that fired.
    pub rules: Vec<String>,
    /// The call, with secrets masked, cut at 4,000 bytes.
    pub line: String,
    /// The first finding's reason, how a verb ended, or what was lost or shown.
    pub reason: String,
    /// The policy file that set the first finding's decision, or `default`.
    pub source: String,
    /// What came of a stop: `ran` if the person let the call run, `approved` after `warden approve`, and else nothing.
    pub outcome: String,
    /// The name of the account that the agent ran under.
    pub user: String,
    /// The machine's name.
    pub host: String,
    /// The version of warden that wrote the record.
    pub warden: String,
}

impl Record {
    pub(super) fn of_entry(event: &str, entry: &Entry) -> Record {
        let checkout = entry.checkout.as_path();
        let named = entry.changes.iter().filter(|change| change.is_loss || event != "loss");
        let names: Vec<_> = named.take(NAMES_LOGGED).map(|change| change.shown(&checkout)).collect();
        Record {
            event: event.into(),
            id: entry.id.clone(),
            repository: checkout.to_string_lossy().as_ref().into(),
            line: if entry.cause == Cause::Unknown { format!("after: {}", entry.line) } else { entry.line.clone() },
            reason: names.join(", "),
            ..Record::default()
        }
    }
}

impl Journal {
    pub(crate) fn log(&self, record: Record) -> io::Result<()> {
        let secrets = Secrets::new(self.environment.clone(), &record.repository);
        let masked = |text: &str| start_of(&secrets.scrubbed(start_of(text, 4 * LINE_BYTES)), LINE_BYTES).to_owned();
        let record = Record {
            version: VERSION,
            user: ["USER", "LOGNAME", "USERNAME"]
                .iter()
                .find_map(|name| self.environment.get(name))
                .unwrap_or_default()
                .into(),
            host: gethostname::gethostname().to_string_lossy().into(),
            warden: crate::policy::VERSION.into(),
            time: timestamp(SystemTime::now()),
            line: masked(&record.line),
            reason: masked(&record.reason),
            ..record
        };
        self.add_line(FILES[0], &record)?;
        self.rotate()
    }

    fn rotate(&self) -> io::Result<()> {
        let is_full = || self.folder.join(FILES[0]).metadata().is_ok_and(|file| file.len() > FILE_BYTES);
        if is_full()
            && let Ok(lock) = self.open("", "lock")
            && lock.try_lock().is_ok()
            && is_full()
        {
            for (newer, older) in FILES.iter().zip(FILES.iter().skip(1)).rev() {
                let _ = fs::rename(self.folder.join(newer), self.folder.join(older));
            }
        }
        Ok(())
    }

    /// All records, oldest first. A line that was cut short is passed over.
    pub fn records(&self) -> Vec<Record> {
        panics::caught(|| {
            let texts = FILES.iter().rev().filter_map(|name| fs::read(self.folder.join(name)).ok());
            let read = |text: Vec<u8>| -> Vec<Record> {
                text.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
            };
            super::asks::with_outcomes(texts.flat_map(read).collect())
        })
        .unwrap_or_default()
    }
}
