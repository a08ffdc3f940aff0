//! One simple command: its words and assignments, the builtin or program that they name, and what that starts.

use std::rc::Rc;

use super::site::Site;
use super::{State, Walker};
use crate::effect::{ProcessEffect, UnreadCode};
use crate::programs::{self, Arg, Child, Status};
use crate::shell::{Assigned, Assignment, Command, Span, Word};
use crate::value::Value;
use crate::world::Values;

impl Walker<'_> {
    pub(super) fn simple(&mut self, command: &Command, assignments: &[Assignment], words: &[Word]) -> Status {
        let mut fields = self.fields_of(words);
        if fields.is_empty() {
            assignments.iter().for_each(|assignment| self.assign(assignment));
            // `$(< file)` prints the file.
            return self.redirected(command, |walker| {
                let prints = walker.sink.is_some() && assignments.is_empty() && !command.redirects.is_empty();
                let text = walker.context.stdin.clone().filter(|_| prints).unwrap_or_default();
                walker.print(&Site::default(), &text);
                Status::Likely
            });
        }
        if let Some(name) = fields.first_mut().filter(|name| name.glob.is_some()) {
            let glob = name.glob.take().unwrap_or_default();
            name.text = self.state.world.matches(&self.state.shell.cwd, &glob, &name.text).swap_remove(0);
        }
        let before = self.state.clone();
        let spans = assignments.iter().map(|assignment| assignment.span).chain(words.iter().map(|word| word.span));
        let site = Site { span: spans.reduce(Span::to), prefix: Some((assignments, &before)), is_wrapped: false };
        self.redirected(command, |walker| {
            for assignment in assignments {
                walker.assign(assignment);
                walker.state.shell.variables.export(&assignment.name);
            }
            let status = walker.function_or_alias(&site, &fields).unwrap_or_else(|| walker.invoke(&site, fields));
            assignments.iter().for_each(|set| walker.state.shell.variables.restore(&set.name, &before.shell.variables));
            walker.concluded(status, &before)
        })
    }

    /// Notes the state to go back to, if a command that has run from `before` can fail.
    pub(super) fn concluded(&mut self, status: Status, before: &State) -> Status {
        match status {
            Status::Doubtful | Status::Fails => _ = self.undo.get_or_insert_with(|| before.clone()),
            Status::Halts => {
                self.undo.get_or_insert_with(|| self.state.clone());
                return if self.state.world.disturbed { Status::Doubtful } else { Status::Fails };
            }
            _ => {}
        }
        status
    }

    fn assign(&mut self, assignment: &Assignment) {
        self.check_name(&assignment.name);
        let mut values = match (self.state.shell.variables.get(&assignment.name), &assignment.value) {
            (_, Assigned::Array(_)) if !assignment.append => Values::new(),
            (Some(values), _) => values.clone(),
            (None, _) => self.variable(&assignment.name).into_iter().flatten().filter(|_| assignment.append).collect(),
        };
        match &assignment.value {
            // Of an array, this is the first element.
            Assigned::Text(word) => {
                let kept = values.first().filter(|_| assignment.append).cloned().unwrap_or_default();
                let first = kept + &self.assigned_text(&word.parts);
                self.spend_on(std::slice::from_ref(&first));
                if values.is_empty() { values.push_back_mut(first) } else { _ = values.set_mut(0, first) }
            }
            Assigned::Array(words) => {
                let added = self.elements_of(words);
                self.spend_on(&added);
                values.extend(added);
            }
        }
        self.state.shell.variables.store(&assignment.name, values);
    }

    /// Runs a builtin or a program.
    pub(super) fn invoke(&mut self, site: &Site, words: Vec<Arg>) -> Status {
        self.ends_with_export = false;
        self.builtin(site, &words).unwrap_or_else(|| self.program(site, words))
    }

    pub(super) fn program(&mut self, site: &Site, words: Vec<Arg>) -> Status {
        // Many commands may scan one input, which is quick if it is plain.
        let scanned = |text: &Value| if text.encoded().is_ascii() { text.len() / 64 } else { text.len() / 2 };
        if !self.state.world.affords(self.context.stdin.as_deref().map_or(0, scanned)) {
            return Status::Likely;
        }
        let outcome = self.act(site, words, |call| {
            if call.word(0).starts_with_download() {
                call.effect(ProcessEffect::Evaluate(UnreadCode::Downloaded));
            }
            programs::run(call);
        });
        let (mut status, is_single) = (outcome.status, outcome.children.len() == 1 && outcome.children_count);
        // No one command can stand for several that are made from the same words.
        let is_made =
            |run: &Child| matches!(run, Child::Command { words, .. } if words.iter().all(|word| word.span.is_none()));
        let offers = self.offers;
        self.offers &= outcome.children_are_replaceable;
        self.offers &= outcome.children.len() < 2 || !outcome.children.iter().all(is_made);
        let before = (!outcome.children_count).then(|| self.state.clone());
        self.within(
            |context| {
                context.depth += 1;
                if outcome.drains_stdin {
                    context.stdin = Some(Rc::default());
                }
            },
            |walker| {
                for run in outcome.children {
                    let ended = match &outcome.stdout {
                        Some(_) => walker.capture(|walker| walker.start(site, run)).0,
                        None => walker.start(site, run),
                    };
                    status = if outcome.status == Status::Likely && outcome.stdout.is_none() && is_single {
                        ended
                    } else {
                        status
                    };
                }
            },
        );
        self.offers = offers;
        if let Some(before) = before {
            self.state = before;
        }
        self.print(site, outcome.stdout.as_ref().unwrap_or(Value::EMPTY));
        status
    }

    pub(super) fn start(&mut self, site: &Site, run: Child) -> Status {
        let (words, cwd, variables) = match run {
            Child::Command { words, cwd, variables } => (words, cwd, variables),
            Child::Script(script) => return self.child_shell(site, script),
            Child::Elsewhere(host, child) => return self.start_elsewhere(site, host, *child),
            Child::Statement(statement) => return self.start_statement(site, statement),
        };
        if !self.spend(0, words.len() * 64, site.span.unwrap_or_default()) {
            return Status::Likely;
        }
        let own_span = words.iter().map(|word| word.span).reduce(|all, next| Some(all?.to(next?))).flatten();
        let words = if *cwd == *self.state.shell.cwd { words } else { self.matched_here(words) };
        let outer = self.state.shell.clone();
        // `command cd` and `builtin cd` move this very shell.
        let is_cd = words.first().is_some_and(|name| name.text == "cd");
        (self.state.shell.cwd, self.state.shell.variables) = (cwd.into(), variables);
        let inner =
            Site { span: own_span.or(site.span), prefix: None, is_wrapped: site.is_wrapped || own_span.is_some() };
        let status = self.invoke(&inner, words);
        if !is_cd {
            self.state.shell = outer;
        }
        status
    }

    /// The shell matches patterns before a wrapper moves to another folder.
    fn matched_here(&self, words: Vec<Arg>) -> Vec<Arg> {
        let spread = |word: Arg| match word.glob {
            Some(_) => self.matched(word).into_iter().map(Arg::from).collect(),
            None => vec![word],
        };
        words.into_iter().flat_map(spread).collect()
    }
}
