//! The machine as a line's earlier commands would leave it: what is on disk, with their changes laid over it.
//!
//! A [`World`] is cheap to copy, so a branch of a line, or an effect, can hold the world of its own moment.

mod allowance;
mod checkout;
mod commit;
mod conventions;
mod discard;
mod dropped;
mod files;
mod glob;
mod hidden;
mod holders;
mod revision;
mod secrets;
mod selection;
mod services;
mod snapshot;
mod spelling;
mod unwiring;
mod variables;
mod wiring;
mod withheld;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rpds::RedBlackTreeMap as Map;

pub use checkout::{Among, Checkout, Head, Stash, branch_ref};
pub use commit::Commit;
pub use conventions::{Check, Conventions};
pub use discard::{Discard, FileStatus, LostFile, UNTRACKED_COUNTED};
pub use dropped::Dropped;
pub use files::FileKind;
pub use hidden::{Hidden, ListOf};
pub use revision::Revision;
pub use secrets::{SENT_FOLDERS, Source};
pub use selection::{Choice, Selection};
pub use services::HOME_ELSEWHERE;
pub use snapshot::{Content, Snapshot};
pub use unwiring::Unwiring;

pub use variables::{Values, Variables};

use crate::Environment;
use crate::repo::Repo;

/// What every world of one judgement shares.
struct Machine {
    environment: Arc<Environment>,
    conventions: Rc<dyn Conventions>,
    /// By the bytes of a folder's path, which compare much faster than its parts.
    repos: RefCell<BTreeMap<OsString, Option<Rc<Repo>>>>,
    /// The latest path that was found not to be on disk. Nothing below it need be looked for.
    missing: RefCell<Option<PathBuf>>,
    /// For each folder that has been asked about.
    ignores_case: RefCell<BTreeMap<OsString, bool>>,
    hidden: RefCell<Vec<hidden::Hidden>>,
    secrets: std::cell::OnceCell<crate::secrets::Secrets>,
    care: Cell<Care>,
    allowance: allowance::Allowance,
}

/// Whether a git command will succeed can take a scan to find out, and matters only if something is destroyed later.
/// So a line is first walked on trust, and again with every check if it turns out to matter.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    Trusting,
    Trusted,
    Regretted,
    Checking,
    /// Checking, and some merge has been taken to stop on a conflict.
    Doubting,
    /// Checking, with every merge taken to go through.
    Hoping,
}

#[derive(Clone)]
pub struct World {
    machine: Rc<Machine>,
    files: Map<PathBuf, files::Node>,
    /// By git folder.
    checkouts: Map<PathBuf, Checkout>,
    /// By common folder.
    shared: Map<PathBuf, checkout::Shared>,
    /// Checkouts that the line makes, by work tree.
    planned: Map<PathBuf, Rc<Repo>>,
    services: services::Services,
    /// Whether a program has run whose changes are not known.
    pub disturbed: bool,
}

impl World {
    pub fn new(environment: Arc<Environment>, conventions: Rc<dyn Conventions>) -> World {
        let machine = Machine {
            environment,
            conventions,
            repos: RefCell::default(),
            missing: RefCell::default(),
            ignores_case: RefCell::default(),
            hidden: RefCell::default(),
            secrets: Default::default(),
            care: Cell::new(Care::Trusting),
            allowance: Default::default(),
        };
        World {
            machine: Rc::new(machine),
            files: Map::new(),
            checkouts: Map::new(),
            shared: Map::new(),
            planned: Map::new(),
            services: Default::default(),
            disturbed: false,
        }
    }

    /// This moment's world as a hidden text may keep it. With the machine that holds that text, neither would be freed.
    fn detached(&self) -> World {
        self.attached_to(&World::new(self.machine.environment.clone(), self.machine.conventions.clone()))
    }

    fn attached_to(&self, other: &World) -> World {
        World { machine: other.machine.clone(), ..self.clone() }
    }

    pub fn environment(&self) -> &Arc<Environment> {
        self.services.host.as_ref().map_or(&self.machine.environment, |host| &host.environment)
    }

    pub fn conventions(&self) -> &dyn Conventions {
        self.machine.conventions.as_ref()
    }

    /// The repository that holds `path`.
    pub fn repo_at(&self, path: &Path) -> Option<Rc<Repo>> {
        path.ancestors().find_map(|folder| self.repo_rooted_at(folder))
    }

    /// The repository whose top folder is `folder`.
    pub fn repo_rooted_at(&self, folder: &Path) -> Option<Rc<Repo>> {
        if let Some(planned) = self.planned.get(folder) {
            return Some(planned.clone());
        }
        if self.is_known_missing(folder) || self.host().is_some() {
            return None;
        }
        let (folder, mut repos) = (folder.components().as_path(), self.machine.repos.borrow_mut());
        let found = repos.get(folder.as_os_str()).cloned().unwrap_or_else(|| {
            repos.entry(folder.into()).or_insert(Repo::at(folder, self.environment()).map(Rc::new)).clone()
        });
        found.filter(|repo| !self.is_replaced(&repo.git_dir))
    }

    /// The repository that `--git-dir` names.
    pub fn repo_by_git_dir(&self, git_dir: &Path, work_dir: &Path) -> Option<Rc<Repo>> {
        let usual =
            self.repo_rooted_at(work_dir).filter(|repo| repo.git_dir == git_dir || git_dir == work_dir.join(".git"));
        usual.or_else(|| {
            let repo = Rc::new(Repo::open(git_dir.into(), Some(work_dir.into()), self.environment())?);
            self.machine.repos.borrow_mut().insert(git_dir.join("HEAD").into(), Some(repo.clone()));
            Some(repo)
        })
    }

    pub fn checkout(&self, repo: &Rc<Repo>) -> Checkout {
        let mut checkout = self.checkouts.get(&repo.git_dir).cloned().unwrap_or_else(|| Checkout::on_disk(repo));
        checkout.shared = self.shared.get(&repo.common_dir).cloned().unwrap_or_default();
        checkout
    }

    pub fn checkout_at(&self, path: &Path) -> Option<Checkout> {
        self.repo_at(path).map(|repo| self.checkout(&repo))
    }

    /// Whether git has changed any checkout, which the files here do not show.
    pub fn has_run_git(&self) -> bool {
        self.checkouts.values().any(|checkout| checkout.work.is_derived())
    }

    /// The other checkouts of the same repository.
    pub fn siblings(&self, repo: &Repo) -> Vec<Checkout> {
        let on_disk = repo.work_trees().into_iter().filter_map(|folder| self.repo_rooted_at(&folder));
        let all = on_disk.chain(self.planned.values().cloned());
        let others = all.filter(|other| other.common_dir == repo.common_dir && other.git_dir != repo.git_dir);
        others.map(|other| self.checkout(&other)).collect()
    }

    pub fn store(&mut self, checkout: &Checkout) {
        self.shared.insert_mut(checkout.repo.common_dir.clone(), checkout.shared.clone());
        self.checkouts.insert_mut(checkout.repo.git_dir.clone(), checkout.clone());
    }

    /// An empty checkout that the line makes at `folder`: a worktree of `parent`, or else a repository of its own.
    pub fn plan_checkout(&mut self, folder: &Path, parent: Option<&Repo>) -> Checkout {
        let git_dir = folder.join(".git");
        let common_dir = parent.map_or(&git_dir, |parent| &parent.common_dir).clone();
        let repo = Rc::new(Repo::new(Some(folder.into()), git_dir, common_dir, self.environment().clone()));
        self.make_folder(folder);
        self.planned.insert_mut(folder.into(), repo.clone());
        self.checkout(&repo)
    }

    /// What a costly check finds in a command's way, or nothing while the line is walked on trust.
    pub fn if_checking<T: Default>(&self, obstacle: impl FnOnce() -> T) -> T {
        let care = &self.machine.care;
        if care.get() == Care::Trusting {
            care.set(Care::Trusted);
        }
        if matches!(care.get(), Care::Checking | Care::Doubting | Care::Hoping) { obstacle() } else { T::default() }
    }

    /// As [`World::if_checking`], for a conflict that only the merge itself would show.
    pub fn doubts(&self, may_conflict: impl FnOnce() -> bool) -> bool {
        let doubted = self.machine.care.get() != Care::Hoping && self.if_checking(may_conflict);
        self.machine.care.update(|care| if doubted { Care::Doubting } else { care });
        doubted
    }

    /// If a merge has been doubted, runs `work` with none doubted.
    pub fn without_doubts<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        (self.machine.care.get() == Care::Doubting).then(|| self.with_care(Care::Hoping, work))
    }

    /// Notes that work may be destroyed here, so that what came before must not have been taken on trust.
    pub fn take_care(&self) {
        let care = &self.machine.care;
        if care.get() == Care::Trusted {
            care.set(Care::Regretted);
        }
    }

    /// Notes that it matters here which branch is checked out, so that a switch must not have been taken on trust.
    pub fn rely_on_branch(&self) {
        if self.checkouts.values().any(|checkout| checkout.has_switched) {
            self.take_care();
        }
    }

    /// Runs `work` on trust, leaving no trace in how the line itself is walked.
    pub fn on_trust<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with_care(Care::Trusting, work)
    }

    fn with_care<T>(&self, care: Care, work: impl FnOnce() -> T) -> T {
        let care = self.machine.care.replace(care);
        let result = work();
        self.machine.care.set(care);
        result
    }

    /// Whether the line must be walked again. From here on, every check is made.
    pub fn regrets_trust(&self) -> bool {
        self.machine.care.replace(Care::Checking) == Care::Regretted
    }

    /// What could not be read in the repositories that were opened, or within the allowance.
    pub fn faults(&self) -> Vec<String> {
        let repos = self.machine.repos.borrow();
        repos.values().flatten().filter_map(|repo| repo.fault()).chain(self.machine.allowance.fault()).collect()
    }
}
