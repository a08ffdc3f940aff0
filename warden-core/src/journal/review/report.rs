//! Telling the agent and the person what a call has lost.

use std::collections::BTreeSet;
use std::path::Path;

use crate::journal::store::checkpoint::Checkpoint;
use crate::journal::store::item::{Realm, State};
use crate::journal::store::timeline::{Change, Fate};
use crate::verdict::{Report, printable};

const LINE_CHARACTERS: usize = 60;

pub fn of(checkpoint: &Checkpoint, changes: &[Change], is_sure: bool) -> Option<Report> {
    let news: Vec<_> = changes.iter().filter(|change| change.is_loss && !change.is_named).collect();
    let checkout = checkpoint.checkout.as_path();
    // A nested repository that has gone is one loss, not one for each of its files.
    let is_git_folder =
        |change: &Change| checkpoint.areas.iter().any(|area| area.stores.is_some() && area.root == change.root);
    let repositories: BTreeSet<_> = news
        .iter()
        .filter(|change| is_git_folder(change))
        .filter_map(|change| Some(change.root.as_path().parent()?.to_owned()))
        .collect();
    let named = |is_it: &dyn Fn(&Change) -> bool| -> Vec<String> {
        let own = news
            .iter()
            .filter(|change| is_it(change) && !repositories.iter().any(|root| change.path().starts_with(root)));
        own.map(|change| change.shown(&checkout)).collect::<BTreeSet<_>>().into_iter().collect()
    };
    let of_files = |fate| named(&|change| change.item.realm() != Realm::Refs && change.fate == fate);
    let nested = repositories.iter().map(|root| format!("the repository {}", shown(root, &checkout)));
    let removed: Vec<_> = nested.chain(of_files(Fate::Removed)).collect();
    let (emptied, reverted) = (of_files(Fate::Emptied), of_files(Fate::Reverted));
    let dropped = named(&|change| change.item.realm() == Realm::Refs);
    let deeds = [
        ("removed", &removed, "file"),
        ("emptied", &emptied, "file"),
        ("reverted", &reverted, "file"),
        ("dropped", &dropped, "ref"),
    ];
    let deeds: Vec<_> =
        deeds.into_iter().filter_map(|(verb, names, noun)| Some(format!("{verb} {}", some_of(names, noun)?))).collect();
    let lost = [removed, emptied, reverted, dropped].concat();
    if lost.is_empty() {
        return None;
    }
    let who = format!("`{}`{}", shortened(&checkpoint.line), if is_sure { "" } else { ", or something since," });
    let caution = if is_sure { "" } else { " If your user did that, leave it so." };
    let what = printable(&format!("{who} {}. git does not hold what was lost.{caution}", deeds.join(", and ")));
    let message = format!("! warden: {what}\n→ warden undo {}", checkpoint.id);
    Some(Report { id: checkpoint.id.clone(), message, lost })
}

/// `a`, `a and b`, or `a and 2 more files`.
fn some_of(names: &[String], noun: &str) -> Option<String> {
    Some(match names {
        [] => return None,
        [only] => only.clone(),
        [first, second] => format!("{first} and {second}"),
        [first, rest @ ..] => format!("{first} and {} more {noun}s", rest.len()),
    })
}

fn shortened(line: &str) -> String {
    let start: String = line.lines().next().unwrap_or_default().chars().take(LINE_CHARACTERS).collect();
    if start == line.trim_end() { start } else { start + "…" }
}

fn shown(path: &Path, checkout: &Path) -> String {
    path.strip_prefix(checkout).ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).display().to_string()
}

impl Change {
    /// What it is a change to, in words.
    pub(in crate::journal) fn shown(&self, checkout: &Path) -> String {
        let name = self.item.path.to_string();
        let place = if self.root.as_path() == checkout {
            String::new()
        } else {
            format!(" of {}", shown(&self.root.as_path(), checkout))
        };
        match self.item.state {
            State::Ref { .. } => name.replacen("refs/heads/", "branch ", 1).replacen("refs/tags/", "tag ", 1) + &place,
            State::Stash { .. } => name + &place,
            State::Staged { .. } => format!("{} (staged)", shown(&self.path(), checkout)),
            _ => shown(&self.path(), checkout),
        }
    }
}
