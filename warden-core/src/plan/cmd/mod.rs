//! Walks cmd: a line after `cmd /c`, or a batch file.

mod control;
mod simple;
mod variables;

use std::collections::BTreeMap;

use super::offer::Room;
use super::redirect::Streams;
use super::site::Site;
use super::{State, Walker};
use crate::platform::paths;
use crate::programs::Status;
use crate::programs::windows::command_line::unquoted;
use crate::shell::cmd::{Command, Kind, Letters};
use crate::shell::{RedirectKind, Span};
use crate::value::Value;

/// How often the lines after one label are walked.
const VISITS: usize = 2;

/// What the walk keeps while it is in cmd.
#[derive(Default)]
pub struct Session {
    /// The variables of the loops that are running, with their values.
    items: Vec<(char, Value)>,
    /// Each label that some `goto` may go to, with the state in which it does.
    jumps: Vec<(String, State)>,
    /// The state before the last command, and how that ended.
    previous: Option<(State, Status)>,
}

impl Walker<'_> {
    /// Runs the current text, from its start or from a label.
    pub(super) fn run_cmd(&mut self, label: Option<&str>) -> Status {
        let outer = std::mem::take(&mut self.cmd);
        let mut visits = BTreeMap::<String, usize>::new();
        let start = label.map_or(Some(0), |label| self.after_label(label));
        let mut status = start.map_or(Status::Likely, |start| self.lines_from(start));
        // A jump that is sure comes last, so the walk goes on from there.
        while !self.cmd.jumps.is_empty() {
            let (label, state) = self.cmd.jumps.remove(0);
            let count = visits.entry(label.clone()).or_default();
            *count += 1;
            if let Some(start) = Some(*count).filter(|count| *count <= VISITS).and_then(|_| self.after_label(&label)) {
                self.state = state;
                status = self.lines_from(start);
            }
        }
        self.cmd = outer;
        if status == Status::Leaves { Status::Likely } else { status }
    }

    fn after_label(&mut self, label: &str) -> Option<usize> {
        let text = self.context.text.clone();
        if !self.spend(0, text.source.len(), Span::default()) {
            return None;
        }
        let mut end = 0;
        let is_label = |line: &str| {
            line.trim()
                .strip_prefix(':')
                .and_then(|rest| rest.split_whitespace().next())
                .is_some_and(|name| name.eq_ignore_ascii_case(label))
        };
        text.source.split_inclusive('\n').inspect(|line| end += line.len()).any(is_label).then_some(end)
    }

    fn lines_from(&mut self, mut start: usize) -> Status {
        let (text, is_batch, mut status) = (self.context.text.clone(), self.context.text.is_file(), Status::Likely);
        while status != Status::Leaves {
            let mut lookup = |name: &str| self.percent_value(name).encoded().to_owned();
            let mut letters = Letters::new(&text.source, start, is_batch, &mut lookup);
            let (line, end) = (letters.line(), letters.at());
            if !self.spend(0, 4 * (end - start), Span { start, end }) {
                break;
            }
            match line {
                Ok(Some(command)) => status = self.in_sequence(&command),
                Ok(None) => break,
                Err(error) => {
                    self.report_unreadable(error);
                    break;
                }
            }
            start = end;
        }
        status
    }

    /// Runs a command that follows another whether or not that has worked.
    fn in_sequence(&mut self, command: &Command) -> Status {
        if !matches!(command.kind, Kind::If { .. }) {
            self.settle();
        }
        let before = self.state.clone();
        let room = matches!(command.kind, Kind::Simple(_)).then(|| Room::new(command.span, &self.state.shell.cwd));
        let status = self.in_room(room, |walker| walker.cmd_command(command));
        self.cmd.previous = Some((before, status));
        status
    }

    fn cmd_command(&mut self, command: &Command) -> Status {
        if !self.spend(usize::from(matches!(command.kind, Kind::Simple(_))), 16, command.span) {
            return Status::Likely;
        }
        let (site, mut streams) = (Site::at(command.span), Streams::default());
        for redirect in &command.redirects {
            let name = paths::from_windows(&unquoted(&self.filled(&redirect.target)));
            match redirect.kind {
                RedirectKind::Input => {
                    drop(self.act(&site, Vec::new(), |call| streams.stdin = Some(call.input_from(Some(&name)))))
                }
                RedirectKind::Output { stdout, append } => {
                    streams.files.push((self.state.world.resolve(&self.state.shell.cwd, name), stdout, append));
                }
                _ => streams.to_stderr |= redirect.kind == RedirectKind::ToStderr,
            }
        }
        self.within(
            |context| context.depth += 1,
            |walker| walker.with_streams(&site, streams, |walker| walker.cmd_kind(command)),
        )
    }

    fn cmd_kind(&mut self, command: &Command) -> Status {
        let linked = |walker: &mut Self, link: &Command| {
            let room = matches!(link.kind, Kind::Simple(_)).then(|| Room::new(link.span, &walker.state.shell.cwd));
            walker.in_room(room, |walker| walker.cmd_command(link))
        };
        match &command.kind {
            Kind::Simple(text) => {
                self.commands_on_line += usize::from(self.context.text.anchor.is_none());
                let (text, before) = (self.filled(text), self.state.clone());
                let status = self.cmd_simple(command.span, &text);
                self.concluded(status, &before)
            }
            Kind::Block(commands) => commands.iter().fold(Status::Likely, |status, command| match status {
                Status::Leaves => {
                    self.skipped(|walker| walker.in_sequence(command));
                    status
                }
                _ => self.in_sequence(command),
            }),
            Kind::Chain(links) => self.chain(links, linked),
            Kind::Pipeline(commands) => self.pipeline(commands, Self::cmd_command),
            Kind::If { test, then, otherwise } => self.cmd_if(test, then, otherwise.as_deref()),
            Kind::For { options, variable, set, body } => self.cmd_for(command.span, options, *variable, set, body),
        }
    }
}
