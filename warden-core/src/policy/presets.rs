//! Named bundles of settings.

use crate::Decision::{self, Ask, Deny};

pub struct Preset {
    pub name: &'static str,
    pub summary: &'static str,
    pub rules: &'static [(&'static str, Decision)],
}

pub const PRESETS: &[Preset] = &[PROTECTED, GATED];

pub const PROTECTED: Preset = Preset {
    name: "protected",
    summary: "No edits and no commits on a protected branch",
    rules: &[("branch.edit", Deny), ("branch.commit", Deny)],
};

pub const GATED: Preset = Preset {
    name: "gated",
    summary: "Every one-way step asks, and a call that cannot be judged is denied",
    rules: &[
        ("push.protected", Ask),
        ("push.force", Ask),
        ("push.lease", Ask),
        ("push.overwrite", Ask),
        ("push.delete", Ask),
        ("forge.merge", Ask),
        ("guard.fault", Deny),
    ],
};
