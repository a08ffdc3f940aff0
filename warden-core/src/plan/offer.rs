//! The safer command to offer in the place of one, written so that it fits there.

use std::path::Path;
use std::rc::Rc;

use super::Walker;
use super::site::Site;
use crate::action::Dialect;
use crate::programs::{Arg, Outcome, render};
use crate::shell::Span;
use crate::value::Value;

/// A statement of the line, in whose place several can be written.
#[derive(Clone)]
pub struct Room {
    span: Span,
    cwd: Rc<Path>,
}

impl Room {
    pub fn new(span: Span, cwd: &Rc<Path>) -> Room {
        Room { span, cwd: cwd.clone() }
    }
}

impl Walker<'_> {
    /// Runs `work` with this room, if the current text is the line itself.
    pub(super) fn in_room<T>(&mut self, room: Option<Room>, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.context.text.anchor.is_some() {
            return work(self);
        }
        let outer = std::mem::replace(&mut self.context.room, room);
        let result = work(self);
        self.context.room = outer;
        result
    }

    /// The offer where only bash is on the way to the command.
    pub(super) fn safer_line(&self, site: &Site, words: &[Arg], outcome: &Outcome) -> Option<String> {
        if outcome.saves.is_empty() && outcome.safer.is_none() && outcome.unset.is_empty() {
            return None;
        }
        // At the end of a pipe, the first of several commands would get the input, and run beside the one that writes it.
        let has_room = !self.context.piped && !site.is_wrapped && self.context.text.runner.is_none();
        if !has_room && !outcome.saves.is_empty() {
            return None;
        }
        let source = &self.context.text.source;
        let command = match outcome.safer.as_deref().unwrap_or(words) {
            [] => site.span?.of(source).into(),
            words => render(words)?,
        };
        let kept =
            site.prefix.iter().flat_map(|prefix| prefix.0).filter(|set| !outcome.unset.contains(&set.name.as_str()));
        let command = kept.map(|set| set.span.of(source)).chain([command.as_str()]).collect::<Vec<_>>().join(" ");
        // A heredoc lies outside the command's own words, so its text goes along as a here-string.
        let fed =
            self.context.stdin.as_ref().filter(|_| !self.context.piped && words.iter().any(|word| word.text == "-"));
        let command = fed.iter().fold(command, |command, text| {
            format!("{command} <<< {}", crate::shell::quote(text.encoded().trim_end_matches('\n')))
        });
        let commands = outcome.saves.iter().cloned().chain([Some(command)]).collect::<Option<Vec<_>>>()?;
        // After `||` or `!`, only the first of several commands would take the place of this one.
        let before = self.line.get(..self.place(site.span?).start)?.trim_end();
        let needs_group = commands.len() > 1 && (before.ends_with("||") || before.ends_with('!'));
        let line = commands.join(" && ");
        Value::decoded(if needs_group { format!("{{ {line}; }}") } else { line }).known().map(Into::into)
    }

    /// The offer where PowerShell or cmd is on the way: in the line's own shell, with the part that it replaces.
    pub(super) fn offer_across_shells(&self, site: &Site, words: &[Arg], outcome: &Outcome) -> Option<(String, Span)> {
        if outcome.saves.is_empty() && outcome.safer.is_none() {
            return None;
        }
        let own = self.place(site.span?);
        let is_nested = self.context.text.anchor.is_some();
        let safer = match outcome.safer.as_deref().filter(|safer| {
            !safer.is_empty() && !safer.iter().map(|word| &word.text).eq(words.iter().map(|word| &word.text))
        }) {
            // Inside another shell's quotes, only plain words mean the same.
            Some(_) if is_nested && own.of(self.line) != site.span?.of(&self.context.text.source) => return None,
            Some(safer) => {
                Some(self.written(safer).filter(|line| !is_nested || !line.contains(['"', '\'', '$', '%']))?)
            }
            None => None,
        };
        if outcome.saves.is_empty() {
            return Some((safer?, own));
        }
        let room = self.context.room.as_ref().filter(|room| room.cwd == self.state.shell.cwd)?;
        // After `||`, only the first of several commands would take the place of this one.
        self.line.get(..room.span.start).filter(|before| !before.trim_end().ends_with("||"))?;
        let statement = match safer {
            Some(safer) if (room.span.start..=room.span.end).contains(&own.start) => {
                let (before, after) = (Span { end: own.start, ..room.span }, Span { start: own.end, ..room.span });
                format!("{}{safer}{}", before.of(self.line), after.of(self.line))
            }
            Some(_) => return None,
            None => room.span.of(self.line).into(),
        };
        let saves: Vec<_> =
            outcome.saves.iter().map(|save| self.dialect.commands_of(save.as_ref()?)).collect::<Option<_>>()?;
        Some((self.dialect.one_by_one(&[saves.concat(), vec![statement]].concat()), room.span))
    }

    fn written(&self, words: &[Arg]) -> Option<String> {
        let dialect = if self.context.text.anchor.is_some() { Dialect::Shell } else { self.dialect };
        let written =
            |word: &Arg| word.spelling.as_deref().map(Into::into).or_else(|| dialect.quote(word.text.known()?));
        let words: Vec<String> = words.iter().map(written).collect::<Option<_>>()?;
        Value::decoded(dialect.command(&words)).known().map(Into::into)
    }
}
