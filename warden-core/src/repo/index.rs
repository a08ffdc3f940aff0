//! The index, and how it differs from a tree.

use std::collections::BTreeSet;

use bstr::{BStr, BString, ByteSlice};
use gix_index::entry::{Flags, Mode, Stage};
use gix_index::{Entry, extension};

use super::pathspec::{below, join};
use super::{ObjectId, Pathspec, Repo};
use crate::disk;

impl Repo {
    pub(super) fn index(&self) -> Option<&gix_index::File> {
        let read = || {
            let file = self.git_dir.join("index");
            // The index may be split, and gix opens the other part without a look at what it is.
            let others = std::fs::read_dir(&self.git_dir).into_iter().flatten().flatten().map(|other| other.path());
            for part in others.filter(|other| disk::name(other).starts_with("sharedindex.")).chain([file.clone()]) {
                self.checked("the index", disk::if_present(disk::size(&part))?)?;
            }
            self.checked("the index", gix_index::File::at(file, self.format().hash, true, Default::default()))
        };
        self.index.get_or_init(read).as_ref()
    }

    /// The entries at `root` and below it, with their paths.
    pub(super) fn entries<'a>(&'a self, root: &BStr) -> impl Iterator<Item = (&'a BStr, &'a Entry)> + use<'a> {
        let inside = join(root, "".into());
        let ranges = self.index().map(|index| {
            let all = index.entries();
            let from = |path: &BStr| all.split_at(all.partition_point(|entry| entry.path(index) < path)).1;
            let (exact, nested) = (from(root), from(inside.as_ref()));
            let exact = exact.split_at(exact.partition_point(|entry| entry.path(index) == root)).0;
            let nested = nested.split_at(nested.partition_point(|entry| entry.path(index).starts_with(&inside))).0;
            exact.iter().chain(nested).map(move |entry| (entry.path(index), entry))
        });
        ranges.into_iter().flatten()
    }

    pub(super) fn entries_in<'a>(&'a self, scope: &'a Pathspec) -> impl Iterator<Item = (&'a BStr, &'a Entry)> {
        scope.roots().into_iter().flat_map(|root| self.entries(root)).filter(|(path, _)| scope.matches(path))
    }

    /// The entry at `path`. In a conflict, any of its sides.
    pub(super) fn entry(&self, path: &BStr) -> Option<&Entry> {
        let index = self.index()?;
        let all = index.entries();
        all.get(all.partition_point(|entry| entry.path(index) < path)).filter(|entry| entry.path(index) == path)
    }

    pub fn indexed(&self, path: &BStr) -> Option<ObjectId> {
        self.entry(path).map(|entry| entry.id)
    }

    pub fn tracked<'a>(&'a self, scope: &'a Pathspec) -> impl Iterator<Item = &'a BStr> {
        self.entries_in(scope).map(|(path, _)| path)
    }

    pub fn is_conflicted(&self, path: &BStr) -> bool {
        self.entry(path).is_some_and(|entry| entry.stage() != Stage::Unconflicted)
    }

    pub fn is_submodule(&self, path: &BStr) -> bool {
        self.entry(path).is_some_and(|entry| entry.mode == Mode::COMMIT)
    }

    pub fn submodules<'a>(&'a self, scope: &'a Pathspec) -> impl Iterator<Item = &'a BStr> {
        let any = self.root().join(".gitmodules").exists();
        any.then(|| self.entries_in(scope)).into_iter().flatten().filter(|e| e.1.mode == Mode::COMMIT).map(|e| e.0)
    }

    /// Whether git leaves this file alone when it checks files out.
    pub fn is_skipped(&self, path: &BStr) -> bool {
        self.entry(path).is_some_and(|entry| entry.flags.contains(Flags::SKIP_WORKTREE))
    }

    /// Whether the file was added with `git add -N`.
    pub fn is_intent(&self, path: &BStr) -> bool {
        self.entry(path).is_some_and(|entry| entry.flags.contains(Flags::INTENT_TO_ADD))
    }

    /// The paths that are in conflict, or were added with `git add -N`.
    pub fn unsettled(&self) -> impl Iterator<Item = &BStr> {
        let is_unsettled =
            |entry: &&Entry| entry.stage() != Stage::Unconflicted || entry.flags.contains(Flags::INTENT_TO_ADD);
        self.index()
            .into_iter()
            .flat_map(move |index| index.entries().iter().filter(is_unsettled).map(|entry| entry.path(index)))
    }

    /// The paths at which the index holds this content.
    pub fn paths_indexed_as(&self, id: ObjectId) -> impl Iterator<Item = &BStr> {
        self.index()
            .into_iter()
            .flat_map(move |index| index.entries().iter().filter(move |e| e.id == id).map(|e| e.path(index)))
    }

    /// The paths in `scope` at which the index differs from `tree`.
    pub fn staged(&self, tree: Option<ObjectId>, scope: &Pathspec) -> BTreeSet<BString> {
        let mut paths = BTreeSet::new();
        self.compare("".into(), tree, self.index().and_then(|index| index.tree()), scope, &mut paths);
        paths.retain(|path| scope.matches(path.as_ref()));
        paths
    }

    /// The index remembers the tree of each folder that has not changed, which spares reading it.
    fn compare(
        &self,
        folder: &BStr,
        tree: Option<ObjectId>,
        remembered: Option<&extension::Tree>,
        scope: &Pathspec,
        paths: &mut BTreeSet<BString>,
    ) {
        if remembered.is_some_and(|known| known.num_entries.is_some() && Some(known.id) == tree)
            || !scope.reaches(folder)
        {
            return;
        }
        let listing = self.listing(tree);
        let (mut last_folder, mut sparse) = (None, BTreeSet::new());
        for (path, entry) in self.entries(folder) {
            let name = below(path, folder).unwrap_or_default();
            match name.split_once_str("/") {
                Some((top, b"")) => drop(sparse.insert(top.as_bstr())),
                Some((top, _)) if last_folder.replace(top) == Some(top) => {}
                Some((top, _)) if listing.get(top.as_bstr()).is_some_and(|known| known.is_tree) => {}
                Some((top, _)) => paths.extend(self.entries(join(folder, top.into()).as_ref()).map(|e| e.0.to_owned())),
                None if listing.get(name).is_some_and(|known| known.id == entry.id)
                    && entry.stage() == Stage::Unconflicted => {}
                None => drop(paths.insert(path.into())),
            }
        }
        for (name, known) in listing.iter().filter(|(name, _)| !sparse.contains(name.as_bstr())) {
            let path = join(folder, name.as_ref());
            if known.is_tree {
                let child = remembered.and_then(|tree| tree.children.iter().find(|child| *child.name == ***name));
                self.compare(path.as_ref(), Some(known.id), child, scope, paths);
            } else if self.entry(path.as_ref()).is_none() {
                paths.insert(path);
            }
        }
    }
}
