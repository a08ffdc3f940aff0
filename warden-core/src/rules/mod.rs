//! The built-in rules. A file holds a family of them: for each its default, its manual, its examples and its check.

mod branch;
pub(crate) mod custom;
mod forge;
mod guard;
mod hooks;
mod push;
mod redirect;
mod secrets;
mod stage;
mod system;
mod ticket;
mod work;
mod worktree;

use std::path::Path;
use std::rc::Rc;

use crate::Decision;
use crate::effect::{Effect, Step};
use crate::pattern;
use crate::policy::{Extent, Known, Policies, Policy};
use crate::repo::Repo;
use crate::world::{World, hidden};

pub(crate) use guard::{APPROVE, FAULT, FAULT_ADVICE};

/// Every built-in rule.
pub static RULES: &[&Rule] = &[
    &push::PROTECTED,
    &push::FORCE,
    &push::OVERWRITE,
    &push::LEASE,
    &push::DELETE,
    &forge::MERGE,
    &forge::DESTROY,
    &forge::REVIEW,
    &hooks::BYPASS,
    &hooks::INACTIVE,
    &stage::STRAY,
    &stage::ALL,
    &branch::EDIT,
    &branch::COMMIT,
    &worktree::ESCAPE,
    &worktree::STASH,
    &ticket::EDIT,
    &ticket::BRANCH,
    &ticket::FORGE,
    &redirect::COMMIT,
    &redirect::PUSH,
    &redirect::SYNC,
    &redirect::CHECK,
    &redirect::FORGE,
    &work::DISCARD,
    &work::DROP,
    &system::DESTROY,
    &system::OUTSIDE,
    &system::DOWNLOAD_RUN,
    &system::SUDO,
    &secrets::CREDENTIALS,
    &secrets::ENV,
    &guard::TAMPER,
    &guard::APPROVE,
    &guard::FAULT,
];

/// A built-in rule and its manual.
#[derive(Debug, serde::Serialize)]
pub struct Rule {
    /// Its name in findings and policies.
    pub id: &'static str,
    /// Its decision where no policy sets one.
    pub default: Decision,
    /// Whether it protects the person's machine, so that nothing in a repository may loosen it.
    pub is_machine_rule: bool,
    /// What it fires on, in one line.
    pub summary: &'static str,
    /// Why it exists, and what it leaves alone.
    pub explanation: &'static str,
    /// Lines that it objects to, in the example repository of the test suite.
    pub fires: &'static [&'static str],
    /// Lines like those that it lets pass.
    pub silent: &'static [&'static str],
    #[serde(skip)]
    pub(crate) check: fn(&Step, &Context) -> Option<Objection>,
}

impl Rule {
    pub(crate) fn known(&self) -> Known {
        Known { id: self.id, default: self.default, is_machine_rule: self.is_machine_rule, summary: self.summary }
    }
}

/// Whether the rule is about a step that cannot be taken back. No policy lets a helper take one.
pub(crate) fn is_one_way(id: &str) -> bool {
    [&push::PROTECTED, &push::FORCE, &push::DELETE, &forge::MERGE].iter().any(|rule| rule.id == id)
}

/// The rules as a policy knows them.
pub(crate) fn known() -> Vec<Known> {
    RULES.iter().map(|rule| rule.known()).collect()
}

/// What a rule knows besides the step.
pub(crate) struct Context<'a> {
    /// The folder of the whole call.
    pub cwd: &'a Path,
    /// The machine as it is before the call.
    pub world: &'a World,
    pub policies: &'a Policies,
    /// The repository that the agent is working in.
    pub repo: Option<Rc<Repo>>,
    /// The policy of the call's own folder.
    pub own: Rc<Policy>,
    pub helper: bool,
    pub line: Option<&'a str>,
}

pub(crate) struct Objection {
    /// What the command would do, to follow "would".
    pub harm: String,
    /// What to do where no safer command exists.
    pub advice: &'static str,
    /// A command for the place of the offending one, where the rule knows a better one than the program's own safer form.
    pub instead: Option<String>,
}

fn objection(harm: impl Into<String>, advice: &'static str) -> Option<Objection> {
    Some(Objection { harm: harm.into(), advice, instead: None })
}

impl Context<'_> {
    /// The top of the work tree, or else the call's folder.
    pub fn place(&self) -> std::path::PathBuf {
        self.repo.as_ref().map_or_else(|| self.cwd.into(), |repo| repo.root().into())
    }

    /// The policy of the repository where the step lands, then the call's own if that is another.
    pub fn policies_for(&self, step: &Step) -> Vec<Rc<Policy>> {
        let extent = if step.effect.is_passive() { Extent::Basic } else { Extent::Whole };
        let own =
            if extent == Extent::Basic { self.own.clone() } else { self.policies.of(self.repo.as_deref(), extent) };
        if matches!(step.effect, Effect::Run { .. } | Effect::UseVariable(_)) && step.origin.cwd.as_os_str() == self.cwd
        {
            return vec![own];
        }
        let landing =
            step.repo().map(|repo| self.policies.of(Some(&repo), extent)).filter(|policy| !Rc::ptr_eq(policy, &own));
        landing.into_iter().chain([own]).collect()
    }

    fn landing(&self, step: &Step) -> Rc<Policy> {
        self.policies.of(step.repo().as_deref().or(self.repo.as_deref()), Extent::Whole)
    }

    /// Whether `branch` is protected where the step lands, or may be if parts of its name are unknown.
    fn is_protected(&self, step: &Step, branch: &str, remote: &str) -> bool {
        let defaults = || {
            step.repo()
                .iter()
                .flat_map(|repo| [repo.default_branch("origin"), repo.default_branch(remote)])
                .flatten()
                .collect()
        };
        let known_start = branch.split(hidden::is_mark).next().unwrap_or_default();
        let may_be = |glob: &str| {
            let overlaps = glob
                .split_once('*')
                .is_some_and(|(start, _)| start.starts_with(known_start) || known_start.starts_with(start));
            pattern::matches(glob, branch)
                || (!hidden::is_known(branch) && (overlaps || pattern::matches(&hidden::as_pattern(branch), glob)))
        };
        self.landing(step).protected(self.helper, defaults).iter().any(|(glob, _)| may_be(glob))
    }

    /// A path as short as it can be clearly said.
    pub fn shown(&self, path: &Path) -> String {
        let inside = |folder: &Path| path.strip_prefix(folder).ok().filter(|rest| !rest.as_os_str().is_empty());
        let in_home =
            || Some(Path::new("~").join(path.strip_prefix(crate::places::home(self.world.environment())?).ok()?));
        let short = inside(self.cwd).filter(|_| self.cwd.parent().is_some()).map(Into::into).or_else(in_home);
        short.as_deref().unwrap_or(path).display().to_string()
    }
}

/// `a`, `a and b`, or `a, b and 3 more files`.
fn some_of(names: impl ExactSizeIterator<Item = impl ToString>, noun: &str) -> String {
    let count = names.len();
    let mut shown: Vec<_> = names.take(if count > 3 { 2 } else { 3 }).map(|name| name.to_string()).collect();
    let last = if count > 3 { format!("{} more {noun}", count - 2) } else { shown.pop().unwrap_or_default() };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
