//! `git reset` and `git read-tree`.

use bstr::BStr;

use super::submodule::Edits;
use super::{Git, GitCommand};
use crate::programs::options::Options;
use crate::repo::Pathspec;
use crate::value::Value;
use crate::world::{Checkout, Revision, Snapshot, branch_ref};

pub static COMMANDS: &[GitCommand] = &[
    GitCommand { names: &["reset"], options: &[RESET], does: reset, ..GitCommand::MODEST },
    GitCommand {
        names: &["read-tree"],
        options: &["reset m u empty n|dry-run !prefix= !index-output= super-prefix= exclude-per-directory="],
        does: read_tree,
        ..GitCommand::USUAL
    },
];

const RESET: &str = "U|unified= inter-hunk-context= \
    q|quiet refresh mixed soft hard merge keep recurse-submodules=? p|patch N|intent-to-add \
                         pathspec-from-file= pathspec-file-nul";

fn reset(git: &mut Git, options: &Options) -> Option<()> {
    let before = git.checkout()?;
    if options.has("patch") && git.call.stdin.is_none() {
        return Some(());
    }
    let mode = options.last_of(&["mixed", "soft", "hard", "merge", "keep"]).map_or("mixed", |mode| mode.name.as_str());
    let names_commit = |first: &Value| match before.revision(first, git.call.world) {
        Revision::Found(_) => true,
        Revision::Unknown => options.operands.len() == 1 || first.is_known(),
        Revision::Missing => false,
    };
    let commits = options.separator.unwrap_or_else(|| usize::from(options.operand(0).is_some_and(names_commit)));
    let target = match options.operand(0).filter(|_| commits > 0) {
        Some(name) => Some(git.commit_named(&before, name)?),
        None => before.tip(),
    };
    let tree = target.as_ref().map_or_else(Snapshot::empty, |target| target.tree(&before.repo));
    let specs = git.specs(options.operands_from(commits), options);
    let mut after = before.clone();
    if !specs.is_empty() {
        let is_missing = |first: &String| {
            !crate::pattern::has_wildcard(first)
                && !first.starts_with(':')
                && !git.call.world.exists(&git.call.world.locate(&git.cwd, first))
        };
        if mode != "mixed" || (options.separator.is_none() && commits == 0 && specs.first().is_some_and(is_missing)) {
            return None;
        }
        let scope = git.scope(&before.repo, &specs);
        let chosen = scope.clone();
        after.index = before.index.taking(&tree, move |path| chosen.matches(path));
        git.overwrite(&before, &after, scope);
        return Some(());
    }
    match mode {
        "soft" if before.operation() == Some("merge") || before.has_conflict() => return None,
        "soft" => {}
        "hard" => after.reset_hard(&tree),
        "merge" => merge(&mut after, &tree)?,
        "keep" => {
            if before.obstructs(&tree) || before.has_conflict() {
                return None;
            }
            after.carry_to(&tree);
            after.index = tree;
        }
        _ => after.index = tree,
    }
    after.concluded |= before.operation() != Some("rebase");
    if let Some(target) = target {
        after.set_tip(target);
    }
    git.overwrite(&before, &after, Pathspec::everything());
    if mode == "hard" {
        git.recurse(options, &after, &Pathspec::everything(), Edits::Reset);
    }
    if let Some(old) = before.tip().filter(|old| Some(old) != after.tip().as_ref()) {
        git.call.drop_commit(before.branch().map_or_else(|| "HEAD".into(), |name| branch_ref(&name)), old, &after);
    }
    Some(())
}

/// `git reset --merge`: resets what is staged or in conflict, and refuses if that would lose an unstaged change.
pub fn merge(checkout: &mut Checkout, tree: &Snapshot) -> Option<()> {
    let (before, target) = (checkout.clone(), tree.clone());
    let edited = |path: &BStr| {
        before.work.has(path) && !before.same(&before.index, &before.work, path) && !before.is_conflicted(path)
    };
    if before.differences(&before.index, tree, &Pathspec::everything()).iter().any(|path| edited(path.as_ref())) {
        return None;
    }
    checkout.work = checkout.work.taking(tree, move |path| before.index.get(path) != target.get(path));
    checkout.index = tree.clone();
    Some(())
}

fn read_tree(git: &mut Git, options: &Options) -> Option<()> {
    let elsewhere = git.call.variables.exported("GIT_INDEX_FILE").is_some() && !options.has("u");
    if elsewhere || options.has_any(&["dry-run", "prefix", "index-output"]) {
        return Some(());
    }
    let before = git.checkout()?;
    let tree = match options.operands.last() {
        Some(name) => git.commit_named(&before, &name.text)?.tree(&before.repo),
        None => Snapshot::empty(),
    };
    let mut after = before.clone();
    match (options.has("u"), options.has("reset")) {
        (true, true) => after.reset_hard(&tree),
        (true, false) if options.operands.len() > 1 => after.carry_to(&tree),
        (true, false) => options.has("m").then(|| merge(&mut after, &tree))??,
        (false, _) if options.has("m") => merge(&mut after.clone(), &tree).map(|()| after.index = tree)?,
        (false, _) => after.index = tree,
    }
    git.overwrite(&before, &after, Pathspec::everything());
    Some(())
}
