//! The policy file that `--preset` writes.

use std::io;
use std::path::PathBuf;

use super::{Change, Outcome, Scope, Wiring, no_home};
use crate::{Guard, kinds};

const OWNER: &str = "Policy";

pub struct Starter {
    path: PathBuf,
    preset: String,
    /// A guard that has the preset.
    guard: Guard,
}

impl Starter {
    pub fn new(wiring: &Wiring, preset: &str, scope: Scope) -> io::Result<Starter> {
        // As JSON, a name cannot be read as anything but a name.
        let policy = serde_json::json!({"presets": [preset]}).to_string();
        let guard = wiring.guard.clone().with_policy(&policy);
        let guard = guard
            .map_err(|cause| io::Error::other(cause.to_string().split_once(": ").unwrap_or_default().1.to_owned()))?;
        let path = match scope {
            Scope::Project => wiring.project.join(kinds::OWN_POLICY),
            Scope::Global => crate::places::personal_policy(&wiring.environment).ok_or_else(no_home)?,
        };
        Ok(Starter { path, preset: preset.into(), guard })
    }

    /// `None` where a policy is there already, and stays.
    pub fn guard_once_written(&self) -> Option<&Guard> {
        (!self.path.exists()).then_some(&self.guard)
    }

    pub fn write(&self) -> Change {
        let kept = format!("it is a policy already: add `{}` to its `presets`", self.preset);
        Change::of(OWNER, self.path.clone(), |old| {
            Ok(if self.is_own(old) { Outcome::Write(self.text()) } else { Outcome::Kept(kept) })
        })
    }

    pub fn remove(&self) -> Change {
        let kept = "it is not the starter policy of that preset".into();
        Change::of(OWNER, self.path.clone(), |old| {
            Ok(if self.is_own(old) { Outcome::Remove } else { Outcome::Kept(kept) })
        })
    }

    fn is_own(&self, old: Option<&str>) -> bool {
        old.is_none_or(|old| old == self.text())
    }

    fn text(&self) -> String {
        format!(
            "# `warden policy` shows what is in force, and `warden rules` what can be set.\npresets: [{}]\n",
            self.preset
        )
    }
}
