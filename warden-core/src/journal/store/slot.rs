//! The file of a checkpoint. Its name says whose it is and how far its call has got, so most calls open none.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::checkpoint::Checkpoint;
use crate::hash::sha256;
use crate::inode::Nanos;
use crate::journal::Journal;

const FOLDER: &str = "checkpoints";

#[derive(Clone)]
pub struct Slot {
    pub id: String,
    pub time: Nanos,
    /// These three are made by [`key`].
    pub checkout: String,
    pub caller: String,
    pub call: String,
    /// Whether it covers a whole work tree.
    pub is_whole: bool,
    pub phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// The call may be running.
    Open,
    /// The call says that it destroys something and has not yet, though its caller has gone on to another.
    Waiting,
    /// The call had ended by this time. The items have been compared, and the files that git holds have not.
    Ended(Nanos),
    /// The same, where the end is only presumed because the caller has gone on to another call.
    Presumed(Nanos),
    /// All has been compared. It stays in case the call was running after all, and to spare the next scan some work.
    Closed,
}

/// Tells a call from others, so that the event after it finds its checkpoint.
#[derive(Clone, Copy)]
pub(crate) struct CallKey<'a> {
    /// Who makes one call after another: an agent, its conversation, and the subagent in it.
    pub caller: [&'a str; 3],
    /// The agent's id for the call, or else the call itself.
    pub call: &'a dyn Fn() -> String,
}

impl CallKey<'_> {
    pub(in crate::journal) fn caller(&self) -> String {
        key(self.caller.join("\0").as_bytes())
    }

    pub(in crate::journal) fn call(&self) -> String {
        key((self.call)().as_bytes())
    }
}

/// A short name for some text, fit for a file's name.
pub fn key(text: &[u8]) -> String {
    sha256(text).chars().take(12).collect()
}

pub fn checkout_key(root: &Path) -> String {
    key(root.as_os_str().as_encoded_bytes())
}

impl Slot {
    fn name(&self) -> String {
        let Slot { id, time, checkout, caller, call, .. } = self;
        let extent = if self.is_whole { "whole" } else { "part" };
        let phase = match self.phase {
            Phase::Open => "open".into(),
            Phase::Waiting => "waiting".into(),
            Phase::Ended(time) => format!("ended.{time}"),
            Phase::Presumed(time) => format!("presumed.{time}"),
            Phase::Closed => "closed".into(),
        };
        format!("{id}.{time}.{checkout}.{caller}.{call}.{extent}.{phase}")
    }

    fn parse(name: &str) -> Option<Slot> {
        let parts: Vec<_> = name.split('.').collect();
        let ([id, time, checkout, caller, call, extent], phase) = parts.split_first_chunk()?;
        let phase = match phase {
            ["open"] => Phase::Open,
            ["waiting"] => Phase::Waiting,
            ["ended", time] => Phase::Ended(time.parse().ok()?),
            ["presumed", time] => Phase::Presumed(time.parse().ok()?),
            ["closed"] => Phase::Closed,
            _ => return None,
        };
        let [id, checkout, caller, call] = [id, checkout, caller, call].map(|part| (*part).to_owned());
        Some(Slot { id, time: time.parse().ok()?, checkout, caller, call, is_whole: *extent == "whole", phase })
    }
}

impl Journal {
    /// Oldest first.
    pub(in crate::journal) fn slots(&self) -> Vec<Slot> {
        let mut slots: Vec<_> = self.slot_files().filter_map(|file| Slot::parse(crate::disk::name(&file))).collect();
        slots.sort_by_key(|slot| slot.time);
        slots
    }

    pub(super) fn slot_files(&self) -> impl Iterator<Item = PathBuf> {
        self.files(FOLDER)
    }

    pub(in crate::journal) fn slot_path(&self, slot: &Slot) -> PathBuf {
        self.folder.join(FOLDER).join(slot.name())
    }

    pub(in crate::journal) fn read_checkpoint(&self, slot: &Slot) -> Option<Checkpoint> {
        self.get(FOLDER, &slot.name())
    }

    pub(in crate::journal) fn write_checkpoint(&self, slot: &Slot, checkpoint: &Checkpoint) -> io::Result<()> {
        self.put(FOLDER, &slot.name(), checkpoint)
    }

    /// With no `phase`, the checkpoint is removed. If another hook has moved it on already, nothing happens.
    pub(in crate::journal) fn move_on(&self, slot: &Slot, phase: Option<Phase>) {
        let _ = match phase {
            Some(phase) => fs::rename(self.slot_path(slot), self.slot_path(&Slot { phase, ..slot.clone() })),
            None => fs::remove_file(self.slot_path(slot)),
        };
    }
}
