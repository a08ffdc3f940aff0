//! From the effects that a program's record reports to steps.

use std::rc::Rc;

use super::site::{Site, abridged};
use super::{State, Walker};
use crate::effect::{Effect, GitEffect, Origin, ProcessEffect, Provenance, Step};
use crate::programs::{Arg, Call, Outcome, Surroundings};
use crate::shell::Span;

impl Walker<'_> {
    /// Has `program` read a call, and records the effects that it finds.
    pub(super) fn act(&mut self, site: &Site, words: Vec<Arg>, program: impl FnOnce(&mut Call)) -> Outcome {
        let before = self.state.world.clone();
        let surroundings = Surroundings {
            cwd: &self.state.shell.cwd,
            origin: self.origin,
            variables: &self.state.shell.variables,
            stdin: self.context.stdin.as_deref(),
            piped: self.context.piped,
            captured: self.sink.is_some(),
            dialect: self.context.dialect,
            wrappers: self.wrappers,
            reachable: self.context.reachable,
        };
        let mut call = Call::new(words, &mut self.state.world, surroundings);
        program(&mut call);
        call.keep_what_counts_elsewhere();
        let Call { words, mut outcome, .. } = call;
        if let Some(world) = outcome.if_stopped.take() {
            self.undo.get_or_insert_with(|| State { world, ..self.state.clone() });
        }
        for (path, recursive, earlier) in self.watch_moves(&mut outcome, &before) {
            self.remove_unmoved(site, &path, recursive, earlier);
        }
        if self.context.text.is_in_script() {
            outcome.effects.retain(|(effect, guessed)| match effect {
                // A task that cannot be read is an unknown program.
                Effect::Fault(_) => !self.context.text.trail_at(Span::default()).is_in_recipe(),
                Effect::Process(ProcessEffect::AwaitTyping) => false,
                _ => !guessed,
            });
        }
        self.spent().faults +=
            usize::from(outcome.effects.iter().any(|(effect, _)| matches!(effect, Effect::Fault(_))));
        if outcome.effects.is_empty() {
            return outcome;
        }
        let origin = Rc::new(self.origin_of(site, &words, &mut outcome));
        let step = |(effect, guessed)| Step {
            effect,
            world: before.clone(),
            origin: origin.clone(),
            guessed,
            restores: false,
        };
        self.steps.extend(outcome.effects.drain(..).map(step));
        outcome
    }

    /// What all the steps of one command share.
    fn origin_of(&self, site: &Site, words: &[Arg], outcome: &mut Outcome) -> Origin {
        // What a verb runs is not on the line, so the verb is what a finding quotes, and nothing can replace it.
        let trail = self.context.text.trail_at(site.span.unwrap_or_default());
        let may_offer = !self.context.text.is_in_script() && self.offers && !trail.is_in_verb();
        let (instead, replaced) = match may_offer {
            true if self.context.is_across_shells => self.offer_across_shells(site, words, outcome).unzip(),
            true => (self.safer_line(site, words, outcome), None),
            false => (None, None),
        };
        let span = replaced.or_else(|| site.span.map(|span| self.place(span)));
        Origin {
            command: if *trail.provenance() == Provenance::Verb {
                span.map(|span| format!("`{}`", abridged(span.of(self.line))))
            } else {
                self.quoted(site)
            },
            span,
            instead,
            adds_stash: !outcome.saves.is_empty()
                && outcome.effects.iter().any(|effect| matches!(effect.0, Effect::Git(GitEffect::Discard { .. }))),
            variables: site.prefix.map_or(&self.state, |prefix| prefix.1).shell.variables.clone(),
            cwd: self.state.shell.cwd.clone(),
            verb: outcome.verb.take(),
            trail,
        }
    }
}
