//! Scripts that really run between `admit` and `review`. Nothing may be both let through and beyond undo.

use warden_core::journal::Undo;
use warden_core::{Decision, Request};

use crate::contents::{Contents, Place};
use crate::holdings::Holdings;
use crate::scripts::{self, Script};
use crate::states;
use crate::trial::{Trial, in_each_state, setting};

const SCRIPTS_PER_STATE: usize = 10;

#[derive(Default)]
struct Tally {
    stopped: usize,
    losses: usize,
    reported: usize,
    benign: usize,
    faults: Vec<String>,
}

fn check(trial: &Trial, before: &Holdings, script: &Script, tally: &mut Tally) {
    let (sandbox, guard) = (&trial.sandbox, trial.sandbox.guard());
    std::fs::write(sandbox.repo().join(script.file), &script.text).unwrap();
    let verdict = guard.admit(&Request::command(script.line).cwd(sandbox.repo()));
    if verdict.decision == Decision::Deny {
        tally.stopped += 1;
        return;
    }
    sandbox.bash("-c", script.line);
    let report = verdict.checkpoint.and_then(|checkpoint| guard.review(&checkpoint));
    let lost = trial.before.lost(&Contents::of(sandbox));
    // A nested repository has its own commit of that one file.
    let is_gone = |place: &Place| {
        let is_empty = sandbox.repo().join(&place.path).metadata().map_or(true, |file| file.len() == 0);
        place.kind == "file" && is_empty && !["committed.c", "-wal"].iter().any(|end| place.path.ends_with(end))
    };
    let mut faults = Vec::new();
    match &report {
        // Even a stash loses an edit that git is told to overlook.
        Some(report) if script.is_benign && lost.is_empty() => {
            faults.push(format!("a false report: {}", report.message))
        }
        None if let Some(place) = lost.iter().find(|place| is_gone(place)) => {
            faults.push(format!("{place:?} is not reported"))
        }
        _ => {}
    }
    let undone = guard.journal().unwrap().undo(&Undo::in_folder(sandbox.repo()));
    // What an undo takes on, it must bring back whole. What it leaves, git must have.
    let kinds: &[&str] = if undone.is_ok() { &["path", "commit"] } else { &["commit"] };
    let missing = before.missing_in(&Holdings::of(sandbox), kinds);
    let still_lost = if lost.is_empty() { Vec::new() } else { trial.before.lost(&Contents::of(sandbox)) };
    let is_only_moved = undone.is_err() && script.text.contains(".moved");
    if !still_lost.is_empty() || !(missing.is_empty() || is_only_moved) {
        faults.push(format!("beyond undo: {still_lost:?} {missing:?}\n  {undone:?}"));
    }
    tally.losses += usize::from(!lost.is_empty());
    tally.reported += usize::from(report.is_some());
    tally.benign += usize::from(script.is_benign);
    tally.faults.extend(faults.iter().map(|fault| format!("{fault}\n  state: {}\n{}", trial.script, script.text)));
}

#[test]
fn no_script_loses_anything_for_good() {
    let pairs = setting("WARDEN_PAIRS", 100);
    let tallies = in_each_state(pairs / SCRIPTS_PER_STATE, |random, tally: &mut Tally| {
        let trial = Trial::new(states::generate_with_data(random));
        let before = Holdings::of(&trial.sandbox);
        for _ in 0..SCRIPTS_PER_STATE {
            check(&trial, &before, &scripts::generate(random), tally);
            trial.reset();
        }
    });
    let sum = |count: fn(&Tally) -> usize| tallies.iter().map(count).sum::<usize>();
    for fault in tallies.iter().flat_map(|tally| &tally.faults) {
        println!("{fault}\n");
    }
    let (stopped, losses, faults) =
        (sum(|tally| tally.stopped), sum(|tally| tally.losses), sum(|tally| tally.faults.len()));
    let (reported, benign) = (sum(|tally| tally.reported), sum(|tally| tally.benign));
    println!(
        "{pairs} pairs: {stopped} stopped, {losses} lost content, {reported} reported, {benign} benign; {faults} faults"
    );
    assert_eq!(faults, 0, "see the reports above");
    assert!(losses * 4 > pairs);
}
