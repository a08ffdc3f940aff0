//! From the comparison of each area to entries of the timeline. Nothing is written here.

use std::collections::BTreeSet;

use super::comparison::Comparison;
use super::report;
use crate::inode::Nanos;
use crate::journal::Journal;
use crate::journal::store::checkpoint::Checkpoint;
use crate::journal::store::slot::{self, Phase, Slot};
use crate::journal::store::timeline::{Cause, Change, Entry, Fate, VERSION};
use crate::verdict::Report;

/// What to compare.
#[derive(Clone, Copy)]
pub enum Depth<'a> {
    Items,
    /// The files that git holds too. A later checkpoint of the same work tree spares a scan.
    All(Option<&'a Checkpoint>),
}

/// When a call had ended.
#[derive(Clone, Copy)]
pub struct End {
    pub time: Nanos,
    /// Whether its agent has said so.
    pub is_sure: bool,
    /// Whether the items have yet to be compared. If they have been, what has happened to them since is not its doing.
    pub is_new: bool,
}

/// What a review has found that the timeline lacks.
#[derive(Default)]
pub struct Reviewed {
    pub entries: Vec<Entry>,
    pub report: Option<Report>,
}

#[derive(Default)]
struct Changes {
    of_call: Vec<Change>,
    /// The losses after the call had ended.
    afterwards: Vec<Change>,
}

impl End {
    /// A call that is not known to have ended is taken to have by `now`.
    pub fn of(slot: &Slot, now: Nanos) -> End {
        match slot.phase {
            Phase::Ended(time) => End { time, is_sure: true, is_new: false },
            Phase::Presumed(time) => End { time, is_sure: false, is_new: false },
            Phase::Open | Phase::Waiting | Phase::Closed => End { time: now, is_sure: false, is_new: true },
        }
    }
}

impl Journal {
    pub(super) fn findings(&self, checkpoint: &Checkpoint, end: End, depth: Depth) -> Reviewed {
        let Changes { mut of_call, mut afterwards } = self.changes(checkpoint, end, depth);
        if of_call.is_empty() && afterwards.is_empty() {
            return Reviewed::default();
        }
        let recent = self.entries_since(checkpoint.time);
        let earlier = recent.iter().find(|entry| entry.id == checkpoint.id);
        let earlier = earlier.map(|entry| entry.changes.clone()).unwrap_or_default();
        let mut known: BTreeSet<_> = earlier.iter().map(Change::subject).collect();
        of_call.retain(|change| known.insert(change.subject()));
        afterwards.retain(|change| known.insert(change.subject()));
        let may_be_declined = checkpoint.was_asked && !end.is_sure;
        self.drop_claimed(&mut of_call, checkpoint, Some(end.time), &recent, may_be_declined);
        self.drop_claimed(&mut afterwards, checkpoint, None, &recent, may_be_declined);

        let entry = |cause, changes| Entry {
            version: VERSION,
            id: checkpoint.id.clone(),
            time: checkpoint.time,
            ended: end.time,
            written: 0,
            checkout: checkpoint.checkout.clone(),
            line: checkpoint.line.clone(),
            cause,
            changes,
        };
        let mut findings = Reviewed::default();
        let is_sure = end.is_sure && (afterwards.is_empty() || !checkpoint.lingers);
        if checkpoint.lingers {
            of_call.append(&mut afterwards);
        } else if !afterwards.is_empty() {
            let id = slot::key(checkpoint.id.as_bytes()).chars().take(checkpoint.id.len()).collect();
            findings.entries.push(Entry { id, time: end.time, ..entry(Cause::Unknown, afterwards) });
        }
        // After a refusal, the person's own edits must not be taken for the call's.
        let shows_it_ran = |change: &Change| change.is_loss || (change.is_named && change.fate < Fate::Moved);
        let has_run = !may_be_declined || of_call.iter().any(shows_it_ran);
        if has_run && of_call.iter().any(is_notable) {
            findings.report = report::of(checkpoint, &of_call, is_sure);
            findings.entries.push(entry(Cause::Call, [earlier, of_call].concat()));
        }
        findings
    }

    fn changes(&self, checkpoint: &Checkpoint, end: End, depth: Depth) -> Changes {
        let (mut changes, mut compared) = (Changes::default(), Vec::new());
        for area in &checkpoint.areas {
            let repo = area.repo(&self.environment);
            let comparison = Comparison { journal: self, checkpoint, area, repo, ended: end.time };
            let mut items = comparison.files();
            items.extend(comparison.git(&items));
            if !end.is_new {
                changes
                    .afterwards
                    .extend(items.drain(..).filter(|change| change.is_loss && change.fate < Fate::Overwritten));
            }
            compared.push((comparison, items));
        }
        let makes_entry = compared.iter().flat_map(|(_, items)| items).any(is_notable);
        for (comparison, items) in compared {
            // The files that a moved HEAD has changed can be told only now.
            let follows_head = makes_entry && comparison.has_head_moved();
            let tracked = match depth {
                _ if follows_head || comparison.is_gone() => comparison.tracked(None, &items, follows_head),
                Depth::All(later) => {
                    comparison.tracked(later.and_then(|later| later.whole_area(&comparison.area.root)), &items, false)
                }
                Depth::Items => Vec::new(),
            };
            changes.of_call.extend(items.into_iter().chain(tracked));
        }
        changes
    }
}

/// Whether a change is worth an entry by itself. Logs and the like are overwritten all the time.
fn is_notable(change: &Change) -> bool {
    match change.fate {
        Fate::Incidental => false,
        Fate::Removed | Fate::Moved => true,
        Fate::Emptied | Fate::Reverted | Fate::Overwritten => change.destroys() || change.is_named,
    }
}
