//! A file for each subcommand. Each returns its exit code.

pub mod approve;
mod deadline;
pub mod explain;
pub mod hook;
pub mod log;
pub mod mcp;
pub mod policy;
pub mod replay;
pub mod rules;
pub mod setup;
pub mod undo;
pub mod verbs;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Where and as whom lines are judged.
#[derive(clap::Args)]
struct Place {
    /// Judge as if in this folder
    #[arg(long, short = 'C', value_name = "FOLDER", default_value = ".")]
    cwd: PathBuf,
    /// Judge as a subagent's call
    #[arg(long, visible_alias = "subagent")]
    helper: bool,
}

impl Place {
    fn request(&self, line: &str) -> warden_core::Request {
        warden_core::Request::command(line).cwd(&self.cwd).helper(self.helper)
    }
}

fn require_folder(path: &Path) -> io::Result<()> {
    warden_core::Request::command("").cwd(path).in_existing_folder().map(drop)
}

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// A user's text on one line of a terminal, with nothing in it that could drive the terminal.
fn one_line(text: &str) -> String {
    text.replace('\n', "⏎").replace(char::is_control, " ")
}

/// As [`one_line`], with a mark where it is cut.
fn shortened(text: &str, characters: usize) -> String {
    let start: String = text.chars().take(characters).collect();
    one_line(&if start.len() < text.len() { start + "…" } else { start })
}
