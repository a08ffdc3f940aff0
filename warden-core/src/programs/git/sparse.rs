//! `git sparse-checkout`, which takes whole folders out of the work tree, with the ignored files in them.

use std::collections::BTreeSet;

use bstr::{BStr, BString};

use super::{Git, GitCommand};
use crate::disk;
use crate::programs::options::Options;
use crate::repo::{Pathspec, below, lineage};
use crate::world::{Among, Checkout, Content, Snapshot};

pub static COMMANDS: &[GitCommand] = &[GitCommand {
    names: &["sparse-checkout"],
    options: &["cone sparse-index skip-checks stdin n|dry-run f|force v|verbose"],
    does: sparse_checkout,
    modest_if: |options| options.keywords() == [Some("list")],
    ..GitCommand::USUAL
}];

fn sparse_checkout(git: &mut Git, options: &Options) -> Option<()> {
    let verb = options.operand_or(0, "");
    if verb.is_any(&["list", "check-rules"]) || options.has("dry-run") {
        return Some(());
    }
    let before = git.checkout()?;
    git.change(&before);
    git.call.world.disturbed = true;
    let is_sparse = git.is_configured("core.sparsecheckout");
    // With patterns in the place of a cone, git removes only the files that it holds.
    let is_cone = options.has("cone")
        || (!options.is_off("cone") && (!is_sparse || git.is_configured("core.sparsecheckoutcone")));
    let specs = git.specs(options.operands_from(1), options);
    let given = specs.iter().filter_map(|spec| before.repo.relative(&git.call.world.locate(&git.cwd, spec)));
    let cone: Vec<_> = match verb.known() {
        _ if !is_cone => return Some(()),
        Some("set") => given.collect(),
        Some("init") => cone_on_disk(&before),
        Some("add" | "reapply" | "clean") if is_sparse => given.chain(cone_on_disk(&before)).collect(),
        _ => return Some(()),
    };
    let cleans = verb == "clean";
    if cleans && !options.has("force") && git.config("clean.requireforce").is_none_or(|value| value != "false") {
        return None;
    }
    let ignores = before.ignores(&[]);
    let goes = |folder: &BString| {
        let scope = Pathspec::of([folder.clone()]);
        // An edit keeps its folder, unless git has been told to overlook that file. What the line writes may be no edit.
        let has_edit = || {
            before.differences(&before.index, &before.work, &scope).iter().any(|path| {
                before.index.has(path.as_ref())
                    && matches!(before.work.get(path.as_ref()), Some(Content::Object(_)))
                    && !before.repo.is_overlooked(path.as_ref())
            })
        };
        let has_untracked = || before.untracked(&scope).iter().any(|path| !ignores.is_ignored(path.as_ref(), false));
        before.repo.absolute(folder.as_ref()).is_dir() && !has_edit() && (cleans || !has_untracked())
    };
    let scope = Pathspec::of(folders_outside(&before, &cone).into_iter().filter(goes));
    let chosen = scope.clone();
    let work = before.work.taking(&Snapshot::empty(), move |path| chosen.matches(path));
    git.call.world.store(&Checkout { work, has_gone_sparse: true, ..before.clone() });
    git.call.note_unwiring(&before);
    git.call.discard(before, scope, Among::All, false);
    Some(())
}

/// The folders that are checked out whole. git lists a folder above one too, and then takes its subfolders out again.
fn cone_on_disk(checkout: &Checkout) -> Vec<BString> {
    let patterns = disk::read_text(&checkout.repo.git_dir.join("info/sparse-checkout")).unwrap_or_default();
    let above: BTreeSet<_> = patterns.lines().filter_map(|line| line.strip_prefix("!/")?.strip_suffix("/*/")).collect();
    let listed = patterns.lines().filter_map(|line| line.strip_prefix('/')?.strip_suffix('/'));
    listed.filter(|folder| !above.contains(folder)).map(|folder| folder.replace('\\', "").into()).collect()
}

/// The topmost tracked folders that are neither in the cone nor above a part of it.
fn folders_outside(checkout: &Checkout, cone: &[BString]) -> BTreeSet<BString> {
    let touches_cone = |folder: &BStr| {
        cone.iter().any(|part| below(folder, part.as_ref()).is_some() || below(part.as_ref(), folder).is_some())
    };
    let everything = Pathspec::everything();
    let outside = |path| lineage(path).skip(1).find(|folder| *folder != path && !touches_cone(folder));
    let folders: BTreeSet<_> = checkout.repo.tracked(&everything).filter_map(outside).collect();
    folders.into_iter().map(BString::from).collect()
}
