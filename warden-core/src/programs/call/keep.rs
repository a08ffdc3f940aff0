//! Losses, and the git commands that keep a copy first.

use bstr::{BStr, BString, ByteSlice};

use super::{Arg, Call};
use crate::effect::{Effect, GitEffect};
use crate::repo::{self, Pathspec, Repo};
use crate::shell::{quote, quote_visibly};
use crate::value::Value;
use crate::world::{Among, Checkout, Commit, Discard, Dropped, FileStatus, LostFile};
use crate::{agents, kinds, limits, pattern};

/// With more paths than this, a command to stash them is too long to be of use.
const PATHS_NAMED: usize = 30;

impl Call<'_> {
    /// Records that the command has taken a checkout from `before` to what the world now holds.
    pub fn discard(&mut self, before: Checkout, scope: Pathspec, among: Among, deliberate: bool) {
        self.discard_or_spare(before, scope, among, deliberate, |_| None);
    }

    /// As [`Call::discard`], for a program that can be told to leave files alone. `sparing` gives its words for that.
    pub fn discard_or_spare(
        &mut self,
        before: Checkout,
        scope: Pathspec,
        among: Among,
        deliberate: bool,
        sparing: impl FnOnce(&[&LostFile]) -> Option<Vec<Arg>>,
    ) {
        if self.is_past_change_limit(&before) {
            return;
        }
        if !deliberate {
            self.world.take_care();
        }
        if self.reachable {
            let discard = Discard::new(before, self.world, scope, among);
            if !deliberate && !discard.first_lost().is_empty() {
                self.offer_to_keep(&discard, sparing);
            }
            self.effect(GitEffect::Discard { discard: Box::new(discard), deliberate });
        }
    }

    fn offer_to_keep(&mut self, discard: &Discard, sparing: impl FnOnce(&[&LostFile]) -> Option<Vec<Arg>>) {
        if discard.loses_data_set() {
            return self.outcome.saves.push(None);
        }
        let (stashed, spared): (Vec<_>, Vec<_>) =
            discard.lost().iter().partition(|file| may_stash(&discard.before.repo, file));
        if !spared.is_empty() {
            // A stash of whole folders would take the spared files along.
            let stay_apart =
                stashed.len() <= PATHS_NAMED || spared.iter().all(|file| file.status == FileStatus::Ignored);
            match sparing(&spared).filter(|_| spared.len() <= PATHS_NAMED && stay_apart) {
                Some(words) => self.outcome.safer = Some(words),
                None => return self.outcome.saves.push(None),
            }
        }
        if !stashed.is_empty() {
            self.outcome.saves.push(self.stash_command(discard, &stashed));
        }
    }

    /// Records a fault if it is.
    pub fn is_past_change_limit(&mut self, checkout: &Checkout) -> bool {
        let is_past = checkout.work.depth().max(checkout.index.depth()) > limits::CHECKOUT_CHANGES;
        if is_past {
            self.effect(Effect::Fault(format!("it changes one checkout over {} times", limits::CHECKOUT_CHANGES)));
        }
        is_past
    }

    /// Records that `name` has let go of `tip`. `after` is the checkout as the command leaves it.
    pub fn drop_commit(&mut self, name: impl Into<Value>, tip: Commit, after: &Checkout) {
        self.world.take_care();
        if self.reachable {
            let dropped = Dropped::new(name.into(), tip, after, self.world);
            if !dropped.lost().paths.is_empty() {
                self.outcome.saves.push(self.branch_command(&dropped));
            }
            self.effect(GitEffect::Drop(Box::new(dropped)));
        }
    }

    /// `git`, aimed at `repo` from the call's folder.
    fn git_in(&self, repo: &Repo) -> String {
        match self.world.repo_at(self.cwd) {
            Some(here) if here.git_dir == repo.git_dir => "git".into(),
            _ => format!("git -C {}", quote(&repo.root().to_string_lossy())),
        }
    }

    fn branch_command(&self, dropped: &Dropped) -> Option<String> {
        let (checkout, dropped_name) = (dropped.checkout(), dropped.name.known()?);
        let words = dropped_name.trim_start_matches("refs/heads/").split(|c: char| !c.is_alphanumeric());
        let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
        let mut names = (1..).map(|n| if n == 1 { format!("saved/{stem}") } else { format!("saved/{stem}-{n}") });
        let name = names.find(|name| checkout.branch_tip(&name.into()).is_none()).unwrap_or_default();
        let start = match &dropped.tip {
            Commit::Real(id) => id.to_hex_with_len(12).to_string(),
            Commit::Planned(_) => dropped_name.into(),
        };
        Some(format!("{} branch {} {}", self.git_in(&checkout.repo), quote(&name), quote(&start)))
    }

    /// Stashes what would be lost, and leaves all else as the command would find it.
    fn stash_command(&self, discard: &Discard, lost: &[&LostFile]) -> Option<String> {
        let checkout = &discard.before;
        let (repo, committed) = (&checkout.repo, checkout.committed());
        // A stash takes no nested repository, and is no place for a data set.
        let is_unfit = |path: &BStr| {
            // git's stash is confused by a folder with the name of a tracked file.
            repo::lineage(path).skip(1).any(|folder| folder != path && repo.indexed(folder).is_some())
                || repo
                    .absolute(path)
                    .metadata()
                    .is_ok_and(|found| found.is_dir() || found.len() > limits::CHECKPOINT_BYTES)
        };
        let blocked = checkout.tip().is_none() || checkout.operation().is_some() || checkout.blocks_stash();
        // A stash would take an untracked folder away from under the command.
        let is_in_untracked = || {
            repo.relative(self.cwd)
                .is_some_and(|folder| !folder.is_empty() && !checkout.tracks(&Pathspec::of([folder])))
        };
        if blocked || is_in_untracked() || lost.iter().any(|file| is_unfit(file.path.as_ref())) {
            return None;
        }
        let git = self.git_in(repo);
        let push = format!("{git} stash push -m warden-backup");
        let with_status = |wanted: &[FileStatus]| -> Vec<BString> {
            lost.iter().filter(|file| wanted.contains(&file.status)).map(|file| file.path.clone()).collect()
        };
        let (mut loose, mut tracked) = (with_status(&[FileStatus::Untracked]), with_status(&[FileStatus::Edited]));
        // A file that `git rm --cached` has untracked is saved with the tracked ones.
        let whole =
            loose.iter().any(|path| committed.has(path.as_ref())) || !with_status(&[FileStatus::Staged]).is_empty();
        loose.retain(|path| !committed.has(path.as_ref()));
        let mut commands = Vec::new();
        // A plain stash would track such a file again, and so hand it to the command.
        let has_untracked_again = || {
            let staged = checkout.differences(&committed, &checkout.index, &Pathspec::everything());
            staged.iter().any(|path| !checkout.index.has(path.as_ref()) && checkout.work.has(path.as_ref()))
        };
        if discard.leaves_clean() && (whole || !tracked.is_empty()) && !has_untracked_again() {
            commands.push(push.clone());
            tracked.clear();
        } else if whole || tracked.len() > PATHS_NAMED {
            commands.push(format!("{git} stash store -m warden-backup \"$({git} stash create)\""));
            tracked.clear();
        }
        let flag = if loose.is_empty() { "" } else { " --include-untracked" };
        if loose.len() > PATHS_NAMED {
            loose = discard.emptied_folders(&loose);
        }
        let specs: Vec<_> = tracked
            .iter()
            .chain(&loose)
            .map(|path| self.pathspec(repo, path.as_ref(), git == "git"))
            .collect::<Option<_>>()?;
        commands.extend((!specs.is_empty()).then(|| format!("{push}{flag} -- {}", specs.join(" "))));
        (loose.len() <= PATHS_NAMED).then(|| commands.join(" && "))
    }

    fn pathspec(&self, repo: &Repo, path: &BStr, from_cwd: bool) -> Option<String> {
        let folder = repo.relative(self.cwd).filter(|_| from_cwd).unwrap_or_default();
        let (top, text) = repo::below(path, folder.as_ref()).map_or((true, path), |relative| (false, relative));
        let text = text.to_str().ok()?;
        let magic = match (top, pattern::has_wildcard(text) || text.starts_with(':') || text.contains('\\')) {
            (false, false) => "",
            (true, false) => ":/",
            (false, true) => ":(literal)",
            (true, true) => ":(top,literal)",
        };
        Some(quote_visibly(&format!("{magic}{text}")))
    }
}

/// A stash is in git's history for all to read, takes an untracked file away, and passes over one that git overlooks.
fn may_stash(repo: &Repo, file: &LostFile) -> bool {
    let path = file.path.to_path_lossy();
    let is_wiring = || path.iter().any(|name| name == ".warden" || agents::holds_settings(name));
    !kinds::is_secret_file(&repo.absolute(file.path.as_ref()))
        && match file.status {
            FileStatus::Ignored => false,
            FileStatus::Untracked => !is_wiring(),
            FileStatus::Edited | FileStatus::Staged => !repo.is_overlooked(file.path.as_ref()),
        }
}
