//! Whether a call is so plainly modest that no person need be asked.
//!
//! A rule fires on what it knows to be bad. This is the reverse: it goes by effects alone, and grants only those that
//! it knows to be modest, of commands whose every word was understood.

mod paths;
mod runs;

use crate::action::Action;
use crate::effect::{Act, Effect, Exposure, FileEffect, GitEffect, ProcessEffect, RemoteEffect, Step};
use crate::rules::Context;
use crate::{kinds, url};

struct Approver<'a> {
    context: &'a Context<'a>,
    /// Whether the agent has taken in text from the web or an MCP server.
    tainted: bool,
}

/// For a call to which no rule objects.
pub fn is_approvable(action: &Action, steps: &[Step], context: &Context, tainted: bool) -> bool {
    let approver = Approver { context, tainted };
    !steps.is_empty()
        && !matches!(action, Action::Tool { .. })
        && Step::by_command(steps).all(|steps| approver.is_modest_command(steps))
}

impl Approver<'_> {
    /// To put a command such as `docker ps` on one's own list is to approve what it does to its target.
    fn is_modest_command(&self, steps: &[Step]) -> bool {
        let is_listed = steps.iter().filter_map(Step::run).any(|run| self.is_listed(run));
        let is_operation = |step: &Step| matches!(step.remote(), Some(RemoteEffect::Operate(_)));
        steps.iter().all(|step| (is_listed && is_operation(step)) || self.is_modest(step))
    }

    fn is_modest(&self, step: &Step) -> bool {
        // A task is modest by its name, since it runs the project's own code in any case.
        if step.origin.trail.is_in_recipe() {
            return true;
        }
        if step.guessed || step.origin.trail.is_in_script() {
            return false;
        }
        match &step.effect {
            Effect::File(effect) => self.is_modest_on_files(step, effect),
            Effect::Git(effect) => self.is_modest_in_git(effect),
            Effect::Remote(effect) => !self.tainted && self.is_modest_elsewhere(effect),
            Effect::Process(effect) => self.is_modest_process(step, effect),
            Effect::Fault(_) => false,
        }
    }

    fn is_modest_on_files(&self, step: &Step, effect: &FileEffect) -> bool {
        match effect {
            FileEffect::Read { path, exposure } => *exposure != Exposure::Sent && self.may_read(step, path),
            FileEffect::ReadBelow(selection) => self.may_read(step, &selection.folder),
            FileEffect::Write { path, .. } => self.may_change(path),
            FileEffect::MakeFolder(path) => self.may_make_folder(path),
            FileEffect::Move { from, to } => self.may_change(from) && self.may_change(to),
            FileEffect::Permissions { path, recursive, .. } => {
                !recursive && !step.world.is_folder(path) && self.may_change(path)
            }
            // Removing is never modest, even where nothing would be lost.
            FileEffect::Remove { .. } | FileEffect::RemoveUnknown => false,
        }
    }

    fn is_modest_in_git(&self, effect: &GitEffect) -> bool {
        match effect {
            GitEffect::ChangeCheckout(repo) => {
                self.context.repo.as_ref().is_some_and(|own| own.git_dir == repo.git_dir)
            }
            // Replacing a file's content is an ordinary write.
            GitEffect::Discard { deliberate, .. } => *deliberate,
            GitEffect::Commit { .. }
            | GitEffect::Stage { .. }
            | GitEffect::UseStashList
            | GitEffect::TakeStash { .. }
            | GitEffect::CreateBranch { .. } => true,
            GitEffect::Drop(_) | GitEffect::SkipHooks { .. } | GitEffect::RepointOrigin(_) => false,
        }
    }

    fn is_modest_elsewhere(&self, effect: &RemoteEffect) -> bool {
        match effect {
            // A web tool would bring the answer of any address that the local server sends it on to.
            RemoteEffect::Fetch { url, sends } => !sends && url::is_local(url) && self.context.action.line().is_some(),
            RemoteEffect::Act { act, .. } => *act == Act::Read,
            RemoteEffect::Operate(_) => false,
            RemoteEffect::Push(_) | RemoteEffect::ChangeForge { .. } | RemoteEffect::SetLabels(_) => false,
        }
    }

    fn is_modest_process(&self, step: &Step, effect: &ProcessEffect) -> bool {
        match effect {
            ProcessEffect::Run(run) => self.may_run(step, run),
            ProcessEffect::UseVariable(name) => !kinds::is_secret_name(name),
            ProcessEffect::Evaluate(_)
            | ProcessEffect::AwaitTyping
            | ProcessEffect::BecomeRoot { .. }
            | ProcessEffect::Disclose(_)
            | ProcessEffect::ChangeGuard(_) => false,
        }
    }
}
