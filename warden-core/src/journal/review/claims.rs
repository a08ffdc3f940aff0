//! Calls may run at the same time. A change that another call has owned up to is not this one's.

use std::collections::{BTreeMap, BTreeSet};

use crate::inode::Nanos;
use crate::journal::Journal;
use crate::journal::store::checkpoint::{Checkpoint, is_among};
use crate::journal::store::slot::{Phase, checkout_key};
use crate::journal::store::timeline::{Cause, Change, Entry, Fate};

impl Journal {
    /// Takes out what other calls have done. The changes were made between the checkpoint and `ended`, or with no such
    /// time, after the call. `recent` are the entries written since the checkpoint. A call that `may_be_declined` has
    /// no better claim to what it names than a later one.
    pub(super) fn drop_claimed(
        &self,
        changes: &mut Vec<Change>,
        checkpoint: &Checkpoint,
        ended: Option<Nanos>,
        recent: &[Entry],
        may_be_declined: bool,
    ) {
        let is_own = |change: &Change| change.is_named && ended.is_some() && !may_be_declined;
        if changes.iter().all(is_own) {
            return;
        }
        let began_in_time = |time: Nanos| ended.is_none_or(|ended| time < ended);
        let overlaps = |time: Nanos, until: Nanos| began_in_time(time) && until > checkpoint.time;
        let (mut claims, mut busy) = (BTreeMap::<_, Vec<&Change>>::new(), BTreeSet::new());
        for entry in recent.iter().filter(|entry| entry.id != checkpoint.id && overlaps(entry.time, entry.ended)) {
            busy.insert(checkout_key(&entry.checkout.as_path()));
            // Of two scripts that ran side by side, either may have made a change, so both are told.
            let claims_all = ended.is_none() || entry.cause != Cause::Call;
            for change in entry.changes.iter().filter(|change| claims_all || change.is_named) {
                claims.entry(change.subject()).or_default().push(change);
            }
        }
        let is_claimed = |change: &Change| {
            claims.get(&change.subject()).into_iter().flatten().any(|claim| explains(claim, change, checkpoint.time))
        };
        changes.retain(|change| is_own(change) || !is_claimed(change));

        for other in self.slots().into_iter().filter(|other| other.id != checkpoint.id && began_in_time(other.time)) {
            let is_running = matches!(other.phase, Phase::Open | Phase::Waiting);
            if is_running || matches!(other.phase, Phase::Ended(until) if until > checkpoint.time) {
                busy.insert(other.checkout.clone());
            }
            // One that began earlier or was asked about, and has not been heard of since, may never have run.
            let running = if is_running { self.read_checkpoint(&other) } else { None };
            if let Some(running) = running.filter(|running| !running.was_asked) {
                let is_sure = |change: &Change| running.time > checkpoint.time || !change.is_loss;
                changes.retain(|change| is_own(change) || !(is_sure(change) && names(&running, change)));
            }
        }
        // In a nested checkout where another agent is at work, a change is taken to be that agent's.
        let is_foreign = |change: &Change| {
            let root = change.root.as_path();
            change.root != checkpoint.checkout && busy.contains(&checkout_key(&root)) && root.join(".git").exists()
        };
        changes.retain(|change| is_own(change) || !is_foreign(change));
    }
}

fn names(checkpoint: &Checkpoint, change: &Change) -> bool {
    let (intent, path) = (&checkpoint.intent, change.path());
    change.item.tip().is_some_and(|tip| intent.dropped.contains(&tip.to_string()))
        || is_among(&intent.named, &path)
        || is_among(&intent.moved, &path)
}

/// Whether another call's `claim` on the same thing accounts for `change`, which is against a checkpoint from `time`.
fn explains(claim: &Change, change: &Change, time: Nanos) -> bool {
    let is_gone = |change: &Change| matches!(change.fate, Fate::Removed | Fate::Moved);
    if is_gone(change) {
        return is_gone(claim) || claim.fate == Fate::Incidental;
    }
    let found_it_untouched =
        claim.item.state == change.item.state || claim.item.stamp.is_some_and(|stamp| stamp.changed < time);
    found_it_untouched && (change.fate != Fate::Emptied || claim.fate == Fate::Emptied)
}
