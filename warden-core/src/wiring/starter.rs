//! The policy file that `--preset` writes.

use std::io;
use std::path::PathBuf;

use super::{Change, Options, Outcome, Wiring, WiringScope, no_home};
use crate::{Guard, kinds, policy};

const OWNER: &str = "Policy";

pub struct Starter {
    path: PathBuf,
    preset: String,
    /// A guard that has the preset.
    guard: Guard,
}

impl Starter {
    /// `None` if the options name no preset.
    pub fn of(wiring: &Wiring, options: &Options) -> io::Result<Option<Starter>> {
        let Some(preset) = &options.preset else { return Ok(None) };
        let known: Vec<_> = policy::PRESETS.iter().map(|preset| preset.name).collect();
        if !known.contains(&preset.as_str()) {
            return Err(io::Error::other(format!("unknown preset `{preset}`: use {}", known.join(", "))));
        }
        if preset == policy::SOLO.name && options.scope == WiringScope::Project {
            return Err(io::Error::other("only your own policy can have the `solo` preset: add --global"));
        }
        let guard = wiring.guard.clone().with_policy(&format!("presets: [{preset}]")).map_err(io::Error::other)?;
        let path = match options.scope {
            WiringScope::Project => wiring.project.join(kinds::OWN_POLICY),
            WiringScope::Global => crate::places::personal_policy(&wiring.environment).ok_or_else(no_home)?,
            WiringScope::Managed => crate::places::MACHINE_POLICY.into(),
        };
        Ok(Some(Starter { path, preset: preset.clone(), guard }))
    }

    /// `None` where a policy is there already, and stays.
    pub fn guard_once_written(&self) -> Option<&Guard> {
        if self.path.exists() { None } else { Some(&self.guard) }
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
