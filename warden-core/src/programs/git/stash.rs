//! `git stash`, and `git reflog` where it cuts the list of stashes.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use bstr::{BStr, BString, ByteSlice};

use super::{Git, GitCommand};
use crate::effect::{Exposure, FileEffect, GitEffect};
use crate::programs::options::Options;
use crate::repo::{Ignores, Pathspec, lineage};
use crate::value::Value;
use crate::world::{Among, Checkout, Commit, Content, Head, Hidden, Snapshot, Stash, branch_ref};

pub static COMMANDS: &[GitCommand] = &[
    GitCommand {
        names: &["stash"],
        options: &[STASH, "stat name-only name-status oneline format= date= #"],
        does: stash,
        modest_if: |options| !options.operand(0).is_some_and(|verb| verb.is_any(&["drop", "clear"])),
        ..GitCommand::USUAL
    },
    GitCommand {
        names: &["reflog"],
        options: &["expire= expire-unreachable= all n|dry-run # oneline format= date="],
        does: reflog,
        modest_if: |options| options.operand(0).is_none_or(|verb| verb.is_any(&["show", "HEAD"])),
        ..GitCommand::USUAL
    },
];

const STASH: &str = "k|keep-index S|staged p|patch q|quiet u|include-untracked a|all m|message= index pathspec-from-file= \
                         pathspec-file-nul";

fn stash(git: &mut Git, options: &Options) -> Option<()> {
    let verb = options.operand(0).filter(|_| options.separator != Some(0)).map(Value::shown);
    let verb = verb.as_deref();
    match verb {
        Some("list") => return Some(()),
        Some("show") => return show(git, options).or(Some(())),
        _ => {}
    }
    let mut checkout = git.checkout()?;
    if matches!(verb, Some("drop" | "clear" | "apply" | "pop" | "branch")) {
        git.call.effect(GitEffect::UseStashList);
    }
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
            if position.is_none() {
                git.call.start_guessing();
            }
            if position.unwrap_or(0) >= checkout.stashes().len() {
                return None;
            }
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
            if git.call.world.if_checking(|| checkout.has_conflict()) {
                return None;
            }
            if verb == "branch" {
                let (branch, base) = (options.operand(1)?, commit.parents(&checkout.repo).into_iter().next()?);
                let tree = base.tree(&checkout.repo);
                if checkout.branch_tip(branch).is_some() || git.call.world.if_checking(|| checkout.obstructs(&tree)) {
                    return None;
                }
                checkout.carry_to(&tree);
                checkout.set_ref(&branch_ref(branch), Some(base));
                checkout.set_head(Head::Branch(branch.into()));
            }
            if !apply(git, &mut checkout, &commit, options.has("index") || verb == "branch") {
                git.call.halt();
                return Some(());
            }
            remove(git, checkout, |at| verb != "apply" && position(name) == Some(at), false)
        }
        Some(_) => None,
    }
}

/// A patch of a stash's untracked files shows the secrets among them.
fn show(git: &mut Git, options: &Options) -> Option<()> {
    if !options.has("patch") || !options.has_any(&["include-untracked", "only-untracked"]) {
        return None;
    }
    let checkout = git.checkout()?;
    let stash = checkout.stashes().into_iter().nth(position(options.operand(1))?)?;
    let untracked = stash.commit.parents(&checkout.repo).get(2)?.tree(&checkout.repo);
    let paths = checkout.suspects(&[&untracked], &Pathspec::everything(), Among::All).into_iter();
    for path in paths.filter(|path| untracked.has(path.as_ref())) {
        git.call.effect(FileEffect::Read { path: checkout.repo.absolute(path.as_ref()), exposure: Exposure::Shown });
    }
    Some(())
}

/// `None` for a name that is not known, or is no place in the list.
fn position(name: Option<&Value>) -> Option<usize> {
    let Some(name) = name.filter(|name| *name != "stash") else { return Some(0) };
    name.known()?.trim_start_matches("refs/").trim_start_matches("stash@{").trim_end_matches('}').parse().ok()
}

fn put_on_top(checkout: &mut Checkout, commit: Commit) {
    let stash = Stash { commit, branch: checkout.branch() };
    checkout.set_stashes(std::iter::once(stash).chain(checkout.stashes()).collect());
}

/// A stash commit: the files, on top of HEAD, the index, and perhaps the untracked files.
fn record(checkout: &Checkout, scope: &Pathspec, untracked: Option<Snapshot>) -> Option<Commit> {
    let (tip, committed) = (checkout.tip()?, checkout.committed());
    let (staged, scope) = (checkout.staged(), scope.clone());
    let (index, repo) = (staged.clone(), checkout.repo.clone());
    let files = staged.taking(&checkout.work, move |path| {
        scope.matches(path) && (index.has(path) || committed.has(path)) && !repo.is_overlooked(path)
    });
    let parents = [tip.clone(), Commit::planned([tip], staged)];
    Some(Commit::planned(parents.into_iter().chain(untracked.map(|files| Commit::planned([], files))), files))
}

fn push(git: &mut Git, options: &Options, before: Checkout, specs: &[String]) -> Option<()> {
    if options.has("patch") {
        return Some(());
    }
    let scope = git.scope_or_all(&before.repo, specs);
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
    if world.if_checking(|| before.has_conflict() || unmatched() || (with_untracked && options.has("staged"))) {
        return None;
    }
    let has_loose = || with_untracked && before.untracked(&scope).iter().any(|path| is_loose(path.as_ref()));
    let has_ignored = || {
        let is_left = |path: &BStr| before.work.has(path) && is_loose(path);
        all && !before.repo.ignored_data(&scope, &Ignores::on_disk(&before.repo), &is_left).is_empty()
    };
    let is_empty = || !world.disturbed && !before.is_dirty(&scope) && !has_loose() && !has_ignored();
    if world.if_checking(is_empty) {
        return Some(());
    }
    let mut after = before.clone();
    let chosen = scope.clone();
    let (index, base) = (before.staged(), committed.clone());
    if options.has("staged") {
        let is_staged = move |path: &BStr| index.get(path) != base.get(path);
        let staged = || {
            before.differences(&committed, &before.index, &scope).into_iter().filter(|path| is_staged(path.as_ref()))
        };
        if world.if_checking(|| staged().next().is_none()) {
            return None;
        }
        put_on_top(&mut after, record(&before, &Pathspec::default(), None)?);
        // git stores the stash, and only then finds that a newer edit keeps it from taking the staged one out.
        if world.if_checking(|| staged().any(|path| !before.same(&before.index, &before.work, path.as_ref()))) {
            git.call.halt();
        } else {
            after.work = before.work.taking(&committed, move |path| chosen.matches(path) && is_staged(path));
            after.index = before.index.taking(&committed, move |path| scope.matches(path));
        }
    } else {
        if world.if_checking(|| before.blocks_stash()) {
            return None;
        }
        let untracked = with_untracked.then(|| Snapshot::empty().taking(&before.work, is_loose.clone()));
        put_on_top(&mut after, record(&before, &scope, untracked)?);
        if !options.has("keep-index") {
            after.index = before.index.taking(&committed, move |path| scope.matches(path));
        }
        let (repo, ends_with_reset) = (before.repo.clone(), specs.is_empty());
        after.work = before.work.taking(&after.index, move |path| {
            let is_spared = if ends_with_reset { repo.is_skipped(path) } else { repo.is_overlooked(path) };
            is_loose(path) || (chosen.matches(path) && (index.has(path) || base.has(path)) && !is_spared)
        });
        let unsaved = if ends_with_reset { reset_unsaved(&before) } else { Vec::new() };
        if !unsaved.is_empty() {
            git.overwrite(&before, &after, Pathspec::of(unsaved));
            return Some(());
        }
    }
    git.change(&after);
    spare_wiring(git, options, specs.is_empty());
    Some(())
}

/// A stash of everything ends with a hard reset. That also reaches what git has not saved: a file that it is told to
/// assume unchanged, and what stands in the place of a missing one.
pub(super) fn reset_unsaved(checkout: &Checkout) -> Vec<BString> {
    let repo = &checkout.repo;
    let is_obstructed = |path: &BString| {
        let is_file = |folder: &BStr| folder != path.as_bstr() && repo.absolute(folder).is_file();
        repo.absolute(path.as_ref()).is_dir() || lineage(path.as_ref()).any(is_file)
    };
    let obstructed = repo.modified(&Pathspec::everything()).into_iter().filter(is_obstructed);
    repo.assumed_unchanged().map(BString::from).chain(obstructed).collect()
}

/// Offers the same stash without the files that guard the agent. `git stash save` takes no paths.
fn spare_wiring(git: &mut Git, options: &Options, is_of_all: bool) {
    let unwired = git.call.unwired_by_git();
    if !unwired.is_empty() && options.operand(0).is_none_or(|verb| *verb != "save") && !options.has("staged") {
        let start = [("--", is_of_all && options.separator.is_none()), (":/", is_of_all)];
        let start = start.into_iter().filter(|(_, is_needed)| *is_needed).map(|(word, _)| word.into());
        git.call.offer_with(usize::MAX, start.chain(unwired.iter().map(|path| format!(":(top,exclude){path}"))));
    }
}

/// The files of `base` that `stash` changes and that the index has under another name. git follows those.
fn renames(checkout: &Checkout, base: &Snapshot, stash: &Snapshot) -> Vec<(BString, BString)> {
    let (index, everything) = (&checkout.index, Pathspec::everything());
    let added = LazyCell::new(|| checkout.differences(base, index, &everything));
    let renamed = |from: BString| {
        let content = base.get(from.as_ref()).filter(|_| !index.has(from.as_ref()))?;
        let to = added.iter().find(|to| !base.has(to.as_ref()) && index.get(to.as_ref()).as_ref() == Some(&content))?;
        Some((from, to.clone()))
    };
    checkout.differences(base, stash, &everything).into_iter().filter_map(renamed).collect()
}

/// False if git gives up partway, and keeps the stash.
fn apply(git: &mut Git, checkout: &mut Checkout, stash: &Commit, with_index: bool) -> bool {
    let repo = checkout.repo.clone();
    let mut trees = stash.parents(&repo).into_iter().map(|parent| parent.tree(&repo));
    let [mut base, mut index, untracked] = [(); 3].map(|()| trees.next().unwrap_or_else(Snapshot::empty));
    let (mut files, everything) = (stash.tree(&repo), Pathspec::everything());
    let world = &*git.call.world;
    for (from, to) in world.if_checking(|| renames(checkout, &base, &files)) {
        for tree in [&mut base, &mut index, &mut files] {
            *tree = tree.copying(from.clone(), to.clone()).without(from.clone());
        }
        checkout.copies.push_front_mut((from, to));
    }
    let changed = || checkout.differences(&base, &files, &everything);
    let is_edited = |path: &BString| {
        let path = path.as_ref();
        checkout.work.has(path)
            && !checkout.same(&checkout.work, &checkout.index, path)
            && !checkout.same(&checkout.index, &files, path)
    };
    let has_diverged =
        |path: &BString| [&base, &files].iter().all(|tree| !checkout.same(&checkout.index, tree, path.as_ref()));
    let is_in_the_way = |path: &BString| untracked.has(path.as_ref()) && checkout.work.has(path.as_ref());
    let is_folder_now = |path: &BString| {
        base.has(path.as_ref()) && world.is_folder(&repo.absolute(path.as_ref())) && !repo.is_submodule(path.as_ref())
    };
    let is_refused = world
        .if_checking(|| checkout.blocks_stash() || changed().iter().any(|path| is_edited(path) || is_folder_now(path)));
    let collides =
        world.if_checking(|| checkout.suspects(&[&untracked], &everything, Among::All).iter().any(is_in_the_way));
    git.call.doubt(checkout, || {
        let has_staged = || !checkout.differences(&checkout.committed(), &checkout.index, &everything).is_empty();
        !is_refused && ((with_index && has_staged()) || changed().iter().any(has_diverged))
    });
    let is_staged = |path: &BString| !checkout.same(&checkout.index, &checkout.committed(), path.as_ref());
    let merged: BTreeSet<_> =
        git.call.world.if_checking(|| changed().into_iter().filter(has_diverged).filter(is_staged).collect());
    let changed_in = |tree: &Snapshot| {
        let (base, tree) = (base.clone(), tree.clone());
        move |path: &BStr| base.get(path) != tree.get(path)
    };
    if !is_refused {
        let (old, new) = (base.clone(), files.clone());
        checkout.work = checkout.work.taking(&files, changed_in(&files));
        if !merged.is_empty() {
            checkout.work = checkout.work.taking(&files.as_only(Content::Merged), move |path| merged.contains(path));
        }
        checkout.index = match with_index {
            true => checkout.index.taking(&index, changed_in(&index)),
            false => checkout.index.taking(&files, move |path| !old.has(path) && new.has(path)),
        };
    }
    // The untracked files come back whatever became of the others.
    let (loose, present) = (untracked.clone(), checkout.work.clone());
    checkout.work = checkout.work.taking(&untracked, move |path| loose.has(path) && !present.has(path));
    git.change(checkout);
    !is_refused && !collides
}

/// Takes the chosen positions out of the list. After a pop, their content is in the files and nothing is `dropped`.
fn remove(git: &mut Git, mut checkout: Checkout, chosen: impl Fn(usize) -> bool, dropped: bool) -> Option<()> {
    let (gone, kept): (Vec<_>, Vec<_>) = checkout.stashes().into_iter().enumerate().partition(|(at, _)| chosen(*at));
    checkout.set_stashes(kept.into_iter().map(|(_, stash)| stash).collect());
    git.call.world.store(&checkout);
    for (at, stash) in gone {
        git.call.effect(GitEffect::TakeStash { checkout: checkout.clone(), made_on: stash.branch });
        if dropped {
            git.call.drop_commit(format!("stash@{{{at}}}"), stash.commit, &checkout);
        }
    }
    Some(())
}

/// `git update-ref -d refs/stash` empties the list.
pub fn clear(git: &mut Git) -> Option<()> {
    git.call.effect(GitEffect::UseStashList);
    git.call.world.take_care();
    let checkout = git.checkout()?;
    remove(git, checkout, |_| true, true)
}

fn reflog(git: &mut Git, options: &Options) -> Option<()> {
    let names: Vec<_> = options.texts().skip(1).filter(|name| name.contains("stash") || !name.is_known()).collect();
    let at_once =
        ["expire", "expire-unreachable"].iter().any(|option| matches!(options.known(option), Some("now" | "all")));
    let chosen: &dyn Fn(usize) -> bool = match options.operand(0).and_then(Value::known) {
        _ if options.has("dry-run") => return Some(()),
        // The ref itself keeps the newest stash.
        Some("expire") if at_once && (options.has("all") || !names.is_empty()) => &|at| at > 0,
        Some("drop") if options.has("all") || !names.is_empty() => &|_| true,
        Some("delete") => {
            &|at| (at > 0 || options.has("updateref")) && names.iter().any(|name| position(Some(name)) == Some(at))
        }
        _ => return Some(()),
    };
    git.call.effect(GitEffect::UseStashList);
    let checkout = git.checkout()?;
    remove(git, checkout, chosen, true)
}
