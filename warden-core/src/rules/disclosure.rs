//! The `secrets.*` rules on a secret value, wherever it is. Those on files of secrets are in `secrets.rs`.

use std::path::Path;

use super::{Context, Objection, Rule, Scope, objection, some_of};
use crate::effect::{Disclosure, FileEffect, Outlet, ProcessEffect, Provenance, Step};
use crate::secrets::{self, files};
use crate::value::Value;
use crate::world::Source;
use crate::{Decision, disk, kinds};

pub static SHOW: Rule = Rule {
    id: "secrets.show",
    default: Decision::Ask,
    scope: Scope::Machine,
    summary: "A command would print a secret: a password manager, a vault, a cloud's settings, or a live variable",
    explanation: "It passes when the output is captured in a variable, written to a file that git ignores, or piped to \
                  the program that needs it. `env` and `echo $KEY` count only if a live secret would be in the output.",
    fires: &[
        "gh auth token",
        "pass show forge/token",
        "kubectl get secret shop -o yaml",
        "T=$(op read op://a/b); echo $T",
    ],
    silent: &["TOKEN=$(gh auth token) ./deploy", "pass show db | docker login --password-stdin", "pass ls", "env"],
    check: |step, context| {
        let Disclosure { names, outlet, path: None } = disclosure(step)? else { return None };
        let names = listed(names);
        if *outlet == Outlet::Network {
            return objection(format!("send away {names}"), "Send only the variables that are needed.");
        }
        // A command's output has a description, and a variable has a name.
        let advice = if context.action.dialect() != crate::action::Dialect::Shell {
            "Keep it in a variable, or pipe it to the program that needs it, and show only its name."
        } else if names.starts_with("a ") || names.starts_with("an ") || names.starts_with(char::is_lowercase) {
            "Capture it, as in `TOKEN=$(…) command`, or pipe it to the program that needs it."
        } else {
            "List only names, with `cut -d= -f1`, or test one with `test -n \"$NAME\" && echo set`."
        };
        let objection = objection(format!("show {names}"), advice).filter(|_| *outlet == Outlet::Model)?;
        Some(Objection { instead: names_only(step, context), ..objection })
    },
    ..Rule::USUAL
};

pub static LEAK: Rule = Rule {
    id: "secrets.leak",
    default: Decision::Ask,
    scope: Scope::Machine,
    summary: "A live secret or a real-looking key would go into a file that git takes, the index, a commit message or the forge",
    explanation: "A file that is sent away counts too. Placeholders and public test keys pass, and so do a file that git \
                  ignores and a secret that the file already had.",
    fires: &["gh auth token > token.txt", "git commit -m \"Use $(pass show db)\"", "cat .env >> README.md"],
    silent: &["gh auth token > scratch/token", "echo API_KEY=your-key-here >> README.md", "cp .env .env.backup"],
    check: |step, context| {
        const ADVICE: &str = "Refer to it by its variable, and keep the value in a file that git ignores.";
        if let Some(FileEffect::Write { path, text }) = step.file() {
            let names = Some(written(step, context, path, text)?).filter(|names| !names.is_empty())?;
            let harm = format!("write {} to {}, which git would take", listed(&names), context.shown(path));
            return objection(harm, ADVICE).filter(|_| is_taken_by_git(step, path) == Some(true));
        }
        let Disclosure { names, outlet, path } = disclosure(step)?;
        let (names, path) = (listed(names), path.as_ref().map(|path| context.shown(path)));
        match outlet {
            Outlet::Index => objection(format!("stage {}, with {names} in it", path?), ADVICE),
            Outlet::Network => objection(format!("send away {}, with {names} in it", path?), "Send a copy without it."),
            Outlet::Message => {
                objection(format!("put {names} in a commit message"), "Name it, and leave its value out.")
            }
            Outlet::Forge => objection(format!("post {names} to the forge"), "Name it, and leave its value out."),
            Outlet::Model => None,
        }
    },
    ..Rule::USUAL
};

pub static OVERWRITE: Rule = Rule {
    id: "secrets.overwrite",
    default: Decision::Deny,
    scope: Scope::Machine,
    summary: "A mask such as `[masked:PAY_KEY]` would be written over the real value",
    explanation: "An agent that has read a file with masks in it may write it back so. A mask passes in a file that does \
                  not hold that secret.",
    fires: &["sed -i 's/=.*/=[masked:SETTING_TOKEN]/' .env", "echo 'SETTING_TOKEN=[masked:SETTING_TOKEN]' >> .env"],
    silent: &["echo 'It printed [masked:SETTING_TOKEN].' >> README.md"],
    check: |step, context| {
        let FileEffect::Write { path, text } = step.file()? else { return None };
        // A mask is no secret, so it can come only from the agent's own words.
        let said = context.action.text_with(secrets::MASK_START)?;
        let (old, new) = (disk::read_text(&step.world.source(path)?)?, step.world.with_files_read(text));
        // Of a script such as sed's, only the line tells what it writes.
        let new = if new.is_known() || new.contains(secrets::MASK_START) { new.shown() } else { [&old, said].concat() };
        let is_new =
            |name: &String| new.matches(&secrets::mask(name)).count() > old.matches(&secrets::mask(name)).count();
        let of_file = secrets::settings::of_file(path, &old).into_iter().map(|secret| secret.name);
        let found = context.secrets().find(&old).into_iter().map(|secret| secret.name);
        let name = found.chain(of_file.filter(|_| files::holds(path).is_some())).find(is_new)?;
        objection(
            format!("put a mask over the real {name} in {}", context.shown(path)),
            "The file has the real value. Edit only the other lines, and leave that one as it is.",
        )
    },
    ..Rule::USUAL
};

fn disclosure(step: &Step) -> Option<&Disclosure> {
    if let ProcessEffect::Disclose(disclosure) = step.process()? { Some(disclosure) } else { None }
}

fn listed(names: &[String]) -> String {
    some_of(names.iter().cloned(), "secrets")
}

/// A command that lists variables, with only their names kept.
fn names_only(step: &Step, context: &Context) -> Option<String> {
    let command = step.origin.span?.of(context.action.line()?);
    let is_listing = ["env", "printenv"].contains(&command) || command.starts_with("grep ");
    // The later lines of a value would pass for names.
    let has_long_value = context.world.environment().all().any(|(_, value)| value.contains('\n'));
    let has_variables = disclosure(step)?.names.iter().all(|name| !name.contains(' '));
    (is_listing && has_variables && !has_long_value && *step.origin.trail.provenance() == Provenance::Line)
        .then(|| format!("{command} | cut -d= -f1"))
}

/// The secrets that `text` brings into the file. `None` outside a work tree.
fn written(step: &Step, context: &Context, path: &Path, text: &Value) -> Option<Vec<String>> {
    step.world.repo_at(path.parent()?)?.work_dir.as_ref()?;
    let world = &step.world;
    let carried = world.secrets_behind(text);
    let mut names: Vec<_> = carried.filter_map(Source::name).collect();
    let old = || world.source(path).and_then(|path| disk::read_text(&path)).unwrap_or_default();
    let own = world.with_edits_made(text).shown();
    names.extend(context.secrets().fresh(&own, old));
    // A copy that its name marks as a file of secrets is stopped when it is staged, and so is one on its way back.
    let is_passing = disk::name(path).split(['.', '_', '-']).any(|part| ["tmp", "temp"].contains(&part));
    if !kinds::is_secret_file(path) && !world.is_packed(text) && !is_passing {
        let sources = world.files_exposed(text).into_iter().filter(|source| source != path && source.is_file());
        // Credentials have a rule of their own.
        let sources = sources.filter(|source| files::holds(source) == Some(files::Holds::Settings));
        let secret = sources.filter(|source| files::has_secret(source) && is_tracked(step, source) != Some(true));
        names.extend(secret.map(|source| format!("the secrets of {}", context.shown(&source))));
    }
    names.dedup();
    Some(names)
}

fn is_tracked(step: &Step, path: &Path) -> Option<bool> {
    let repo = step.world.repo_at(path.parent()?)?;
    Some(repo.indexed(repo.relative(path)?.as_ref()).is_some())
}

fn is_taken_by_git(step: &Step, path: &Path) -> Option<bool> {
    let checkout = step.world.checkout_at(path.parent()?)?;
    let inside = checkout.repo.relative(path).filter(|_| !path.iter().any(|part| part == ".git"))?;
    Some(checkout.index.has(inside.as_ref()) || !checkout.ignores(&[]).is_ignored(inside.as_ref(), false))
}
