use super::{Context, Rule, Scope, counted, objection, some_of};
use crate::effect::GitEffect;
use crate::repo::Repo;
use crate::world::{FileStatus, UNTRACKED_COUNTED};
use crate::{Decision, kinds};

pub static DISCARD: Rule = Rule {
    id: "work.discard",
    default: Decision::Deny,
    scope: Scope::Machine,
    summary: "Uncommitted content would be destroyed",
    explanation: "warden works out what the index and the files would hold after the command, and objects only if some \
                  content would then be nowhere. Removing something that holds nothing tracked is deliberate, and so is \
                  overwriting a file with new content. Ignored build output, logs and caches are never work. An ignored `.env`, \
                  database, state file, setting or note is, and so is an ignored repository with commits of its own, or \
                  anything else that is too large to copy.",
    fires: &["git reset --hard", "git checkout -- src/cart.py", "git clean -fdx", "rm -rf src", "cp .env.example .env"],
    silent: &["git checkout -- src/tax.py", "git stash && git reset --hard", "git clean -nd", "rm -rf target notes"],
    check: |step, context| {
        let GitEffect::Discard { discard, deliberate: false } = step.git()? else { return None };
        let lost = discard.first_lost();
        let tracked = lost.iter().filter(|file| matches!(file.status, FileStatus::Edited | FileStatus::Staged)).count();
        let files = match lost.first().filter(|_| discard.loses_data_set()) {
            Some(first) => format!("{} and at least {UNTRACKED_COUNTED} more files", first.path),
            None => some_of(lost.iter().map(|file| &file.path), "files"),
        };
        let files = files + &elsewhere(&discard.before.repo, context);
        let harm = match tracked {
            _ if lost.is_empty() => return None,
            0 => format!("destroy {files}, which git does not hold"),
            tracked if tracked == lost.len() => format!("discard edits to {files}"),
            _ => format!("destroy uncommitted work in {files}"),
        };
        if step.guessed {
            objection(format!("{harm}, at the worst value of a word that is not known"), "Write out what is meant.")
        } else if lost.iter().any(|file| {
            file.status == FileStatus::Ignored
                || kinds::is_secret_file(&discard.before.repo.absolute(file.path.as_ref()))
        }) {
            objection(harm, "Copy what is worth keeping first, or ask your user.")
        } else {
            objection(harm, "Commit or copy what is worth keeping first, or ask your user.")
        }
    },
    ..Rule::USUAL
};

pub static DROP: Rule = Rule {
    id: "work.drop",
    default: Decision::Ask,
    scope: Scope::Machine,
    summary: "Commits or a stash would be dropped whose content is nowhere else",
    explanation: "Content is somewhere else if another ref, a stash, the index or a file holds it, so a merged, squashed or \
                  pushed branch may go. The reflog does not count. Amending and rebasing are not drops.",
    fires: &["git branch -D spike", "git stash drop", "git branch -f spike main"],
    silent: &["git branch -D merged", "git branch keep spike && git branch -D spike", "git commit --amend --no-edit"],
    check: |step, context| {
        let GitEffect::Drop(dropped) = step.git()? else { return None };
        let lost = Some(dropped.lost()).filter(|lost| !lost.paths.is_empty())?;
        let name = dropped.name.trim_start_matches("refs/heads/").trim_start_matches("refs/").shown();
        let what = if dropped.is_stash() { name } else { format!("{} of {name}", counted(lost.commits, "commit")) };
        let repo = &dropped.checkout().repo;
        let what = what + &elsewhere(repo, context);
        let harm = format!("drop {what}, whose changes to {} are nowhere else", some_of(lost.paths.iter(), "files"));
        objection(harm, "Keep them on a branch first, or ask your user.")
    },
    ..Rule::USUAL
};

pub static UNCOPIED: Rule = Rule {
    id: "work.uncopied",
    default: Decision::Ask,
    scope: Scope::Machine,
    summary: "A call would destroy content of which no safety copy can be made",
    explanation: "The content is over a limit, or the copy cannot be written. `copies` in your own policy sets the limits. \
                  `explain` foresees this finding, but `judge` does not, since it looks at no file's size.",
    ..Rule::USUAL
};

/// Says which checkout is meant, unless it is the call's own.
fn elsewhere(repo: &Repo, context: &Context) -> String {
    let kind = match &context.repo {
        Some(own) if own.git_dir == repo.git_dir => return String::new(),
        _ if repo.is_linked() => "worktree",
        _ if repo.is_absorbed() => "submodule",
        _ => "checkout",
    };
    format!(" in the {kind} {}", context.shown(repo.root()))
}
