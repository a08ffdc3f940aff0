//! What each kind of custom rule fires on.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::effect::{Deed, FileEffect, Operation, ProcessEffect, RemoteEffect, Step};
use crate::platform::paths::slashed;
use crate::policy::{Matcher, PathPattern, Policy, names_target};
use crate::value::Value;
use crate::{pattern, url};

/// Files and folders looked at below a folder that is changed as a whole.
const PATHS_SEARCHED: usize = 10_000;

/// Whether a rule that looks at effects fires on this step. Regex and tool rules look at the request itself.
pub fn fires(matcher: &Matcher, step: &Step, policy: &Policy) -> bool {
    match matcher {
        Matcher::Command(commands) => step.run().is_some_and(|run| {
            let may_guess = !step.origin.trail.is_in_script();
            commands.iter().any(|words| is_command(words, &run.program, &run.arguments, may_guess))
        }),
        Matcher::Target { patterns, commands } => step.operation().is_some_and(|operation| {
            let Operation { deed, target, command, .. } = operation;
            let is_run = |words: &Vec<String>| is_command(words, &command.program, &command.arguments, false);
            // A loss that the built-in rules let pass, as in a local database for tests, keeps its verb.
            let changes = *deed != Deed::uses(deed.system);
            names_target(patterns, &target.names)
                && if commands.is_empty() { changes } else { commands.iter().any(is_run) }
        }),
        Matcher::Write(patterns) => step.changed_path().is_some_and(|path| changes(patterns, path, step, policy)),
        Matcher::Read(patterns) => read_path(step).is_some_and(|path| reads(patterns, path, step, policy)),
        Matcher::PathMarker(marks) => read_path(step)
            .is_some_and(|path| marks.iter().any(|mark| slashed(path).contains(mark.trim_start_matches('~')))),
        Matcher::VariableMarker(marks) => marks.iter().any(|mark| match step.process() {
            Some(ProcessEffect::UseVariable(name)) => name.contains(mark),
            Some(ProcessEffect::Run(run)) => {
                run.program == "printenv" && run.arguments.iter().any(|name| name.contains(mark))
            }
            _ => false,
        }),
        Matcher::HostOutside(allowed) => {
            let Some(RemoteEffect::Fetch { url, .. }) = step.remote() else { return false };
            url::host(url)
                .known()
                .is_none_or(|host| !allowed.iter().any(|glob| pattern::matches(&glob.to_lowercase(), host)))
        }
        Matcher::Regex(_) | Matcher::Tool(_) => false,
    }
}

/// The files under a `read` rule that the step reads without naming them: below a folder, or as `find` lists them.
pub fn covered_below<'s>(
    matcher: &'s Matcher,
    step: &'s Step,
    policy: &'s Policy,
) -> Box<dyn Iterator<Item = PathBuf> + 's> {
    let (Matcher::Read(patterns), Some(effect)) = (matcher, step.file()) else { return Box::new(std::iter::empty()) };
    let world = &step.world;
    let is_covered = move |path: &Path| {
        policy.covers(patterns, path)
            || world.source(path).is_some_and(|source| source != path && policy.covers(patterns, &source))
    };
    let may_lead_to_one = move |folder: &Path| {
        let reaches = |pattern: &PathPattern| pattern.may_reach(folder, &policy.root, world.environment());
        patterns.iter().any(reaches) || world.is_replaced(folder)
    };
    match effect {
        FileEffect::ReadBelow(selection) => Box::new(
            selection
                .files(world, move |path, is_folder| if is_folder { may_lead_to_one(path) } else { is_covered(path) }),
        ),
        FileEffect::Read { path, .. } => Box::new(
            world.listed_paths(path).into_iter().filter(move |path| is_covered(path) && !world.is_folder(path)),
        ),
        _ => Box::new(std::iter::empty()),
    }
}

fn read_path(step: &Step) -> Option<&Path> {
    if let FileEffect::Read { path, .. } = step.file()? { Some(path) } else { None }
}

fn changes(patterns: &[PathPattern], path: &Path, step: &Step, policy: &Policy) -> bool {
    let holds = |pattern: &PathPattern| {
        let stem = policy.root.join(pattern.stem());
        stem != policy.root && stem.starts_with(path) && step.world.exists(&stem)
    };
    let is_write = matches!(step.file(), Some(FileEffect::Write { .. }));
    let takes_one_along = || patterns.iter().any(holds) || has_one_below(patterns, path, step, policy);
    policy.covers(patterns, path) || (!is_write && step.world.is_folder(path) && takes_one_along())
}

/// Whether a pattern covers anything in the folder. The upper levels are searched first, up to a limit.
fn has_one_below(patterns: &[PathPattern], folder: &Path, step: &Step, policy: &Policy) -> bool {
    let mut pending = VecDeque::from([folder.to_owned()]);
    for _ in 0..PATHS_SEARCHED {
        let Some(path) = pending.pop_front() else { break };
        if policy.covers(patterns, &path) {
            return true;
        }
        if !path.is_symlink() {
            pending.extend(step.world.children(&path).into_iter().map(|name| path.join(name)));
        }
    }
    false
}

/// A folder is read with all that is in it, and a copy as its original.
fn reads(patterns: &[PathPattern], path: &Path, step: &Step, policy: &Policy) -> bool {
    let is_copy_of_one = || {
        step.world.is_replaced(path) && step.world.source(path).is_some_and(|source| policy.covers(patterns, &source))
    };
    (policy.covers(patterns, &path.join("any")) && (policy.covers(patterns, path) || step.world.is_folder(path)))
        || is_copy_of_one()
}

/// `--key=value` is two words, whether in the rule or on the line.
fn parts(word: &Value) -> Vec<Value> {
    match word.split_once("=").filter(|_| word.starts_with("-")) {
        Some((key, value)) => vec![key, value],
        None => vec![word.clone()],
    }
}

fn letters(word: &str) -> Option<&str> {
    word.strip_prefix('-')
        .filter(|letters| (1..=4).contains(&letters.len()) && letters.chars().all(|c| c.is_ascii_alphabetic()))
}

fn is_command(wanted: &[String], program: &str, arguments: &[Value], may_guess: bool) -> bool {
    let Some((name, wanted)) = wanted.split_first() else { return false };
    let name = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    if !pattern::matches(crate::platform::programs::without_ending(&name), program) {
        return false;
    }
    let given: Vec<_> = arguments.iter().flat_map(parts).collect();
    let given = || given.iter();
    let is_there = |word: &str| {
        let in_clusters = |wanted: &str| {
            wanted
                .chars()
                .all(|letter| given().filter_map(|word| letters(word.known()?)).any(|cluster| cluster.contains(letter)))
        };
        given().any(|argument| argument == word || pattern::matches(word, &argument.shown()))
            || letters(word).is_some_and(in_clusters)
    };
    let missing: Vec<_> = wanted
        .iter()
        .flat_map(|word| parts(&word.into()))
        .map(|word| word.shown())
        .enumerate()
        .filter(|(_, word)| !is_there(word))
        .collect();
    // An unknown word may be a value that the rule names, once the rule's first word and its options are there.
    let may_be =
        |word: &str| given().any(|argument| !argument.is_known() && pattern::matches(&argument.as_pattern(), word));
    missing.iter().all(|(position, word)| may_guess && *position > 0 && !word.starts_with('-') && may_be(word))
}
