//! Commands that change the index: `add`, `rm`, `mv`, `update-index` and `apply`.

use std::collections::BTreeMap;
use std::rc::Rc;

use bstr::{BStr, BString};

use super::{Git, GitCommand};
use crate::effect::{FileEffect, GitEffect, Stray};
use crate::platform::paths::slashed;
use crate::programs::call::Arg;
use crate::programs::options::Options;
use crate::repo::{self, Pathspec};
use crate::secrets::files;
use crate::world::{Among, Checkout, Content, FileKind, Snapshot};
use crate::{disk, kinds, pattern};

pub static COMMANDS: &[GitCommand] = &[
    GitCommand { names: &["add", "stage"], options: &[ADD], does: add, ..GitCommand::MODEST },
    GitCommand { names: &["rm"], options: &[RM], does: rm, ..GitCommand::USUAL },
    GitCommand { names: &["mv"], options: &["f|force n|dry-run k v|verbose"], does: mv, ..GitCommand::MODEST },
    GitCommand {
        names: &["update-index"],
        options: &["force-remove cacheinfo= chmod="],
        does: update_index,
        ..GitCommand::USUAL
    },
    GitCommand {
        names: &["apply"],
        options: &[APPLY],
        does: apply,
        modest_if: |options| options.has("check") && !options.has("apply"),
        ..GitCommand::USUAL
    },
];

const ADD: &str = "U|unified= inter-hunk-context= \
    n|dry-run v|verbose i|interactive p|patch e|edit f|force u|update renormalize N|intent-to-add A|all \
                       ignore-removal refresh ignore-errors ignore-missing sparse chmod= pathspec-from-file= pathspec-file-nul";
const RM: &str = "n|dry-run q|quiet cached f|force r ignore-unmatch sparse pathspec-from-file= pathspec-file-nul";
const APPLY: &str = "R|reverse check stat numstat summary cached index p= C= exclude= include= directory= whitespace=";
const LARGE_FILE_BYTES: u64 = 10 << 20;

fn add(git: &mut Git, options: &Options) -> Option<()> {
    if options.has_any(&["dry-run", "patch", "interactive", "edit", "refresh"]) {
        return Some(());
    }
    let before = git.checkout()?;
    let specs = git.specs(&options.operands, options);
    let scope = match specs.is_empty() {
        true if options.has_any(&["all", "update"]) => Pathspec::everything(),
        true => return Some(()),
        false => git.scope(&before.repo, &specs),
    };
    let (only_tracked, force) = (options.has_any(&["update", "renormalize"]), options.has("force"));
    let ignores = Rc::new(before.ignores(&[]));
    let admits = move |path: &BStr| !only_tracked && (force || !ignores.is_ignored(path, false));
    if !only_tracked {
        sweep(git, options, &before, &scope, &admits);
    }
    let matches_nothing = |spec: &String| {
        let scope = git.scope(&before.repo, std::slice::from_ref(spec));
        !spec.starts_with(':')
            && !git.call.world.exists(&git.call.world.resolve(&git.cwd, spec))
            && !before.tracks(&scope)
            && before.untracked(&scope).is_empty()
    };
    if git.call.world.if_checking(|| specs.iter().any(matches_nothing)) {
        return None;
    }
    let (mut after, chosen, index) = (before.clone(), scope.clone(), before.index.clone());
    if !options.has("intent-to-add") {
        let repo = before.repo.clone();
        let is_taken = move |path: &BStr| {
            chosen.matches(path) && if index.has(path) { !repo.is_overlooked(path) } else { admits(path) }
        };
        after.index = before.index.taking(&before.work, is_taken);
    } else {
        let blank = before.work.as_only(Content::Intent);
        after.index = before.index.taking(&blank, move |path| chosen.matches(path) && !index.has(path) && admits(path));
    }
    after.has_added |= !only_tracked;
    crate::programs::secrets::staged(git.call, &before, &after, &scope);
    git.change(&after);
    git.call.discard(before, scope, Among::Tracked, true);
    Some(())
}

/// Reports the untracked files that enter the index, and offers the same command without the strays.
fn sweep(git: &mut Git, options: &Options, checkout: &Checkout, scope: &Pathspec, admits: &dyn Fn(&BStr) -> bool) {
    let (repo, world) = (&checkout.repo, &*git.call.world);
    let by_name = options.operands.iter().filter(|word| word.glob.is_none());
    let by_name: Vec<BString> = by_name.filter_map(|word| repo.relative(&world.locate(&git.cwd, &word.text))).collect();
    let is_file =
        |path: &BString| world.kind(&repo.absolute(path.as_ref())).is_some_and(|kind| kind != FileKind::Folder);
    let is_new = |path: &BStr| !checkout.index.has(path) && admits(path);
    let named = by_name
        .iter()
        .filter(|path| is_file(path) && files::holds(&repo.absolute(path.as_ref())).is_some() && is_new(path.as_ref()));
    let named = named.cloned().collect();
    let blanket = by_name.len() < options.operands.len().max(1) || !by_name.iter().all(is_file);
    let is_wholesale = options.operands.is_empty()
        || options.texts().any(|spec| spec.is_any(&[".", "./", "..", "*", ":/", ":/*", ":(top)"]))
        || by_name.iter().any(|path| path.is_empty());
    let mut strays = BTreeMap::new();
    let mut dependency_folders = BTreeMap::new();
    let swept = if blanket { checkout.untracked(scope) } else { Vec::new() };
    for path in swept.iter().filter(|path| !by_name.contains(path) && admits(path.as_ref())) {
        let file = repo.absolute(path.as_ref());
        let mut is_dependency = |folder: &BStr| {
            *dependency_folders.entry(folder.to_owned()).or_insert_with(|| {
                kinds::is_dependency_folder(&repo.absolute(folder)) && !checkout.tracks(&Pathspec::of([folder.into()]))
            })
        };
        let stray = match repo::lineage(path.as_ref()).skip(1).find(|folder| folder != path && is_dependency(folder)) {
            Some(folder) if by_name.iter().any(|name| repo::below(name.as_ref(), folder).is_some()) => continue,
            Some(folder) => (folder.into(), "a dependency folder"),
            None if files::holds(&file).is_some() => (path.clone(), "a secret file"),
            None if file.join(".git").exists() => (path.clone(), "a nested repository"),
            None if file.metadata().is_ok_and(|found| found.len() > LARGE_FILE_BYTES)
                && !is_in_lfs(checkout, &file) =>
            {
                (path.clone(), "a very large file")
            }
            None => continue,
        };
        strays.extend([stray]);
    }
    if !strays.is_empty() {
        // The shell must not match the pattern itself: git would take the strays as given by name.
        let mut words: Vec<_> = git
            .call
            .words
            .iter()
            .map(|word| if word.glob.is_some() { Arg::from(&word.text) } else { word.clone() })
            .collect();
        words.extend(options.operands.is_empty().then(|| ":/".into()));
        words.extend(strays.keys().map(|path| Arg::from(format!(":(top,exclude,literal){path}"))));
        git.call.outcome.safer = Some(words);
    }
    let strays = strays.into_iter().map(|(path, what)| Stray { path, what }).collect();
    git.call.effect(GitEffect::Stage { repo: repo.clone(), named, strays, blanket: is_wholesale });
}

fn is_in_lfs(checkout: &Checkout, file: &std::path::Path) -> bool {
    let attributes = disk::read_text(&checkout.repo.root().join(".gitattributes")).unwrap_or_default();
    let mut patterns =
        attributes.lines().filter(|line| line.contains("filter=lfs")).filter_map(|line| line.split_whitespace().next());
    patterns.any(|glob| pattern::matches(&format!("*/{}", glob.trim_start_matches('/')), &slashed(file)))
}

fn rm(git: &mut Git, options: &Options) -> Option<()> {
    if options.has("dry-run") {
        return Some(());
    }
    let before = git.checkout()?;
    let specs = git.specs(&options.operands, options);
    let scope = git.scope(&before.repo, &specs);
    if !options.has("cached") {
        git.announce_paths(&specs, |path| FileEffect::Remove { path, recursive: false, contents: false });
    }
    let is_folder = |spec: &String| {
        let path = if spec == ":/" {
            Some(BString::default())
        } else {
            before.repo.relative(&git.call.world.locate(&git.cwd, spec))
        };
        path.is_some_and(|path| !before.index.has(path.as_ref()) && before.tracks(&Pathspec::of([path])))
    };
    let matches = options.has("ignore-unmatch") || git.each_matches(&before, &specs, None);
    if specs.is_empty() || !matches || (!options.has("r") && specs.iter().any(is_folder)) {
        return None;
    }
    // Unless forced, git itself refuses to lose a change.
    let would_lose = || {
        let committed = before.committed();
        before.suspects(&[&before.index, &before.work], &scope, Among::Tracked).iter().map(|path| path.as_ref()).any(
            |path| {
                let staged = !before.same(&before.index, &committed, path);
                let edited = !before.same(&before.index, &before.work, path) && !before.repo.is_overlooked(path);
                before.index.has(path)
                    && before.work.has(path)
                    && !before.is_conflicted(path)
                    && if options.has("cached") { staged && edited } else { staged || edited }
            },
        )
    };
    if !options.has("force") && would_lose() {
        return None;
    }
    let (mut after, chosen, index) = (before.clone(), scope.clone(), before.index.clone());
    let removed = move |path: &BStr| chosen.matches(path) && index.has(path);
    after.index = before.index.taking(&Snapshot::empty(), removed.clone());
    if !options.has("cached") {
        after.work = before.work.taking(&Snapshot::empty(), removed);
        if options.has("force") {
            git.empty_submodules(&before, &scope);
        }
    }
    git.overwrite(&before, &after, scope);
    Some(())
}

fn mv(git: &mut Git, options: &Options) -> Option<()> {
    if options.has("dry-run") {
        return Some(());
    }
    let before = git.checkout()?;
    let names = options.operands.iter().flat_map(|word| git.call.spread(word));
    let mut paths: Vec<_> = names.map(|name| git.call.world.locate(&git.cwd, &name)).collect();
    let target = paths.pop()?;
    for from in paths {
        let to = if git.call.world.is_folder(&target) { target.join(from.file_name()?) } else { target.clone() };
        let (old, new) = (before.repo.relative(&from)?, before.repo.relative(&to)?);
        let overwrites = git.call.world.exists(&to);
        let is_tracked = || before.tracks(&Pathspec::of([old.clone()]));
        let can_move = git.call.world.exists(&from) && git.call.world.is_folder(to.parent()?) && from != to;
        if !can_move || (overwrites && !options.has("force")) || git.call.world.if_checking(|| !is_tracked()) {
            return None;
        }
        git.call.effect(FileEffect::Move { from: from.clone(), to: to.clone() });
        git.call.effect(FileEffect::Write { path: to.clone(), text: git.call.world.text(&from) });
        git.call.world.copy(&from, &to);
        git.call.world.remove(&from);
        let mut after = git.checkout()?;
        after.index = after.index.copying(old.clone(), new.clone()).without(old);
        git.change(&after);
        if overwrites {
            git.call.discard(before.clone(), Pathspec::of([new]), Among::All, false);
        }
    }
    Some(())
}

fn update_index(git: &mut Git, options: &Options) -> Option<()> {
    git.call.lose_sight();
    if options.has("force-remove") {
        let before = git.checkout()?;
        let specs = git.specs(&options.operands, options);
        let scope = git.scope(&before.repo, &specs);
        let (mut after, chosen) = (before.clone(), scope.clone());
        after.index = before.index.taking(&Snapshot::empty(), move |path| chosen.names(path));
        git.overwrite(&before, &after, scope);
    }
    Some(())
}

fn apply(git: &mut Git, options: &Options) -> Option<()> {
    if options.has_any(&["check", "stat", "numstat", "summary"]) {
        return Some(());
    }
    let before = git.checkout()?;
    let text = git.call.input(&options.operands);
    git.change(&before);
    if options.has("cached") {
        git.call.lose_sight();
    } else {
        git.call.apply_diff(&text, before.repo.root(), options.has("reverse"));
    }
    Some(())
}
