//! `git stash`, and `git reflog` where it cuts the list of stashes.

use std::rc::Rc;

use bstr::BStr;

use super::super::Status;
use super::super::options::Options;
use super::Git;
use crate::effect::Effect;
use crate::repo::Pathspec;
use crate::world::hidden::{self, Hidden};
use crate::world::{Among, Checkout, Commit, Head, Snapshot, Stash};

pub const STASH: &str = "k|keep-index S|staged p|patch q|quiet u|include-untracked a|all m|message= index pathspec-from-file= \
                         pathspec-file-nul";

pub fn stash(git: &mut Git, options: &Options) -> Option<()> {
    let verb = options.operand(0).filter(|_| options.separator != Some(0));
    if matches!(verb, Some("list" | "show")) {
        return Some(());
    }
    let mut checkout = git.checkout()?;
    match verb {
        None | Some("push") => {
            let specs = git.specs(options.operands_from(usize::from(verb.is_some())), options);
            push(git, options, checkout, &specs)
        }
        Some("save") => push(git, options, checkout, &[]),
        Some("create") => {
            let made = record(&checkout, &Pathspec::everything(), None)?;
            git.call.print(git.call.world.hide(Hidden::Commit(made)));
            Some(())
        }
        Some("store") => {
            let commit = git.commit_named(&checkout, options.operand(1)?)?;
            put_on_top(&mut checkout, commit);
            git.call.world.store(&checkout);
            Some(())
        }
        Some("clear") => clear(git),
        Some("drop") => {
            let position = position(options.operand(1));
            git.call.guessing |= position.is_none();
            (position.unwrap_or(0) < checkout.stashes().len()).then_some(())?;
            remove(git, checkout, |at| position.is_none_or(|position| position == at), true)
        }
        Some(verb @ ("apply" | "pop" | "branch")) => {
            let name = options.operand(if verb == "branch" { 2 } else { 1 });
            // If an earlier `git stash` on the line had nothing to save, this takes an older one.
            if checkout.stashes().len() > 1 && checkout.stashes().iter().any(|stash| stash.branch != checkout.branch())
            {
                git.call.world.take_care();
            }
            let listed = position(name).and_then(|position| checkout.stashes().into_iter().nth(position));
            let commit = listed.map(|stash| stash.commit).or_else(|| git.commit_named(&checkout, name?))?;
            if verb == "branch" {
                let (branch, base) = (options.operand(1)?, commit.parents(&checkout.repo).into_iter().next()?);
                let tree = base.tree(&checkout.repo);
                (checkout.branch_tip(branch).is_none() && !git.call.world.finds(|| checkout.obstructs(&tree)))
                    .then_some(())?;
                checkout.carry_to(&tree);
                checkout.set_ref(&format!("refs/heads/{branch}"), Some(base));
                checkout.set_head(Head::Branch(branch.into()));
            }
            apply(git, &mut checkout, &commit, options.has("index") || verb == "branch")?;
            remove(git, checkout, |at| verb != "apply" && position(name) == Some(at), false)
        }
        Some(_) => None,
    }
}

/// `None` for a name that is not known, or is no place in the list.
fn position(name: Option<&str>) -> Option<usize> {
    let Some(name) = name.filter(|name| *name != "stash") else { return Some(0) };
    name.trim_start_matches("refs/").trim_start_matches("stash@{").trim_end_matches('}').parse().ok()
}

fn put_on_top(checkout: &mut Checkout, commit: Commit) {
    let stash = Stash { commit, branch: checkout.branch() };
    checkout.set_stashes(std::iter::once(stash).chain(checkout.stashes()).collect());
}

/// A stash commit: the files, on top of HEAD, the index, and perhaps the untracked files.
fn record(checkout: &Checkout, scope: &Pathspec, untracked: Option<Snapshot>) -> Option<Commit> {
    let (tip, committed) = (checkout.tip()?, checkout.committed());
    let (index, scope) = (checkout.index.clone(), scope.clone());
    let files = checkout
        .index
        .taking(&checkout.work, move |path| scope.matches(path) && (index.has(path) || committed.has(path)));
    let parents = [tip.clone(), Commit::planned([tip], checkout.index.clone())];
    Some(Commit::planned(parents.into_iter().chain(untracked.map(|files| Commit::planned([], files))), files))
}

fn push(git: &mut Git, options: &Options, before: Checkout, specs: &[String]) -> Option<()> {
    if options.has("patch") {
        return Some(());
    }
    let scope = if specs.is_empty() { Pathspec::everything() } else { git.scope(&before.repo, specs) };
    let (all, committed) = (options.has("all"), before.committed());
    let with_untracked = all || options.has("include-untracked");
    let (known, chosen, ignores) = (before.clone(), scope.clone(), Rc::new(before.ignores(&[])));
    let is_loose = move |path: &BStr| {
        let is_repository = || known.repo.absolute(path).is_dir();
        with_untracked
            && chosen.matches(path)
            && !known.index.has(path)
            && (all || !ignores.is_ignored(path, false))
            && !is_repository()
    };
    let world = &*git.call.world;
    let unmatched = || !with_untracked && !git.each_matches(&before, specs, None);
    (!world.finds(|| before.blocks_stash() || unmatched() || (with_untracked && options.has("staged"))))
        .then_some(())?;
    let has_loose = || with_untracked && before.untracked(&scope).iter().any(|path| is_loose(path.as_ref()));
    let is_empty = || !world.disturbed && !before.is_dirty(&scope) && !has_loose();
    if world.finds(is_empty) {
        return Some(());
    }
    let mut after = before.clone();
    let chosen = scope.clone();
    let (index, base) = (before.index.clone(), committed.clone());
    if options.has("staged") {
        let fails = || {
            let staged = before.differences(&committed, &index, &Pathspec::everything());
            staged.is_empty() || staged.iter().any(|path| !before.same(&index, &before.work, path.as_ref()))
        };
        (!world.finds(fails)).then_some(())?;
        put_on_top(&mut after, record(&before, &Pathspec::default(), None)?);
        after.work = before.work.taking(&committed, move |path| index.get(path) != base.get(path));
        after.index = committed;
    } else {
        let untracked = with_untracked.then(|| Snapshot::empty().taking(&before.work, is_loose.clone()));
        put_on_top(&mut after, record(&before, &scope, untracked)?);
        if !options.has("keep-index") {
            after.index = before.index.taking(&committed, move |path| scope.matches(path));
        }
        after.work = before.work.taking(&after.index, move |path| {
            is_loose(path) || (chosen.matches(path) && (index.has(path) || base.has(path)))
        });
    }
    git.change(&after);
    Some(())
}

fn apply(git: &mut Git, checkout: &mut Checkout, stash: &Commit, with_index: bool) -> Option<()> {
    let repo = checkout.repo.clone();
    let mut trees = stash.parents(&repo).into_iter().map(|parent| parent.tree(&repo));
    let [base, index, untracked] = [(); 3].map(|()| trees.next().unwrap_or_else(Snapshot::empty));
    let (files, everything) = (stash.tree(&repo), Pathspec::everything());
    let changed = || checkout.differences(&base, &files, &everything);
    let is_refused = || {
        let edited = |path: &BStr| {
            checkout.work.has(path)
                && !checkout.same(&checkout.work, &checkout.index, path)
                && !checkout.same(&checkout.index, &files, path)
        };
        let loose = checkout.suspects(&[&untracked], &everything, Among::All);
        checkout.blocks_stash()
            || changed().iter().any(|path| edited(path.as_ref()))
            || loose.iter().any(|path| untracked.has(path.as_ref()) && checkout.work.has(path.as_ref()))
    };
    let may_clash = || {
        let diverged =
            |path: &BStr| !checkout.same(&checkout.index, &base, path) && !checkout.same(&checkout.index, &files, path);
        (with_index && !checkout.differences(&checkout.committed(), &checkout.index, &everything).is_empty())
            || changed().iter().any(|path| diverged(path.as_ref()))
    };
    (!git.call.world.finds(is_refused)).then_some(())?;
    if git.call.world.finds(may_clash) {
        git.call.outcome.status = Status::Doubtful;
    }
    let changed_in = |tree: &Snapshot| {
        let (base, tree) = (base.clone(), tree.clone());
        move |path: &BStr| base.get(path) != tree.get(path)
    };
    let (loose, old, new) = (untracked.clone(), base.clone(), files.clone());
    checkout.work = checkout.work.taking(&files, changed_in(&files)).taking(&untracked, move |path| loose.has(path));
    checkout.index = match with_index {
        true => checkout.index.taking(&index, changed_in(&index)),
        false => checkout.index.taking(&files, move |path| !old.has(path) && new.has(path)),
    };
    git.change(checkout);
    Some(())
}

/// Takes the chosen positions out of the list. After a pop, their content is in the files and nothing is `dropped`.
fn remove(git: &mut Git, mut checkout: Checkout, chosen: impl Fn(usize) -> bool, dropped: bool) -> Option<()> {
    let (gone, kept): (Vec<_>, Vec<_>) = checkout.stashes().into_iter().enumerate().partition(|(at, _)| chosen(*at));
    checkout.set_stashes(kept.into_iter().map(|(_, stash)| stash).collect());
    git.call.world.store(&checkout);
    for (at, stash) in gone {
        git.call.effect(Effect::TakeStash { checkout: checkout.clone(), made_on: stash.branch });
        if dropped {
            git.call.drop_commit(&format!("stash@{{{at}}}"), stash.commit, &checkout);
        }
    }
    Some(())
}

/// `git update-ref -d refs/stash` empties the list.
pub fn clear(git: &mut Git) -> Option<()> {
    git.call.world.take_care();
    let checkout = git.checkout()?;
    remove(git, checkout, |_| true, true)
}

pub fn reflog(git: &mut Git, options: &Options) -> Option<()> {
    let operands = options.texts();
    let names: Vec<_> =
        operands.iter().skip(1).filter(|name| name.contains("stash") || !hidden::is_known(name)).collect();
    let at_once =
        ["expire", "expire-unreachable"].iter().any(|option| matches!(options.value(option), Some("now" | "all")));
    let chosen: &dyn Fn(usize) -> bool = match operands.first() {
        _ if options.has("dry-run") => return Some(()),
        // The ref itself keeps the newest stash.
        Some(&"expire") if at_once && (options.has("all") || !names.is_empty()) => &|at| at > 0,
        Some(&"delete") => {
            &|at| (at > 0 || options.has("updateref")) && names.iter().any(|name| position(Some(name)) == Some(at))
        }
        _ => return Some(()),
    };
    let checkout = git.checkout()?;
    remove(git, checkout, chosen, true)
}
