//! What a program starts that is no plain command here: one on another machine, or a statement in another language.

use std::rc::Rc;

use super::Walker;
use super::site::Site;
use crate::facts::Target;
use crate::programs::{Child, Statement, Status};
use crate::shell::Span;

impl Walker<'_> {
    /// Of what the command does there, only what it notes about databases and clouds is kept.
    pub(super) fn start_elsewhere(&mut self, site: &Site, host: Target, child: Child) -> Status {
        let (mut here, undo, offers) = (self.state.clone(), self.undo.take(), std::mem::take(&mut self.offers));
        self.state.world = here.world.on(host);
        (self.state.shell.functions, self.state.shell.aliases) = Default::default();
        let (_, printed) = self.capture(|walker| walker.start(site, child));
        here.world.learn_from(&self.state.world);
        (self.state, self.undo, self.offers) = (here, undo, offers);
        self.print(site, &self.state.world.derived_from(&printed));
        Status::Likely
    }

    pub(super) fn start_statement(&mut self, site: &Site, statement: Statement) -> Status {
        let Statement { text, provenance, cwd, variables, does } = statement;
        let text = Rc::new(self.nested(site, &text, provenance));
        let whole = Site { span: Some(Span { start: 0, end: text.source.len() }), ..Site::default() };
        let outer = self.state.shell.clone();
        (self.state.shell.cwd, self.state.shell.variables) = (cwd.into(), variables);
        self.within(|context| context.text = text, |walker| drop(walker.act(&whole, Vec::new(), does)));
        self.state.shell = outer;
        Status::Likely
    }
}
