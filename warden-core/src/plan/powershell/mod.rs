//! Walks PowerShell. Its commands pass objects, so it has values, variables and pipelines of its own. Programs, branches
//! and effects are those of the rest of the walk.

mod binding;
mod calls;
mod cmdlets;
mod dotnet;
mod environment;
mod expressions;
mod loops;
mod members;
mod natives;
mod object;
mod operators;
mod pending;
mod pipelines;
mod statements;
mod variables;

use std::collections::BTreeMap;
use std::rc::Rc;

use binding::Given;
use object::Object;
use regex_lite::Regex;

use super::Walker;
use super::site::Site;
use crate::effect::ProcessEffect;
use crate::programs::Status;
use crate::shell::powershell::{self, Leave};
use crate::shell::{Span, Unreadable};
use crate::value::Value;

/// What the walk keeps while it is in PowerShell.
#[derive(Default)]
pub struct Session {
    /// Where objects are being collected. With `None` they are printed.
    output: Option<Vec<Object>>,
    /// Why the latest statement to leave has left.
    leaving: Option<Leave>,
    /// How many objects have been put in variables, and how many listings have been put off.
    stored: usize,
    put_off: usize,
    regexes: BTreeMap<String, Option<Rc<Regex>>>,
}

impl Walker<'_> {
    /// Runs the current text as the script of a new PowerShell.
    pub(super) fn run_powershell(&mut self) -> Status {
        let words = self.state.shell.arguments.iter().flatten().skip(1);
        let arguments = words.map(Given::of_word).collect();
        self.set_object(variables::START_FOLDER, Object::path(&self.state.shell.cwd));
        let outer = self.powershell.output.take();
        let status = self.powershell_text(arguments, None);
        self.powershell.output = outer;
        status
    }

    /// Runs the current text in this very PowerShell.
    fn powershell_text(&mut self, arguments: Vec<Given>, input: Option<Vec<Object>>) -> Status {
        let text = self.context.text.clone();
        if !self.spend(0, 4 * text.source.len(), Span::default()) {
            return Status::Likely;
        }
        let (script, error) = powershell::read(&text.source);
        error.into_iter().for_each(|error: Unreadable| self.report_unreadable(error));
        self.run_body(&script, arguments, input)
    }

    /// Records something that may do more than the steps show, and that auto mode must not grant.
    fn unfollowed(&mut self, span: Span, what: &str) {
        self.act(&Site::at(span), vec![Value::decoded(what).into()], |call| {
            call.effect(ProcessEffect::Run(call.as_run()))
        });
    }
}
