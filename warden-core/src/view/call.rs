//! What is known of a whole call, each part worked out when first asked for.

use std::cell::OnceCell;
use std::path::Path;

use super::action::Action;
use super::convert::Converter;
use super::repository::{Repository, Uncommitted};
use super::step::Step;
use crate::effect;
use crate::rules::Context;
use crate::world::Checkout;

/// The call that a step belongs to. Each part is worked out when it is first asked for.
pub struct Call<'c> {
    context: &'c Context<'c>,
    converter: Converter<'c>,
    action: OnceCell<Action>,
    repository: OnceCell<Option<Repository>>,
    uncommitted: OnceCell<Option<Uncommitted>>,
}

impl<'c> Call<'c> {
    pub(crate) fn new(context: &'c Context<'c>) -> Self {
        Call {
            context,
            converter: Converter::new(context),
            action: OnceCell::new(),
            repository: OnceCell::new(),
            uncommitted: OnceCell::new(),
        }
    }

    /// What the request asks for.
    pub fn action(&self) -> &Action {
        self.action.get_or_init(|| self.converter.action(self.context.action))
    }

    /// The folder that the call runs in.
    pub fn cwd(&self) -> &Path {
        self.context.cwd
    }

    /// Whether it is a subagent's.
    pub fn is_helper(&self) -> bool {
        self.context.helper
    }

    /// The repository that it runs in, if any.
    pub fn repository(&self) -> Option<&Repository> {
        let read = || Some(Repository::of(&self.checkout()?, self.context.world.conventions()));
        self.repository.get_or_init(read).as_ref()
    }

    /// What is uncommitted there, which takes a scan. `None` if there is no work tree, or it cannot be read.
    pub fn uncommitted(&self) -> Option<&Uncommitted> {
        self.uncommitted.get_or_init(|| Uncommitted::of(&self.checkout()?)).as_ref()
    }

    pub(crate) fn step(&self, step: &effect::Step) -> Step {
        self.converter.step(step)
    }

    /// `text` with its secrets masked and its unknown parts shown as such.
    pub(crate) fn words(&self, text: &str) -> String {
        self.converter.words(text)
    }

    fn checkout(&self) -> Option<Checkout> {
        self.context.repo.as_ref().map(Checkout::on_disk)
    }
}
