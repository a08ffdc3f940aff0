//! What is in force in a repository: layers of policy files, and who may loosen what.

mod auto;
mod custom;
mod formats;
mod layer;
mod load;
mod memory;
mod organisation;
mod presets;
mod regex;
mod report;
mod reviewed;
mod schema;
mod setting;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use auto::{Model, Strategy};
pub(crate) use custom::{Custom, Matcher, PathPattern, names_target};
pub(crate) use formats::repowarden::is_hooks_folder as is_repowarden_hooks;
pub(crate) use layer::{Known, Layer, Standing};
pub(crate) use load::{Extent, Policies, inline};
pub(crate) use memory::Memory;
pub(crate) use organisation::VERSION;
#[cfg(feature = "wiring")]
pub(crate) use presets::PRESETS;
#[cfg(feature = "wiring")]
pub(crate) use presets::SOLO;
pub(crate) use regex::Budget as RegexBudget;
pub use report::{PolicyReport, Sourced};
pub(crate) use schema::schema;
pub(crate) use setting::{Level, Setting};

use crate::programs::Wrapper;
use crate::{Environment, document, pattern};

/// Why a policy given as text cannot be used. Each mistake has its line and a likely fix.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct PolicyError(pub(crate) Vec<String>);

/// The source of a setting that no layer has made.
pub(crate) const DEFAULT: &str = "default";
const DEFAULT_PROTECTED: [&str; 2] = ["main", "master"];

#[derive(Clone)]
pub(crate) struct Policy {
    pub layers: Vec<Arc<Layer>>,
    /// What the layers' relative paths start from.
    pub root: PathBuf,
    /// Where the reviewed layers were looked for.
    tip: reviewed::Tip,
    pub environment: Arc<Environment>,
}

/// What a finding is about, for exceptions to match.
pub(crate) struct Subject<'s> {
    /// Asked for only by an exception that names paths, since a long list is slow to work out.
    pub paths: Box<dyn Fn() -> Vec<PathBuf> + 's>,
    pub branch: Option<String>,
    /// The names of the target.
    pub target: Vec<String>,
}

/// The bounds on safety copies.
#[derive(Clone)]
pub(crate) struct CopyLimits {
    pub days: f64,
    pub total_bytes: u64,
    pub call_bytes: u64,
    /// Patterns as in a `.gitignore`, for what is copied even if it is build output or over `call_bytes`.
    pub include: Vec<String>,
    /// Patterns for what is never copied.
    pub exclude: Vec<String>,
}

impl CopyLimits {
    fn new(days: Option<f64>, total_mb: Option<f64>, call_mb: Option<f64>) -> CopyLimits {
        let bytes = |megabytes: f64| (megabytes * f64::from(1 << 20)) as u64;
        let (total_bytes, call_bytes) =
            (bytes(total_mb.unwrap_or(1024.0)), call_mb.map_or(crate::limits::CHECKPOINT_BYTES, bytes));
        CopyLimits { days: days.unwrap_or(14.0), total_bytes, call_bytes, include: Vec::new(), exclude: Vec::new() }
    }
}

impl Default for CopyLimits {
    fn default() -> CopyLimits {
        CopyLimits::new(None, None, None)
    }
}

impl Policy {
    fn is_reviewed(&self) -> bool {
        self.layers.iter().any(|layer| layer.standing == Standing::Reviewed)
    }

    /// A file with a mistake in it loosens nothing, since what it meant is not sure.
    fn may_loosen(&self, layer: &Layer, machine_rule: bool) -> bool {
        layer.mistakes.is_empty()
            && match layer.standing {
                Standing::Reviewed => !machine_rule,
                Standing::Person => machine_rule || !self.is_reviewed(),
                Standing::Organisation | Standing::WorkTree | Standing::Adding => false,
            }
    }

    /// The person's own layers, the latest first. A file with a mistake grants nothing.
    fn own_layers(&self) -> impl DoubleEndedIterator<Item = &Arc<Layer>> {
        self.layers.iter().rev().filter(|layer| layer.standing == Standing::Person && layer.mistakes.is_empty())
    }

    pub fn copy_limits(&self) -> CopyLimits {
        self.own_layers().find_map(|layer| layer.copy_limits.clone()).unwrap_or_default()
    }

    pub fn masks_output(&self) -> bool {
        let is_required = self.organisation().is_some_and(|layer| layer.masks_output == Some(true));
        is_required || self.own_layers().find_map(|layer| layer.masks_output).unwrap_or(true)
    }

    /// Whether any layer would have a rule that is off by default fire.
    pub fn turns_on(&self, rule: &str) -> bool {
        self.layers.iter().any(|layer| layer.rules.get(rule).is_some_and(|set| set.0 > Level::Allow))
    }

    pub fn has_tickets(&self) -> bool {
        self.layers.iter().any(|layer| layer.has_tickets)
    }

    /// Naming another label could validate more tickets, so only a layer that may loosen can.
    pub fn validated_label(&self) -> Option<String> {
        self.layers.iter().filter(|layer| self.may_loosen(layer, false)).find_map(|layer| layer.validated_label.clone())
    }

    fn excepts(&self, layer: &Layer, rule: &str, subject: &Subject) -> bool {
        layer.exceptions.iter().filter(|exception| exception.rule == rule && !exception.has_expired()).any(
            |exception| {
                let has_path = |path: &PathBuf| self.covers(&exception.paths, path);
                let has_branch = |branch: &String| exception.branches.iter().any(|glob| pattern::matches(glob, branch));
                let has_paths = |paths: Vec<PathBuf>| !paths.is_empty() && paths.iter().all(has_path);
                (exception.paths.is_empty() || has_paths((subject.paths)()))
                    && (exception.branches.is_empty() || subject.branch.as_ref().is_some_and(has_branch))
                    && (exception.targets.is_empty() || names_target(&exception.targets, &subject.target))
            },
        )
    }

    pub fn covers(&self, patterns: &[PathPattern], path: &Path) -> bool {
        patterns.iter().any(|pattern| pattern.covers(path, &self.root, &self.environment))
    }

    /// Every custom rule, with its layer.
    pub fn custom(&self) -> impl Iterator<Item = (&Custom, &Layer)> {
        self.layers.iter().flat_map(|layer| layer.custom.iter().map(move |rule| (rule, layer.as_ref())))
    }

    /// The patterns of protected branches, each with its source. `defaults` gives the remote's default branch.
    /// A list in a layer that may loosen replaces the usual ones, unless they are to be kept in any case.
    pub fn protected(&self, keep_usual: bool, defaults: impl FnOnce() -> Vec<String>) -> Vec<(String, &str)> {
        let is_locked = ["push.protected", "branch.edit", "branch.commit"].iter().any(|rule| self.is_locked(rule));
        let may_replace = |layer: &Layer| match layer.standing {
            Standing::Organisation => layer.mistakes.is_empty(),
            _ => !is_locked && self.may_loosen(layer, false),
        };
        let replaced = !keep_usual && self.layers.iter().any(|layer| layer.protected.is_some() && may_replace(layer));
        let usual = (!replaced)
            .then(|| DEFAULT_PROTECTED.map(String::from).into_iter().chain(defaults()))
            .into_iter()
            .flatten();
        let listed = self.layers.iter().flat_map(|layer| {
            layer
                .protected
                .iter()
                .flatten()
                .chain(&layer.also_protected)
                .map(|glob| (glob.clone(), layer.name.as_str()))
        });
        usual.map(|name| (name, DEFAULT)).chain(listed).collect()
    }

    pub fn wrappers(&self) -> Vec<Wrapper> {
        let trusted = |layer: &Layer, wrapper: &Wrapper| Wrapper {
            // A wrapper that takes the name of a known program would hide it from a locked rule.
            is_trusted: layer.standing == Standing::Organisation
                || (layer.standing != Standing::WorkTree && !self.has_locks()),
            ..wrapper.clone()
        };
        self.layers.iter().flat_map(|layer| layer.wrappers.iter().map(move |wrapper| trusted(layer, wrapper))).collect()
    }

    /// Whether a run that has an agent type and no agent id, as under `claude --agent`, is a subagent.
    pub fn agent_runs_are_helpers(&self) -> bool {
        let says_no = |layer: &Arc<Layer>| {
            layer.standing == Standing::Person && !layer.agent_runs_are_helpers && self.may_loosen(layer, false)
        };
        !self.layers.iter().any(says_no)
    }

    pub fn mistakes(&self) -> impl Iterator<Item = &String> {
        self.layers.iter().flat_map(|layer| &layer.mistakes)
    }
}
