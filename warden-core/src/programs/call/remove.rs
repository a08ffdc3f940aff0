//! Removing files, and the work that goes with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::{BStr, BString};

use super::{Arg, Call};
use crate::effect::{FileEffect, Seen};
use crate::repo::Pathspec;
use crate::value::{Value, is_known_path};
use crate::world::{Among, Checkout, ListOf, Snapshot};
use crate::{pattern, places};

impl Call<'_> {
    /// Removes all that one word of the command stands for. False if there is nothing to remove.
    pub fn remove_named(&mut self, operand: &Arg, recursive: bool) -> bool {
        let names = self.spread(operand);
        let is_listed = !operand.text.is_known();
        if is_listed
            && let Some(word) = self.words.iter().position(|word| word.text == operand.text && word.spelling.is_none())
        {
            // A pipe is read before a stash is made, so its list is spelled out. `find -exec` can run again as written.
            self.words.splice(word..=word, names.iter().map(Arg::from));
            self.outcome.safer = (!self.piped).then(Vec::new);
        }
        if let Some(folder) = emptied_folder(operand).filter(|_| recursive) {
            self.effect(FileEffect::Remove { path: self.resolve(folder), recursive, contents: true });
        }
        let mut paths = Vec::new();
        let mut has_unknown = false;
        // rm refuses `.` and `..`, but an agent that types them means the folder.
        for name in names.iter().filter(|name| !name.is_empty()) {
            let path = self.locate(name);
            if is_known_path(&path) {
                paths.push(path);
            } else {
                has_unknown = true;
                self.guess(true, |call| call.remove_unknown(name, recursive, operand.may_split));
            }
        }
        paths.retain(|path| recursive || !self.world.is_folder(path));
        let exists = paths.iter().any(|path| self.world.exists(path));
        let sweeps = self.world.lists_behind(&operand.text).any(|list| list.of == ListOf::AllUntracked);
        // A list from `find` reaches as deep as a recursive removal does.
        self.remove_all(&paths, recursive || is_listed, sweeps.then_some(false));
        exists || has_unknown
    }

    /// Takes the worst that a path with unknown parts can be. One untracked file may go by its name, but not a list of them.
    fn remove_unknown(&mut self, name: &Value, recursive: bool, is_list: bool) {
        self.outcome.seen = Seen::Opaque;
        let glob = name.widened();
        if !name.starts_unknown() && (name.starts_with("/") || is_known_path(self.cwd)) {
            let matched = self.world.glob(self.cwd, &glob).unwrap_or_default();
            let paths = matched.iter().map(|path| self.locate(path));
            let paths: Vec<_> = paths.filter(|path| recursive || !self.world.is_folder(path)).collect();
            let world = self.world.clone();
            self.remove(&paths, recursive);
            // Only some of these go, so the rest of the line must not count on any being gone.
            *self.world = world;
            return;
        }
        let tail = name.known_end();
        let may_be_system_folder = name.starts_unknown() && places::is_system_folder(Path::new(tail));
        if recursive && (may_be_system_folder || tail.chars().all(|c| "/*.".contains(c))) {
            return self.effect(FileEffect::RemoveUnknown);
        }
        let Some(before) = self.world.checkout_at(self.origin) else { return };
        let glob = format!("*{}", glob.trim_start_matches(['*', '.', '/']).trim_end_matches('/'));
        let specs: Vec<_> = [Some(glob.clone()), recursive.then(|| glob + "/*")].into_iter().flatten().collect();
        let scope = Pathspec::parse(&specs, before.repo.root(), &before.repo, false);
        let (mut after, chosen, index) = (before.clone(), scope.clone(), before.index.clone());
        let ignores = before.ignores(&[]);
        let may_go = move |path: &BStr| {
            chosen.matches(path) && (index.has(path) || (is_list && !ignores.is_ignored(path, false)))
        };
        after.work = before.work.taking(&Snapshot::empty(), may_go);
        self.world.store(&after);
        self.discard(before.clone(), scope, if is_list { Among::All } else { Among::Tracked }, false);
        self.world.store(&before);
    }

    /// Removes what one operand stands for. If none of it is tracked, the removal is deliberate.
    pub fn remove(&mut self, paths: &[PathBuf], recursive: bool) {
        self.remove_all(paths, recursive, None);
    }

    pub fn remove_deliberately(&mut self, path: &Path) {
        self.remove_all(&[path.into()], false, Some(true));
    }

    /// Removes files that the command is not aimed at, so that even untracked ones count as a loss.
    pub fn remove_by_mistake(&mut self, paths: &[PathBuf]) {
        self.remove_all(paths, false, Some(false));
    }

    /// Where `deliberate` is `None`, it holds if nothing tracked is removed.
    fn remove_all(&mut self, paths: &[PathBuf], recursive: bool, deliberate: Option<bool>) {
        let mut by_checkout: BTreeMap<PathBuf, (Checkout, Vec<BString>)> = BTreeMap::new();
        let mut note = |checkout: Checkout, relative| {
            by_checkout.entry(checkout.repo.git_dir.clone()).or_insert((checkout, Vec::new())).1.push(relative);
        };
        // git may have put the file there earlier on the line, as a popped stash does.
        let is_from_git = |path: &Path| {
            let holder = path.parent().and_then(|folder| self.world.checkout_at(folder));
            holder.is_some_and(|holder| holder.repo.relative(path).is_some_and(|at| holder.work.has(at.as_ref())))
        };
        let existing: Vec<_> = paths.iter().filter(|path| self.world.exists(path) || is_from_git(path)).collect();
        for path in &existing {
            let holder = path.parent().and_then(|folder| self.world.checkout_at(folder));
            if let Some((relative, holder)) = holder.and_then(|holder| Some((holder.repo.relative(path)?, holder))) {
                note(holder, relative);
            }
            for inner in self.checkouts_within(path) {
                note(inner, BString::default());
            }
            // What the line has moved out of a work tree is still that work tree's.
            let source = self.world.source(path).filter(|source| source != *path && !self.world.exists(source));
            let former = source.and_then(|source| {
                self.world
                    .repo_at(&source)
                    .filter(|repo| repo.relative(path).is_none())
                    .and_then(|repo| Some((repo.relative(&source)?, repo)))
            });
            if let Some((relative, repo)) = former {
                note(Checkout::on_disk(&repo), relative);
            }
        }
        for path in paths {
            self.effect(FileEffect::Remove { path: path.clone(), recursive, contents: false });
        }
        for path in existing {
            self.world.remove(path);
        }
        for (before, relatives) in by_checkout.into_values() {
            if relatives.iter().any(|relative| relative.is_empty()) {
                self.world.store(&Checkout { work: Snapshot::empty(), ..before.clone() });
            }
            let former = Pathspec::of(before.moved_from(&relatives));
            let scope = Pathspec::of(relatives);
            // Untracking or moving a file first does not make its edits scratch.
            let is_tracked = || {
                before.tracks(&scope)
                    || [&scope, &former].iter().any(|paths| before.repo.tracked(paths).next().is_some())
            };
            let deliberate = deliberate.unwrap_or_else(|| !is_tracked());
            self.discard(before, scope, Among::All, deliberate);
        }
    }

    /// The checkouts at or below a folder that someone may be working in: those of this repository, and its submodules.
    pub fn checkouts_within(&self, folder: &Path) -> Vec<Checkout> {
        let Some(own) = self.world.repo_at(self.origin).filter(|_| self.world.is_folder(folder)) else {
            return Vec::new();
        };
        let mut found: Vec<_> = self.world.siblings(&own).into_iter().chain([self.world.checkout(&own)]).collect();
        let mut next = 0;
        while let Some(repo) = found.get(next).map(|checkout| checkout.repo.clone()) {
            next += 1;
            let scope = if repo.root().starts_with(folder) {
                Pathspec::everything()
            } else {
                Pathspec::of(repo.relative(folder))
            };
            let submodules = repo.submodules(&scope).filter_map(|path| self.world.repo_rooted_at(&repo.absolute(path)));
            found.extend(submodules.map(|submodule| self.world.checkout(&submodule)));
        }
        found.retain(|checkout| checkout.repo.work_dir.as_ref().is_some_and(|root| root.starts_with(folder)));
        found
    }
}

/// The folder, if the word is a pattern for everything in one.
fn emptied_folder(word: &Arg) -> Option<String> {
    let folder = word.glob.as_ref()?.known()?.strip_suffix('*')?;
    let folder = &if cfg!(windows) { folder.replace(r"\\", "/") } else { folder.into() };
    let is_folder = (folder.is_empty() || folder.ends_with('/')) && !pattern::has_wildcard(folder);
    is_folder.then(|| folder.replace('\\', ""))
}
