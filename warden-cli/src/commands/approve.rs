use std::io::{self, IsTerminal, Write};

use warden_core::Guard;
use warden_core::journal::APPROVAL_MINUTES;

use super::one_line;

/// Let one refused call through, once, in the same folder. For a person at a terminal
#[derive(clap::Args)]
pub struct Approve {
    /// From the refusal, or from `warden log`
    id: String,
}

impl Approve {
    pub fn run(self, out: &mut impl Write) -> io::Result<u8> {
        if !io::stdin().is_terminal() {
            return Err(io::Error::other("approving needs a person at a terminal"));
        }
        let journal = Guard::new().journal()?;
        let refusal = journal
            .refusal(&self.id)
            .ok_or_else(|| io::Error::other(format!("no refusal has the id {:?}; see `warden log`", self.id)))?;
        let (line, reason, place) =
            (one_line(&refusal.line), one_line(&refusal.reason), one_line(&refusal.repository.to_string_lossy()));
        write!(
            out,
            "In {place}:\n  {line}\n{reason} [{}]\nLet it through once? [y/N] ",
            one_line(&refusal.rules.join(", "))
        )?;
        out.flush()?;
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
        if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
            return writeln!(out, "Not approved.").map(|()| 1);
        }
        journal.approve(&refusal)?;
        writeln!(out, "Approved. Have the agent make the same call within {APPROVAL_MINUTES} minutes.").map(|()| 0)
    }
}
