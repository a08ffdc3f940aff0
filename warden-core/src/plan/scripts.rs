//! Texts that are run: the line itself, `sh -c`, `eval`, files, functions, aliases and traps.

use std::rc::Rc;

use rpds::List;

use super::offer::Room;
use super::site::Site;
use super::{Shell, Text, Walker};
use crate::effect::{ProcessEffect, Provenance};
use crate::limits;
use crate::programs::{self, Arg, Dialect, Script, Status};
use crate::shell::{self, Span, Unreadable};
use crate::value::Value;
use crate::world::Hidden;

/// How often a function or a script may be running at once. Deeper recursion shows nothing new.
const RECURSION: usize = 2;

pub struct Running {
    callee: Callee,
    /// The bytes of its arguments.
    size: usize,
}

#[derive(PartialEq)]
enum Callee {
    Alias(String),
    /// By its body, since a function that is defined anew under the same name is no recursion.
    Function(*const ()),
    /// By its text.
    File(Value),
}

impl Running {
    fn new(callee: Callee, arguments: Option<&List<Value>>) -> Running {
        Running { callee, size: arguments.into_iter().flatten().skip(1).map(|value| value.len() + 1).sum() }
    }
}

impl Walker<'_> {
    pub(super) fn whole_line(&mut self, line: &str, dialect: Dialect) {
        if line.len() > limits::LINE_BYTES {
            return self.fault(format!("the line is over {} bytes", limits::LINE_BYTES), None);
        }
        self.subshell(|walker| {
            let status = walker.run_text(Text::line(line), dialect);
            if let Some(effect) =
                programs::hooks_left_off(&walker.state.shell.variables).filter(|_| walker.ends_with_export)
            {
                walker.context.text = Rc::new(Text::line(line));
                walker.act(
                    &Site { span: Some(Span { start: 0, end: line.len() }), ..Site::default() },
                    Vec::new(),
                    |call| call.effect(effect),
                );
            }
            status
        });
    }

    fn run_text(&mut self, text: Text, dialect: Dialect) -> Status {
        self.run_text_with(text, dialect, Self::run_current)
    }

    fn run_text_with(&mut self, text: Text, dialect: Dialect, run: impl FnOnce(&mut Self) -> Status) -> Status {
        let enters_file = text.is_in_script() && !self.context.text.is_in_script();
        let enter = |context: &mut super::Context| {
            (context.text, context.dialect) = (text.into(), dialect);
            context.is_across_shells |= dialect != Dialect::Shell;
        };
        let status = self.within(enter, run);
        if enters_file {
            self.leave_file();
        }
        status
    }

    /// Runs the current text as a whole script.
    fn run_current(&mut self) -> Status {
        let text = self.context.text.clone();
        match self.context.dialect {
            Dialect::PowerShell => self.run_powershell(),
            Dialect::Cmd => self.run_cmd(None),
            Dialect::Shell => {
                let weight = shell::weigh(&text.source);
                if !self.spend(0, weight.work, Span { start: 0, end: text.source.len() }) {
                    return Status::Likely;
                }
                let reading = shell::read(&text.source, &weight);
                reading.error.into_iter().for_each(|error| self.report_unreadable(error));
                self.script(&reading.script)
            }
        }
    }

    pub(super) fn report_unreadable(&mut self, error: Unreadable) {
        let text = self.context.text.clone();
        if !text.is_in_script() || error.is_past_limit() {
            let what = if text.anchor.is_some() { "a script in the line" } else { "the line" };
            self.fault(format!("{what} cannot be read: {error}"), Some(Span { start: 0, end: text.source.len() }));
        }
    }

    /// Runs a text that a command gives, in which the files that could be read have been.
    pub(super) fn run_nested(
        &mut self,
        site: &Site,
        source: &Value,
        provenance: Provenance,
        dialect: Dialect,
    ) -> Status {
        self.run_nested_with(site, source, provenance, dialect, Self::run_current)
    }

    /// As [`Walker::run_nested`], where `run` runs the text once it is the current one.
    pub(super) fn run_nested_with(
        &mut self,
        site: &Site,
        source: &Value,
        provenance: Provenance,
        dialect: Dialect,
        run: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        let is_too_large = |hidden| {
            matches!(hidden, Hidden::File { path, whole: true }
                if path.metadata().is_ok_and(|file| file.is_file() && file.len() > limits::FILE_BYTES))
        };
        if self.state.world.all_behind(source).any(is_too_large) {
            self.fault(format!("a script that it runs is over {} bytes", limits::FILE_BYTES), site.span);
        }
        let is_file = provenance.is_read_roughly();
        let text = self.nested(site, source, provenance);
        if !is_file {
            return self.run_text_with(text, dialect, run);
        }
        let running = Running::new(Callee::File(source.into()), self.state.shell.arguments.as_ref());
        self.unless_recursing(site, running, |walker| walker.run_text_with(text, dialect, run))
    }

    /// Runs the function whose body is at this address, with arguments of `size` bytes.
    pub(super) fn as_function(
        &mut self,
        site: &Site,
        body: *const (),
        size: usize,
        work: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        self.unless_recursing(site, Running { callee: Callee::Function(body), size }, work)
    }

    /// Recursion is followed for as long as it uses up its arguments, as in `retry retry retry git push`.
    fn unless_recursing(&mut self, site: &Site, call: Running, work: impl FnOnce(&mut Self) -> Status) -> Status {
        let earlier = self.context.active.iter().filter(|active| active.callee == call.callee);
        if earlier.filter(|active| active.size <= call.size).count() < RECURSION {
            return self.within(|context| context.active.push_front_mut(call), work);
        }
        // What is not followed must not count as understood.
        self.act(site, vec![Value::unknown().into()], |call| call.effect(ProcessEffect::Run(call.as_run())));
        Status::Likely
    }

    pub(super) fn nested(&self, site: &Site, source: &Value, provenance: Provenance) -> Text {
        let span = site.span.unwrap_or_default();
        self.context.text.nested(span, self.place(span), source, provenance)
    }

    /// Runs `source` in this very shell.
    pub(super) fn evaluate(&mut self, site: &Site, source: &Value, provenance: Provenance) -> Status {
        self.run_nested(site, source, provenance, Dialect::Shell)
    }

    pub(super) fn child_shell(&mut self, site: &Site, script: Script) -> Status {
        let arguments = self.positional(&script.arguments, script.arguments.is_empty());
        // In PowerShell and cmd, each statement has set its own room.
        let has_room = !self.context.piped && !site.is_wrapped;
        let own_room = site.span.filter(|_| has_room).map(|span| Room::new(span, &self.state.shell.cwd));
        let room = if self.dialect == Dialect::Shell && self.context.text.anchor.is_none() {
            own_room
        } else {
            self.context.room.clone()
        };
        self.subshell(|walker| {
            let (shell, text) = (&mut walker.state.shell, &script.text);
            *shell = Shell {
                functions: shell.functions.clone(),
                arguments: Some(arguments),
                variables: script.variables,
                ..Shell::new(&script.cwd)
            };
            shell.exits_on_error = script.exits_on_error;
            let is_stdin = walker.context.stdin.as_deref() == Some(text);
            // On Windows, npm and `os.system` give their lines to cmd.
            let is_cmd = script.dialect == Dialect::Shell && shell::is_plainly_cmd(text.encoded());
            let dialect = if is_cmd { Dialect::Cmd } else { script.dialect };
            walker.within(
                |context| {
                    (context.stdin, context.piped) = (context.stdin.take().filter(|_| !is_stdin), false);
                    context.room = room;
                },
                |walker| walker.run_nested(site, text, script.provenance, dialect),
            )
        })
    }

    /// `words` as `$0`, `$1` and so on.
    pub(super) fn positional(&self, words: &[Arg], keep_name: bool) -> List<Value> {
        let shell = &self.state.shell;
        let name = keep_name
            .then(|| shell.arguments.iter().flat_map(|all| all.first()).next().map_or("sh".into(), Value::clone));
        name.into_iter().chain(self.values_of(words.to_vec())).collect()
    }

    /// `None` if the first word names neither.
    pub(super) fn function_or_alias(&mut self, site: &Site, words: &[Arg]) -> Option<Status> {
        let (name, rest) = words.split_first().map(|(name, rest)| (name.text.encoded(), rest))?;
        let is_running = || self.context.active.iter().any(|active| active.callee == Callee::Alias(name.into()));
        let alias = self.state.shell.aliases.get(name).filter(|_| !is_running()).cloned();
        let function = self.state.shell.functions.get(name).cloned();
        let callee = if alias.is_some() {
            Callee::Alias(name.into())
        } else {
            Callee::Function(Rc::as_ptr(&function.as_ref()?.0).cast())
        };
        let outer = self.state.shell.clone();
        (self.state.shell.arguments, self.state.shell.locals) = (Some(self.positional(rest, true)), Default::default());
        let running = Running::new(callee, self.state.shell.arguments.as_ref());
        let status = self.unless_recursing(site, running, |walker| match (alias, function) {
            (Some(alias), _) => walker.evaluate(site, &(alias + " \"$@\""), Provenance::Line),
            (_, Some((body, text))) => walker.within(|context| context.text = text, |walker| walker.command(&body)),
            _ => Status::Likely,
        });
        for shell in std::iter::once(&mut self.state).chain(&mut self.undo).map(|state| &mut state.shell) {
            shell.locals.iter().for_each(|local| shell.variables.restore(local, &outer.variables));
            (shell.arguments, shell.locals) = (outer.arguments.clone(), outer.locals.clone());
        }
        Some(if status == Status::Leaves && !self.exited { Status::Likely } else { status })
    }

    pub(super) fn run_traps(&mut self) {
        for text in std::mem::take(&mut self.state.shell.traps).iter() {
            self.within(|context| context.depth += 1, |walker| walker.run_text(Text::clone(text), Dialect::Shell));
        }
    }

    pub(super) fn set_trap(&mut self, site: &Site, source: &Value) {
        let text = Rc::new(self.nested(site, source, Provenance::Line));
        self.state.shell.traps.push_front_mut(text);
    }
}
