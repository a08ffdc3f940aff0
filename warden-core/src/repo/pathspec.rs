//! A set of paths in a work tree, as git's pathspecs name one.

use std::path::Path;

use bstr::{BStr, BString, ByteSlice};
use gix_glob::wildmatch::Mode;

use super::Repo;
use crate::{disk, pattern};

#[derive(Clone, Default)]
pub struct Pathspec {
    /// Plain paths, sorted. Each stands for itself and all that is below it.
    paths: Vec<BString>,
    patterns: Vec<Pattern>,
    excluded: Vec<Pattern>,
}

#[derive(Clone)]
struct Pattern {
    text: BString,
    /// The folder that every match lies in.
    folder: BString,
    /// `None` for a literal.
    mode: Option<Mode>,
}

pub fn join(folder: &BStr, name: &BStr) -> BString {
    if folder.is_empty() { name.into() } else { [folder.as_bytes(), name.as_bytes()].join(&b'/').into() }
}

/// The folder that holds `path`. The top, which is empty, has none.
pub fn parent(path: &BStr) -> Option<&BStr> {
    let end = path.rfind_byte(b'/').unwrap_or(0);
    path.get(..end).filter(|_| !path.is_empty()).map(BStr::new)
}

/// What is left of `path` below `folder`: empty when they are the same.
pub fn below<'a>(path: &'a BStr, folder: &BStr) -> Option<&'a BStr> {
    let rest = path.strip_prefix(folder.as_bytes())?;
    if rest.is_empty() || folder.is_empty() { Some(rest.as_bstr()) } else { rest.strip_prefix(b"/").map(BStr::new) }
}

/// The folders that hold `path`, from the top (which is empty) down, and then `path` itself.
pub fn lineage(path: &BStr) -> impl DoubleEndedIterator<Item = &BStr> {
    let ends = path.iter().enumerate().filter(|byte| *byte.1 == b'/').map(|byte| byte.0);
    let ends = std::iter::once(0).chain(ends).chain((!path.is_empty()).then_some(path.len()));
    ends.map(move |end| path[..end].as_bstr())
}

impl Pattern {
    fn matches(&self, path: &BStr) -> bool {
        let whole = |mode| gix_glob::wildmatch(self.text.as_ref(), path, mode);
        let folded = || below(path.to_ascii_lowercase().as_bstr(), self.text.to_ascii_lowercase().as_bstr()).is_some();
        below(path, self.text.as_ref()).is_some()
            || self.mode.is_some_and(|mode| whole(mode) || (mode.contains(Mode::IGNORE_CASE) && folded()))
    }
}

impl Pathspec {
    pub fn everything() -> Pathspec {
        Pathspec::of([BString::default()])
    }

    pub fn of(paths: impl IntoIterator<Item = BString>) -> Pathspec {
        let mut paths: Vec<_> = paths.into_iter().collect();
        paths.sort();
        Pathspec { paths, ..Default::default() }
    }

    /// Reads pathspecs given in the folder `cwd`. None at all stand for that folder.
    pub fn parse(specs: &[String], cwd: &Path, repo: &Repo, literal: bool) -> Pathspec {
        let mut set = Pathspec::default();
        let cwd = if cwd.starts_with(repo.root()) { cwd } else { repo.root() };
        let mut only_exclusions = true;
        for spec in specs {
            let (magic, text) = if literal { (vec!["literal"], spec.as_str()) } else { split_magic(spec) };
            let has = |word| magic.contains(&word);
            only_exclusions &= has("exclude");
            let path = disk::normalize(&(if has("top") { repo.root() } else { cwd }).join(text));
            let Some(path) = repo.relative(&path).or_else(|| repo.relative(&disk::physical(&path))) else { continue };
            let mut mode = if has("glob") { Mode::NO_MATCH_SLASH_LITERAL } else { Mode::empty() };
            mode.set(Mode::IGNORE_CASE, has("icase"));
            let mode = (has("icase") || (!has("literal") && pattern::has_wildcard(text))).then_some(mode);
            let is_plain =
                |folder: &&BStr| folder.is_empty() || (!has("icase") && folder.find_byteset("*?[\\").is_none());
            let folder = lineage(path.as_ref()).take_while(is_plain).last().unwrap_or_default().into();
            match mode {
                _ if has("exclude") => set.excluded.push(Pattern { text: path, folder, mode }),
                Some(_) => set.patterns.push(Pattern { text: path, folder, mode }),
                None => set.paths.push(path),
            }
        }
        if only_exclusions {
            set.paths.extend(repo.relative(cwd));
        }
        set.paths.sort();
        set
    }

    pub fn matches(&self, path: &BStr) -> bool {
        (lineage(path).any(|folder| self.names(folder)) || self.patterns.iter().any(|pattern| pattern.matches(path)))
            && !self.excluded.iter().any(|pattern| pattern.matches(path))
    }

    /// Whether `path` itself was given, and not only a folder or a pattern that covers it.
    pub fn names(&self, path: &BStr) -> bool {
        self.paths.binary_search_by(|given| given.as_bstr().cmp(path)).is_ok()
    }

    /// Whether anything in `folder` may match.
    pub fn reaches(&self, folder: &BStr) -> bool {
        let inside = join(folder, "".into());
        let first_inside = self.paths.get(self.paths.partition_point(|path| *path < inside));
        let related = |root: &BStr| below(root, folder).or(below(folder, root)).is_some();
        lineage(folder).any(|above| self.names(above))
            || first_inside.is_some_and(|path| path.starts_with(&inside))
            || self.patterns.iter().any(|pattern| related(pattern.folder.as_ref()))
    }

    /// Paths below which all matches lie. None is below another.
    pub fn roots(&self) -> Vec<&BStr> {
        let all = self.paths.iter().chain(self.patterns.iter().map(|pattern| &pattern.folder));
        let all: std::collections::BTreeSet<&BStr> = all.map(|path| path.as_bstr()).collect();
        all.iter().copied().filter(|path| !lineage(path).rev().skip(1).any(|above| all.contains(above))).collect()
    }
}

fn split_magic(spec: &str) -> (Vec<&str>, &str) {
    if let Some((words, text)) = spec.strip_prefix(":(").and_then(|rest| rest.split_once(')')) {
        return (words.split(',').collect(), text);
    }
    let Some(rest) = spec.strip_prefix(':') else { return (Vec::new(), spec) };
    let text = rest.trim_start_matches(['/', '!', '^']);
    let signs = rest.bytes().take(rest.len() - text.len());
    (signs.map(|sign| if sign == b'/' { "top" } else { "exclude" }).collect(), text.strip_prefix(':').unwrap_or(text))
}
