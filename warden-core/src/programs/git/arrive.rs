//! A commit's files arriving in the work tree, as at a switch, a merge or a step of `git bisect`.

use bstr::{BStr, BString};

use super::{Git, GitCommand};
use crate::programs::options::{Options, Style};
use crate::repo::{Pathspec, lineage};
use crate::value::Value;
use crate::world::{Among, Checkout, Commit, Snapshot};

pub static COMMANDS: &[GitCommand] =
    &[GitCommand { names: &["bisect"], does: bisect, style: Style::Leading, ..GitCommand::USUAL }];

/// Commits looked at to find the middle of a bisection.
const RANGE_SEARCHED: usize = 10_000;

impl Git<'_, '_> {
    /// As [`Git::change`], for a move to `tree`. If `tree` needs their place, git says no word and overwrites an ignored
    /// file, or a folder with files that are only staged.
    pub(super) fn arrive(&mut self, before: &Checkout, after: &mut Checkout, tree: &Snapshot) {
        let scope = Pathspec::of(in_the_way(before, tree));
        if scope.roots().is_empty() {
            return self.change(after);
        }
        for snapshot in [&mut after.work, &mut after.index] {
            let chosen = scope.clone();
            *snapshot = snapshot.taking(tree, move |path| chosen.matches(path));
        }
        self.change(after);
        self.call.discard(before.clone(), scope, Among::All, false);
    }
}

/// Those files and folders on disk whose place a file of `tree` needs.
fn in_the_way(checkout: &Checkout, tree: &Snapshot) -> Vec<BString> {
    let (committed, ignores) = (checkout.committed(), checkout.ignores(&[]));
    let obstacle = |path: &BStr| {
        let mut found =
            lineage(path).skip(1).map_while(|at| Some((at, checkout.repo.absolute(at).symlink_metadata().ok()?)));
        let (at, found) = found.find(|(at, found)| *at == path || !found.is_dir())?;
        let has_staged = || {
            let staged = checkout.differences(&committed, &checkout.index, &Pathspec::of([at.into()]));
            staged.iter().any(|path| !committed.has(path.as_ref()))
        };
        let is_unprotected = || ignores.is_ignored(at, found.is_dir()) || (found.is_dir() && has_staged());
        (tree.has(path) && !checkout.index.has(at) && is_unprotected()).then(|| BString::from(at))
    };
    let changed = checkout.suspects(&[tree], &Pathspec::everything(), Among::Tracked);
    changed.iter().filter(|path| !committed.has(path.as_ref())).filter_map(|path| obstacle(path.as_ref())).collect()
}

/// Each step checks out a commit from the middle of those that are still in doubt.
fn bisect(git: &mut Git, options: &Options) -> Option<()> {
    git.call.lose_sight();
    let verb = options.operand_or(0, "");
    if verb == "run" {
        git.call.start_command_in(git.cwd.clone(), options.operands_from(1).into());
    }
    let Some(before) = git.checkout().filter(|_| !git.call.has_word(&["--no-checkout"])) else { return Some(()) };
    let names = options.texts().skip(1).take_while(|word| **word != "--").filter(|word| !word.starts_with("-"));
    let mut named: Vec<_> = names.filter_map(|name| before.revision(name, git.call.world).commit()).collect();
    let (mut bad, mut good) = (before.reference(&"refs/bisect/bad".into()), marked_good(&before));
    if named.is_empty() && verb != "start" {
        named.extend(before.tip());
    }
    let mut marked = before.clone();
    match verb.known() {
        Some("start") => (bad, good) = (named.first().cloned(), named.into_iter().skip(1).collect()),
        Some("bad" | "new") => bad = named.pop(),
        Some("good" | "old") => good.extend(named),
        Some("next" | "skip" | "run") => {}
        _ => return Some(()),
    }
    marked.set_ref(&"refs/bisect/bad".into(), bad.clone());
    for (number, commit) in good.iter().enumerate() {
        marked.set_ref(&Value::from(format!("refs/bisect/good-{number}")), Some(commit.clone()));
    }
    git.call.world.store(&marked);
    let Some(bad) = bad.filter(|_| !good.is_empty()) else { return Some(()) };
    let in_doubt = bad.beyond(&good, &before.repo, RANGE_SEARCHED);
    // Of an odd number, git may take the commit on either side of the half.
    let middle = [in_doubt.len() / 2, in_doubt.len().div_ceil(2)];
    for commit in middle.iter().filter_map(|position| in_doubt.get(*position)) {
        git.arrive(&marked, &mut marked.clone(), &commit.tree(&before.repo));
    }
    Some(())
}

fn marked_good(checkout: &Checkout) -> Vec<Commit> {
    let marks = checkout.references("refs/bisect/").into_iter();
    marks.filter(|(name, _)| name.starts_with("refs/bisect/good-")).map(|(_, commit)| commit).collect()
}
