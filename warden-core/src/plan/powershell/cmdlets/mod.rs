//! One record for each cmdlet. `fixtures/cases/powershell.toml` has their examples.

mod content;
mod items;
mod objects;
mod paths;
mod remote;
mod session;
mod web;

use super::Object;
use super::binding::Invocation;
use crate::effect::{Modest, ProcessEffect, Run, Seen};
use crate::pattern::is_listed;
use crate::plan::Walker;
use crate::plan::site::Site;
use crate::programs::{Arg, Call, Status};
use crate::shell::Span;
use crate::shell::powershell::Leave;
use crate::value::Value;

#[derive(Clone, Copy)]
pub struct Cmdlet {
    /// Its name and then its aliases, in lower case, with blanks between them.
    pub names: &'static str,
    /// With blanks between them. `lp|literalpath=` has two names, of which the last is the one to ask for, and takes a
    /// value. A cmdlet that changes files lists them all, since any other makes PowerShell refuse the command.
    pub parameters: &'static str,
    /// The parameters that need no name, in order. One that ends with `*` takes all the rest.
    pub positional: &'static str,
    /// Parameters that make it do something that warden does not follow.
    pub unfollowed: &'static str,
    pub modest: Modest,
    pub run: fn(&mut Walker, &Invocation) -> Status,
}

impl Cmdlet {
    const USUAL: Cmdlet = Cmdlet {
        names: "",
        parameters: "",
        positional: "",
        unfollowed: "credential",
        modest: Modest::Anywhere,
        run: |_, _| Status::Likely,
    };

    pub fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }
}

static CMDLETS: &[&[Cmdlet]] = &[
    items::CMDLETS,
    content::CMDLETS,
    objects::CMDLETS,
    paths::CMDLETS,
    remote::CMDLETS,
    session::CMDLETS,
    web::CMDLETS,
];

/// `name` is in lower case.
pub fn named(name: &str) -> Option<Cmdlet> {
    let own = CMDLETS.iter().copied().flatten().find(|cmdlet| is_listed(name, cmdlet.names));
    let Some(own) = own else { return remote::removal(name) };
    // Several cmdlets may share a record, and each alias follows its own.
    let count = 1 + own.names.split(' ').take_while(|other| *other != name).count();
    let full = own.names.split(' ').take(count).filter(|other| other.contains('-')).last();
    Some(Cmdlet { names: full.unwrap_or(own.names), ..*own })
}

impl Walker<'_> {
    pub(super) fn run_cmdlet(&mut self, cmdlet: &Cmdlet, invocation: Invocation) -> Status {
        let is_followed =
            invocation.names().all(|name| !is_listed(name, cmdlet.unfollowed) && name != "pipelinevariable");
        let (seen, modest) = if is_followed { (Seen::Whole, cmdlet.modest) } else { (Seen::Opaque, Modest::Never) };
        self.act(&Site::at(invocation.span), invocation.words.clone(), |call| {
            call.effect(ProcessEffect::Run(Run { seen, modest, ..call.as_run() }));
        });
        let moves = self.state.moves.clone();
        let status = match invocation.text("outvariable") {
            Some(name) => {
                let (status, output) = self.collect(|walker| (cmdlet.run)(walker, &invocation));
                self.assign_variable(
                    name.to_lowercase().encoded(),
                    Object::List(output.as_slice().into()),
                    invocation.span,
                );
                self.emit(invocation.span, Object::List(output.into()));
                status
            }
            None => (cmdlet.run)(self, &invocation),
        };
        let stops = invocation
            .get("erroraction")
            .map_or(self.setting_is("erroractionpreference", "stop"), |_| invocation.is("erroraction", "stop"));
        if !stops || is_listed(cmdlet.name(), session::RUNNERS) {
            return status;
        }
        // What follows runs only if this has worked.
        self.state.moves = moves;
        match status {
            Status::Fails => self.leave(Leave::Throw),
            Status::Doubtful => Status::Likely,
            status => status,
        }
    }

    /// Records what `work` finds that a cmdlet or a method does.
    pub(super) fn work(&mut self, span: Span, words: Vec<Arg>, work: impl FnOnce(&mut Call)) -> Status {
        let outcome = self.act(&Site::at(span), words, |call| {
            call.outcome.modest = Modest::Anywhere;
            work(call);
            call.outcome.safer = None;
            if call.outcome.seen == Seen::Opaque || call.outcome.modest == Modest::Never {
                call.effect(ProcessEffect::Run(call.as_run()));
            }
        });
        outcome.status
    }

    /// As [`Walker::work`], for a change, which `-WhatIf` only describes.
    fn change(&mut self, invocation: &Invocation, work: impl FnOnce(&mut Call)) -> Status {
        if self.only_describes(invocation) {
            Status::Likely
        } else {
            self.work(invocation.span, invocation.words.clone(), work)
        }
    }

    fn only_describes(&self, invocation: &Invocation) -> bool {
        let preference = self.stored("whatifpreference");
        invocation.get("whatif").or(preference.as_ref()).is_some_and(|flag| flag.truth() == Some(true))
    }

    /// Has the record of the program that does the same job work out the effects.
    pub(super) fn as_program(
        &mut self,
        span: Span,
        program: &str,
        words: Vec<Value>,
        input: Option<Vec<Object>>,
    ) -> Status {
        let offers = std::mem::replace(&mut self.offers, false);
        let status = self.run_program(span, [program.into()].into_iter().chain(words).map(Arg::from).collect(), input);
        self.offers = offers;
        status
    }

    fn give(&mut self, invocation: &Invocation, object: Object) -> Status {
        self.emit(invocation.span, object);
        Status::Likely
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_has_one_record_and_each_position_a_parameter() {
        let mut names = std::collections::BTreeSet::new();
        for cmdlet in CMDLETS.iter().copied().flatten() {
            assert!(cmdlet.names.split(' ').all(|name| names.insert(name)), "{} has two records", cmdlet.names);
            for name in cmdlet.positional.split_whitespace().filter(|name| !name.ends_with('*')) {
                assert!(cmdlet.parameters.contains(&format!("{name}=")), "{}: {name}", cmdlet.names);
            }
        }
    }
}
