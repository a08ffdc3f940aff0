//! `git push`: which refs it would update, resolved as git resolves them.

use super::{Git, GitCommand, remote, succeeds_if};
use crate::effect::{Act, Push, PushMode, RemoteEffect, System};
use crate::programs::options::Options;
use crate::value::Value;
use crate::world::{Checkout, Commit, branch_ref};

pub static COMMANDS: &[GitCommand] = &[
    GitCommand { names: &["push", "send-pack"], options: &[PUSH], does: push, ..GitCommand::USUAL },
    GitCommand {
        names: &["subtree"],
        options: &["P|prefix= m|message= b|branch="],
        does: subtree,
        ..GitCommand::USUAL
    },
];

const PUSH: &str = "v|verbose q|quiet repo= branches|all mirror d|delete tags n|dry-run porcelain f|force \
                        force-with-lease=? force-if-includes recurse-submodules= thin receive-pack= exec= u|set-upstream \
                        progress prune no-verify follow-tags signed=? atomic o|push-option= 4|ipv4 6|ipv6";
/// How the push options end by which GitLab merges once the pipeline has passed.
const MERGING_OPTIONS: &[&str] = &["auto_merge", "merge_when_pipeline_succeeds"];
/// Enough to say how many commits a lease would overwrite.
const UNSEEN_COUNTED: usize = 100;

/// One ref to update. An empty `source` deletes it.
struct Update {
    source: Value,
    /// A full ref name.
    target: Value,
    forced: bool,
    /// Whether git cannot tell what kind of ref to make, as for a short new name and a detached HEAD.
    is_unqualified: bool,
}

struct Pusher<'g, 'c, 'w> {
    git: &'g mut Git<'c, 'w>,
    checkout: Option<Checkout>,
    remote: Value,
}

fn push(git: &mut Git, options: &Options) -> Option<()> {
    if options.has("dry-run") {
        return Some(());
    }
    git.call.world.rely_on_branch();
    let branch = git.checkout().and_then(|checkout| checkout.branch()).unwrap_or_default();
    let keys = ["branch." + &branch + ".pushremote", "remote.pushdefault".into(), "branch." + &branch + ".remote"];
    let remote = options.operand(0).or(options.value("repo")).cloned();
    let remote = remote.or_else(|| keys.iter().find_map(|key| git.config(key))).unwrap_or_else(|| "origin".into());
    let asks_to_merge = |option: &Value| MERGING_OPTIONS.iter().any(|name| option.after_last(['.']) == *name);
    if options.values("push-option").chain(&git.config_all("push.pushoption")).any(asks_to_merge) {
        git.call.effect(RemoteEffect::Act {
            system: System::Forge,
            act: Act::Merge,
            resource: "a merge request".into(),
        });
    }
    // A group stands for each of its remotes, with that remote's own settings.
    let group = git.config_all("remotes." + &remote);
    let mut members: Vec<_> =
        group.iter().flat_map(|names| names.split([' '])).filter(|name| !name.is_empty()).collect();
    if members.is_empty() {
        members.push(remote);
    }
    let results: Vec<_> = members.into_iter().map(|remote| push_to(git, options, remote)).collect();
    results.into_iter().collect()
}

fn push_to(git: &mut Git, options: &Options, remote: Value) -> Option<()> {
    let mut words = git.slots();
    let skips_hooks = git.check_hooks(options, &mut words);
    let checkout = git.checkout();
    let mirror = options.has("mirror") || git.is_configured("remote." + &remote + ".mirror");
    let mut pusher = Pusher { git, checkout, remote };
    let mut updates = pusher.updates(options, mirror);
    // The flags are judged even when nothing would move.
    updates.extend(updates.is_empty().then(|| Update {
        source: "HEAD".into(),
        target: Value::default(),
        forced: false,
        is_unqualified: false,
    }));
    let forced = |update: &Update| !update.source.is_empty() && (update.forced || mirror || options.has("force"));
    if let [only] = updates.as_slice() {
        pusher.git.redirect_push(options, &pusher.remote, &only.source, &only.target, forced(only));
    }
    let rejected: Vec<_> =
        updates.iter().map(|update| pusher.apply(update, forced(update), options).is_none()).collect();
    let forces = updates.iter().any(forced);
    // A lease needs a remote-tracking branch to compare with, so it cannot stand in for forcing a tag or a mirror.
    if forces && !mirror && updates.iter().all(|update| update.target.starts_with("refs/heads/")) {
        options.strike("force", &mut words);
        for word in options.positions.iter().skip(1).filter_map(|at| git.call.words.get(*at).zip(Some(*at))) {
            if let Some((refspec, slot)) = word.0.text.strip_prefix("+").zip(words.get_mut(word.1)) {
                *slot = Some(refspec.into());
            }
        }
        if !options.has("force-with-lease") {
            words.insert(git.start + 1, Some("--force-with-lease".into()));
        }
    }
    if forces || skips_hooks {
        git.call.outcome.safer = Some(words.into_iter().flatten().collect());
    }
    succeeds_if(!rejected.contains(&true))
}

fn subtree(git: &mut Git, options: &Options) -> Option<()> {
    match options.texts().collect::<Vec<_>>().as_slice() {
        [verb, remote, refspec] if **verb == "push" => {
            let (repo, branch) = (git.repo(), Some(refspec.after_last([':']).trim_start_matches("+")));
            let mode = if refspec.starts_with("+") { PushMode::Force } else { PushMode::FastForward };
            git.call.effect(RemoteEffect::Push(Push { repo, remote: (*remote).into(), branch, mode }));
        }
        _ => git.call.lose_sight(),
    }
    Some(())
}

impl Pusher<'_, '_, '_> {
    fn updates(&mut self, options: &Options, mirror: bool) -> Vec<Update> {
        let mut given: Vec<Value> = Vec::new();
        let mut operands = options.texts().skip(1);
        while let Some(operand) = operands.next() {
            let tag = (operand == "tag").then(|| operands.next()).flatten();
            let name = tag.map_or_else(|| operand.into(), |tag| "refs/tags/" + tag);
            given.push(if options.has("delete") { ":" + &name } else { name });
        }
        let configured = self.git.config_all("remote." + &self.remote + ".push");
        let refspecs = match given {
            _ if mirror || options.has("all") => vec!["refs/heads/*:refs/heads/*".into()],
            given if !given.is_empty() => given.into_iter().map(|refspec| self.mapped(refspec, &configured)).collect(),
            // One unknown word may hold both the remote and the branch.
            _ if self.remote.starts_unknown() => vec![Value::unknown()],
            _ if options.has("tags") => Vec::new(),
            _ if !configured.is_empty() => configured,
            _ => self.default_refspec().into_iter().collect(),
        };
        refspecs.iter().flat_map(|refspec| self.resolve(refspec, options.has("prune"))).collect()
    }

    fn upstream(&mut self, branch: &Value) -> Option<(Value, Value)> {
        let merge = self.git.config("branch." + branch + ".merge")?;
        Some((self.git.config("branch." + branch + ".remote")?, merge))
    }

    fn follows_upstream(&mut self) -> bool {
        self.git.config("push.default").is_some_and(|mode| mode.is_any(&["upstream", "tracking"]))
    }

    /// What a push with no refspec sends.
    fn default_refspec(&mut self) -> Option<Value> {
        let default = self.git.config("push.default").map(|mode| mode.shown());
        if default.as_deref() == Some("matching") {
            return Some(":".into());
        }
        let branch = self.checkout.as_ref()?.branch()?;
        let own = branch_ref(&branch);
        let upstream = self.upstream(&branch).filter(|(remote, _)| *remote == self.remote).map(|(_, merge)| merge);
        match (default.as_deref(), upstream) {
            (Some("nothing"), _) => None,
            (Some("upstream" | "tracking"), Some(merge)) => Some(own + ":" + &merge),
            // Under `simple`, git refuses to push to an upstream of another name.
            (None | Some("simple"), Some(merge)) if merge != own => None,
            _ => Some(own.clone() + ":" + &own),
        }
    }

    /// A branch given with no destination goes where the config sends it.
    fn mapped(&mut self, refspec: Value, configured: &[Value]) -> Value {
        let branch = &refspec.trim_start_matches("+").trim_start_matches("refs/heads/");
        if refspec.contains(":") || self.checkout.as_ref().is_none_or(|checkout| checkout.branch_tip(branch).is_none())
        {
            return refspec;
        }
        let own = branch_ref(branch);
        let by_remote = configured.iter().find_map(|rule| {
            let (from, to) = rule.trim_start_matches("+").split_once(":")?;
            Some((rule.starts_with("+"), substitute(&own, &from, &to)?))
        });
        let by_upstream =
            || self.follows_upstream().then(|| self.upstream(branch)).flatten().map(|(_, merge)| (false, merge));
        match by_remote.or_else(by_upstream) {
            Some((forced, to)) => (if forced || refspec.starts_with("+") { "+" } else { "" }) + &own + ":" + &to,
            None => refspec,
        }
    }

    fn tracking(&self, target: &Value) -> Option<Value> {
        Some("refs/remotes/" + &self.remote + "/" + &target.strip_prefix("refs/heads/")?)
    }

    fn resolve(&self, refspec: &Value, prune: bool) -> Vec<Update> {
        let (forced, refspec) = refspec.strip_prefix("+").map_or((false, refspec.clone()), |rest| (true, rest));
        let (source, target) = refspec.split_once(":").unwrap_or((refspec.clone(), refspec.clone()));
        let refs = |prefix: &str| {
            let found = self.checkout.iter().flat_map(move |checkout| checkout.references(prefix));
            found.map(|(name, _)| name).collect::<Vec<_>>()
        };
        let exists = |name: &Value| self.checkout.as_ref().is_some_and(|checkout| checkout.reference(name).is_some());
        let mirror = "refs/remotes/" + &self.remote + "/";
        if refspec == ":" {
            let shared =
                refs("refs/heads/").into_iter().filter(|name| self.tracking(name).is_some_and(|name| exists(&name)));
            return shared
                .map(|name| Update { source: name.clone(), target: name, forced, is_unqualified: false })
                .collect();
        }
        if source.contains("*") {
            let matched = |name: Value| {
                Some(Update {
                    target: substitute(&name, &source, &target)?,
                    source: name,
                    forced,
                    is_unqualified: false,
                })
            };
            let mut updates: Vec<_> = refs("refs/").into_iter().filter_map(matched).collect();
            let there = mirror.known().filter(|_| prune).into_iter().flat_map(refs);
            let there = there.map(|name| name.replacen(&mirror, &"refs/heads/".into(), 1));
            let gone = there.filter(|name| substitute(name, &target, &source).is_some_and(|local| !exists(&local)));
            updates.extend(gone.map(|target| Update {
                source: Value::default(),
                target,
                forced,
                is_unqualified: false,
            }));
            return updates;
        }
        let is_tag = |name: &Value| {
            name.starts_with("refs/tags/") || (exists(&("refs/tags/" + name)) && !exists(&branch_ref(name)))
        };
        let is_detached = || {
            source.is_any(&["HEAD", "@"]) && self.checkout.as_ref().is_some_and(|checkout| checkout.branch().is_none())
        };
        let is_unqualified = !target.starts_with("refs/") && is_detached() && !exists(&(mirror.clone() + &target));
        let target = if target.is_any(&["HEAD", "@"]) && source == target {
            let Some(branch) = self.checkout.as_ref().and_then(Checkout::branch) else { return Vec::new() };
            branch_ref(&branch)
        } else if target.starts_with("refs/") {
            target
        } else if ["heads/", "tags/", "remotes/"].iter().any(|kind| target.starts_with(kind)) {
            "refs/" + &target
        } else if !exists(&(mirror + &target)) && is_tag(if source.is_empty() { &target } else { &source }) {
            "refs/tags/" + &target
        } else {
            branch_ref(&target)
        };
        vec![Update { source, target, forced, is_unqualified }]
    }

    /// `None` if the remote would reject the update.
    fn apply(&mut self, update: &Update, forced: bool, options: &Options) -> Option<()> {
        let branch = update.target.strip_prefix("refs/heads/");
        let mode = match options.last_of(&["force-with-lease"]).filter(|lease| lease.on) {
            _ if update.source.is_empty() => PushMode::Delete,
            _ if forced => PushMode::Force,
            Some(lease) => PushMode::Lease { unseen: self.unseen(update, lease.value.as_ref(), options).unwrap_or(0) },
            None if options.has("force-if-includes") => PushMode::Lease { unseen: 0 },
            None => PushMode::FastForward,
        };
        if self.remote == "." {
            remote::check_mirror(self.git, &update.target);
        }
        // That a forced push is forced is sure, wherever it goes.
        let guess = !update.target.is_known() && mode != PushMode::Force;
        let push = Push { repo: self.git.repo(), remote: self.remote.clone(), branch: branch.clone(), mode };
        self.git.call.guess(guess, |call| call.effect(RemoteEffect::Push(push)));
        let (Some(tracking), Some(checkout)) = (self.tracking(&update.target), &mut self.checkout) else {
            return Some(());
        };
        let world = &mut *self.git.call.world;
        let new =
            if mode == PushMode::Delete { None } else { Some(checkout.revision(&update.source, world).commit()?) };
        let diverged =
            || checkout.reference(&tracking).is_some_and(|old| !old.is_reached_by(new.as_slice(), &checkout.repo));
        let no_remote = || checkout.config("remote." + &self.remote + ".url").is_empty();
        let no_upstream = || {
            options.operands.len() < 2
                && !options.has("all")
                && checkout.branch().is_some_and(|own| checkout.upstream(&own).is_none())
        };
        if world.if_checking(|| {
            update.is_unqualified || no_remote() || no_upstream() || (mode == PushMode::FastForward && diverged())
        }) {
            return None;
        }
        checkout.set_ref(&tracking, new);
        if options.has("set-upstream") {
            let local = if update.source == "HEAD" {
                checkout.branch()?
            } else {
                update.source.trim_start_matches("refs/heads/")
            };
            checkout.set_upstream(&local, &self.remote, &branch?);
        }
        world.store(checkout);
        Some(())
    }

    /// How many commits a lease would overwrite that the local branch has never had.
    fn unseen(&self, update: &Update, lease: Option<&Value>, options: &Options) -> Option<usize> {
        let (checkout, world) = (self.checkout.as_ref()?, &*self.git.call.world);
        let expected = match lease.and_then(|lease| lease.split_once(":")) {
            Some((_, commit)) if commit.is_known() => checkout.revision(&commit, world).commit()?,
            // With this, git itself refuses to overwrite what the branch has not seen.
            None if options.has("force-if-includes") => return None,
            _ => checkout.reference(&self.tracking(&update.target)?)?,
        };
        let local = if update.source.is_any(&["HEAD", "@"]) {
            checkout.branch().map(|name| branch_ref(&name))
        } else {
            checkout.full_name(&update.source)
        };
        let logs =
            [&local.unwrap_or_else(|| "HEAD".into()), &update.target].map(|name| checkout.repo.reflog(&name.shown()));
        let earlier =
            logs.into_iter().flatten().map(|entry| Commit::Real(entry.id)).chain(checkout.left.iter().cloned());
        let seen: Vec<_> = checkout.revision(&update.source, world).commit().into_iter().chain(earlier).collect();
        Some(expected.beyond(&seen, &checkout.repo, UNSEEN_COUNTED).len())
    }
}

/// Where a refspec `from:to`, with or without a `*`, sends `name`.
fn substitute(name: &Value, from: &Value, to: &Value) -> Option<Value> {
    match from.split_once("*") {
        Some((start, end)) => {
            Some(to.replacen(&"*".into(), &name.strip_prefix(start.known()?)?.strip_suffix(end.known()?)?, 1))
        }
        None => (name == from || *name == branch_ref(from)).then(|| to.clone()),
    }
}
