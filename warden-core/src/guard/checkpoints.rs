//! The checkpoint before a call, and the report after it.

use std::path::Path;

use super::admit::Run;
use super::{Guard, findings, undoing};
use crate::action::Action;
use crate::agents::tools;
use crate::effect::Step;
use crate::journal::{self, CallKey, Kept, Reach, Upcoming};
use crate::limits::start_of;
use crate::rules::Context;
use crate::{Finding, Report, Request, panics};

const LINE_BYTES: usize = 1_000;

impl Guard {
    /// To be called when a call that [`Guard::admit`] let through has run, with the verdict's `checkpoint`. Gives what
    /// the call has removed, emptied, reverted or dropped without having named it, if git does not hold that.
    ///
    /// If this is not called, the next `admit` in the same checkout gives the report.
    pub fn review(&self, checkpoint: &str) -> Option<Report> {
        panics::caught(|| self.journal().ok()?.review_checkpoint(checkpoint)).ok()?
    }

    /// For an agent's event after a call. `request` is needed only if the agent has no id for the call.
    pub(super) fn report_on(&self, request: &dyn Fn() -> Option<Request>, run: Run) -> Option<Report> {
        let call = || call_name(run, || request().map(|request| request.action.summary()).unwrap_or_default());
        let key = CallKey { caller: [run.agent, run.id, run.helper], call: &call };
        let review = || {
            let journal = self.journal().ok()?;
            journal.note_run(|| run.call_key(call));
            journal.review_call(&key)
        };
        panics::caught(review).ok()?
    }

    pub(super) fn keep(&self, request: &Request, steps: &[Step], run: Run, context: &Context, was_asked: bool) -> Kept {
        let (action, place) = (context.action, context.place());
        let reach = reach_of(steps, is_opaque(request, action), context, &place);
        let line = || {
            let line = action.summary();
            let is_only_paths = matches!(action, Action::Write { .. } | Action::Edit { .. } | Action::Delete(_));
            // A secret that is cut in two could not be told.
            let line = if is_only_paths { line } else { context.secrets().scrubbed(start_of(&line, LINE_BYTES + 500)) };
            start_of(&line, LINE_BYTES).to_owned()
        };
        // With no id for the conversation, the calls in one checkout are taken to be one.
        let folder = place.to_string_lossy();
        let conversation = if run.is_of_library() { &folder } else { run.id };
        let call = || call_name(run, || request.action.summary());
        let key = CallKey { caller: [run.agent, conversation, run.helper], call: &call };
        let lingers = run.in_background || action.line().is_some_and(starts_job);
        let upcoming =
            Upcoming { key, place: &place, line: &line, was_asked, lingers, limits: &|| context.own.copy_limits() };
        journal::keep(reach, &upcoming, &self.environment)
    }
}

fn reach_of<'s>(steps: &'s [Step], is_opaque: bool, context: &'s Context, place: &'s Path) -> Reach<'s> {
    let commands = Step::by_command(steps).filter(|steps| !steps.iter().any(undoing::is_reversal));
    Reach::of(commands, is_opaque, context.world, place)
}

/// The finding that the hook would add for a deletion that is too large to copy.
pub(super) fn foreseen(steps: &[Step], context: &Context) -> Option<Finding> {
    let (place, limits) = (context.place(), context.own.copy_limits());
    let cause =
        journal::foreseen_shortfall(&reach_of(steps, false, context, &place), &limits, context.world.environment())?;
    findings::uncopied(&cause, context)
}

fn call_name(run: Run, summary: impl FnOnce() -> String) -> String {
    if run.call.is_empty() { summary() } else { run.call.into() }
}

/// Whether the line has a `&` that is no part of `&&` or of a redirect.
fn starts_job(line: &str) -> bool {
    let is_alone = |around: &[u8]| matches!(around, [before, b'&', after] if !b"&<>|".contains(before) && after.is_ascii_whitespace());
    line.ends_with('&') || line.as_bytes().windows(3).any(is_alone)
}

/// Whether the call may change files, though it has no step that says so.
fn is_opaque(request: &Request, judged: &Action) -> bool {
    match (&request.action, judged) {
        (_, Action::Tool { name, .. }) => !request.is_harmless && !tools::only_looks(name),
        // A policy in the work tree may have called it a read, which must not cost it its checkpoint.
        (Action::Tool { name, .. }, Action::Read(_) | Action::Fetch(_)) => !tools::only_looks(name),
        (action, _) => matches!(action, Action::Tool { .. }),
    }
}
