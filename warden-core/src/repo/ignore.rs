//! Which paths git ignores.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use bstr::{BStr, BString};
use gix_glob::pattern::Case;
use gix_ignore::Search;
use rpds::List;

use super::pathspec::{below, join, parent};
use super::{Repo, is_true};
use crate::disk;

type ReadFile = dyn Fn(&BStr) -> Option<Vec<u8>>;

pub struct Ignores {
    repo: Rc<Repo>,
    /// Gives a `.gitignore` or `.git/info/exclude`, which the line may have changed. `None` turns them all off.
    read: Option<Box<ReadFile>>,
    /// Patterns from the command line, which outrank all files.
    extra: Search,
    folders: RefCell<HashMap<BString, Folder>>,
    fallback: OnceCell<Search>,
    case: OnceCell<Case>,
}

#[derive(Clone)]
struct Folder {
    /// The patterns of its own `.gitignore` and of those above it, nearest first, each with its folder.
    patterns: List<(BString, Search)>,
    is_ignored: bool,
}

fn search(texts: impl IntoIterator<Item = Vec<u8>>) -> Search {
    let mut search = Search::default();
    for text in texts {
        // This fails only for a path that is not UTF-8, and none is given.
        let _ = search.add_patterns_buffer(&text, "", None, Default::default());
    }
    search
}

impl Ignores {
    pub fn new(repo: Rc<Repo>, read: Option<Box<ReadFile>>, extra: &[String]) -> Ignores {
        let extra = search([extra.join("\n").into_bytes()]);
        Ignores { repo, read, extra, folders: RefCell::default(), fallback: OnceCell::new(), case: OnceCell::new() }
    }

    /// The rules as they are on disk.
    pub fn on_disk(repo: &Rc<Repo>) -> Ignores {
        let own = repo.clone();
        let read = move |path: &BStr| match path.strip_prefix(b".git/") {
            Some(_) => disk::read(&own.common_dir.join("info/exclude")).ok(),
            None => disk::read(&own.absolute(path)).ok(),
        };
        Ignores::new(repo.clone(), Some(Box::new(read)), &[])
    }

    pub fn is_ignored(&self, path: &BStr, is_folder: bool) -> bool {
        parent(path)
            .map(|parent| self.folder(parent))
            .is_some_and(|parent| parent.is_ignored || self.names_in(&parent, path, is_folder))
    }

    /// Whether a pattern matches `path` itself, and not only a folder that holds it.
    pub fn names(&self, path: &BStr, is_folder: bool) -> bool {
        parent(path).is_some_and(|parent| self.names_in(&self.folder(parent), path, is_folder))
    }

    fn names_in(&self, parent: &Folder, path: &BStr, is_folder: bool) -> bool {
        let case = *self.case.get_or_init(|| {
            if self.repo.config().get("core.ignorecase").is_some_and(is_true) { Case::Fold } else { Case::Sensitive }
        });
        let verdict = |search: &Search, path: &BStr| {
            search.pattern_matching_relative_path(path, Some(is_folder), case).map(|found| !found.pattern.is_negative())
        };
        verdict(&self.extra, path)
            .or_else(|| {
                parent.patterns.iter().find_map(|(folder, search)| verdict(search, below(path, folder.as_ref())?))
            })
            .or_else(|| verdict(self.fallback.get_or_init(|| self.read_fallback()), path))
            .unwrap_or(false)
    }

    fn folder(&self, folder: &BStr) -> Folder {
        if let Some(known) = self.folders.borrow().get(folder) {
            return known.clone();
        }
        let is_ignored = self.is_ignored(folder, true);
        let text = self
            .read
            .as_ref()
            .filter(|_| !is_ignored)
            .and_then(|read| read(join(folder, ".gitignore".into()).as_ref()));
        let mut patterns = parent(folder).map(|above| self.folder(above).patterns).unwrap_or_default();
        if let Some(text) = text {
            patterns.push_front_mut((folder.into(), search([text])));
        }
        let known = Folder { patterns, is_ignored };
        self.folders.borrow_mut().entry(folder.into()).or_insert(known).clone()
    }

    fn read_fallback(&self) -> Search {
        let Some(read) = &self.read else { return Search::default() };
        let named = self.repo.config().get("core.excludesfile").map(|file| self.repo.config_path(file));
        let personal = named.or_else(|| Some(self.repo.environment.config_home()?.join("git/ignore")));
        search(personal.and_then(|file| disk::read(&file).ok()).into_iter().chain(read(".git/info/exclude".into())))
    }
}
