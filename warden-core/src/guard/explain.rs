//! Effects in words, for people who want to know why.

use serde::Serialize;

use crate::Verdict;
use crate::effect::{Effect, Exposure, ForgeAct, PushMode, Step};
use crate::rules::Context;
use crate::verdict::printable;
use crate::world::hidden;

/// A verdict, with all that warden expects the call to do.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The same as [`Guard::judge`](crate::Guard::judge) gives.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Each effect in words, in the order that they would happen.
    pub effects: Vec<String>,
}

pub(crate) fn effects(steps: &[Step], context: &Context) -> Vec<String> {
    let described = steps.iter().filter_map(|step| {
        Some(format!("{}{}", if step.guessed { "perhaps " } else { "" }, describe(&step.effect, context)?))
    });
    let mut effects: Vec<_> = described.map(|text| printable(&hidden::shown(&text))).collect();
    effects.dedup();
    effects
}

fn describe(effect: &Effect, context: &Context) -> Option<String> {
    let list = |paths: Vec<String>| Some(paths.join(", ")).filter(|list| !list.is_empty());
    Some(match effect {
        Effect::Read { path, exposure } => {
            let verb = match exposure {
                Exposure::Used => "read",
                Exposure::Copied => "copy",
                Exposure::Shown => "show",
                Exposure::Sent => "send",
            };
            format!("{verb} {}", context.shown(path))
        }
        Effect::Write { path, .. } => format!("write {}", context.shown(path)),
        Effect::Remove { path, contents, .. } => {
            format!("remove {}{}", if *contents { "all in " } else { "" }, context.shown(path))
        }
        Effect::RemoveUnknown => "remove an unknown path".into(),
        Effect::Move { from } => format!("move {}", context.shown(from)),
        Effect::Permissions { path, .. } => format!("change the permissions of {}", context.shown(path)),
        Effect::Discard { discard, deliberate } => {
            let files = list(discard.lost().iter().map(|file| file.path.to_string()).collect())?;
            format!("lose uncommitted content{}: {files}", if *deliberate { ", deliberately" } else { "" })
        }
        Effect::Drop(dropped) => format!(
            "lose what only {} holds: {}",
            dropped.name,
            list(dropped.lost().paths.iter().map(ToString::to_string).collect())?
        ),
        Effect::ChangeCheckout(repo) => format!("change the checkout {}", context.shown(repo.root())),
        Effect::Stage { named, strays, .. } => {
            format!(
                "stage {}",
                list(named.iter().chain(strays.iter().map(|stray| &stray.path)).map(ToString::to_string).collect())?
            )
        }
        Effect::UseStashList => return None,
        Effect::TakeStash { made_on, .. } => {
            format!("take a stash made on {}", made_on.as_deref().unwrap_or("an unknown branch"))
        }
        Effect::Push(push) => {
            let verb = match push.mode {
                PushMode::FastForward => "push to",
                PushMode::Lease { .. } => "push with a lease to",
                PushMode::Force => "force-push to",
                PushMode::Delete => "delete the remote's",
            };
            format!(
                "{verb} {}",
                push.branch.as_ref().map_or("a ref that is no branch".into(), |branch| format!("branch {branch}"))
            )
        }
        Effect::Forge { act: ForgeAct::Merge, what } => format!("merge {what}"),
        Effect::Forge { act: ForgeAct::Destroy, what } => format!("delete {what} on the forge"),
        Effect::SkipHooks { cause, .. } => format!("skip hooks, by {cause}"),
        Effect::RepointOrigin(change) => change.clone(),
        Effect::Uninstall => "uninstall warden".into(),
        Effect::Approve => "approve a refused call".into(),
        Effect::RunDownload => "run downloaded text".into(),
        Effect::PipeToRoot => "pipe into sudo".into(),
        Effect::Fault(_) | Effect::UseVariable(_) | Effect::Raw { .. } => return None,
        Effect::ForgeWrite { .. } => "change the forge".into(),
        Effect::Label(labels) => format!("set labels: {}", Some(labels).filter(|labels| !labels.is_empty())?),
        Effect::CreateBranch { name, .. } => format!("make the branch {name}"),
        Effect::Run { program, .. } => format!("run {program}"),
        Effect::Fetch(_) => "fetch from the network".into(),
        Effect::Commit { checkout, .. } => {
            format!("commit on {}", checkout.branch().as_deref().unwrap_or("a detached HEAD"))
        }
        Effect::Forge { act: ForgeAct::Review, what } => what.clone(),
    })
}
