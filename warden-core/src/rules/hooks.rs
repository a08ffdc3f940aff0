use std::path::{Path, PathBuf};

use super::{Rule, objection};
use crate::effect::{Effect, Step};
use crate::repo::Config;
use crate::{Decision, disk, kinds};

const ADVICE: &str = "Let the hooks run, and fix what they report.";

pub static BYPASS: Rule = Rule {
    id: "hooks.bypass",
    default: Decision::Deny,
    summary: "git's hooks would be skipped, redirected, removed or rewritten",
    explanation: "This covers `--no-verify`, `commit -n`, another `core.hooksPath`, the switches of husky, lefthook and \
                  pre-commit, and changes to an installed hook. Set-up passes: pointing git at the repository's own hooks, \
                  installing a new hook, editing a hook script in the work tree, and `HUSKY=0 npm ci`.",
    fires: &[
        "git commit -anm x",
        "git -c core.hooksPath=/dev/null commit -m x",
        "HUSKY=0 git commit -m x",
        "rm .git/hooks/pre-commit",
    ],
    silent: &[
        "git commit -m 'drop --no-verify'",
        "git push -n",
        "HUSKY=0 npm ci",
        "git config core.hooksPath .githooks",
    ],
    check: |step, context| {
        let (path, change) = match &step.effect {
            Effect::SkipHooks(cause) => return objection(format!("skip the repository's hooks, by {cause}"), ADVICE),
            Effect::Write { path, text } if path.ends_with(".git/config") => {
                let hooks_path = |text: &str| {
                    Config::parse(step.world.with_files_read(text).as_bytes())
                        .ok()?
                        .get("core.hookspath")
                        .map(String::from)
                };
                let is_changed = hooks_path(text).is_some_and(|new| Some(new) != hooks_path(&step.world.text(path)));
                return is_changed
                    .then(|| objection("skip the repository's hooks, by a change to core.hooksPath", ADVICE))?;
            }
            Effect::Write { path, .. } => (path, "rewrite"),
            Effect::Remove { path, .. } | Effect::Move { from: path } => (path, "remove"),
            Effect::Permissions { path, unexecutable: true, .. } => (path, "disable"),
            _ => return None,
        };
        let hook = installed_hook(step, context.cwd, path, change == "rewrite")?;
        objection(format!("{change} the installed hook {}", context.shown(&hook)), ADVICE)
    },
};

/// A hook that git would run, at or below `path`.
fn installed_hook(step: &Step, cwd: &Path, path: &Path, is_edit: bool) -> Option<PathBuf> {
    let name = disk::name(path);
    let is_hook = kinds::HOOK_NAMES.contains(&name);
    (is_hook || (!is_edit && (name.contains("hook") || name.contains("husky") || name == "_"))).then_some(())?;
    let checkout = step.world.checkout_at(path).or_else(|| step.world.checkout_at(cwd))?;
    let repo = &checkout.repo;
    let folder = checkout
        .config("core.hookspath")
        .pop()
        .map_or_else(|| repo.common_dir.join("hooks"), |folder| repo.config_path(&folder));
    let folder = step.world.resolve(Path::new(""), folder);
    let hooks = kinds::HOOK_NAMES.iter().map(|name| folder.join(name));
    let hook = hooks
        .filter(|hook| hook.starts_with(path))
        .find(|hook| step.world.source(hook).is_some_and(|source| source.exists()))?;
    // A script in the work tree is reviewed like any other file.
    (!is_edit || repo.relative(&hook).is_none()).then_some(hook)
}
