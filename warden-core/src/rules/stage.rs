use super::{Rule, Scope, objection, some_of};
use crate::Decision;
use crate::effect::{GitEffect, Provenance};

pub static STRAY: Rule = Rule {
    id: "stage.stray",
    default: Decision::Deny,
    scope: Scope::Repository,
    summary: "A blanket add would stage a secret file, a dependency folder, a nested repository or a very large file",
    explanation: "An add is blanket when it takes a folder, a pattern or everything. Very large is over 10 MiB and not in \
                  Git LFS. What is ignored, or is added by its own name, is no stray.",
    fires: &["git add -A", "git add .", "git add .e*"],
    silent: &["git add src", "git add -u", "git add .venv", "echo '.*' >> .gitignore && git add -A"],
    check: |step, _| {
        let GitEffect::Stage { strays, .. } = step.git()? else { return None };
        let named = strays.iter().map(|stray| format!("{} ({})", stray.path, stray.what));
        if strays.is_empty() {
            return None;
        }
        objection(format!("stage {}", some_of(named, "strays")), "Ignore these, or stage the other files by name.")
    },
    ..Rule::USUAL
};

pub static ALL: Rule = Rule {
    id: "stage.all",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Stage files by name, not with `git add -A` or `git add .`."),
    summary: "Everything would be staged, with `git add -A`, `.`, `*` or `:/`",
    explanation: "For teams that want each commit's files chosen. Naming files or a folder passes, and so does `git add -u`.",
    fires: &["git add -A", "git add .", "git add '*'"],
    silent: &["git add src/cart.py docs", "git add -u"],
    check: |step, _| {
        let GitEffect::Stage { blanket: true, .. } = step.git()? else { return None };
        if *step.origin.trail.provenance() == Provenance::Verb {
            return None;
        }
        objection("stage everything", "Add the files by name.")
    },
    ..Rule::USUAL
};
