use std::path::{Path, PathBuf};

use super::{Context, Objection, Rule, Scope, objection};
use crate::effect::{FileEffect, GitEffect, Step};
use crate::repo::Config;
use crate::value::Value;
use crate::world::Checkout;
use crate::{Decision, disk, kinds, policy};

const ADVICE: &str = "Let the hooks run, and fix what they report.";

pub static BYPASS: Rule = Rule {
    id: "hooks.bypass",
    default: Decision::Deny,
    scope: Scope::Repository,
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
        if let Some(GitEffect::SkipHooks { cause, .. }) = step.git() {
            return objection(format!("skip the repository's hooks, by {cause}"), ADVICE);
        }
        let (path, change) = match step.file()? {
            FileEffect::Write { path, text } if path.ends_with(".git/config") => {
                let hooks_path = |text: &Value| {
                    Config::parse(step.world.with_files_read(text).shown().as_bytes())
                        .ok()?
                        .get("core.hookspath")
                        .map(String::from)
                };
                let is_changed = hooks_path(text).is_some_and(|new| Some(new) != hooks_path(&step.world.text(path)));
                return objection("skip the repository's hooks, by a change to core.hooksPath", ADVICE)
                    .filter(|_| is_changed);
            }
            FileEffect::Write { path, .. } => (path, "rewrite"),
            FileEffect::Remove { path, .. } | FileEffect::Move { from: path, .. } => (path, "remove"),
            FileEffect::Permissions { path, unexecutable: true, .. } => (path, "disable"),
            _ => return None,
        };
        let hook = installed_hook(step, context.cwd, path, matches!(step.file(), Some(FileEffect::Write { .. })))?;
        objection(format!("{change} the installed hook {}", context.shown(&hook)), ADVICE)
    },
    ..Rule::USUAL
};

/// A way for a repository to declare its hooks.
struct Manager {
    /// Any of these at the top of the work tree shows that it is in use.
    files: &'static [&'static str],
    install: &'static str,
}

const MANAGERS: &[Manager] = &[
    Manager {
        files: &["lefthook.yml", "lefthook.yaml", ".lefthook.yml", "lefthook.toml"],
        install: "lefthook install",
    },
    Manager { files: &[".pre-commit-config.yaml"], install: "pre-commit install" },
    Manager { files: &[".husky"], install: "npx husky" },
    Manager { files: &[".overcommit.yml"], install: "overcommit --install" },
    Manager { files: &[".githooks"], install: "git config core.hooksPath .githooks" },
];

pub static INACTIVE: Rule = Rule {
    id: "hooks.inactive",
    default: Decision::Allow,
    scope: Scope::Repository,
    hint: Some("Install the repository's git hooks before you commit."),
    summary: "A commit would be made while the hooks that the repository declares are not installed",
    explanation: "In a fresh clone nothing checks a commit. A repository declares hooks through lefthook, pre-commit, husky, \
                  overcommit, repowarden or a `.githooks` folder.",
    fires: &["git config core.hooksPath .husky/_ && git commit -am x"],
    silent: &["git commit -am x", "git config core.hooksPath .husky/_ && npx husky && git commit -am x"],
    check: |step, context| {
        let MissingHooks { declarer, install } = missing_hooks(step, context)?;
        let instead = context.action.line().zip(step.origin.span).and_then(|(line, span)| {
            let dialect = context.action.dialect();
            Some(dialect.one_by_one(&[dialect.commands_of(install)?, vec![span.of(line).into()]].concat()))
        });
        Some(Objection {
            instead,
            ..objection(
                format!("commit without the hooks of {declarer}, which are not installed"),
                "Install them first.",
            )?
        })
    },
    ..Rule::USUAL
};

/// Hooks that a repository declares, and that are not installed.
pub struct MissingHooks {
    /// The file or the program that declares them.
    declarer: &'static str,
    pub install: &'static str,
}

/// The hooks that the step would commit without.
pub fn missing_hooks(step: &Step, context: &Context) -> Option<MissingHooks> {
    let GitEffect::Commit { checkout, from_upstream: false } = step.git()? else { return None };
    let folder = hooks_folder(step, checkout);
    let (declarer, install, is_installed) =
        if context.landing(step).layers.iter().any(|layer| layer.needs_repowarden_hooks) {
            ("repowarden", "repowarden install", policy::is_repowarden_hooks(&folder))
        } else {
            let is_there = |file: &&&str| step.world.exists(&checkout.repo.root().join(file));
            let (file, install) =
                MANAGERS.iter().find_map(|manager| Some((manager.files.iter().find(is_there)?, manager.install)))?;
            (*file, install, kinds::HOOK_NAMES.iter().any(|name| step.world.exists(&folder.join(name))))
        };
    if is_installed || checkout.shared.hooks_installed || checkout.repo.config().hook_events().next().is_some() {
        return None;
    }
    Some(MissingHooks { declarer, install })
}

fn hooks_folder(step: &Step, checkout: &Checkout) -> PathBuf {
    let configured = checkout.config("core.hookspath").pop().map(|folder| checkout.repo.config_path(&folder.shown()));
    step.world.resolve(Path::new(""), configured.unwrap_or_else(|| checkout.repo.common_dir.join("hooks")))
}

/// A hook that git would run, at or below `path`.
fn installed_hook(step: &Step, cwd: &Path, path: &Path, is_edit: bool) -> Option<PathBuf> {
    let name = disk::name(path);
    let is_hook = kinds::HOOK_NAMES.contains(&name);
    let may_hold_hooks = name.contains("hook") || name.contains("husky") || name == "_";
    if !is_hook && (is_edit || !may_hold_hooks) {
        return None;
    }
    let checkout = step.world.checkout_at(path).or_else(|| step.world.checkout_at(cwd))?;
    let (repo, folder) = (&checkout.repo, hooks_folder(step, &checkout));
    let hooks = kinds::HOOK_NAMES.iter().map(|name| folder.join(name));
    let hook = hooks
        .filter(|hook| hook.starts_with(path))
        .find(|hook| step.world.source(hook).is_some_and(|source| source.exists()))?;
    // A script in the work tree is reviewed like any other file.
    (!is_edit || repo.relative(&hook).is_none()).then_some(hook)
}
