use std::path::{Path, PathBuf};

use super::{Objection, Rule, objection};
use crate::effect::{Effect, Step};
use crate::repo::Config;
use crate::world::Checkout;
use crate::{Decision, disk, kinds, policy};

const ADVICE: &str = "Let the hooks run, and fix what they report.";

pub static BYPASS: Rule = Rule {
    id: "hooks.bypass",
    default: Decision::Deny,
    is_machine_rule: false,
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
            Effect::SkipHooks { cause, .. } => {
                return objection(format!("skip the repository's hooks, by {cause}"), ADVICE);
            }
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

/// The file by which a repository declares its hooks, and the command that installs them.
const MANAGERS: &[(&str, &str)] = &[
    ("lefthook.yml", "lefthook install"),
    ("lefthook.yaml", "lefthook install"),
    (".lefthook.yml", "lefthook install"),
    ("lefthook.toml", "lefthook install"),
    (".pre-commit-config.yaml", "pre-commit install"),
    (".husky", "npx husky"),
    (".overcommit.yml", "overcommit --install"),
    (".githooks", "git config core.hooksPath .githooks"),
];

pub static INACTIVE: Rule = Rule {
    id: "hooks.inactive",
    default: Decision::Allow,
    is_machine_rule: false,
    summary: "A commit while the hooks that the repository declares are not installed",
    explanation: "In a fresh clone nothing checks a commit. A repository declares hooks through lefthook, pre-commit, husky, \
                  overcommit, repowarden or a `.githooks` folder.",
    fires: &["git config core.hooksPath .husky/_ && git commit -am x"],
    silent: &["git commit -am x", "git config core.hooksPath .husky/_ && npx husky && git commit -am x"],
    check: |step, context| {
        let Effect::Commit { checkout, from_upstream: false } = &step.effect else { return None };
        let folder = hooks_folder(step, checkout);
        let (declarer, install, is_installed) =
            if context.landing(step).layers.iter().any(|layer| layer.needs_repowarden_hooks) {
                ("repowarden", "repowarden install", policy::is_repowarden_hooks(&folder))
            } else {
                let (file, install) =
                    MANAGERS.iter().find(|manager| step.world.exists(&checkout.repo.root().join(manager.0)))?;
                (*file, *install, kinds::HOOK_NAMES.iter().any(|name| step.world.exists(&folder.join(name))))
            };
        (!is_installed && !checkout.shared.hooks_installed).then_some(())?;
        let instead = context.line.zip(step.origin.span).map(|(line, span)| format!("{install} && {}", span.of(line)));
        Some(Objection {
            instead,
            ..objection(
                format!("commit without the hooks of {declarer}, which are not installed"),
                "Install them first.",
            )?
        })
    },
};

fn hooks_folder(step: &Step, checkout: &Checkout) -> PathBuf {
    let configured = checkout.config("core.hookspath").pop().map(|folder| checkout.repo.config_path(&folder));
    step.world.resolve(Path::new(""), configured.unwrap_or_else(|| checkout.repo.common_dir.join("hooks")))
}

/// A hook that git would run, at or below `path`.
fn installed_hook(step: &Step, cwd: &Path, path: &Path, is_edit: bool) -> Option<PathBuf> {
    let name = disk::name(path);
    let is_hook = kinds::HOOK_NAMES.contains(&name);
    (is_hook || (!is_edit && (name.contains("hook") || name.contains("husky") || name == "_"))).then_some(())?;
    let checkout = step.world.checkout_at(path).or_else(|| step.world.checkout_at(cwd))?;
    let (repo, folder) = (&checkout.repo, hooks_folder(step, &checkout));
    let hooks = kinds::HOOK_NAMES.iter().map(|name| folder.join(name));
    let hook = hooks
        .filter(|hook| hook.starts_with(path))
        .find(|hook| step.world.source(hook).is_some_and(|source| source.exists()))?;
    // A script in the work tree is reviewed like any other file.
    (!is_edit || repo.relative(&hook).is_none()).then_some(hook)
}
