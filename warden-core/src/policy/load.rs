//! Finding the layers: on origin's default branch, in the work tree, and in the person's own files.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::formats::{Reader, cadre, guardrails, warden};
use super::{Known, Layer, Policy, PolicyError, Standing};
use crate::repo::{ObjectId, Repo};
use crate::{Environment, disk, kinds, limits, places};

/// The reader for each of [`kinds::POLICY_FILES`].
const READERS: [Reader; kinds::POLICY_FILES.len()] = [warden::read, guardrails::read, cadre::charter];
const INLINE: &str = "the inline policy";

/// The policies that one judgement needs, each read once.
pub struct Policies<'a> {
    environment: &'a Environment,
    known: &'a [Known],
    inline: Option<&'a str>,
    /// The folder of the call, which stands in for a work tree outside any repository.
    cwd: &'a Path,
    personal: OnceCell<Vec<Rc<Layer>>>,
    /// By git folder.
    loaded: RefCell<BTreeMap<Option<PathBuf>, Rc<Policy>>>,
}

/// Checks a policy that a program gives as text.
pub fn inline(text: &str, known: &[Known]) -> Result<(), PolicyError> {
    let mut layer = layer(INLINE.into(), Standing::Person, Ok(text.into()), warden::read, known);
    super::report::compile_all(&mut layer);
    if layer.mistakes.is_empty() { Ok(()) } else { Err(PolicyError(layer.mistakes)) }
}

fn layer(name: String, standing: Standing, bytes: io::Result<Vec<u8>>, read: Reader, known: &[Known]) -> Layer {
    let mut layer = Layer::new(name, standing);
    let text = bytes.map_err(|cause| (1, format!("the file cannot be read: {cause}"))).and_then(|bytes| {
        String::from_utf8(bytes).map_err(|cause| {
            let before = cause.as_bytes().iter().take(cause.utf8_error().valid_up_to());
            (before.filter(|byte| **byte == b'\n').count() + 1, "the file is not UTF-8; save it as UTF-8".into())
        })
    });
    let text = text.unwrap_or_else(|(line, cause)| {
        layer.mistake(line, cause);
        String::new()
    });
    read(&mut layer, text.trim_start_matches('\u{feff}'), known);
    layer
}

/// `None` if there is no such file.
fn on_disk(path: &Path) -> Option<io::Result<Vec<u8>>> {
    Some(disk::read(path)).filter(|read| {
        !read
            .as_ref()
            .is_err_and(|cause| matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory))
    })
}

/// The name and the tree of origin's default branch.
fn reviewed_tree(repo: &Repo) -> Option<(String, Option<ObjectId>)> {
    let branches = repo.default_branch("origin").into_iter().chain(["main".into(), "master".into()]);
    branches.map(|branch| format!("origin/{branch}")).find_map(|name| {
        let tip = repo.resolve(&format!("refs/remotes/{name}"))?;
        Some((name, repo.commit(tip).map(|commit| commit.tree)))
    })
}

impl<'a> Policies<'a> {
    pub fn new(environment: &'a Environment, known: &'a [Known], inline: Option<&'a str>, cwd: &'a Path) -> Self {
        Policies { environment, known, inline, cwd, personal: OnceCell::new(), loaded: RefCell::default() }
    }

    pub fn of(&self, repo: Option<&Repo>) -> Rc<Policy> {
        let key = repo.map(|repo| repo.git_dir.clone());
        self.loaded.borrow_mut().entry(key).or_insert_with(|| Rc::new(self.load(repo, false))).clone()
    }

    /// The policy as it would be once the work tree's files are on origin's default branch.
    pub fn once_reviewed(&self, repo: Option<&Repo>) -> Policy {
        self.load(repo, true)
    }

    /// The mistakes in all that has been read.
    pub fn mistakes(&self) -> Vec<String> {
        let mut mistakes: Vec<_> =
            self.loaded.borrow().values().flat_map(|policy| policy.mistakes().cloned()).collect();
        let mut seen = std::collections::BTreeSet::new();
        mistakes.retain(|mistake| seen.insert(mistake.clone()));
        mistakes
    }

    fn load(&self, repo: Option<&Repo>, as_reviewed: bool) -> Policy {
        let root = repo.map_or(self.cwd, Repo::root);
        let reviewed = repo.filter(|_| !as_reviewed).and_then(|repo| Some((repo, reviewed_tree(repo)?)));
        let mut layers = Vec::new();
        for (file, read) in kinds::POLICY_FILES.into_iter().zip(READERS) {
            let stored = reviewed.as_ref().and_then(|(repo, (branch, tree))| {
                let is_small = |blob: &Vec<u8>| blob.len() as u64 <= limits::FILE_BYTES;
                let blob = match tree {
                    Some(tree) => repo.blob(repo.file_in(*tree, file.into())?).filter(is_small),
                    // A branch that cannot be read may well have a policy, so it counts as having a broken one.
                    None if file == kinds::OWN_POLICY => None,
                    None => return None,
                };
                Some((
                    format!("{branch}:{file}"),
                    blob.ok_or_else(|| io::Error::other("it is missing from the object store, or too large")),
                ))
            });
            let is_same = |local: &io::Result<Vec<u8>>| matches!((local, &stored), (Ok(local), Some((_, Ok(stored)))) if local == stored);
            let local = on_disk(&root.join(file)).filter(|local| !is_same(local));
            let standing = if as_reviewed { Standing::Reviewed } else { Standing::WorkTree };
            layers
                .extend(stored.map(|(name, bytes)| Rc::new(layer(name, Standing::Reviewed, bytes, read, self.known))));
            layers.extend(local.map(|bytes| Rc::new(layer(file.into(), standing, bytes, read, self.known))));
        }
        // Cadre's personal file brings back what a charter has opened, so without one it says nothing.
        if layers.iter().any(|layer| layer.name.ends_with(kinds::CADRE_CHARTER)) {
            layers.extend(self.personal_file(places::cadre_file(self.environment), Standing::Adding, cadre::personal));
        }
        layers.extend(self.personal().iter().cloned());
        Policy {
            layers,
            root: root.into(),
            home: self
                .environment
                .home()
                .map(|home| if root.starts_with(home) { home.into() } else { disk::physical(home) }),
        }
    }

    fn personal(&self) -> &[Rc<Layer>] {
        self.personal.get_or_init(|| {
            let file = self.personal_file(
                self.environment.config_home().map(|folder| folder.join("warden/policy.yml")),
                Standing::Person,
                warden::read,
            );
            let inline = self
                .inline
                .map(|text| Rc::new(layer(INLINE.into(), Standing::Person, Ok(text.into()), warden::read, self.known)));
            file.into_iter().chain(inline).collect()
        })
    }

    fn personal_file(&self, path: Option<PathBuf>, standing: Standing, read: Reader) -> Option<Rc<Layer>> {
        let path = path?;
        let bytes = on_disk(&path)?;
        let in_home =
            self.environment.home().and_then(|home| path.strip_prefix(home).ok()).map(|rest| Path::new("~").join(rest));
        Some(Rc::new(layer(in_home.unwrap_or(path).display().to_string(), standing, bytes, read, self.known)))
    }
}
