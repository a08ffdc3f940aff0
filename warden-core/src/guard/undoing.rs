//! `warden undo`, `redo` and `diff` in an agent's line. The timeline says which files they would write or show, and
//! each becomes a step, so that they are judged like any other write or read.

use std::path::PathBuf;
use std::sync::Arc;

use crate::effect::{Exposure, FileEffect, Run, Step};
use crate::journal::{Journal, Restoration, Undo};
use crate::kinds;
use crate::value::{Value, is_known_path};

/// The variables that say where the timeline is.
const PLACING: [&str; 3] = ["XDG_STATE_HOME", "HOME", "USERPROFILE"];

/// What the line asks of the timeline.
#[derive(Clone, Copy, PartialEq)]
enum Asked {
    Undo,
    Redo,
    Diff,
}

/// Adds the effects of each such command after its own step.
pub fn expand(steps: &mut Vec<Step>) {
    let verb_of = |step: &Step| step.run().and_then(verb);
    if !steps.iter().any(|step| verb_of(step).is_some()) {
        return;
    }
    // What one takes depends on those before it.
    let is_alone = steps.iter().filter(|step| matches!(verb_of(step), Some(Asked::Undo | Asked::Redo))).count() <= 1;
    for step in std::mem::take(steps) {
        let effects = step.run().and_then(|run| Some(effects(&step, run, verb(run)?, is_alone))).unwrap_or_default();
        let (world, origin) = (step.world.clone(), step.origin.clone());
        steps.push(step);
        steps.extend(effects.into_iter().map(|effect| Step {
            effect: effect.into(),
            world: world.clone(),
            origin: origin.clone(),
            guessed: false,
            restores: true,
        }));
    }
}

/// Whether the step runs an undo or a redo. Those keep what they replace, and need no checkpoint.
pub fn is_reversal(step: &Step) -> bool {
    matches!(step.run().and_then(verb), Some(Asked::Undo | Asked::Redo))
}

fn verb(run: &Run) -> Option<Asked> {
    let first = run.arguments.first().filter(|_| run.program == "warden")?;
    if run.arguments.iter().any(|word| word.is_any(&["--list", "--dry-run", "--help", "-h"]))
        && !run.arguments.contains(&"--".into())
    {
        return None;
    }
    match first.known() {
        Some("redo") => Some(Asked::Redo),
        Some("diff") => Some(Asked::Diff),
        Some("undo") | None => Some(Asked::Undo),
        Some(_) => None,
    }
}

fn effects(step: &Step, run: &Run, verb: Asked, is_alone: bool) -> Vec<FileEffect> {
    let environment = step.world.environment();
    let is_moved = |name: &&str| {
        run.variables.get(name).is_some_and(|value| value.first().and_then(Value::known) != environment.get(name))
    };
    // Another timeline may have been written by the line itself, and could hold anything.
    if verb != Asked::Diff && PLACING.iter().any(is_moved) {
        let policy = step.origin.cwd.join(kinds::OWN_POLICY);
        return vec![FileEffect::Write { path: policy, text: Value::unknown() }];
    }
    let Ok(journal) = Journal::new(&Arc::clone(environment)) else { return Vec::new() };
    let words: Vec<&str> =
        run.arguments.iter().skip(1).filter_map(Value::known).filter(|word| !word.starts_with('-')).collect();
    let is_known = run.arguments.iter().all(Value::is_known) && is_known_path(&step.origin.cwd);
    let undo = journal.undo_named(PathBuf::from(&*step.origin.cwd), &words);
    let is_exact = is_known && is_alone;
    let undo = if is_known { undo } else { Undo::in_folder(&*step.origin.cwd) };
    if verb == Asked::Diff {
        let shown = journal.diffed_files(&undo, is_exact).into_iter();
        return shown.map(|path| FileEffect::Read { path, exposure: Exposure::Shown }).collect();
    }
    let effect = |file: Restoration| {
        if file.is_removed {
            return FileEffect::Remove { path: file.path, recursive: false, contents: false };
        }
        FileEffect::Write { path: file.path, text: file.text.map_or_else(Value::unknown, Value::from) }
    };
    journal.restorations(&undo, verb == Asked::Redo, is_exact).into_iter().map(effect).collect()
}
