//! Bringing in other commits: `merge`, `pull`, `rebase`, `cherry-pick`, `revert` and `am`, and the ways out of them.

use std::cell::LazyCell;
use std::rc::Rc;

use super::submodule::Edits;
use super::{Git, GitCommand, remote, reset, rewrite, stash, succeeds_if};
use crate::disk;
use crate::effect::GitEffect;
use crate::programs::options::Options;
use crate::repo::{Pathspec, Repo};
use crate::value::Value;
use crate::world::{Checkout, Commit, Head, Snapshot};

pub static COMMANDS: &[GitCommand] = &[
    GitCommand { names: &["merge"], options: &[MERGE], does: merge, ..GitCommand::MODEST },
    GitCommand {
        names: &["pull"],
        options: &[MERGE, remote::FETCH],
        does: merge,
        modest_if: remote::names_usual_remote,
        ..GitCommand::USUAL
    },
    GitCommand { names: &["rebase"], options: &[REBASE], does: rebase, ..GitCommand::MODEST },
    GitCommand { names: &["cherry-pick", "revert"], options: &[PICK], does: pick, ..GitCommand::MODEST },
    GitCommand {
        names: &["am"],
        options: &["n|no-verify abort skip quit continue C= p= directory="],
        does: pick,
        ..GitCommand::USUAL
    },
];

const MERGE: &str = "no-verify verify-signatures abort quit continue squash commit ff ff-only autostash r|rebase=? dry-run \
                         m|message= F|file=< !s|strategy= X|strategy-option= S|gpg-sign=? into-name= cleanup= depth= v|verbose q|quiet e|edit n|no-stat log=? signoff allow-unrelated-histories  !recurse-submodules=?";
const REBASE: &str = "no-verify abort skip quit continue edit-todo show-current-patch onto= !x|exec= autostash autosquash root \
                          !s|strategy= X|strategy-option= S|gpg-sign=? C= whitespace= empty= r|rebase-merges=? v|verbose q|quiet keep-base update-refs trailer=";
const PICK: &str = "abort skip quit continue n|no-commit m|mainline= !strategy= X|strategy-option= S|gpg-sign=? cleanup= empty= x e|edit s|signoff ff";
/// Commits looked at to find where two lines of history part.
const FORK_SEARCHED: usize = 1_000;

/// The tree at which the history of `theirs` leaves that of `ours`.
fn fork(repo: &Rc<Repo>, ours: &Commit, theirs: &Commit) -> Snapshot {
    let own = theirs.beyond(std::slice::from_ref(ours), repo, FORK_SEARCHED);
    let shared = own.iter().flat_map(|commit| commit.parents(repo)).find(|parent| !own.contains(parent));
    shared.unwrap_or_else(|| theirs.clone()).tree(repo)
}

/// The tree of `ours`, with the files that only `theirs` has changed since they parted.
fn merged(repo: &Rc<Repo>, ours: &Commit, theirs: &Commit) -> Snapshot {
    let (own, other) = (ours.tree(repo), theirs.tree(repo));
    let (repo, ours, theirs, kept) = (repo.clone(), ours.clone(), theirs.clone(), own.clone());
    let base = LazyCell::new(move || fork(&repo, &ours, &theirs));
    own.taking(&other, move |path| kept.get(path) == base.get(path))
}

/// Whether both sides have changed one file, so that git may stop on a conflict.
fn may_conflict(checkout: &Checkout, base: &Snapshot, theirs: &Snapshot) -> bool {
    let ours = checkout.committed();
    let changed = checkout.differences(base, theirs, &Pathspec::everything());
    changed
        .iter()
        .any(|path| !checkout.same(&ours, base, path.as_ref()) && !checkout.same(&ours, theirs, path.as_ref()))
}

/// Handles `--abort`, `--skip`, `--quit` and `--continue`. The outer `None` means that none was given.
fn conclude(git: &mut Git, options: &Options) -> Option<Option<()>> {
    let way = options.last_of(&["abort", "skip", "quit", "continue"])?.name.as_str();

    let before = git.checkout();
    let is_this = |operation: &str| {
        operation == git.name || git.name == "am" || (git.name == "revert" && operation == "cherry-pick")
    };
    let Some(before) = before.filter(|checkout| checkout.operation().is_some_and(is_this)) else {
        return Some(succeeds_if(way == "quit" && git.name != "rebase"));
    };
    let mut after = Checkout { concluded: true, ..before.clone() };
    if git.name == "rebase" && way != "quit" {
        let read = |name| {
            ["rebase-merge", "rebase-apply"]
                .iter()
                .find_map(|folder| disk::read_text(&before.repo.git_dir.join(folder).join(name)))
        };
        let branch = read("head-name").and_then(|name| name.trim().strip_prefix("refs/heads/").map(Value::from));
        if let Some(branch) = branch {
            after.set_head(Head::Branch(branch));
        }
    }
    match way {
        "continue" if before.has_conflict() => return Some(None),
        "continue" => {
            git.announce_commit(false);
            after.set_tip(Commit::planned(before.tip(), before.index.clone()));
        }
        "quit" => {}
        _ if git.name == "rebase" => after.reset_hard(&after.committed()),
        _ if reset::merge(&mut after, &before.committed()).is_none() => return Some(None),
        _ => {}
    }
    git.overwrite(&before, &after, Pathspec::everything());
    // The commits made during the rebase go too, with the conflicts that were resolved in them.
    if let Some(tip) = before.tip().filter(|_| git.name == "rebase" && way == "abort") {
        git.call.drop_commit("HEAD", tip, &after);
    }
    Some(Some(()))
}

/// Whether `name` is the branch that the current one follows, or its namesake on a remote.
fn is_upstream(checkout: &Checkout, name: &Value) -> bool {
    let name = name.trim_start_matches("refs/").trim_start_matches("remotes/");
    let is_namesake = |branch: Value| {
        name.split_once("/").is_some_and(|(_, there)| there == branch) && checkout.branch_tip(&name).is_none()
    };
    name.contains("@{u") || name == "FETCH_HEAD" || checkout.branch().is_some_and(is_namesake)
}

/// A merge that cannot start is taken back with a stash and a hard reset, which loses what the stash has left `unsaved`.
fn take_back(git: &mut Git, checkout: &Checkout, unsaved: Pathspec) {
    if !unsaved.roots().is_empty() {
        let (repo, chosen) = (checkout.repo.clone(), unsaved.clone());
        let work = checkout.work.taking(&checkout.index, move |path| chosen.names(path) && !repo.is_skipped(path));
        git.overwrite(checkout, &Checkout { work, ..checkout.clone() }, unsaved);
    }
}

fn merge(git: &mut Git, options: &Options) -> Option<()> {
    if !options.has_any(&["abort", "quit", "dry-run"]) {
        git.runs_hooks(options);
    }
    if let Some(result) = conclude(git, options) {
        return result;
    }
    let mut other = options.operand_or(0, "@{u}");
    if git.name == "pull" {
        git.redirect_sync(options);
        remote::fetch(git, options)?;
        other = options.operand(1).map_or_else(|| "@{u}".into(), |branch| "refs/remotes/" + &other + "/" + branch);
    }
    let checkout = git.checkout()?;
    git.change(&checkout);
    let from_upstream = is_upstream(&checkout, &other);
    let only_catches_up = from_upstream && options.has("ff-only");
    if !options.has("squash") && !only_catches_up {
        git.announce_commit(from_upstream && !options.is_off("ff"));
    }
    let other = git.commit_named(&checkout, if other == "-" { "@{-1}".into() } else { other })?;
    if options.has("rebase") && options.known("rebase") != Some("false") {
        return replay(git, options, checkout, &other);
    }
    let (repo, Some(tip)) = (&checkout.repo, checkout.tip()) else { return Some(()) };
    let world = &*git.call.world;
    if world.if_checking(|| other.is_reached_by(std::slice::from_ref(&tip), repo)) {
        return Some(());
    }
    let forwards = world.if_checking(|| !options.is_off("ff") && tip.is_reached_by(std::slice::from_ref(&other), repo));
    let tree = merged(repo, &tip, &other);
    let has_staged =
        || !checkout.differences(&checkout.committed(), &checkout.index, &Pathspec::everything()).is_empty();
    let blocked = || !options.has("autostash") && (checkout.obstructs(&tree) || (!forwards && has_staged()));
    if world.if_checking(|| checkout.has_conflict() || (!forwards && options.has("ff-only"))) {
        return None;
    }
    let unsaved = if forwards { Vec::new() } else { stash::reset_unsaved(&checkout) };
    if !unsaved.is_empty() {
        world.take_care();
    }
    if world.if_checking(blocked) {
        take_back(git, &checkout, Pathspec::of(unsaved));
        return None;
    }
    git.call.doubt(&checkout, || may_conflict(&checkout, &fork(repo, &tip, &other), &other.tree(repo)));
    let mut after = checkout.clone();
    after.carry_to(&tree);
    if !options.has("squash") && (forwards || !options.is_off("commit")) {
        after.set_tip(if forwards { other } else { Commit::planned([tip, other], tree.clone()) });
    }
    git.arrive(&checkout, &mut after, &tree);
    if git.name == "pull" {
        git.recurse(options, &after, &Pathspec::everything(), Edits::Kept);
    }
    Some(())
}

fn rebase(git: &mut Git, options: &Options) -> Option<()> {
    if !options.has_any(&["abort", "quit", "edit-todo", "show-current-patch"]) {
        git.runs_hooks(options);
    }
    let root = git.repo().map_or_else(|| git.cwd.clone(), |repo| repo.root().into());
    for script in options.values("exec") {
        git.call.start_script(script, &[], &root);
    }
    if let Some(result) = conclude(git, options) {
        return result;
    }
    let mut checkout = git.checkout()?;
    git.change(&checkout);
    git.redirect_sync(options);
    let name = &options.value("onto").cloned().unwrap_or_else(|| options.operand_or(0, "@{u}"));
    let onto = git.commit_named(&checkout, name);
    if let Some((branch, tip)) = options.operand(1).and_then(|branch| Some((branch, checkout.branch_tip(branch)?))) {
        checkout.carry_to(&tip.tree(&checkout.repo));
        checkout.set_head(Head::Branch(branch.into()));
    }
    git.call.effect(GitEffect::Commit { from_upstream: is_upstream(&checkout, name), checkout: checkout.clone() });
    let (onto, tip) = (onto?, checkout.tip());
    let base = options.operand(0).filter(|_| options.has("onto")).and_then(|base| git.commit_named(&checkout, base));
    replay(git, options, checkout.clone(), &onto)?;
    // With `--onto`, the commits up to the base are left behind.
    if let Some((base, tip)) = base.zip(tip)
        && base.is_reached_by(std::slice::from_ref(&tip), &checkout.repo)
    {
        let (moved, tree) = rewrite::transplant(&checkout, &base, &tip, &onto);
        checkout.carry_to(&tree);
        checkout.set_tip(moved);
        git.call.world.store(&checkout);
        rewrite::leave_behind(git, base, checkout);
    }
    Some(())
}

/// Moves the current branch onto another commit. Only the last commit is told apart from those before it.
fn replay(git: &mut Git, options: &Options, mut checkout: Checkout, onto: &Commit) -> Option<()> {
    let (repo, tip) = (checkout.repo.clone(), checkout.tip()?);
    let world = &*git.call.world;
    if world.if_checking(|| {
        // A merge or a cherry-pick that is under way holds up a rebase only by its changes.
        checkout.operation() == Some("rebase")
            || (!options.has("autostash") && checkout.is_dirty(&Pathspec::everything()))
    }) {
        return None;
    }
    if !world.if_checking(|| onto.is_reached_by(std::slice::from_ref(&tip), &repo)) {
        let tree = merged(&repo, &tip, onto);
        let rest = tip
            .parents(&repo)
            .into_iter()
            .next()
            .map(|rest| Commit::planned([onto.clone(), rest.clone()], merged(&repo, &rest, onto)));
        let forwards = world.if_checking(|| tip.is_reached_by(std::slice::from_ref(onto), &repo));
        git.call.doubt(&checkout, || may_conflict(&checkout, &fork(&repo, &tip, onto), &onto.tree(&repo)));
        let before = checkout.clone();
        checkout.carry_to(&tree);
        checkout.set_tip(if forwards {
            onto.clone()
        } else {
            Commit::planned([rest.unwrap_or_else(|| onto.clone())], tree.clone())
        });
        git.arrive(&before, &mut checkout, &tree);
        return Some(());
    }
    git.change(&checkout);
    Some(())
}

/// `cherry-pick`, `revert` and `am`.
fn pick(git: &mut Git, options: &Options) -> Option<()> {
    if !options.has_any(&["abort", "quit"]) {
        git.runs_hooks(options);
    }
    if let Some(result) = conclude(git, options) {
        return result;
    }
    let mut checkout = git.checkout()?;
    git.change(&checkout);
    if !options.has("no-commit") {
        git.announce_commit(false);
    }
    let (repo, before) = (checkout.repo.clone(), checkout.clone());
    let mut picked_tree = before.committed();
    for name in options.texts() {
        let picked = if git.name == "am" {
            Commit::unknown()
        } else {
            git.commit_named(&checkout, name.split_once("..").map_or(name.clone(), |(_, last)| last))?
        };
        let parent = name
            .split_once("..")
            .map_or_else(|| picked.parents(&repo).into_iter().next(), |(from, _)| git.commit_named(&checkout, from));
        let (mut old, mut new) = (parent.map_or_else(Snapshot::empty, |parent| parent.tree(&repo)), picked.tree(&repo));
        if git.name == "revert" {
            (old, new) = (new, old);
        }
        let (base, theirs) = (old.clone(), new.clone());
        let tree = checkout.committed().taking(&new, move |path| base.get(path) != theirs.get(path));
        let differs = |tree| !checkout.differences(&checkout.committed(), tree, &Pathspec::everything()).is_empty();
        let refuses = || {
            checkout.has_conflict()
                || checkout.obstructs(&tree)
                || (!options.has("no-commit") && (differs(&checkout.index) || !differs(&tree)))
        };
        if git.name != "am" && git.call.world.if_checking(refuses) {
            return None;
        }
        git.call.doubt(&checkout, || may_conflict(&checkout, &old, &new));
        checkout.carry_to(&tree);
        picked_tree = tree.clone();
        if !options.has("no-commit") {
            checkout.set_tip(Commit::planned(checkout.tip(), tree));
        }
    }
    git.arrive(&before, &mut checkout, &picked_tree);
    Some(())
}
