//! `git checkout`, and its two halves `switch` and `restore`.

use bstr::{BStr, ByteSlice};

use super::submodule::Edits;
use super::{Git, GitCommand, succeeds_if};
use crate::effect::FileEffect;
use crate::programs::options::Options;
use crate::repo::Pathspec;
use crate::value::Value;
use crate::world::{Checkout, Commit, Content, Head, Revision, Snapshot, branch_ref};

pub static COMMANDS: &[GitCommand] = &[
    GitCommand { names: &["checkout"], options: &[CHECKOUT], does: checkout, ..GitCommand::MODEST },
    GitCommand { names: &["switch"], options: &[SWITCH], does: switch, ..GitCommand::MODEST },
    GitCommand { names: &["restore"], options: &[RESTORE], does: restore, ..GitCommand::MODEST },
    GitCommand {
        names: &["checkout-index"],
        options: &["a|all f|force u|index q|quiet n|no-create stdin !temp !prefix= stage="],
        does: from_index,
        ..GitCommand::USUAL
    },
];

const CHECKOUT: &str = "U|unified= inter-hunk-context= \
    b|create= B= guess overlay q|quiet recurse-submodules=? progress m|merge conflict= d|detach \
                            t|track=? f|force orphan= overwrite-ignore ignore-other-worktrees 2|ours 3|theirs p|patch \
                            ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul";
const SWITCH: &str = "c|create= C|force-create|B= guess discard-changes q|quiet recurse-submodules=? progress m|merge conflict= \
                          d|detach t|track=? f|force orphan= overwrite-ignore ignore-other-worktrees";
const RESTORE: &str = "U|unified= inter-hunk-context= \
    s|source= S|staged W|worktree ignore-unmerged overlay q|quiet recurse-submodules=? progress m|merge \
                           conflict= 2|ours 3|theirs p|patch ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul";

fn checkout(git: &mut Git, options: &Options) -> Option<()> {
    let before = git.checkout()?;
    let first = options.operand(0).filter(|_| options.separator != Some(0));
    let names_commit = |name: &Value| match before.revision(name, git.call.world) {
        _ if name == "-" || options.has_any(&["create", "B", "detach", "orphan", "track"]) => true,
        Revision::Found(_) => true,
        // At its worst, an unknown word is a path.
        Revision::Unknown => options.separator.is_some() || !name.starts_unknown() || name.starts_with_commit_name(),
        Revision::Missing => {
            let specs = [name.widened()];
            options.separator.is_some() || (options.operands.len() == 1 && !git.each_matches(&before, &specs, None))
        }
    };
    let source = first.filter(|name| names_commit(name));
    let specs = git.specs(options.operands_from(usize::from(source.is_some())), options);
    if specs.is_empty() && !options.has("patch") {
        return switch(git, options);
    }
    if options.has_any(&["create", "B", "detach", "orphan"]) {
        return None;
    }
    let source = match source {
        Some(name) => Some(tree_named(git, &before, name)?),
        None => None,
    };
    let staged = source.is_some();
    let specs = if specs.is_empty() { vec![":/".into()] } else { specs };
    let unknown_branch = first.is_some_and(|name| name.starts_unknown()) && options.operands.len() == 1;
    put_back(git, options, &specs, Source { tree: source, staged, work: true, overlay: !options.is_off("overlay") })?;
    if unknown_branch {
        let mut either = before;
        either.set_ref(&branch_ref(&Value::unknown()), either.tip());
        either.set_head(Head::Branch(Value::unknown()));
        git.call.world.store(&either);
    }
    Some(())
}

fn restore(git: &mut Git, options: &Options) -> Option<()> {
    let before = git.checkout()?;
    let staged = options.has("staged");
    let tree = match options.value("source").cloned().or(staged.then(|| "HEAD".into())) {
        Some(name) => Some(tree_named(git, &before, &name)?),
        None => None,
    };
    let mut specs = git.specs(&options.operands, options);
    specs.extend((specs.is_empty() && options.has("patch")).then(|| ":/".into()));
    if specs.is_empty() {
        return None;
    }
    put_back(
        git,
        options,
        &specs,
        Source { tree, staged, work: options.has("worktree") || !staged, overlay: options.has("overlay") },
    )
}

fn from_index(git: &mut Git, options: &Options) -> Option<()> {
    if !options.has("force") || options.has_any(&["prefix", "temp"]) {
        return Some(());
    }
    let before = git.checkout()?;
    let specs = if options.has("all") { vec![".".into()] } else { git.specs(&options.operands, options) };
    let scope = git.scope(&before.repo, &specs);
    let (mut after, chosen, all) = (before.clone(), scope.clone(), options.has("all"));
    let known = before.clone();
    let wanted = move |path: &BStr| if all { chosen.matches(path) } else { chosen.names(path) } && known.index.has(path) && !known.is_conflicted(path);
    after.work = before.work.taking(&before.index, wanted);
    git.overwrite(&before, &after, scope);
    // git goes on past a name that it cannot check out, and fails at the end.
    let is_checked_out = |spec: &String| {
        let path = before.repo.relative(&git.call.world.locate(&git.cwd, spec));
        path.is_some_and(|path| before.index.has(path.as_ref()) && !before.is_conflicted(path.as_ref()))
    };
    if !all && !git.call.is_guessing() && !specs.iter().all(is_checked_out) {
        git.call.halt();
    }
    Some(())
}

/// The tree of a commit. At its worst, an unknown one has something at every tracked path.
fn tree_named(git: &mut Git, checkout: &Checkout, name: &Value) -> Option<Snapshot> {
    git.take_at_worst(name);
    match checkout.revision(name, git.call.world) {
        Revision::Found(commit) => Some(commit.tree(&checkout.repo)),
        Revision::Unknown => Some(checkout.index.as_only(Content::Written(Value::unknown().into()))),
        Revision::Missing => None,
    }
}

/// Where files are put back from, and into which of the index and the work tree.
struct Source {
    /// `None` for the index.
    tree: Option<Snapshot>,
    staged: bool,
    work: bool,
    /// Whether files that the source lacks are left alone.
    overlay: bool,
}

fn put_back(git: &mut Git, options: &Options, specs: &[String], source: Source) -> Option<()> {
    // With nobody to answer its questions, `--patch` changes nothing.
    if options.has("patch") && git.call.stdin.is_none() {
        return Some(());
    }
    let before = git.checkout()?;
    let scope = git.scope(&before.repo, specs);
    // Putting files back as HEAD has them undoes edits. Taking them from another commit is an edit.
    let is_edit = options
        .value("source")
        .or(options.operand(0).filter(|_| git.name == "checkout"))
        .is_some_and(|name| !name.is_any(&["HEAD", "@"]));
    if source.work && source.tree.is_some() && is_edit {
        git.announce_paths(specs, |path| FileEffect::Write { path, text: Value::unknown() });
    }
    let tree = source.tree.clone().unwrap_or_else(|| before.index.clone());
    let known = Checkout { index: if source.overlay { tree.clone() } else { before.index.clone() }, ..before.clone() };
    if !git.each_matches(&known, specs, source.tree.as_ref()) {
        return None;
    }
    let takes_side = options.has_any(&["ours", "theirs", "merge", "conflict"]);
    let keeps_conflicts = source.tree.is_none() && !takes_side;
    let in_conflict = || before.repo.unsettled().any(|path| scope.matches(path) && before.is_conflicted(path));
    if keeps_conflicts && !options.has_any(&["force", "ignore-unmerged"]) && in_conflict() {
        return None;
    }
    let (chosen, from) = (scope.clone(), tree.clone());
    let wanted = move |path: &BStr| {
        let spared = known.repo.is_skipped(path) || (keeps_conflicts && known.is_conflicted(path));
        chosen.matches(path) && (from.has(path) || known.index.has(path)) && !spared
    };
    let mut after = before.clone();
    if source.staged {
        after.index = before.index.taking(&tree, wanted.clone());
    }
    if source.work {
        after.work = before.work.taking(&tree, wanted);
    }
    if source.tree.is_none() && options.has_any(&["merge", "conflict"]) {
        bring_back_conflicts(&mut after, &scope);
    }
    git.overwrite(&before, &after, scope.clone());
    if source.work {
        git.recurse(options, &after, &scope, Edits::Reset);
    }
    Some(())
}

/// `--merge` makes a conflict again even if its resolution is staged. What git first made of the merge is in AUTO_MERGE.
fn bring_back_conflicts(checkout: &mut Checkout, scope: &Pathspec) {
    let Some(merged) = checkout.repo.resolve("AUTO_MERGE") else { return };
    let (repo, scope) = (checkout.repo.clone(), scope.clone());
    let had_conflict = move |path: &BStr| {
        let text = || repo.blob(repo.file_in(merged, path)?);
        scope.matches(path) && text().is_some_and(|text| text.contains_str("\n>>>>>>> "))
    };
    let conflicts = checkout.index.as_only(Content::Conflict);
    checkout.work = checkout.work.taking(&conflicts, had_conflict.clone());
    checkout.index = checkout.index.taking(&conflicts, had_conflict);
}

fn switch(git: &mut Git, options: &Options) -> Option<()> {
    let before = git.checkout()?;
    let (repo, name) = (&before.repo, options.operand(0));
    let remote_branch = name.and_then(|name| guess(&before, name)).filter(|_| !options.is_off("guess"));
    let tracked = name.filter(|_| options.has("track")).and_then(|name| Some(name.split_once("/")?.1));
    let created = options.value("create").or(options.value("B")).or(options.value("orphan")).or(tracked.as_ref());
    if let Some(branch) =
        created.filter(|branch| before.branch_tip(branch).is_none() && guess(&before, branch).is_none())
    {
        git.announce_branch(&before, branch);
    }
    let named = match name {
        Some(name) if name.is_any(&["-", "@{-1}"]) => before.earlier_head(1)?,
        Some(name) if name.is_any(&["HEAD", "@"]) => before.head()?,
        None => before.head()?,
        Some(name) if before.branch_tip(name).is_some() => Head::Branch(name.into()),
        Some(name) => match git.commit_named(&before, remote_branch.as_ref().unwrap_or(name)) {
            Some(commit) if name.is_known() || created.is_some() => Head::Detached(commit),
            // The rest of an `&&` chain is judged as if the branch were there.
            found => return pretend(git, before.clone(), created.unwrap_or(name), found.is_some()),
        },
    };
    let commit = match &named {
        Head::Branch(name) => before.branch_tip(name),
        Head::Detached(commit) => Some(commit.clone()),
    };
    let created = created.or(name.filter(|_| remote_branch.is_some() && !options.has("detach")));
    let head = match created {
        Some(branch) => Head::Branch(branch.into()),
        None if options.has("detach") => Head::Detached(commit.clone()?),
        None if git.name == "switch" && (name.is_none() || matches!(named, Head::Detached(_))) => return None,
        None => named,
    };
    if let Some(branch) = created.filter(|branch| !options.has("B") && before.branch_tip(branch).is_some()) {
        return pretend(git, before.clone(), branch, false);
    }
    let emptied = git.name == "switch" && options.has("orphan");
    let stays = name.is_none() && !emptied && (git.name == "switch" || !options.has("force"));
    let forced = !stays && options.has_any(&["force", "discard-changes"]);
    let mut after = before.clone();
    let tree = || commit.as_ref().filter(|_| !emptied).map_or_else(Snapshot::empty, |commit| commit.tree(repo));
    let elsewhere = || {
        Some(&head) != before.head().as_ref()
            && !options.has("ignore-other-worktrees")
            && git.is_checked_out(&before, &head)
    };
    let busy = || git.name == "switch" && before.operation().is_some();
    if forced {
        // Only `--force` lets git overwrite an untracked file.
        let (tree, ignores) = (tree(), before.ignores(&[]));
        let is_untracked = |path: &BStr| {
            tree.has(path) && before.work.has(path) && !before.index.has(path) && !ignores.is_ignored(path, false)
        };
        let in_the_way = || {
            before
                .differences(&before.index, &tree, &Pathspec::everything())
                .iter()
                .any(|path| is_untracked(path.as_ref()))
        };
        if elsewhere() || busy() || (!options.has("force") && in_the_way()) {
            return None;
        }
        after.reset_hard(&tree);
    } else if git.call.world.if_checking(|| {
        elsewhere()
            || busy()
            || (!stays && (before.has_conflict() || (!options.has("merge") && before.obstructs(&tree()))))
    }) {
        // The rest of an `&&` chain is judged as if it had worked.
        after.set_head(head);
        git.call.world.store(&after);
        return None;
    } else if !stays {
        after.carry_to(&tree());
        after.has_switched = true;
    }
    after.set_head(head);
    let replaced = created.and_then(|branch| Some((branch_ref(branch), before.branch_tip(branch)?)));
    if let Some(branch) = created {
        after.set_ref(&branch_ref(branch), commit.clone().filter(|_| !options.has("orphan")));
        let start = remote_branch.or_else(|| before.full_name(name?)).filter(|_| !options.is_off("track"));
        if let Some((remote, there)) =
            start.as_ref().and_then(|start| start.strip_prefix("refs/remotes/")?.split_once("/"))
        {
            after.set_upstream(branch, &remote, &there);
        }
    }
    if forced {
        after.concluded |= before.operation() != Some("rebase");
        git.overwrite(&before, &after, Pathspec::everything());
        git.recurse(options, &after, &Pathspec::everything(), Edits::Reset);
    } else if !stays {
        git.arrive(&before, &mut after, &tree());
        git.recurse(options, &after, &Pathspec::everything(), Edits::Kept);
    } else {
        git.change(&after);
    }
    let detached =
        before.tip().filter(|_| before.branch().is_none() && after.branch().is_none()).map(|tip| ("HEAD".into(), tip));
    for (name, old) in replaced.into_iter().chain(detached).filter(|(_, old)| Some(old) != after.tip().as_ref()) {
        git.call.drop_commit(&name, old, &after);
    }
    Some(())
}

/// The remote-tracking branch from which git would make a missing branch of this name.
fn guess(checkout: &Checkout, name: &Value) -> Option<Value> {
    if checkout.full_name(name).is_some() {
        return None;
    }
    let remotes =
        checkout.repo.config().0.iter().filter_map(|(key, _)| key.strip_prefix("remote.")?.strip_suffix(".url"));
    remotes
        .map(|remote| format!("refs/remotes/{remote}/").as_str() + name)
        .find(|name| checkout.reference(name).is_some())
}

/// Puts HEAD on a branch of which nothing is known.
fn pretend(git: &mut Git, mut checkout: Checkout, branch: &Value, may_work: bool) -> Option<()> {
    let tip = checkout.branch_tip(branch).or_else(|| checkout.tip()).unwrap_or_else(Commit::unknown);
    checkout.set_ref(&branch_ref(branch), Some(tip));
    checkout.set_head(Head::Branch(branch.into()));
    git.change(&checkout);
    let is_only_word = git.call.word(git.start + 1) == branch && git.call.words.len() == git.start + 2;
    succeeds_if(may_work || (checkout.shared.fetched && is_only_word))
}

impl Git<'_, '_> {
    /// Whether each pathspec matches a file in the index or in `tree`. If one does not, git does nothing at all.
    pub(super) fn each_matches(&self, checkout: &Checkout, specs: &[String], tree: Option<&Snapshot>) -> bool {
        specs.iter().all(|spec| {
            let scope = self.scope(&checkout.repo, std::slice::from_ref(spec));
            let in_tree = |tree: &Snapshot| Checkout { index: tree.clone(), ..checkout.clone() }.tracks(&scope);
            checkout.tracks(&scope) || tree.is_some_and(in_tree)
        })
    }

    /// Whether another worktree has this branch checked out.
    pub(super) fn is_checked_out(&self, checkout: &Checkout, head: &Head) -> bool {
        let world = &self.call.world;
        // The line may have removed that worktree.
        let has_it = |other: &Checkout| other.head().as_ref() == Some(head) && world.exists(other.repo.root());
        matches!(head, Head::Branch(_)) && world.siblings(&checkout.repo).iter().any(has_it)
    }
}
