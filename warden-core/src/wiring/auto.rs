//! The lines in the person's own policy that turn auto mode on.

use std::io;

use super::{Change, Outcome, Wiring, no_home};

const LINES: &str = "auto:\n  enabled: true\n";

impl Wiring {
    pub(super) fn set_auto(&self, on: bool) -> io::Result<Change> {
        let path = crate::places::personal_policy(&self.environment).ok_or_else(no_home)?;
        Ok(Change::of("Auto mode", path, |old| {
            let old = old.unwrap_or_default();
            let new = match old.strip_suffix(LINES) {
                Some(_) if on => return Ok(Outcome::Unchanged),
                Some(rest) => rest.into(),
                None if on => format!("{old}{}{LINES}", if old.is_empty() || old.ends_with('\n') { "" } else { "\n" }),
                None if old.contains("auto") => old.into(),
                None => return Ok(Outcome::Unchanged),
            };
            // Whatever the file holds already, it must still read well afterwards.
            Ok(match self.guard.clone().with_policy(&new) {
                Ok(_) if new != old => Some(new).filter(|text| !text.is_empty()).into(),
                _ => Outcome::Kept(format!("set `enabled: {on}` under `auto` in it yourself")),
            })
        }))
    }
}
