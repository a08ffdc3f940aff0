//! `undo`, `redo` and `diff`.

use std::ffi::OsString;
use std::io::{self, Write};

use warden_core::Guard;
use warden_core::journal::{self, Journal, TimelineEntry, Undone};

use super::{one_line, shortened, write_json};

const ITEMS_LISTED: usize = 5;
const NAMES_SHOWN: usize = 50;
/// The exit code when something could not be put back.
const BLOCKED: u8 = 1;

/// Which entry of the timeline, and which part of it.
#[derive(clap::Args)]
struct Choice {
    /// An id from `warden undo --list`, or a file or folder. By default, this checkout's latest
    #[arg(value_name = "ID|PATH")]
    first: Option<OsString>,
    /// After an id: only this file or folder
    path: Option<OsString>,
}

impl Choice {
    fn read(self, journal: &Journal) -> io::Result<journal::Undo> {
        let words: Vec<_> = self.first.into_iter().chain(self.path).collect();
        Ok(journal.undo_named(std::env::current_dir()?, &words))
    }
}

/// How to go about an undo or a redo.
#[derive(clap::Args)]
struct Manner {
    /// Only say what would be done
    #[arg(long)]
    dry_run: bool,
    /// Print as JSON
    #[arg(long)]
    json: bool,
}

/// Put back what a call removed or overwrote. Again, it steps further back
#[derive(clap::Args)]
pub struct Undo {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    manner: Manner,
    /// Show this checkout's timeline, newest first. A `!` marks what git does not hold
    #[arg(long, conflicts_with_all = ["first", "dry_run"])]
    list: bool,
    /// With --list, that of every checkout
    #[arg(long, requires = "list")]
    all: bool,
}

/// Reverse the latest undo
#[derive(clap::Args)]
pub struct Redo {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    manner: Manner,
}

/// Show how what a call changed differs now from before it
#[derive(clap::Args)]
pub struct Diff {
    #[command(flatten)]
    choice: Choice,
}

impl Undo {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        let journal = Guard::new().journal()?;
        if self.list {
            let here = std::env::current_dir()?;
            let timeline = journal.timeline(if self.all { None } else { Some(&here) });
            if self.manner.json {
                return write_json(out, &timeline).map(|()| 0);
            }
            if timeline.is_empty() {
                writeln!(out, "No call has removed or overwritten anything{}.", if self.all { "" } else { " here" })?;
            }
            for entry in &timeline {
                describe(out, entry, self.all)?;
            }
            return Ok(0);
        }
        let mut undo = self.choice.read(&journal)?;
        undo.dry_run = self.manner.dry_run;
        let undone = journal.undo(&undo)?;
        let code = self.manner.tell(out, &undone)?;
        if undone.replaced.is_some() && !self.manner.json {
            writeln!(out, "What was there is kept: `warden redo` brings it back.")?;
        }
        Ok(code)
    }
}

impl Redo {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        let journal = Guard::new().journal()?;
        let mut redo = self.choice.read(&journal)?;
        redo.dry_run = self.manner.dry_run;
        self.manner.tell(out, &journal.redo(&redo)?)
    }
}

impl Diff {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        let journal = Guard::new().journal()?;
        let diff = journal.diff(&self.choice.read(&journal)?)?;
        // A file's content must not drive the terminal.
        let is_steering = |c: char| c.is_control() && !['\n', '\t', '\r'].contains(&c);
        out.write_all(diff.replace(is_steering, "\u{fffd}").as_bytes()).map(|()| 0)
    }
}

impl Manner {
    fn tell(&self, out: &mut impl Write, undone: &Undone) -> io::Result<u8> {
        let code = if undone.blocked.is_empty() { 0 } else { BLOCKED };
        if self.json {
            return write_json(out, undone).map(|()| code);
        }
        writeln!(out, "{}  {}", undone.id, shortened(&undone.line, 100))?;
        let [restored, removed] =
            if self.dry_run { ["Would restore", "Would remove"] } else { ["Restored", "Removed"] };
        for (verb, names) in [(restored, &undone.restored), (removed, &undone.removed)] {
            for name in names.iter().take(if self.dry_run { usize::MAX } else { NAMES_SHOWN }) {
                writeln!(out, "{verb} {}", one_line(name))?;
            }
            if names.len() > NAMES_SHOWN && !self.dry_run {
                writeln!(out, "{verb} {} more", names.len() - NAMES_SHOWN)?;
            }
        }
        if undone.restored.is_empty() && undone.removed.is_empty() && undone.blocked.is_empty() {
            writeln!(out, "All is as it was before.")?;
        }
        for blocked in &undone.blocked {
            writeln!(io::stderr(), "warden: cannot restore {}", one_line(blocked))?;
        }
        Ok(code)
    }
}

fn describe(out: &mut impl Write, entry: &TimelineEntry, with_place: bool) -> io::Result<()> {
    let mark = if entry.lost { '!' } else { ' ' };
    let after = if entry.event == "between" { "after: " } else { "" };
    let undone = if entry.undone { "  (undone)" } else { "" };
    writeln!(out, "{}  {:.19}Z {mark} {after}{}{undone}", entry.id, entry.time, shortened(&entry.line, 100))?;
    if with_place {
        writeln!(out, "    in {}", one_line(&entry.repository.to_string_lossy()))?;
    }
    for item in entry.items.iter().take(ITEMS_LISTED) {
        let fate = format!("{:?}", item.fate).to_lowercase();
        writeln!(
            out,
            "  {} {fate} {}{}",
            if item.lost { '!' } else { ' ' },
            one_line(&item.name),
            if item.lost { " (lost)" } else { "" }
        )?;
    }
    if entry.items.len() > ITEMS_LISTED {
        writeln!(out, "    and {} more", entry.items.len() - ITEMS_LISTED)?;
    }
    Ok(())
}
