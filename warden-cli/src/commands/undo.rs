use std::io::{self, Write};
use std::path::PathBuf;

use warden_core::Guard;
use warden_core::journal::SafetyCopy;

use super::{one_line, write_json};

const ITEMS_LISTED: usize = 5;

/// Restore what a call removed or overwrote. What is in the way is kept as a copy of its own
#[derive(clap::Args)]
pub struct Undo {
    /// A copy from --list. By default, the latest of this repository
    id: Option<String>,
    /// Only this file or folder
    path: Option<PathBuf>,
    /// List the copies of this repository, newest first
    #[arg(long, conflicts_with = "id")]
    list: bool,
    /// With --list, those of every repository
    #[arg(long, requires = "list")]
    all: bool,
    /// Print as JSON
    #[arg(long)]
    json: bool,
}

impl Undo {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        let (journal, here) = (Guard::new().journal()?, std::env::current_dir()?);
        let mut copies = journal.copies();
        copies.retain(|copy| {
            self.id.as_ref().map_or(self.all || here.starts_with(&copy.repository), |id| copy.id == *id)
        });
        if self.list {
            return if self.json {
                write_json(out, &copies)
            } else {
                copies.iter().try_for_each(|copy| describe(out, copy))
            }
            .map(|()| 0);
        }
        let missing = if self.id.is_some() { "there is no such safety copy" } else { "there is no safety copy here" };
        let copy =
            copies.first().ok_or_else(|| io::Error::other(format!("{missing}; see `warden undo --list --all`")))?;
        let undone = journal.undo(copy, self.path.map(|path| here.join(path)).as_deref())?;
        if self.json {
            return write_json(out, &undone).map(|()| 0);
        }
        undone.restored.iter().try_for_each(|what| writeln!(out, "Restored {}", one_line(what)))?;
        undone
            .replaced
            .iter()
            .try_for_each(|id| writeln!(out, "What was there is kept: `warden undo {id}` brings it back."))
            .map(|()| 0)
    }
}

fn describe(out: &mut impl Write, copy: &SafetyCopy) -> io::Result<()> {
    writeln!(out, "{}  {:.19}Z  {:.100}", copy.id, copy.time, one_line(&copy.line))?;
    for item in copy.items.iter().take(ITEMS_LISTED) {
        let path = item.path.strip_prefix(&copy.repository).unwrap_or(&item.path).to_string_lossy();
        writeln!(out, "  {} {}", item.kind, one_line(item.tip.as_ref().map_or(&path, |(name, _)| name)))?;
    }
    copy.items
        .len()
        .checked_sub(ITEMS_LISTED)
        .filter(|more| *more > 0)
        .map_or(Ok(()), |more| writeln!(out, "  and {more} more"))
}
