use std::path::Path;

use bstr::BString;

use super::{Context, Rule, Scope, objection};
use crate::Decision;
use crate::effect::{FileEffect, GitEffect, Step};
use crate::value::Value;
use crate::world::Checkout;

fn advice(step: &Step, context: &Context) -> &'static str {
    match context.landing(step).turns_on("ticket.branch") {
        true => super::ticket::ADVICE,
        false => "Start a branch first, with `git switch -c <topic>`. Your changes come along.",
    }
}

pub static EDIT: Rule = Rule {
    id: "branch.edit",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Do not edit files on {protected}: first run `git switch -c <topic>`."),
    summary: "A file would be written on a protected branch or a detached HEAD",
    explanation: "This covers the edit tools and the shell alike: redirects, `sed -i`, `mv`, `rm`. Ignored files are exempt, \
                  and so are `warden undo` and a rebase or a bisect under way.",
    fires: &["git switch main && sed -i s/a/b/ README.md", "git switch --detach && echo x >> README.md"],
    silent: &[
        "echo x >> README.md",
        "git switch main && echo x > scratch/notes.md",
        "git switch main && git restore README.md",
    ],
    check: |step, context| {
        let place = off_limits(&step.world.checkout_at(step.changed_path()?)?, step, context)?;
        objection(format!("change {} on {place}", edited(step)?.1), advice(step, context))
    },
    ..Rule::USUAL
};

pub static COMMIT: Rule = Rule {
    id: "branch.commit",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Do not commit on {protected}."),
    summary: "A new commit would land on a protected branch or a detached HEAD",
    explanation: "This covers commit, merge, cherry-pick, revert, am and rebase. A fast-forward from upstream is exempt, and \
                  so is a rebase or a bisect under way.",
    fires: &["git switch main && git commit -am x", "git switch main && git merge spike"],
    silent: &[
        "git commit -am x",
        "git switch main && git pull --ff-only",
        "git switch main && git switch -c topic && git commit -am x",
    ],
    check: |step, context| {
        let GitEffect::Commit { checkout, from_upstream } = step.git()? else { return None };
        let place = off_limits(checkout, step, context)?;
        let is_behind = || {
            let upstream = checkout.revision(&"@{u}".into(), &step.world).commit();
            checkout
                .tip()
                .is_none_or(|tip| upstream.is_none() || tip.is_reached_by(upstream.as_slice(), &checkout.repo))
        };
        if *from_upstream && is_behind() {
            return None;
        }
        objection(format!("add a commit on {place}"), advice(step, context))
    },
    ..Rule::USUAL
};

/// The file of a work tree that the step changes, unless it is ignored or put back by an undo, or a rebase or bisect
/// is under way.
pub fn edited(step: &Step) -> Option<(Checkout, BString)> {
    let path = step.changed_path().filter(|_| !step.restores)?;
    let checkout = step.world.checkout_at(path).filter(|checkout| !is_midway(checkout))?;
    // A path that starts with an unknown word, such as `$TMPDIR/log`, is taken to lead elsewhere.
    let is_elsewhere = |rest: &Path| Value::of_path(rest).starts_unknown();
    let relative =
        checkout.repo.relative(path).filter(|_| !path.strip_prefix(&step.origin.cwd).is_ok_and(is_elsewhere))?;
    let is_ignored = checkout.ignores(&[]).is_ignored(relative.as_ref(), step.world.is_folder(path));
    let is_nothing = matches!(step.file(), Some(FileEffect::Remove { .. })) && !step.world.exists(path);
    (!is_nothing && (!is_ignored || checkout.index.has(relative.as_ref())))
        .then(|| (checkout, if relative.is_empty() { "the work tree".into() } else { relative }))
}

fn is_midway(checkout: &Checkout) -> bool {
    checkout.operation() == Some("rebase") || checkout.repo.git_dir.join("BISECT_LOG").exists()
}

/// Where HEAD is, in words, if work does not belong there.
fn off_limits(checkout: &Checkout, step: &Step, context: &Context) -> Option<String> {
    let place = match checkout.branch() {
        Some(branch) => (branch.is_known() && context.is_protected(step, &branch, "origin"))
            .then(|| format!("{}, a protected branch", branch.shown())),
        None => checkout.head().map(|_| "a detached HEAD".into()),
    };
    place.filter(|_| !is_midway(checkout))
}
